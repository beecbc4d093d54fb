import { Option } from 'commander'
import { printableJson } from '../toolcall/quote.js'

export interface JsonFlag {
  json?: boolean
}

export const jsonOption = (): Option => new Option('--json', 'print JSON')

/** Prints a result as JSON or as lines for a person. Stored text goes into those lines through `toolcall/quote.ts`. */
export function report<Result>(
  { json }: JsonFlag,
  result: Result,
  describe: (result: Result) => string | string[],
): void {
  const text = json ? printableJson(JSON.stringify(result, null, 2)) : [describe(result)].flat().join('\n')
  if (text) process.stdout.write(`${text}\n`)
}

/** A remark that is no part of the result. */
export function remark(text: string): void {
  process.stderr.write(`${text}\n`)
}

/** A blank line, a title and its lines indented. Nothing without lines. */
export const section = (title: string, lines: string[]): string[] =>
  lines.length ? ['', title, ...lines.map((line) => `  ${line}`)] : []
