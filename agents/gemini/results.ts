import type { Outcome } from '../../toolcall/observation.js'
import { list, text } from '../fields.js'
import { exited, type Result, showsFiles, withoutHookContext } from '../payload.js'

const NOT_RUN: [RegExp, Outcome][] = [
  [/^\[Operation Cancelled\]|^Command was cancelled by user/, 'CANCELLED'],
  [/^Tool execution (blocked|denied by policy|for .* denied by policy)|^Agent execution stopped by hook/, 'BLOCKED'],
  [/^Command was automatically cancelled/, 'FAILURE'],
]

/** What follows a command's output. Older versions print every line, with `(none)` for a value. */
const TRAILER =
  /(?:\nError: \(none\))?(?:\nExit Code: (-?\d+|\(none\)))?(?:\nSignal: (\S+))?(?:\nBackground PIDs: .*)?(?:\nProcess Group PGID: \S+)?$/
const TRAILER_LENGTH = 1000
const OUTPUT_LABEL = /^Output: /m
const SIGNAL_EXIT_BASE = 128

const notRun = (output: string) => NOT_RUN.find(([wording]) => wording.test(output))?.[1]

/** What the person saw: text, or in a terminal, rows of styled pieces. */
const displayed = (display: unknown) =>
  Array.isArray(display)
    ? display.map((row) => list(row).reduce((line, piece) => line + (text(piece.text) ?? ''), '')).join('\n')
    : (text(display) ?? '')

function commandResult(told: string, display: unknown): Result {
  const label = OUTPUT_LABEL.exec(told)
  const stopped = notRun(told)
  if (stopped || !label || /^Command (moved to|is running in) background/.test(told)) {
    return { outcome: stopped ?? 'UNKNOWN', output: told }
  }
  const [trailer = '', code, signal] = TRAILER.exec(told.slice(-TRAILER_LENGTH)) ?? []
  const printed = told.slice(label.index + label[0].length, told.length - trailer.length)
  const output = printed === '(empty)' ? '' : printed
  // A command may itself print "Exit Code: 1" last.
  // Unlike Gemini's trailer, that line is also in what the person saw.
  const own = trailer.replace(/\n(Background PIDs|Process Group PGID): .*/g, '')
  const isOwn = own && `\n${displayed(display).trimEnd()}`.endsWith(own) && !`\n${printed.trimEnd()}`.endsWith(own)
  if (isOwn) return exited(0, printed + own)
  if (signal && signal !== '(none)' && signal !== '0') {
    return exited(SIGNAL_EXIT_BASE + (Number(signal) || 0), `${output}\nSignal: ${signal}`.trimStart())
  }
  return exited(Number(code) || 0, output)
}

/** Only a transcript tells of a refusal: the call's status is `cancelled`, and its error says by whom. */
export const refusalIn = (status: unknown, error = ''): Result | undefined =>
  status === 'cancelled' && /^\[Operation Cancelled\] Reason: User (denied|did not allow)/.test(error)
    ? { outcome: 'REFUSED', output: error }
    : undefined

/** A tool's result: what the model was `told`, its `error` if it has one, and what the person saw. */
export function resultOf(tool: string, told: unknown, error: string | undefined, display: unknown): Result {
  if (error) return { outcome: notRun(error) ?? 'FAILURE', output: error }
  const output = withoutHookContext(told).replace(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, '')
  if (tool === 'Bash') return commandResult(output, display)
  return { outcome: 'SUCCESS', output: showsFiles(tool) || tool === 'read_many_files' ? '' : output }
}
