// A cure is the difference between a step that went wrong and the later one that did its job.
import { posix } from 'node:path'
import { isInProject, takesIn, targetsOf } from '../../commands/aims.js'
import { optionGiving } from '../../commands/commit-traits.js'
import { areAlike } from '../../commands/harmless.js'
import { isIncidentalVariable } from '../../commands/jobs.js'
import { jobOf } from '../../commands/needs.js'
import { isOption, optionName } from '../../commands/options.js'
import { onlyViews } from '../../commands/programs.js'
import { hasTag } from '../../observer/errors/index.js'
import { mentions } from '../lessons/mentions.js'
import { ofType, type ParsedCall } from '../parts/parsed-call.js'
import { ANY_STRAY_GLOB, type Part } from '../parts/part.js'
import type { Step } from '../parts/steps.js'
import { isAskedFor } from '../wording.js'
import { conventionOf, traitsOf } from './convention.js'
import type { Attempt, Convention, Edit, Failed, Recovery, TypedStep } from './cure.js'
import { hasEdit, onlyAdds, optionsGone, textsOf } from './edits.js'
import { QUOTING } from './quote.js'
import { checksAlike } from './same-job.js'
import { isAssignment, placeStep, seenFrom, typedStep } from './typed-step.js'
import { isRespelt } from './word-changes.js'
import { type WordEdits, wordEdits } from './word-edits.js'

export interface Difference {
  /** Missing where the two differ in more than a correction, and without edits where they do not differ. */
  correction?: Recovery['correction']
  convention?: Convention
}

/** A variable that only that line or that shell had. */
const NEEDS_ITS_LINE = /`|\$(?!\{?(?:PWD|HOME|\w*PATH|\w+_HOME)\b|\(pwd\))/
/** `.venv/bin/python`, `--env-file=.env`, `PYTHONPATH=src`. */
const RELATIVE_PATH = /(?:^|[= ])(?:\.\w|\.\.?\/|[a-z][\w-]*\/|[\w-]+\.[a-z]+$)|PATH=[\w.]/

/** The edit inside one word: a branch in a range, or a field in a list. */
function respelling({ typed }: Attempt, part: Part, parsed: ParsedCall, step: Step): WordEdits | undefined {
  if (part.type === 'revision') {
    const to = posix.basename(ofType(parsed, 'revision').find((found) => found.step === step)?.value ?? '')
    const from = posix.basename(part.value)
    return to && to !== from ? { edits: [{ type: 'respell', from, to }], added: [to], answers: true } : undefined
  }
  const at = typed?.words.findIndex((word) => word.split(',').includes(part.value)) ?? -1
  const list = step.words[step.words.indexOf(typed?.words[at - 1] ?? '') + 1]?.split(',')
  const old = typed?.words[at]?.split(',') ?? []
  const added = list?.filter((item) => !old.includes(item) && isRespelt(part.value, item)).slice(0, 1) ?? []
  if (!added.length && !list?.some((item) => old.includes(item))) return undefined
  return { edits: [{ type: 'respell', from: part.value, to: added[0] ?? '' }], added, answers: true }
}

/** What the step that worked had around its words, or was given by a call in between, and the failed one lacked. */
function surroundings({ exported }: Failed, before: TypedStep, after: TypedStep): Edit[] {
  const had = [...before.setup, ...before.variables]
  const gained = [...new Set([...exported, ...after.setup, ...after.variables])].filter((text) => !had.includes(text))
  // `set -a && source .env` is one thing, even after a try with `source .env` alone.
  const setup = gained.every(isAssignment)
    ? ''
    : [...new Set([...exported, ...after.setup])].filter((text) => !isAssignment(text)).join(' && ')
  const variables = gained.filter((text) => isAssignment(text) && !isIncidentalVariable(optionName(text)))
  return [
    ...(setup ? [{ type: 'setup', text: setup } as const] : []),
    ...variables.map((text) => ({ type: 'variable', text }) as const),
  ]
}

function folderEdit(
  { folder, attempt }: Failed,
  { name }: ParsedCall,
  step: Step,
): (Edit & { type: 'folder' }) | undefined {
  if (folder === undefined || name(step.folder) === name(folder) || attempt.state === 'stopped') return undefined
  // Another checkout is no folder of this one.
  const isInside = [step.folder, folder].every((one) => isInProject(name(one)))
  const route = posix.relative(`/${name(folder)}`, `/${name(step.folder)}`)
  return isInside ? { type: 'folder', route, name: name(step.folder) } : undefined
}

/** A hook or a person is answered only by what they name: the new program, or the option that they object to. */
function isTheirWay({ error }: Attempt, edits: Edit[], added: string[]): boolean {
  const objected = edits.flatMap(optionsGone).some((option) => error.split(/[\s`'",:]/).includes(option))
  return (
    objected ||
    isAskedFor(
      error,
      added.slice(0, 1).map((word) => optionName(word)),
    )
  )
}

/** Whether the error names an option or a variable that the cure brings in. */
export const isAskedIn = ({ error, lines, brief }: Attempt, added: string[]): boolean =>
  added.some(
    (word) =>
      (isOption(word) || word.includes('=')) &&
      [error, ...(brief ? lines : [])].some((line) => mentions(line, optionName(word))),
  )

