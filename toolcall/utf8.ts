import { Fault } from './fault.js'

export const NOT_UTF8 = 'it is not UTF-8 text'

const strict = new TextDecoder('utf-8', { fatal: true })

/** Text without its byte order mark. Throws on any other encoding, in which `café/` would silently become `caf�/`. */
export function decodeUtf8(bytes: Uint8Array): string {
  try {
    // UTF-16 without a byte order mark is valid UTF-8, with a zero after each letter.
    if (!bytes.includes(0)) return strict.decode(bytes)
  } catch {}
  throw new Fault('not_utf8', NOT_UTF8)
}
