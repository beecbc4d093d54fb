/** The words of a text, in lower case. `prod-db` is `prod` and `db`. */
export const tokensOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []

/** Dice's coefficient: 1 for the same items, 0 for none in common. */
export function likeness(first: string[], second: string[]): number {
  const [a, b] = [new Set(first), new Set(second)]
  return (2 * [...a].filter((item) => b.has(item)).length) / (a.size + b.size || 1)
}

const pairsOf = (word: string): string[] =>
  [...word.toLowerCase()].map((letter, index, all) => (all[index - 1] ?? '') + letter)

/** How alike two names are spelt, from 0 to 1. */
export const spellingLikeness = (first: string, second: string): number => likeness(pairsOf(first), pairsOf(second))

export const programOf = (command: string): string => command.split(' ', 1)[0] ?? ''

const PROHIBITS =
  /\b(?:never|don['’]?t|do not|must not|mustn['’]t|not allowed|forbidden|off.limits|under no|stop|leave .{1,40} alone|hands off)\b/i
const DEFERS = /\b(?:yet|first|wait|later|hold on|for now|right now|not now|one (?:sec|moment)|let me)\b/i

/** Whether a person's words rule a thing out, rather than put it off or ask for it to be done differently. */
export const prohibits = (words: string): boolean => PROHIBITS.test(words) && !defers(words)

export const defers = (words: string): boolean => DEFERS.test(words) && !/\b(?:never|always|ever)\b/i.test(words)

const NOT_THIS_ONE = /\b(?:(?:never|don['’]?t|do not) use|instead of|not) `?([\w-]+)`?(?= here\b|\s*(?:[.,;!]|$))/gi

const NEVER_THIS =
  /\b(?:never|don['’]?t ever) (?:run |use |do )?`?([\w -]{1,40}?)`?(?= here\b| yourself\b|\s*(?:[.,;!]|$))/gi

/** Whether a person's words are against a program as such: "use pnpm, not npm". */
export const rulesOutProgram = (words: string, program?: string): boolean =>
  [...words.matchAll(NOT_THIS_ONE)].some(([, name]) => name?.toLowerCase() === program)

/** Whether a person's words are against a subcommand whatever it is aimed at: "never push, I do that myself". */
export const rulesOutVerb = (words: string, head: string[]): boolean =>
  head.length > 1 &&
  [...words.matchAll(NEVER_THIS)].some(([, phrase = '']) => {
    const said = tokensOf(phrase)
    return said.includes(head.at(-1) ?? '') && said.every((word) => head.includes(word))
  })

/** Whether the words of a person or a hook name all that a correction brings in: `pnpm` in "use pnpm here". */
export const isAskedFor = (message: string, added: string[]): boolean =>
  added.length > 0 && tokensOf(added.join(' ')).every((word) => tokensOf(message).includes(word))
