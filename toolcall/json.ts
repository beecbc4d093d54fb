import { Fault, messageOf } from './fault.js'
import { MAX_JSON_DEPTH, MAX_JSON_VALUES } from './limits.js'

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let backslashes = 0
    while (text[end - 1 - backslashes] === '\\') backslashes++
    if (backslashes % 2 === 0) return end
  }
  return text.length
}

/** Parsing turns a few bytes of brackets into an object each, so their number is checked first. */
function checkShape(text: string): void {
  let depth = 0
  let values = 0
  for (let index = 0; index < text.length; index++) {
    const char = text[index]
    if (char === '"') index = endOfString(text, index)
    else if (char === ']' || char === '}') depth--
    else if (char === ',' || char === '[' || char === '{') {
      if (char !== ',' && ++depth > MAX_JSON_DEPTH) {
        throw new Fault('too_deep', `The JSON is nested more than ${MAX_JSON_DEPTH} levels deep.`)
      }
      if (++values > MAX_JSON_VALUES) throw new Fault('too_large', `The JSON has over ${MAX_JSON_VALUES} values.`, 413)
    }
  }
}

/** JSON from outside, within the stated limits. */
export function parseJson(text: string): unknown {
  checkShape(text)
  try {
    return JSON.parse(text)
  } catch (error) {
    // The parser's own message quotes the text, which may hold a secret.
    const position = /position (\d+)/.exec(messageOf(error))?.[1]
    throw new Fault('invalid_json', `The text is not valid JSON${position ? ` (at character ${position})` : ''}.`)
  }
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** A request without its null fields, which is how many languages write one that is absent. `parameters` stay as stated. */
export function withoutNulls(request: unknown): unknown {
  if (!isRecord(request)) return request
  if (!request.context && !request.filters && !Object.values(request).includes(null)) return request
  const stated = Object.entries(request).filter(([, value]) => value !== null)
  return Object.fromEntries(
    stated.map(([name, value]) => [name, name === 'context' || name === 'filters' ? withoutNulls(value) : value]),
  )
}
