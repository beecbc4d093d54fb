import { reportsFaults } from '../../commands/checks.js'
import { otherSpellingOf } from '../../commands/declared-scripts.js'
import { installs, setsUp } from '../../commands/effects/installs.js'
import { createsBranch } from '../../commands/git.js'
import { cannotHang } from '../../commands/hangs.js'
import { allowsForAbsence, needsProject, onlyAsks } from '../../commands/needs.js'
import { hasTrait, onlyViews, spellingsOf, writesFile } from '../../commands/programs.js'
import { asksForHelp, hasStepTrait, needsItsFiles } from '../../commands/step-traits.js'
import { hasTag, hookSpeaksOf } from '../../observer/errors/index.js'
import { fingerprint } from '../../toolcall/bounded.js'
import { isEdit } from '../../toolcall/parameters.js'
import { jobMatches } from '../cures/fault.js'
import { hasCure } from '../cures/has-cure.js'
import { disproves } from '../cures/need.js'
import { placeOf } from '../parts/context-parts.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { type FoundPart, part, pathKey } from '../parts/part.js'
import type { Step } from '../parts/steps.js'
import { type LearnedState, MACHINE, scopesOf } from './learned-state.js'
import { lessonsAt } from './lesson.js'
import { editsOf, type Lesson, type Match } from './lesson-fields.js'

export type { Match }

/** How many lines a Read without a limit asks for. */
const DEFAULT_LINES = 2000

const before = (steps: Step[], step?: Step): Step[] => (step ? steps.slice(0, steps.indexOf(step)) : [])

/** Whether a step runs with another PATH than the shell's own. */
export const changesPath = (steps: Step[], step?: Step): boolean =>
  step?.command.env.PATH !== undefined ||
  before(steps, step).some(({ command }) => hasTrait(command.program, 'changesPath') || /\bPATH=/.test(command.text))

/** The lines that a Read asks for from the top of a file. Further down, fewer may be left. */
export const linesAsked = ({ limit, offset }: Record<string, unknown>): number =>
  Number(offset) > 1 ? 0 : Number(limit ?? DEFAULT_LINES)

/** A script or target that a manifest lacks, which another folder's manifest or a later edit may have. */
export const isAboutScript = ({ kind, message }: Lesson): boolean =>
  kind === 'unknown-command' && hasTag(message, 'missing-script')

/** A target, feature or container that an error says is not there, and that may yet be made. */
export const isAboutName = ({ kind, basis, part }: Lesson): boolean =>
  kind === 'other' && basis === 'named' && /^(?:argument|command)$/.test(part.type)

/** A lesson about all that a program does, anywhere or in one folder, drawn from calls that had nothing else in common. */
export const isProgramWide = ({ basis, part }: Lesson): boolean =>
  basis === 'shared' && (part.type === 'setting' || (part.type === 'command' && !part.value.includes(' ')))

const isGivenEmptyValue = ({ type, word = '', step }: FoundPart): boolean =>
  type === 'option' && step?.words[step.words.indexOf(word) + 1] === ''

/** Whether the call uses the part in the way that the lesson is about, so that its outcome tests the lesson. */
export function putsToTest({ lesson, found }: Match, parsed: ParsedCall): boolean {
  const { call, steps, parts, name } = parsed
  if (lesson.reach) return disproves({ lesson, found }, parsed)
  const { step } = found
  if (lesson.lacks) return !(lesson.lacks in call.parameters)
  // The words that a cure puts before an unknown subcommand do not help where they stand after it.
  const edits = lesson.remedy?.correction?.edits.filter(
    ({ type }) => type !== 'replace' || lesson.kind !== 'unknown-command' || step?.prefix.length,
  )
  if (step && edits?.some((edit) => hasCure(edit, parsed, step))) return false
  const { run_in_background, timeout } = call.parameters
  const hasMoreTime = run_in_background === true || Number(timeout) > (lesson.evidence[0]?.ms ?? Infinity)
  if (step && lesson.kind === 'timeout' && hasMoreTime) return false
  if (step && lesson.kind === 'blocked' && lesson.basis === 'named' && /^(?:command|program)$/.test(lesson.part.type)) {
    // A hook against `cat` mostly lets `ls | cat` and `"$(cat <<EOF …)"` pass, and one that only asks for pnpm, `npm view`.
    const isFed =
      step.command.pipedFrom ?? (step.words.length ? undefined : step.command.stdin && !writesFile(step.command))
    if (isFed || !(hookSpeaksOf(lesson.message, lesson.part.value.toLowerCase()) || needsProject(step.command)))
      return false
  }
  const has = (print: number) => parts.some((other) => other.step === step && fingerprint(other.key) === print)
  if (lesson.alsoNeeds?.some((print) => !has(print))) return false
  if (
    (isAboutScript(lesson) || lesson.kind === 'missing-module') &&
    found.step &&
    name(placeOf(found.step)) !== lesson.folder
  )
    return false
  if (lesson.basis === 'shared' && lesson.kind !== 'blocked' && step && (asksForHelp(step) || onlyAsks(step.command)))
    return false
  // BSD `sed -i ''` has the value that `sed -i` lacked.
  if (lesson.basis === 'shared' && isGivenEmptyValue(found)) return false
  if (lesson.scope === MACHINE && changesPath(steps, found.step)) return false
  if (lesson.tooManyLines !== undefined && lesson.kind === 'too-large') {
    const [edit] = editsOf(lesson)
    const enough = edit?.type === 'parameter' && !lesson.remedy?.correction?.failed ? Number(edit.value) : 0
    return linesAsked(call.parameters) >= Math.max(lesson.tooManyLines, enough + 1)
  }
  if (lesson.kind === 'ignored-path') return !found.step?.words.some((word) => spellingsOf('--force').includes(word))
  return true
}

