// The edits from the words of a failed step to those of the step that worked.

import { meaningful } from '../../commands/aims.js'
import { meansUnattended } from '../../commands/hangs.js'
import { areAlike } from '../../commands/harmless.js'
import { isOption, optionName } from '../../commands/options.js'
import { hasTag } from '../../observer/errors/index.js'
import { isTestPath } from '../../observer/weakening/test-code.js'
import type { Attempt, Edit, TypedStep } from './cure.js'
import { reshapeOf } from './reshape.js'
import { isAssignment } from './typed-step.js'
import { type Change, changesBetween, isReordered, isRespelt, withoutTargets } from './word-changes.js'

const MAX_CHANGES = 3
const MAX_ADDED = 6

type Words = Pick<TypedStep, 'words' | 'lead'>

export interface Retry extends Pick<Attempt, 'blamed' | 'named' | 'suggested' | 'error' | 'state' | 'startup'> {
  before: Words
  after: Words
  /** The second step's words with their quotes. */
  texts: string[]
  /** The programs that do the work, behind any launcher. */
  programs: [string, string]
  /** Both run the same kind of check. */
  samePurpose: boolean
}

export interface WordEdits {
  edits: Edit[]
  added: string[]
  options?: string[]
  /** They change the word that the error names, or how the program is started. */
  answers?: boolean
}

/** `-oP` holds `-P`, and `--format=json` holds both of its halves. */
const holds = (word: string, blamed?: string): boolean =>
  blamed !== undefined &&
  (word === blamed ||
    (isOption(word) && word.split('=').includes(blamed)) ||
    (/^-\w$/.test(blamed) && /^-\w+$/.test(word) && word.includes(blamed.slice(1))))

const isProposed = ({ added }: Change, { suggested }: Retry): boolean =>
  added.length > 0 && added.every((word) => suggested.includes(word))

/** Options, each with at most one value. A path among them is more likely an operand, unless nothing stood in its place. */
const areOptions = (words: string[], takesPaths: boolean): boolean =>
  words.every(
    (word, at) =>
      !word ||
      isOption(word) ||
      isAssignment(word) ||
      (isOption(words[at - 1] ?? '') && (takesPaths || !/\/|\.[a-z]+$/.test(word))),
  )

const isPutRight = (word: string, right: string, { blamed, named }: Retry): boolean =>
  isRespelt(word, right) && (!/\/|::/.test(word) || word === blamed || named.includes(word))

/** One target that is only written in another way. After a red run, a longer one picks fewer tests. */
function reshaping({ at, gone: [word = '', other], added }: Change, { before, state }: Retry): Edit | undefined {
  const edit = at >= before.lead && !other && state !== 'red' ? reshapeOf(word, added, before.words[at - 1]) : undefined
  // `tests` to `tests/unit`, and `src/a.ts` to `a.ts`, are other targets.
  const isOther =
    added.length === 1 && (added[0]?.startsWith(`${word.replace(/\/$/, '')}/`) || word.endsWith(`/${added[0]}`))
  return isOther || state === 'timeout' || state === 'stopped' ? undefined : edit
}

