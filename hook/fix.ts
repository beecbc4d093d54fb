// A fix as it is put to the model, to the person and in the journal.
import { isDeepStrictEqual } from 'node:util'
import { sanitiseCall } from '../secrets/sanitise.js'
import type { Call } from '../toolcall/call.js'
import { commandOf, summaryOf, type ToolUse } from '../toolcall/parameters.js'
import { oneLine } from '../toolcall/quote.js'

type Parameters = ToolUse['parameters']

const SUMMARY_LENGTH = 200
/** A longer value is shown by its changed part. */
const MAX_SHOWN = 2000
const AROUND_CHANGE = 40

/** The parameters that differ: `{ limit: 500 }`. One that the fix drops is `undefined`. */
export const changesOf = (before: Parameters, after: Parameters): Parameters =>
  Object.fromEntries(
    Object.keys({ ...before, ...after })
      .filter((name) => !isDeepStrictEqual(before[name], after[name]))
      .map((name) => [name, after[name]]),
  )

/** `… && python a.py` in a long script gives `replace "… && python a.py" with "… && python3 a.py"`. */
function replacement(before: string, after: string): string {
  const shorter = Math.min(before.length, after.length)
  let [start, end] = [0, 0]
  while (start < shorter && before[start] === after[start]) start++
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++
  const part = (text: string) =>
    JSON.stringify(text.slice(Math.max(0, start - AROUND_CHANGE), text.length - end + AROUND_CHANGE))
  return `replace ${part(before)} with ${part(after)}`
}

function changeText(name: string, before: unknown, after: unknown): string {
  if (after === undefined) return `leave out ${name}`
  if (typeof before === 'string' && typeof after === 'string' && after.length > MAX_SHOWN)
    return `in ${name}, ${replacement(before, after)}`
  return `set ${name} to ${JSON.stringify(after)}`
}

/** The corrected call for the model, exact enough to be sent as it stands. Not redacted, so never stored. */
export function correctionText(call: ToolUse, parameters: Parameters): string {
  const changes = changesOf(call.parameters, parameters)
  const command = commandOf({ ...call, parameters })
  if (command && command.length <= MAX_SHOWN && Object.keys(changes).join() === 'command') return command
  const steps = Object.entries(changes).map(([name, value]) => changeText(name, call.parameters[name], value))
  return `the same call, but ${steps.join(' and ')}`
}

/** The corrected call in one short, redacted line: `gh pr diff 80 --name-only`, or `Read big.log (limit: 500)`. */
export function fixSummary(call: Call, parameters: Parameters): string {
  const fixed = sanitiseCall({ ...call, parameters })
  const name = summaryOf(fixed)
  const others = Object.keys(changesOf(call.parameters, parameters))
    .filter((key) => !name.includes(String(fixed.parameters[key])) || typeof fixed.parameters[key] !== 'string')
    .map((key) => (key in parameters ? `${key}: ${JSON.stringify(fixed.parameters[key])}` : `no ${key}`))
  return oneLine(others.length ? `${name} (${others.join(', ')})` : name, SUMMARY_LENGTH)
}
