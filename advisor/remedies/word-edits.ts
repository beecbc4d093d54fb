import { rivalsOf } from '../../commands/programs.js'
import { programName } from '../../commands/wrappers.js'
import type { Edit, OpenFailure, TypedStep } from './remedy.js'
import { isOption, optionName } from './typed-step.js'
import { type Change, changesBetween, isReordered, isRespelt, withoutTargets } from './word-changes.js'

const MAX_CHANGES = 3
const MAX_ADDED = 6

/** A failed step and the step that worked in its place. */
export interface Retry extends Pick<OpenFailure, 'blamed' | 'suggested'> {
  before: TypedStep
  after: TypedStep
  /** The second step's words with their quotes. */
  texts: string[]
  /** The error is about how the program was started, whatever it was aimed at. */
  aboutSetup: boolean
  /** Both run the same kind of check, or both name a default branch. */
  samePurpose: boolean
}

export interface WordEdits {
  edits: Edit[]
  added: string[]
  options?: string[]
}

const plainName = (path: string): string => programName(path).replace(/[\d.]+$/, '')

/** `python3` and `.venv/bin/python`, `timeout` and `gtimeout`, `npm` and `pnpm`. */
export function takesSameOptions(first: string, second: string): boolean {
  const [old, now] = [plainName(first), plainName(second)]
  return old === now || `g${old}` === now || rivalsOf(old).includes(now)
}

/** `-oP` holds `-P`, and `--format=json` holds both of its halves. */
const holds = (word: string, blamed?: string): boolean =>
  blamed !== undefined &&
  (word === blamed ||
    (isOption(word) && word.split('=').includes(blamed)) ||
    (/^-\w$/.test(blamed) && /^-\w+$/.test(word) && word.includes(blamed.slice(1))))

const isProposed = ({ added }: Change, { suggested }: Retry): boolean =>
  added.length > 0 && added.every((word) => suggested.includes(word))

/** Whether a change is another way to do the same job, and not another job. */
function keepsJob(change: Change, retry: Retry): boolean {
  const { at, gone, added } = change
  const { before, blamed, samePurpose, aboutSetup } = retry
  const [old = '', now = ''] = [gone.at(-1), added.at(-1)]
  // After "run `git fetch` first", that is a step to take, and no other way to `gh pr merge`.
  if (gone.length === before.words.length && gone.length > 1) return false
  if (isProposed(change, retry)) return true
  // BSD sed wants `-i ''`.
  if ([gone, added].every(([first]) => !first || isOption(first))) return true
  if (gone.length === added.length && gone.every((word, index) => isRespelt(word, added[index] ?? ''))) return true
  if (at >= before.lead) return gone.some((word) => holds(word, blamed) && isOption(word))
  // `rtk bun test` as `bun test`, `npm build` as `npm run build`.
  if (!added.length) return at + gone.length < before.words.length
  if (!gone.length) return true
  return samePurpose || isRespelt(old, now) || (at === 0 && (aboutSetup || takesSameOptions(gone[0] ?? '', now)))
}

/** The changes that answer the error. `npm install` to `pnpm install --offline` needs only the first. */
function needed(all: Change[], retry: Retry): Change[] {
  const { before, blamed, aboutSetup } = retry
  const answers = ({ at, gone }: Change) =>
    gone.some((word) => holds(word, blamed)) ||
    (aboutSetup && at === 0) ||
    (!gone.length && before.words[at] === blamed)
  const main = all.find(answers)
  const mayDiffer = (index: number) => {
    const [word = '', previous = ''] = [before.words[index], before.words[index - 1]]
    return index >= before.lead && !holds(word, blamed) && !holds(previous, blamed) && Boolean(main ?? aboutSetup)
  }
  const changes = all
    .map((change) => (isProposed(change, retry) ? change : withoutTargets(change, mayDiffer)))
    .filter(({ gone, added }) => gone.length || added.length)
  const first = main && changes.find(answers)
  if (!first || isTakenOver(first)) return changes
  // `--stat` may have given way to an option further along, if the operands are the same.
  const isMoved = first.gone.some(isOption) && !first.added.length
  const sameOperands = changes.every(({ gone, added }) => [gone, added].every(([word]) => !word || isOption(word)))
  return changes.filter(
    (change) =>
      change === first ||
      (isMoved && sameOperands && !change.gone.length && change.added[0] !== '--') ||
      // `grep -P '\d'` to `grep -E '[0-9]'` holds for that pattern alone.
      (first.gone.some(isOption) && change.gone.length > 0 && change.added.length > 0),
  )
}

/** `rg` by `grep -r`, but not `pytest` by `uv run pytest`. */
const isTakenOver = ({ at, gone: [old], added }: Change): boolean =>
  at === 0 && old !== undefined && added.length > 0 && !added.some((word) => takesSameOptions(old, word))

function editOf({ at, to, gone, added }: Change, { before, texts }: Retry): Edit {
  const words = texts.slice(to, to + added.length)
  const previous = before.words[at - 1]
  if (gone.length) {
    const [[old = '', value], [now = '', newValue]] = [gone.join(' ').split('='), added.join(' ').split('=')]
    // `--format=json` to `--output=json` renames the option, whatever its value.
    if (gone.length === 1 && isOption(old) && value !== undefined && value === newValue && /^[\w-]+$/.test(now))
      return { type: 'respell', from: old, to: now }
    // `npm run test` to `npm run test:unit` also serves `npm test`.
    const carried = at > 1 && at < before.lead && previous === 'run' && added.length ? [previous] : []
    return { type: 'replace', from: gone, to: [...carried, ...words] }
  }
  const next = before.words[at]
  if (next !== undefined && (previous === undefined || added[0] === '--' || !isOption(added[0] ?? '-x')) && added[0])
    return { type: 'replace', from: [next], to: [...words, texts[to + added.length] ?? next] }
  if (previous !== undefined && next !== undefined && (at <= before.lead || isOption(previous)))
    return { type: 'replace', from: [previous], to: [texts[to - 1] ?? previous, ...words] }
  return { type: 'append', words }
}

/** The edits from one step's words to another's. Nothing where they differ in more than a correction. */
export function wordEdits(retry: Retry): WordEdits | undefined {
  const { before, after, texts } = retry
  const all = changesBetween(before.words, after.words)
  if (isReordered(before.words, after.words)) {
    const start = before.words.findIndex((word, index) => word !== after.words[index])
    const end = before.words.findLastIndex((word, index) => word !== after.words[index]) + 1
    return {
      edits: [{ type: 'replace', from: before.words.slice(start, end), to: texts.slice(start, end) }],
      added: [],
    }
  }
  const changes = needed(all, retry)
  const added = changes.flatMap((change) => change.added.filter((word) => !change.gone.includes(word)))
  if (changes.length > MAX_CHANGES || added.length > MAX_ADDED) return undefined
  // `git diff --check -- a.ts` passed by looking at less, and the next call is not about that file.
  if (changes.some(({ at, gone, added }) => at === before.words.length && !gone.length && added[0] === '--'))
    return undefined
  if (!changes.every((change) => keepsJob(change, retry))) return undefined
  const options = changes.some(isTakenOver) ? before.words.filter(isOption).map(optionName) : undefined
  return { edits: changes.map((change) => editOf(change, retry)), added, options }
}