/** Whether a change is another way to do the same job, and not another job. */
function keepsJob(change: Change, retry: Retry): boolean {
  const { at, gone, added } = change
  const { before, blamed, samePurpose } = retry
  // After "run `git fetch` first", that is a step to take, and no other way to `gh pr merge`.
  if (gone.length === before.words.length && gone.length > 1) return samePurpose
  // `unittest tests.test_a` to `pytest tests/test_a.py` holds for that file alone.
  if (at < before.lead && at + gone.length > before.lead && added.some(isTestPath)) return false
  if (
    isProposed(change, retry) ||
    reshaping(change, retry) ||
    (at < before.lead && (samePurpose || at + gone.length <= before.lead || areOptions(gone, true)))
  )
    return true
  // BSD sed wants `-i ''`.
  if (areOptions(added, !gone.length) && areOptions(gone, retry.state === 'stopped')) return true
  // `dotnet test Shop.sln` names the project that could not be found.
  const namesProject = added.length === 1 && hasTag(retry.error, 'no-project') && /\w\.\w+$/.test(added[0] ?? '')
  // A run that found nothing to do cannot have been narrowed.
  if (!gone.length)
    return (
      namesProject || (retry.state === 'empty' && before.words.length <= before.lead) || added.every(meansUnattended)
    )
  // A task such as `mise run test` takes in all that `./...` did.
  if (!added.length && samePurpose) return gone.every((word) => /^[./]+$/.test(word))
  if (gone.length === added.length && gone.every((word, index) => isPutRight(word, added[index] ?? '', retry)))
    return true
  // `-e py39` to `-e py312`: the error turned that value down, and the same step took another.
  const isValue = gone.length === 1 && added.length === 1 && (samePurpose || isOption(before.words[at - 1] ?? ''))
  const isTurnedDown =
    isValue &&
    isOption(before.words[at - 1] ?? '') &&
    /^[\w:@.-]+$/.test(gone[0] ?? '') &&
    retry.named.includes(gone[0] ?? '')
  return (
    isTurnedDown ||
    gone.some(
      (word) =>
        holds(word, blamed) && ((isOption(word) && areOptions(gone, false) && areOptions(added, false)) || isValue),
    )
  )
}

/** The changes that answer the error. `npm install` to `pnpm install --offline` needs only the first. */
function needed(all: Change[], retry: Retry): { changes: Change[]; answers: boolean } {
  const { before, blamed, startup, state, programs } = retry
  const answers = ({ at, gone }: Change) =>
    at === 0 || gone.some((word) => holds(word, blamed)) || (!gone.length && before.words[at] === blamed)
  const main = all.find(answers)
  const isLoose = Boolean(main) || startup || state === 'timeout' || state === 'stopped'
  const mayDiffer = (index: number) => {
    const [word = '', previous = ''] = [before.words[index], before.words[index - 1]]
    const isTurnedDown = isOption(previous) && retry.named.includes(word) && state !== 'timeout'
    return index >= before.lead && !isTurnedDown && !holds(word, blamed) && !holds(previous, blamed) && isLoose
  }
  const changes = all
    .map((change) =>
      isProposed(change, retry) || reshaping(change, retry) ? change : withoutTargets(change, mayDiffer),
    )
    .filter(({ gone, added }) => gone.length || added.length)
  const unattended = changes.filter(({ gone, added }) => !gone.length && added.some(meansUnattended))
  if (state === 'timeout' && unattended.length) return { changes: unattended, answers: true }
  const first = main && changes.find(answers)
  if (!first || state === 'empty' || !areAlike(...programs)) return { changes, answers: Boolean(first) }
  // `--stat` may have given way to an option further along, if the operands are the same.
  const isMoved = first.gone.some(isOption) && !first.added.length && state !== 'stopped'
  const sameOperands = changes.every(({ gone, added }) => [gone, added].every(([word]) => !word || isOption(word)))
  const belongs = (change: Change) =>
    change === first ||
    (change.at < before.lead && change.gone.length > 0 && !change.gone.some(isOption)) ||
    (isMoved && sameOperands && !change.gone.length && change.added[0] !== '--') ||
    // `grep -P '\d'` to `grep -E '[0-9]'` holds for that pattern alone.
    (first.at > 0 && first.gone.some(isOption) && change.gone.length > 0 && change.added.length > 0)
  return { changes: changes.filter(belongs), answers: true }
}

function swapOf(change: Change, words: string[], retry: Retry): Edit {
  const { at, gone, added } = change
  const { before, blamed, state } = retry
  const [[old = '', value], [now = '', newValue]] = [gone.join(' ').split('='), added.join(' ').split('=')]
  // `--format=json` to `--output=json` renames the option, whatever its value.
  if (gone.length === 1 && isOption(old) && value !== undefined && value === newValue && /^[\w-]+$/.test(now))
    return { type: 'respell', from: old, to: now }
  const [option = '', second] = gone
  const hasValue =
    gone.length === 1
      ? value !== undefined
      : gone.length === 2 && (state === 'stopped' || /^\d+\w?$/.test(second ?? ''))
  if (!added.length && isOption(option) && hasValue && (value ?? second) !== blamed)
    return { type: 'drop', option: optionName(option) }
  // `npm run test` to `npm run test:unit` also serves `npm test`.
  const carried = at > 1 && at < before.lead && before.words[at - 1] === 'run' && added.length ? ['run'] : []
  // `web` is wrong in `-w web`, and fine as a filter.
  const previous = before.words[at - 1] ?? ''
  const own = isOption(previous) && !isOption(option) && at !== before.lead - 1 && words.length > 0 ? [previous] : []
  return (
    reshaping(change, retry) ?? {
      type: 'replace',
      from: [...own, ...gone],
      to: [...own, ...carried, ...words],
      ...(at === 0 && { leads: true }),
    }
  )
}

