import { stripVTControlCharacters } from 'node:util'

const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\s]+/gu
const TAG_OPENING = /<(?=\/?[A-Za-z][\w:-]*(?:\s[^<>]*)?>|\/[A-Za-z]|\|)/g

/** Stored text made fit for a model or a terminal: one short line, without control characters or tags. */
export function oneLine(text: string, limit = 160): string {
  const flat = stripVTControlCharacters(text.slice(0, limit * 20))
    .replace(INVISIBLE, ' ')
    .replace(TAG_OPENING, '‹')
    .trim()
  return flat.length > limit ? `${flat.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, '')}…` : flat
}

/** Past output, in quotes that it cannot close. */
export const quoted = (text: string, limit?: number): string => `"${oneLine(text, limit).replaceAll('"', "'")}"`

/** A past command or path, in backticks that it cannot close. */
export const code = (text: string, limit?: number): string => `\`${oneLine(text, limit).replaceAll('`', "'")}\``

/** JSON with the same value and nothing that steers a terminal. `JSON.stringify` leaves U+009B and U+202E raw. */
export const printableJson = (json: string): string =>
  json.replace(/[\x7f-\x9f\p{Cf}\p{Zl}\p{Zp}]/gu, (character) =>
    character.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  )

/** Asking first is many times cheaper than stripping. */
export const withoutColours = (text: string): string =>
  text.includes('\u001b') ? stripVTControlCharacters(text) : text
