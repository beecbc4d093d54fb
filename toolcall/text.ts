// Small helpers for wording and patterns. No imports: the dashboard runs this in a browser.

/** `1 call`, `1,200 calls`. A small number does without `Intl`, whose first use takes 10 ms. */
export const plural = (count: number, noun: string): string =>
  `${count < 1000 ? count : count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`

/** `a, b, c and 2 more`. */
export const firstFew = <Item>(items: Item[], limit: number, show: (item: Item) => string): string =>
  items
    .slice(0, limit)
    .map((item) => show(item))
    .join(', ') + (items.length > limit ? ` and ${items.length - limit} more` : '')

export const escapeRegExp = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')

/** The source of a pattern that matches what any of these does. Their flags are dropped. */
export const choiceOf = (patterns: RegExp[]): string => patterns.map(({ source }) => source).join('|')

export const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(choiceOf(patterns))

/** `'ls cat'` as a set of two words. */
export const wordSet = (list: string): Set<string> => new Set(list.split(' '))

/** Runs a sticky or global pattern from this position. */
export function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position
  return pattern.exec(text)
}
