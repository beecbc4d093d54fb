// The edits from the words of a failed step to those of the step that worked.

import { isFile, meaningful } from '../../commands/aims.js'
import { endsByItself, meansUnattended } from '../../commands/hangs.js'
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
  const previous = before.words[at - 1] ?? ''
  const isTarget = at >= before.lead || (at < before.lead - 1 && isOption(previous))
  const edit = isTarget && !other && state !== 'red' ? reshapeOf(word, added, previous) : undefined
  // `tests` to `tests/unit`, and `src/a.ts` to `a.ts`, are other targets.
  const isOther =
    added.length === 1 && (added[0]?.startsWith(`${word.replace(/\/$/, '')}/`) || word.endsWith(`/${added[0]}`))
  return isOther || state === 'timeout' || state === 'stopped' ? undefined : edit
}

/** `test` to `test:ci`, after a hang. */
const endsHang = ({ gone, added }: Change, { state }: Retry): boolean =>
  state === 'timeout' && gone.length === 1 && added.length === 1 && endsByItself(added.join(), gone.join())

/** A change that puts a word right, wherever that word stands. */
const isCorrection = (change: Change, retry: Retry): boolean =>
  isProposed(change, retry) || reshaping(change, retry) !== undefined || endsHang(change, retry)

/** Words that are only added keep the job if they name its subcommand or its project, or say not to wait. */
function completesJob({ at, added }: Change, { error, state, before, blamed }: Retry): boolean {
  // `ruff a.py` was told that `a.py` is no subcommand.
  const addsVerb =
    at === before.lead && before.words[at] === blamed && hasTag(error, 'unknown-command') && added.length === 1
  // `dotnet test Shop.sln` names the project that could not be found.
  const namesProject = hasTag(error, 'no-project') && added.length === 1 && isFile(added.join())
  // A run that found nothing to do cannot have been narrowed.
  const hadNoAim = state === 'empty' && before.words.length <= before.lead
  return addsVerb || namesProject || hadNoAim || added.every(meansUnattended)
}

/** `-e py39` to `-e py312`: the error turned that value down, and the same step took another. */
function replacesValue({ at, gone, added }: Change, { before, blamed, named, samePurpose }: Retry): boolean {
  const [word = ''] = gone
  if (gone.length !== 1 || added.length !== 1) return false
  if (!isOption(before.words[at - 1] ?? '')) return samePurpose && holds(word, blamed)
  return holds(word, blamed) || (/^[\w:@.-]+$/.test(word) && named.includes(word))
}

/** Whether a change is another way to do the same job, and not another job. */
function keepsJob(change: Change, retry: Retry): boolean {
  const { at, gone, added } = change
  const { before, samePurpose, state } = retry
  // After "run `git fetch` first", that is a step to take, and no other way to `gh pr merge`.
  if (gone.length === before.words.length && gone.length > 1) return samePurpose
  // `--stat` is the opposite of `--no-stat`.
  if (gone.some((word) => word.startsWith('--no-') && added.includes(word.replace('no-', '')))) return false
  const [startsInHead, endsInHead] = [at < before.lead, at + gone.length <= before.lead]
  // `unittest tests.test_a` to `pytest tests/test_a.py` holds for that file alone.
  if (startsInHead && !endsInHead && added.some(isTestPath)) return false
  if (startsInHead && (endsInHead || samePurpose)) return true
  if (isCorrection(change, retry)) return true
  if (areOptions(added, !gone.length) && areOptions(gone, state === 'stopped')) return true
  if (!gone.length) return completesJob(change, retry)
  // A task such as `mise run test` takes in all that `./...` did.
  if (!added.length) return samePurpose && gone.every((word) => /^[./]+$/.test(word))
  const isRespelling = gone.length === added.length && gone.every((word, i) => isPutRight(word, added[i] ?? '', retry))
  return isRespelling || replacesValue(change, retry)
}

/** Whether a change is to the program, or to the word that the error names. */
const answersError = ({ at, gone }: Change, { before, blamed }: Retry): boolean =>
  at === 0 || gone.some((word) => holds(word, blamed)) || (!gone.length && before.words[at] === blamed)

