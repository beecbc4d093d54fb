import { onlyViews } from '../../commands/programs.js'
import { hasTag } from '../../observer/errors/index.js'
import type { Lesson } from '../lessons/lesson-fields.js'
import { mentions } from '../lessons/mentions.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { revisionParts } from '../parts/revisions.js'
import { asksForHelp, type Step, typed, wholeLine } from '../parts/steps.js'
import { baseName, likeness, spellingLikeness, tokensOf } from '../wording.js'
import { isAskedFor } from './bypass.js'
import { isAboutSetup, stepCorrection } from './corrections.js'
import type { OpenFailure, Recovery } from './remedy.js'
import { takesSameOptions } from './word-edits.js'

const ALIKE = 0.5
const MUCH_ALIKE = 0.7
const SPELT_ALIKE = 0.6
/** Calls between a wrong name and its correction. Later on, another name is more likely another job. */
const AT_ONCE = 2

const isOperand = (word: string) => !word.startsWith('-')

/** Whether a step runs another program in place of one that is missing. */
function standsIn(failed: OpenFailure, missing: string, { head, words, command }: Step): boolean {
  if (onlyViews(command) && !/^(?:tree|rg|fd|bat|ag|jq)$/.test(missing)) return false
  const rest = [...failed.head.slice(1), ...failed.words.filter(isOperand)]
  const related = head.some((word) => word === missing || word.replace(/^g|[\d.]+$/, '') === missing)
  return related || likeness(rest, [...head.slice(1), ...words.filter(isOperand)]) >= ALIKE
}

/** Whether a step runs the same thing through another launcher: `uv run pytest x` for `python3 -m pytest x`. */
function launchesOtherwise(failed: OpenFailure, { head, words, command }: Step): boolean {
  const job = [...failed.head.slice(1), ...failed.words.filter(isOperand)]
  const all = [...head, ...words]
  return head[0] !== failed.head[0] && job.length > 1 && !onlyViews(command) && job.every((word) => all.includes(word))
}

/** The word that a command has another in place of, if all the rest is the same. */
function swapped(before: string[], after: string[]): string | undefined {
  const gone = before.filter((word, index) => word !== after[index])
  return before.length === after.length && before[0] === after[0] && gone.length === 1 ? gone[0] : undefined
}

/** Whether a step sets out to do what the failed one did, in another way. */
function retries(failed: OpenFailure, { kind, part, message }: Lesson, step: Step): boolean {
  const { head, words, command, prefix } = step
  const all = [...prefix, ...head, ...words]
  const sameHead = head.join(' ') === failed.head.join(' ')
  const asked = failed.words.filter(isOperand)
  const sameTarget = asked.some((word) => all.includes(word))
  const blamed = part.value.slice(part.value.lastIndexOf(' ') + 1)
  const alike = likeness(tokensOf(failed.words.join(' ')), tokensOf(words.join(' ')))

  if (kind === 'refusal' || (kind === 'blocked' && !sameHead)) {
    // Only what they asked for in its place. Anything else would be a way round them.
    const other = head.filter((word) => !failed.head.includes(word))
    return isAskedFor(message, other) && (!onlyViews(command) || sameTarget)
  }
  if (kind === 'blocked' || kind === 'finding' || kind === 'conflict') return false
  if (part.type === 'program' || (kind === 'missing-program' && part.type === 'command')) {
    // `timeout 5 make` is mended by `make`.
    return (sameHead && failed.head[0] !== blamed) || standsIn(failed, blamed, step)
  }
  if (kind === 'unknown-command' && part.type === 'command') {
    const respelt = head.some(
      (word) => spellingLikeness(word, blamed) >= SPELT_ALIKE || word.split(':').includes(blamed),
    )
    return respelt || (head[0] === failed.head[0] && sameTarget && !onlyViews(command))
  }
  if (kind === 'unmatched-glob') return (sameHead || head[0] === 'find') && alike >= ALIKE
  if (kind === 'ignored-path') return sameHead && sameTarget
  if (part.type === 'revision')
    return sameHead && revisionParts(step).some(({ value }) => baseName(value) !== baseName(blamed))
  // Without the option, the operand after it may be read as part of the head.
  if (part.type === 'option')
    return sameHead
      ? sameTarget || !asked.length || !words.some(isOperand)
      : [...failed.head, asked[0]].join(' ') === head.join(' ')
  // After an edit, it may be the edit that helped.
  if (failed.steps.some(({ text }) => text === undefined)) return false
  const moved = sameHead && step.folder !== failed.folder && words.join(' ') === failed.words.join(' ')
  if (moved || launchesOtherwise(failed, step)) return true
  const before = [...failed.head, ...failed.words]
  const replaced = failed.age <= AT_ONCE ? swapped(before, [...head, ...words]) : undefined
  if (replaced && (part.type === 'step' ? !isOperand(replaced) : replaced === blamed)) return true
  const extended = before.every((word) => all.includes(word)) && all.length > before.length
  const trimmed = words.length < failed.words.length && asked.every((word) => words.includes(word))
  const named = part.type !== 'step' && part.type !== 'call'
  return (
    (extended && (sameHead || !onlyViews(command))) || (sameHead && (trimmed || alike >= (named ? ALIKE : MUCH_ALIKE)))
  )
}

/** Whether a step is the failed one with only the name put right that the error objects to: `git st`, then `git status`. */
function corrects(failed: OpenFailure, lesson: Lesson, parsed: ParsedCall, step: Step): boolean {
  const { kind, message } = lesson
  const [program = '', verb] = failed.head
  if (failed.age > AT_ONCE || failed.steps.length || !step.works || kind === 'finding' || kind === 'conflict')
    return false
  if (!takesSameOptions(program, step.command.program)) return false
  const { edits = [], added = [] } = stepCorrection(failed, lesson, parsed, step) ?? {}
  const [edit, ...others] = edits
  if (edit?.type !== 'replace' || others.length || (edit.from.length > 1 && added.length > 0)) return false
  return (
    (added.length > 0 && added.every((word) => failed.suggested.includes(word))) ||
    edit.from.some((word) => word === failed.blamed || mentions(message, word)) ||
    (hasTag(message, 'calls-it-wrong') && edit.from.includes(failed.head.at(-1) ?? '')) ||
    (isAboutSetup(lesson) && step.head[1] === verb)
  )
}

/** The step of a shell call that did what a failed step could not. */
export function stepRemedy(failed: OpenFailure, lesson: Lesson, parsed: ParsedCall): Recovery | undefined {
  const isAside = (step: Step) => step.guarded || (asksForHelp(step) && failed.head[1] !== 'version')
  const steps = parsed.steps.filter((one) => one.command.program !== 'echo' && !isAside(one))
  const step =
    steps.find((one) => retries(failed, lesson, one)) ?? steps.find((one) => corrects(failed, lesson, parsed, one))
  if (!step) return undefined
  // On its own, a step from inside ssh or a container would run on this machine.
  if (step.command.remote) return wholeLine(parsed.call)
  const found = { text: typed(step, failed.folder), correction: stepCorrection(failed, lesson, parsed, step) }
  if (lesson.part.type === 'glob')
    return { ...found, portable: 'the same without the bare glob; put the pattern in quotes' }
  // Another project hears of the program, and nothing of what it was used on.
  const program = step.head.slice(0, step.head.indexOf(lesson.part.value) + 1 || 1).join(' ')
  return { ...found, portable: step.command.path.includes('/') ? undefined : program }
}