/** Picks the differences that are the cure. A change of folder is dropped if a changed option already answers the error. */
function essentials(attempt: Attempt, words: WordEdits | undefined, around: Edit[], moved: Edit[]): Edit[] | undefined {
  const { state, error, startup, kind, checks } = attempt
  const own = words?.edits ?? []
  const isAboutFolder = hasTag(error, 'no-project', 'missing-path') || state === 'empty' || kind === 'finding'
  const outer = isAboutFolder || !(own.length || around.length) ? [...moved, ...around] : around
  if (state === 'red') {
    // A linter that passes with other options has looked at less, unless its error asked for them.
    const isSetUp = own.every(onlyAdds) && !outer.length && !checks.includes('lint') && !checks.includes('types')
    const counts = isSetUp || isAskedIn(attempt, words?.added ?? [])
    return [...outer, ...own.filter((edit) => counts || 'leads' in edit)]
  }
  if (words?.answers) return startup ? [...outer, ...own] : own
  return outer.length ? outer : words?.edits
}

/** More differs than the cure: the step has lost a variable, or is aimed at less. */
function differsInMore(failed: Failed, parsed: ParsedCall, step: Step, after: TypedStep, words?: WordEdits): boolean {
  const { job, state, typed } = failed.attempt
  const kept = after.variables.map(optionName)
  if (typed?.variables.map(optionName).some((name) => !kept.includes(name) && !isIncidentalVariable(name))) return true
  const now = targetsOf(jobOf(step.command), step.folder, parsed.name)
  return !words && (state === 'empty' || !takesIn(now, targetsOf(job, failed.folder ?? '.', parsed.name)))
}

/** Whether the edits would be wrong in any other call. */
function isOfThatCall(attempt: Attempt, { call }: ParsedCall, edits: Edit[], added: string[]): boolean {
  if (edits.flatMap(textsOf).some((text) => NEEDS_ITS_LINE.test(text))) return true
  if (attempt.state !== 'stopped' || !edits.length) return added.includes(call.branch ?? '\0') && !attempt.blamed
  // `git -C web` stands for the `cd web` of that line.
  return added.some((word) => attempt.entered.includes(word)) || !isTheirWay(attempt, edits, added)
}

/** The option that gives a commit what the hook wants, where there is one: `-s` for a sign-off. */
function correctionFor({ trait, wanted }: Convention, { head, command }: Step): Difference['correction'] {
  const [option, verb = ''] = [wanted ? optionGiving(trait) : undefined, head.at(-1)]
  if (!option) return undefined
  return { edits: [{ type: 'replace', from: [verb], to: [verb, option] }], program: command.program, added: [option] }
}

export function differenceOf(failed: Failed, parsed: ParsedCall, step: Step, part?: Part): Difference {
  const { attempt } = failed
  const { typed: before, error, state, job, startup } = attempt
  if (attempt.kind === 'unmatched-glob') return part?.value === ANY_STRAY_GLOB ? QUOTING : {}
  const convention = conventionOf(failed, traitsOf(parsed, step))
  if (convention) return { convention, correction: correctionFor(convention, step) }
  const placed = placeStep(parsed, step)
  const after = placed && typedStep(parsed, step, placed)
  // `git push -u` gives a branch its upstream for good.
  if (!before || !after || (hasTag(error, 'no-upstream', 'passing-state') && !startup)) return {}

  const isOfName = part?.type === 'revision' || part?.type === 'term'
  const respelt = isOfName ? respelling(attempt, part, parsed, step) : undefined
  const isOtherBranch = part?.type === 'revision' && !ofType(parsed, 'revision').some(({ key }) => key === part.key)
  if (isOtherBranch && !respelt) return {}
  const moved = folderEdit(failed, parsed, step)
  const programs: [string, string] = [job.program, jobOf(step.command).program]
  const words =
    respelt ??
    wordEdits({
      ...attempt,
      before: { ...before, words: before.words.map((word) => (moved ? seenFrom(moved.route, word) : word)) },
      after,
      texts: placed.words.map(({ text }) => text),
      programs,
      samePurpose: checksAlike(attempt, step),
    })
  const edits = essentials(attempt, words, surroundings(failed, before, after), moved ? [moved] : [])
  if (!edits || (!words && !areAlike(...programs))) return {}
  // Where more differs than the cure, only the error can say that it was the cure that helped.
  const isBorneOut = !edits.length || words?.answers || startup || state === 'timeout'
  if (!isBorneOut && differsInMore(failed, parsed, step, after, words)) return {}
  const ownWords = words?.edits.some((edit) => edits.includes(edit)) ? words.added : []
  const added = [...ownWords, ...edits.flatMap((edit) => ('text' in edit ? edit.text : []))]
  if (isOfThatCall(attempt, parsed, edits, added)) return {}

  const isLocal = hasEdit(edits, 'folder') || (!respelt && added.some((word) => RELATIVE_PATH.test(word)))
  const isSameProgram = !added.length || (edits.length === 1 && areAlike(part?.value ?? '', added.join(' ')))
  const folder = isLocal ? parsed.name(failed.folder ?? '.') : undefined
  const portable = part?.type === 'program' && !isLocal && isSameProgram
  const { program } = step.command
  // `cat a` after a failed `cat -A a` may be no cure: the agent may have given up on seeing the tabs.
  const tentative =
    (onlyViews(step.command) && step.head.length === 1 && edits.length > 0 && !added.length) || undefined
  return { correction: { edits, program, added, options: words?.options, folder, portable, tentative } }
}
