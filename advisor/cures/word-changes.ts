import { diffArrays } from 'diff'
import { isOption } from '../../commands/options.js'
import { escapeRegExp } from '../../toolcall/text.js'
import { spellingLikeness } from '../wording.js'

/** Neighbouring words that differ between two commands. `at` counts the first command's words, and `to` the second's. */
export interface Change {
  at: number
  to: number
  gone: string[]
  added: string[]
}

const SPELT_ALIKE = 0.6

/** In `uv run --with pytest pytest`, the first `pytest` is no program, and so matches no word of another step. */
function withValuesMarked(words: string[]): string[] {
  const isValue = (at: number) => /^--\w/.test(words[at - 1] ?? '') && !isOption(words[at] ?? '')
  return words.map((word, at) => (isValue(at) && !isValue(words.lastIndexOf(word)) ? `\0${word}` : word))
}

export function changesBetween(before: string[], after: string[]): Change[] {
  const changes: Change[] = []
  let [at, to] = [0, 0]
  let open: Change | undefined
  for (const { added, removed, value } of diffArrays(withValuesMarked(before), withValuesMarked(after))) {
    if (added || removed) {
      if (!open) changes.push({ at, to, gone: [], added: [] })
      open = changes.at(-1)
      open?.[added ? 'added' : 'gone'].push(
        ...(added ? after.slice(to, to + value.length) : before.slice(at, at + value.length)),
      )
    } else open = undefined
    if (!added) at += value.length
    if (!removed) to += value.length
  }
  return changes
}

const withoutDigits = (word: string): string => word.replace(/\d+/g, '')
const sorted = (items: Iterable<string>): string => [...items].sort().join(' ')

/** `report-1.md` and `report-2.md` are two things, however alike they are spelt. */
export const differsInNumber = (first: string, second: string): boolean =>
  /\d/.test(first) && withoutDigits(first) === withoutDigits(second)

/** `hotfix` as `origin/hotfix`, `report` as `report.py`, `test` as `test:unit`. */
export const isCompleted = (word: string, whole: string): boolean =>
  word !== whole && new RegExp(`(?:^|[/:@-])${escapeRegExp(word)}(?:$|[.:@/-])`).test(whole)

/** The same name, put right: completed, or with a few letters changed. */
export const isRespelt = (word: string, right: string): boolean =>
  !differsInNumber(word, right) &&
  (isCompleted(word, right) ||
    isCompleted(right, word) ||
    sorted(word) === sorted(right) ||
    spellingLikeness(word, right) >= SPELT_ALIKE)

/** `systemctl nginx status` and `systemctl status nginx`. */
export const isReordered = (before: string[], after: string[]): boolean =>
  sorted(before) === sorted(after) && before.join(' ') !== after.join(' ')

/** A number, name or path that a command is aimed at, unlike a pattern or a script. */
const isTarget = (word = ''): boolean => !isOption(word) && /^[\w./@~:#=-]+$/.test(word)

/** `ARGS=a.py` hands a target on, and does not stand in for `a.py`. */
const areTargets = (old = '', now = ''): boolean =>
  isTarget(old) && isTarget(now) && old.includes('=') === now.includes('=')

/**
 * A change without the targets at its ends: from `71 --stat` to `72 --name-only`, only the option is a correction.
 * `mayDiffer` says which words of the first command can be such a target.
 */
export function withoutTargets(change: Change, mayDiffer: (index: number) => boolean): Change {
  const { at, to, gone, added } = change
  if (areTargets(gone[0], added[0]) && mayDiffer(at))
    return withoutTargets({ at: at + 1, to: to + 1, gone: gone.slice(1), added: added.slice(1) }, mayDiffer)
  if (areTargets(gone.at(-1), added.at(-1)) && mayDiffer(at + gone.length - 1))
    return withoutTargets({ at, to, gone: gone.slice(0, -1), added: added.slice(0, -1) }, mayDiffer)
  return change
}
