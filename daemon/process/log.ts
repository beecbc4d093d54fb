import { appendFileSync, renameSync, statSync } from 'node:fs'
import { redact } from '../../secrets/redact.js'
import { oneLine } from '../../toolcall/quote.js'

export const MAX_LOG_BYTES = 1 << 20

export type Log = (message: string) => void

/** A log that keeps one older file beside it. */
export const openLog =
  (path: string): Log =>
  (message) => {
    try {
      if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) renameSync(path, `${path}.1`)
      appendFileSync(path, `${new Date().toISOString()} ${oneLine(redact(message), 2000)}\n`, { mode: 0o600 })
    } catch {
      // A full disk is reported where it costs a record, not here.
    }
  }