/** The changes without those of the target: after `gh pr diff 71 --stat`, any pull request will do. */
function aboutManner(all: Change[], retry: Retry): Change[] {
  const { before, blamed, named, startup, state } = retry
  const isOfAnyTarget =
    startup || state === 'timeout' || state === 'stopped' || all.some((change) => answersError(change, retry))
  const mayDiffer = (index: number) => {
    const [word = '', previous = ''] = [before.words[index], before.words[index - 1]]
    const isAtFault = holds(word, blamed) || holds(previous, blamed) || (isOption(previous) && named.includes(word))
    return isOfAnyTarget && index >= before.lead && !isAtFault
  }
  return all
    .map((change) => (isCorrection(change, retry) ? change : withoutTargets(change, mayDiffer)))
    .filter(({ gone, added }) => gone.length || added.length)
}

/** The changes that answer the error. `npm install` to `pnpm install --offline` needs only the first. */
function needed(changes: Change[], retry: Retry): { changes: Change[]; answers: boolean } {
  const { state, programs } = retry
  const unattended = changes.filter(({ gone, added }) => !gone.length && added.some(meansUnattended))
  if (state === 'timeout' && unattended.length) return { changes: unattended, answers: true }
  const main = changes.find((change) => answersError(change, retry))
  if (!main || state === 'empty' || !areAlike(...programs)) return { changes, answers: Boolean(main) }
  const isOfOption = main.at > 0 && main.gone.some(isOption)
  const onlyOptionsDiffer = changes.every(({ gone, added }) => [gone, added].every(([word]) => !word || isOption(word)))
  const belongs = ({ at, gone, added }: Change) => {
    // `--stat` may have given way to an option further along.
    if (!gone.length) return isOfOption && !main.added.length && onlyOptionsDiffer && state !== 'stopped'
    // `grep -P '\d'` to `grep -E '[0-9]'` holds for that pattern alone, and `pnpm` may have another verb than `npm`.
    return (isOfOption && added.length > 0) || (at < retry.before.lead && !gone.some(isOption))
  }
  return { changes: changes.filter((change) => change === main || belongs(change)), answers: true }
}

/** An option that went with its value, whatever that was: `--timeout=60`, `-n 4`. */
function dropping({ gone, added }: Change, { blamed, state }: Retry): Edit | undefined {
  const [option = '', next = ''] = gone
  const value = gone.length === 1 ? option.split('=')[1] : next
  const isValue = gone.length === 1 || (gone.length === 2 && (state === 'stopped' || /^(?:\d+\w?|auto)$/.test(next)))
  const isDropped = !added.length && isOption(option) && isValue && value !== undefined && value !== blamed
  return isDropped ? { type: 'drop', option: optionName(option) } : undefined
}

function swapOf(change: Change, words: string[], retry: Retry): Edit {
  const { at, gone, added } = change
  const { before } = retry
  const [[old = '', value], [now = '', newValue]] = [gone.join(' ').split('='), added.join(' ').split('=')]
  // `--format=json` to `--output=json` renames the option, whatever its value.
  if (isOption(old) && value !== undefined && value === newValue && /^[\w-]+$/.test(old + now))
    return { type: 'respell', from: old, to: now }
  const previous = before.words[at - 1] ?? ''
  // `npm run test` to `npm run test:unit` also serves `npm test`.
  const carried = at < before.lead && previous === 'run' && added.length ? ['run'] : []
  // `web` is wrong in `-w web`, and fine as a filter. `deno task test` hangs, and `deno test` does not.
  const isValue = isOption(previous) && !isOption(old) && at !== before.lead - 1 && added.length > 0
  const own = isValue || (at === before.lead && at > 1 && endsHang(change, retry)) ? [previous] : []
  const [from, to] = [
    [...own, ...gone],
    [...own, ...carried, ...words],
  ]
  return (
    dropping(change, retry) ?? reshaping(change, retry) ?? { type: 'replace', from, to, ...(!at && { leads: true }) }
  )
}

/** Words that were added are tied to a neighbour, so that they find their place in another call. */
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
    // `--output-format` has taken the place of `--format`.
    (blamed?.startsWith('--') && optionName(word).endsWith(optionName(blamed).slice(1))) ||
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
  const { changes, answers } = needed(aboutManner(changesBetween(before.words, after.words), retry), retry)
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
