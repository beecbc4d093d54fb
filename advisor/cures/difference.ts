// A cure is the difference between a step that went wrong and the later one that did its job.
import { posix } from 'node:path'
import { takesIn, targetsOf } from '../../commands/aims.js'
import { optionGiving } from '../../commands/commit-traits.js'
import { areAlike } from '../../commands/harmless.js'
import { isIncidentalVariable } from '../../commands/jobs.js'
import { jobOf } from '../../commands/needs.js'
import { isOption, optionName } from '../../commands/options.js'
import { hasTag } from '../../observer/errors/index.js'
import { mentions } from '../lessons/mentions.js'
import { ofType, type ParsedCall } from '../parts/parsed-call.js'
import { ANY_STRAY_GLOB, type Part } from '../parts/part.js'
import type { Step } from '../parts/steps.js'
import { isAskedFor } from '../wording.js'
import { conventionOf, traitsOf } from './convention.js'
import type { Attempt, Convention, Edit, Failed, Recovery, TypedStep } from './cure.js'
import { onlyAdds, optionsGone, textsOf } from './edits.js'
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

function folderEdit({ folder, attempt }: Failed, { name }: ParsedCall, step: Step): Edit | undefined {
  if (folder === undefined || name(step.folder) === name(folder) || attempt.state === 'stopped') return undefined
  // Another checkout is no folder of this one.
  const isInside = [step.folder, folder].every((one) => !/^[/~$]|^\.\./.test(name(one)))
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

/** Of what differs, what the cure is. Where the words answer the error, the folder differs by chance, and so on. */
function essentials(
  { attempt }: Failed,
  words: WordEdits | undefined,
  around: Edit[],
  moved?: Edit,
): Edit[] | undefined {
  const { state, error, startup, kind } = attempt
  const own = words?.edits ?? []
  const launches = own.filter((edit) => edit.type === 'replace' && edit.leads)
  const isAboutFolder = hasTag(error, 'no-project', 'missing-path') || state === 'empty' || kind === 'finding'
  const folder = moved && (isAboutFolder || !(own.length || around.length)) ? [moved] : []
  // A linter that passes with other options has looked at less, unless its error asked for them.
  const isSetUp =
    own.every(onlyAdds) &&
    !around.length &&
    !folder.length &&
    !attempt.checks.some((one) => one === 'lint' || one === 'types')
  if (state === 'red')
    return [...folder, ...around, ...(isSetUp || isAskedIn(attempt, words?.added ?? []) ? own : launches)]
  if (words?.answers) return startup ? [...folder, ...around, ...own] : own
  return around.length || folder.length ? [...folder, ...around] : words?.edits
}

export function differenceOf(failed: Failed, parsed: ParsedCall, step: Step, part?: Part): Difference {
  const { attempt } = failed
  const { typed: before, error, state, job } = attempt
  const { program } = step.command
  if (attempt.kind === 'unmatched-glob') return part?.value === ANY_STRAY_GLOB ? QUOTING : {}
  const convention = conventionOf(failed, traitsOf(parsed, step))
  if (convention) {
    const [option, verb = ''] = [optionGiving(convention.trait), step.head.at(-1)]
    const edits: Edit[] = [{ type: 'replace', from: [verb], to: [verb, option ?? ''] }]
    return { convention, correction: option && convention.wanted ? { edits, program, added: [option] } : undefined }
  }
  const placed = placeStep(parsed, step)
  const after = placed && typedStep(parsed, step, placed)
  // `git push -u` gives a branch its upstream for good.
  if (!before || !after || (hasTag(error, 'no-upstream', 'passing-state') && !attempt.startup)) return {}

  const moved = folderEdit(failed, parsed, step)
  const there = before.words.map((word) => (moved?.type === 'folder' ? seenFrom(moved.route, word) : word))
  const programs: [string, string] = [job.program, jobOf(step.command).program]
  const isOtherName = part?.type === 'revision' && !ofType(parsed, 'revision').some(({ key }) => key === part.key)
  if (isOtherName && !respelling(attempt, part, parsed, step)) return {}
  const words =
    (part?.type === 'revision' || part?.type === 'term' ? respelling(attempt, part, parsed, step) : undefined) ??
    wordEdits({
      ...attempt,
      before: { ...before, words: there },
      after,
      texts: placed.words.map(({ text }) => text),
      programs,
      samePurpose: checksAlike(attempt, step),
    })
  const edits = essentials(failed, words, surroundings(failed, before, after), moved)
  // Where more differs than the cure, only the error can say that it was the cure that helped.
  const isLost = (text: string) =>
    !after.variables.some((one) => optionName(one) === optionName(text)) && !isIncidentalVariable(optionName(text))
  const isWhole = takesIn(
    targetsOf(jobOf(step.command), step.folder, parsed.name),
    targetsOf(job, failed.folder ?? '.', parsed.name),
  )
  const isMixed = (!words && (state === 'empty' || !isWhole)) || before.variables.some(isLost)
  if (
    !edits ||
    (!words && !areAlike(...programs)) ||
    (isMixed && edits.length > 0 && !words?.answers && !attempt.startup && state !== 'timeout')
  )
    return {}
  const texts = edits.flatMap(textsOf)
  const added = [
    ...(words?.added.filter(() => edits.some((edit) => words.edits.includes(edit))) ?? []),
    ...edits.flatMap((edit) => ('text' in edit ? edit.text : [])),
  ]
  const isOfItsCall = texts.some(
    (text) => NEEDS_ITS_LINE.test(text) || (text === parsed.call.branch && !words?.answers),
  )
  // `git -C web` stands for the `cd web` of that line, and is no part of the next call's.
  const replacesCd = state === 'stopped' && added.some((word) => attempt.entered.includes(word))
  if (isOfItsCall || replacesCd || (state === 'stopped' && edits.length > 0 && !isTheirWay(attempt, edits, added)))
    return {}

  const isLocal =
    edits.includes(moved as Edit) || added.some((word) => RELATIVE_PATH.test(word) && part?.type !== 'revision')
  const renames = added.length === 1 && edits.length === 1 && areAlike(part?.value ?? '', added[0] ?? '')
  return {
    correction: {
      edits,
      program,
      added,
      options: words?.options,
      folder: isLocal ? parsed.name(failed.folder ?? '.') : undefined,
      portable: part?.type === 'program' && !isLocal && (renames || !added.length),
    },
  }
}
