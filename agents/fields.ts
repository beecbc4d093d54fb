import { orElse } from '../platform/or-else.js'
import { isRecord } from '../toolcall/json.js'

// Agents change their formats between versions, so each field is read on its own, and a surprise costs only that field.

export type Fields = Record<string, unknown>

export const fields = (value: unknown): Fields => (isRecord(value) ? value : {})

export const list = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isRecord) : [])

/** A string that is not empty. */
export const text = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined)

/** A number that is not negative. */
export const amount = (value: unknown): number | undefined =>
  typeof value === 'number' && value >= 0 ? value : undefined

export function isoTime(value: unknown): string | undefined {
  const time = new Date(text(value) ?? amount(value) ?? Number.NaN)
  return time.getUTCFullYear() <= 9999 ? time.toISOString() : undefined
}

export const millisecondsBetween = (start?: string, end?: string): number | undefined =>
  start && end ? amount(Date.parse(end) - Date.parse(start)) : undefined

/** The text of a message, which is either a string or a list of blocks. */
export const contentText = (content: unknown): string =>
  text(content) ??
  list(content)
    .flatMap((block) => text(block.text) ?? [])
    .join('\n')

/** The object that a string of JSON holds. */
export function parseFields(json: unknown): Fields | undefined {
  const value: unknown = orElse(undefined, () => JSON.parse(text(json) ?? ''))
  return isRecord(value) ? value : undefined
}