/** `cat -A f | head` fails without failing its call, costs next to nothing, and gets its remedy straight afterwards. */
const isPassingLook = ({ command, decides, head }: Step, { kind, remedy }: Lesson): boolean =>
  !decides &&
  onlyViews(command) &&
  kind !== 'missing-program' &&
  (kind.startsWith('unknown-') ? head.length === 1 && !remedy?.correction?.added.length : true)

/** Whether the call would fail as the lesson did. Not if it first removes the cause, or tolerates the failure. */
export function wouldMeet(match: Match, parsed: ParsedCall): boolean {
  const { lesson, found } = match
  const { step } = found
  if (!putsToTest(match, parsed)) return false
  if (step && ((lesson.kind === 'timeout' && cannotHang(parsed.call, step.command)) || allowsForAbsence(step.command)))
    return false
  if (lesson.kind === 'refusal' || lesson.kind === 'harmful' || lesson.kind === 'blocked') return true
  if (lesson.kind === 'unmatched-glob') return true
  if (lesson.part.type === 'syntax')
    return !step || (!step.guarded && (hasStepTrait(step.head, 'changesFolder') || !isPassingLook(step, lesson)))
  if (step && isPassingLook(step, lesson)) return false
  const earlier = before(parsed.steps, step)
  const otherShell = parsed.call.tool === 'PowerShell' ? 'said-by-bash' : 'said-by-powershell'
  if (lesson.kind === 'missing-program' && hasTag(lesson.message, otherShell)) return false
  if (lesson.kind === 'missing-program' || lesson.kind === 'missing-module') {
    const prepared = earlier.some(
      (other) =>
        installs(other.command) ||
        (hasStepTrait(other.head, 'findsPrograms') &&
          other.words.includes(found.value) &&
          step?.command.joiner === '&&'),
    )
    if (prepared) return false
  }
  if (step?.guarded) return false
  // `mkdir web && cd web` removes its cause first. `make && gh pr diff --stat` does not give gh the option.
  const unprepared =
    earlier.every(({ command }) => onlyViews(command)) || lesson.callPrint === fingerprint(parsed.whole.key)
  // Until another name has worked, the branch may only be waiting for a fetch or a checkout.
  if (step && lesson.part.type === 'revision')
    return (
      unprepared && !createsBranch(step.command) && (lesson.remedy !== undefined || step.head.join(' ') === lesson.by)
    )
  if (step && lesson.part.type === 'launch') return unprepared
  if (step && isProgramWide(lesson)) return unprepared && !setsUp(step.command)
  if (lesson.part.type !== 'path') return unprepared || (lesson.basis !== 'whole' && !step?.command.path.includes('/'))
  if (hasStepTrait(lesson.by.split(' '), 'keepsIndex') && !hasStepTrait(step?.head ?? [], 'keepsIndex')) return false
  if (!step) return !isEdit(parsed.call)
  const head = step.head.join(' ')
  const needed =
    needsItsFiles(step.head) || (head === lesson.by && !step.words.includes('--')) || found.word === step.command.path
  return (
    needed &&
    found.word !== undefined &&
    (step.decides || reportsFaults(step.command) || /^(?:cd|\.{0,2}\/)/.test(step.command.path)) &&
    unprepared
  )
}

/** Every lesson about a part of the call, live or not. One look-up per part and scope. */
export function matchesOf(learned: LearnedState, parsed: ParsedCall): Match[] {
  const { call, parts } = parsed
  const matches = jobMatches(learned, parsed)
  for (const scope of scopesOf(call.project)) {
    const lessons = lessonsAt(learned, scope)
    if (!lessons.size) continue
    for (const found of parts) {
      const lesson = lessons.get(found.key)
      if (lesson) matches.push({ lesson, found })
      // Nothing lies in a folder that is missing.
      const missing = found.type === 'folder' ? lessons.get(pathKey(found.value)) : undefined
      if (missing) matches.push({ lesson: missing, found })
      const spelling = found.type === 'step' && found.step ? otherSpellingOf(found.step.head) : undefined
      const script = spelling && lessons.get(part('command', '', spelling).key)
      if (script && isAboutScript(script)) matches.push({ lesson: script, found })
    }
  }
  return matches
}
