import { withoutColours } from '../../toolcall/quote.js'
import { hasTag } from './tags.js'

const LINE_LENGTH = 400
const FROM_PROFILE = /\/(?:\.(?:bashrc|zshrc|zshenv|\w*profile)|snapshot-(?:ba|z)sh-[\w-]+\.sh):/

/** The lines of an output, without colours, the client's "Exit code 1" or the complaints of a shell's profile. */
export const linesOf = (output: string): string[] =>
  withoutColours(output)
    .split(/[\r\n]+/)
    .map((line) => line.slice(0, LINE_LENGTH).trim())
    .filter((line) => line && !/^Exit code:? \d+$/.test(line) && !FROM_PROFILE.test(line))

/** The lines that open with "error" or "fatal". */
export const statedErrors = (lines: string[]): string[] => lines.filter((line) => /^\W?(?:error|fatal)\b/i.test(line))

/** Equal for two errors that differ only in numbers and temporary files. Lesson ids hash it, so it must not change. */
export const signatureOf = (message: string): string =>
  message.replace(/\/tmp\/\.?[\w.-]*tmp\w+|\b[0-9a-f]{7,40}\b|\d+/g, '0').slice(0, 120)

/** `total` in "no such column: total" and in "Unknown field 'total'". */
export const wordCalledWrong = (message: string): string | undefined =>
  hasTag(message, 'calls-it-wrong')
    ? /['"`]([\w-]{3,60})['"`]|no such \w+: ([\w-]{3,60})$/.exec(message)?.slice(1).find(Boolean)
    : undefined

/** Zod's two forms, pydantic's, JSON Schema's and a plain sentence. */
const FAULTED_PARAMETER =
  /"path": ?\[ ?"(\w+)" ?\]|required (?:parameter|argument)(?:: ['"]?| ['"])(\w+)|→ at (\w+)(?: |$)|validation errors? for \S+ (\w+) |'(\w+)' is a required/

/** The parameter that a tool's validation finds wrong or missing. */
export function parameterFaulted(output: string): string | undefined {
  const text = linesOf(output.slice(0, 2000)).join(' ')
  return hasTag(text, 'bad-parameters') ? FAULTED_PARAMETER.exec(text)?.slice(1).find(Boolean) : undefined
}

/** Both numbers of "File content (31000 tokens) exceeds maximum allowed tokens (25000)", or 0. */
export function tokenCounts(message: string): { size: number; limit: number } {
  const [size = 0, limit = 0] = [...message.matchAll(/\((\d+) tokens\)|tokens \((\d+)\)/g)].map((match) =>
    Number(match[1] ?? match[2]),
  )
  return { size, limit }
}
