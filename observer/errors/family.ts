/**
 * One way to word an error, and real lines that it must match. A pattern is tried on one line. `<name>` stands for a word
 * with or without quotes, and the first group is what the error names.
 */
export type Wording = [pattern: RegExp, sample: string, ...more: string[]]

/** Wordings by tag. A line has every tag that one of its wordings matches. */
export type Family = Record<string, Wording[]>