function editOf(change: Change, retry: Retry): Edit {
  const { at, to, gone, added } = change
  const { before, texts } = retry
  const words = texts.slice(to, to + added.length)
  if (gone.length) return swapOf(change, words, retry)
  const [previous, next, [first = '']] = [before.words[at - 1], before.words[at], added]
  const isHandedOn = before.words.slice(0, at).includes('--')
  if (isOption(first) && (isHandedOn || (first === '--' && next === undefined)))
    return { type: 'append', words: isHandedOn ? ['--', ...words] : words }
  const goesBefore = at < before.lead ? !isOption(first) : first === '--'
  if (next !== undefined && (previous === undefined || goesBefore))
    return {
      type: 'replace',
      from: [next],
      to: [...words, texts[to + added.length] ?? next],
      ...(!at && { leads: true }),
    }
  const isPlaced = at <= before.lead && (next !== undefined || !isOption(first))
  if (previous !== undefined && (isPlaced || (isOption(previous) && !isOption(first))))
    return { type: 'replace', from: [previous], to: [texts[to - 1] ?? previous, ...words] }
  return { type: 'append', words }
}

/** Both steps without the options that only say how much to show, unless the error speaks of them. */
function withoutIncidentals(retry: Retry): Retry {
  const { before, after, texts, programs, blamed, error, suggested } = retry
  const matters = (word: string) =>
    holds(word, blamed) ||
    suggested.includes(word) ||
    error.includes(
      optionName(word)
        .replace(/^--(?=\w{4})/, '')
        .padEnd(4, '\0'),
    )
  const [old, now] = [meaningful(programs[0], before.words, matters), meaningful(programs[1], after.words, matters)]
  const only = (words: string[], kept: number[]) => kept.map((at) => words[at] ?? '')
  return {
    ...retry,
    before: { words: only(before.words, old), lead: old.filter((at) => at < before.lead).length },
    after: { words: only(after.words, now), lead: now.filter((at) => at < after.lead).length },
    texts: only(texts, now),
  }
}

/** Nothing where the two differ in more than a correction. */
export function wordEdits(typed: Retry): WordEdits | undefined {
  const retry = withoutIncidentals(typed)
  const { before, after, texts, programs } = retry
  if (isReordered(before.words, after.words)) {
    const start = before.words.findIndex((word, index) => word !== after.words[index])
    const end = before.words.findLastIndex((word, index) => word !== after.words[index]) + 1
    return {
      edits: [{ type: 'replace', from: before.words.slice(start, end), to: texts.slice(start, end) }],
      added: [],
    }
  }
  const { changes, answers } = needed(changesBetween(before.words, after.words), retry)
  const added = changes.flatMap((change) => change.added.filter((word) => !change.gone.includes(word)))
  // `git diff --check -- a.ts` passed by looking at less, and the next call is not about that file.
  const narrows = ({ at, gone, added: [first, second = ''] }: Change) =>
    at === before.words.length && !gone.length && first === '--' && !isOption(second)
  if (changes.length > MAX_CHANGES || added.length > MAX_ADDED) return undefined
  if (changes.some((change) => narrows(change) || !keepsJob(change, retry))) return undefined
  // `rg -t py` is not `grep -r -t py`.
  const options = areAlike(...programs) ? undefined : typed.before.words.filter(isOption).map(optionName)
  return { edits: changes.map((change) => editOf(change, retry)), added, options, answers }
}
