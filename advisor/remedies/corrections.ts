import { posix } from 'node:path'
import { checksRunBy } from '../../commands/checks.js'
import { environmentIn } from '../../commands/targets.js'
import { hasTag, SETUP_TAGS } from '../../observer/errors/index.js'
import type { Lesson } from '../lessons/lesson-fields.js'
import { ofType, type ParsedCall } from '../parts/parsed-call.js'
import { ANY_STRAY_GLOB, addressOf } from '../parts/part.js'
import type { Step } from '../parts/steps.js'
import { isAskedFor } from './bypass.js'
import type { Edit, OpenFailure, Recovery, TypedStep } from './remedy.js'
import { placeStep, seenFrom, typedStep } from './typed-step.js'
import { isRespelt } from './word-changes.js'
import { takesSameOptions, type WordEdits, wordEdits } from './word-edits.js'

type Learned = Recovery['correction']

/** A variable that only that line or that shell had. */
const NEEDS_ITS_LINE = /`|\$(?!\{?(?:PWD|HOME|PATH)\b)/
/** `.venv/bin/python`, `--env-file=.env`, `PYTHONPATH=src`. */
const RELATIVE_PATH = /(?:^|[= ])(?:\.\w|\.\.?\/|[\w-]+\/|[\w-]+\.[a-z]+$)|PATH=\w/

export const isAboutSetup = ({ kind, message }: Pick<Lesson, 'kind' | 'message'>): boolean =>
  kind === 'missing-program' || hasTag(message, ...SETUP_TAGS, 'not-executable')

export const checkKinds = ({ command }: Step): string[] => checksRunBy(command).map(({ kind }) => kind)

/** `make check` may well be what `make test` was meant to be. */
export const checksAlike = ({ checks }: OpenFailure, step: Step): boolean =>
  checkKinds(step).some((kind) => checks.includes(kind) || (kind === 'mixed' && checks.includes('tests')))

/** The edit inside one word: a branch in a range, or a field in a list. */
function respelling(
  { typed, blamed }: OpenFailure,
  { part }: Lesson,
  parsed: ParsedCall,
  step: Step,
): WordEdits | undefined {
  if (part.type === 'revision') {
    const [from, to] = [part.value, ofType(parsed, 'revision').find((found) => found.step === step)?.value ?? '']
    const [old, now] = [posix.basename(from), posix.basename(to)]
    return now && blamed ? { edits: [{ type: 'respell', from: old, to: now }], added: [now] } : undefined
  }
  const at = typed?.words.findIndex((word) => word.split(',').includes(part.value)) ?? -1
  const list = step.words[step.words.indexOf(typed?.words[at - 1] ?? '') + 1]?.split(',')
  const old = typed?.words[at]?.split(',') ?? []
  const added = list?.filter((item) => !old.includes(item) && isRespelt(part.value, item)).slice(0, 1) ?? []
  if (!added.length && !list?.some((item) => old.includes(item))) return undefined
  return { edits: [{ type: 'respell', from: part.value, to: added[0] ?? '' }], added }
}

/** What the step that worked had around its words, and the failed one lacked. */
function surroundings(before: TypedStep, after: TypedStep): Edit[] {
  const setup = after.setup.filter((text) => !before.setup.includes(text)).join(' && ')
  return [
    ...(setup ? [{ type: 'setup', text: setup } as const] : []),
    ...after.variables
      .filter((text) => !before.variables.includes(text))
      .map((text) => ({ type: 'variable', text }) as const),
  ]
}

const textsOf = (edit: Edit): string[] =>
  edit.type === 'replace' ? edit.to : edit.type === 'append' ? edit.words : 'text' in edit ? [edit.text] : []

/** Whether what the edits add would do for another call: not this branch, a host or a guarded environment. */
function carriesOver(edits: Edit[], added: string[], { call }: ParsedCall): boolean {
  const texts = edits.flatMap(textsOf)
  const ofBranch = edits.some(({ type }) => type === 'append') && added.includes(call.branch ?? '')
  return (
    !ofBranch &&
    !texts.some((text) => NEEDS_ITS_LINE.test(text)) &&
    !added.some(addressOf) &&
    !environmentIn(added.join(' '))
  )
}

function folderEdit(failed: OpenFailure, { name }: ParsedCall, step: Step): Edit | undefined {
  if (failed.folder === undefined || name(step.folder) === name(failed.folder)) return undefined
  // Another checkout is no folder of this one.
  const isInside = [step.folder, failed.folder].every((folder) => !/^[/~$]|^\.\./.test(name(folder)))
  const route = posix.relative(`/${name(failed.folder)}`, `/${name(step.folder)}`)
  return isInside ? { type: 'folder', route, name: name(step.folder) } : undefined
}

/** The edits that turn a failed step into this one, which worked. */
export function stepCorrection(failed: OpenFailure, lesson: Lesson, parsed: ParsedCall, step: Step): Learned {
  const { part, kind, message } = lesson
  const { program } = step.command
  if (part.type === 'glob')
    return part.value === ANY_STRAY_GLOB
      ? { edits: [{ type: 'quote' }], program, added: [], portable: true }
      : undefined
  const placed = placeStep(parsed, step)
  const [before, after] = [failed.typed, placed && typedStep(parsed, step, placed)]
  // `git push -u` gives a branch its upstream for good.
  if (!before || !after || !placed || hasTag(message, 'no-upstream', 'passing-state')) return undefined

  const moved = folderEdit(failed, parsed, step)
  const there = before.words.map((word) => (moved?.type === 'folder' ? seenFrom(moved.route, word) : word))
  const aboutSetup = isAboutSetup(lesson)
  const changed =
    (part.type === 'revision' || part.type === 'term' ? respelling(failed, lesson, parsed, step) : undefined) ??
    wordEdits({
      ...failed,
      before: { ...before, words: there },
      after,
      texts: placed.words.map(({ text }) => text),
      aboutSetup,
      samePurpose: kind === 'unknown-command' && checksAlike(failed, step),
    })
  if (!changed) return undefined
  // Where the words answer the error, the folder and the variables differ by chance.
  const aboutFolder =
    hasTag(message, 'no-project', 'missing-path') || (kind === 'unknown-command' && !changed.edits.length)
  const around = [...(moved && (aboutFolder || !changed.edits.length) ? [moved] : []), ...surroundings(before, after)]
  const edits = changed.edits.length && !aboutSetup ? changed.edits : [...around, ...changed.edits]
  const added = [...changed.added, ...edits.flatMap((edit) => ('text' in edit ? edit.text : []))]
  if (!edits.length || !carriesOver(edits, added, parsed)) return undefined
  if ((kind === 'refusal' || kind === 'blocked') && !isAskedFor(message, added)) return undefined

  const isLocal =
    edits.includes(moved as Edit) || added.some((word) => RELATIVE_PATH.test(word) && part.type !== 'revision')
  const renames = added.length === 1 && edits.length === 1 && takesSameOptions(part.value, added[0] ?? '')
  return {
    edits,
    program,
    added,
    options: changed.options,
    folder: isLocal ? parsed.name(failed.folder ?? '.') : undefined,
    portable: part.type === 'program' && !isLocal && (renames || !added.length),
  }
}
