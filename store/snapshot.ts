import { hash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { deserialize, serialize } from 'node:v8'
import { replaceFile } from '../settings/files.js'
import type { Journal, Mark } from './journal.js'

const CHECKSUM_BYTES = 20

/** Derived state as of a place in the journal. `format` names the code that can read it. */
interface Snapshot<State> {
  format: string
  mark: Mark
  state: State
}

const checksum = (bytes: Buffer): Buffer => hash('sha1', bytes, 'buffer')

/** Saves state that covers the whole journal as it is now. */
export function saveSnapshot<State>(path: string, journal: Journal, format: string, state: State): void {
  const body = serialize({ format, mark: journal.markAt(journal.size), state } satisfies Snapshot<State>)
  replaceFile(path, Buffer.concat([body, checksum(body)]))
}

export function removeSnapshots(folder: string, named = /\.bin$/): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) if (named.test(name)) rmSync(join(folder, name))
}

/** Nothing if the snapshot is missing, damaged, from other code or from another journal: a replay replaces it. */
export function loadSnapshot<State>(path: string, journal: Journal, format: string): Snapshot<State> | undefined {
  try {
    const bytes = readFileSync(path)
    const body = bytes.subarray(0, -CHECKSUM_BYTES)
    if (!checksum(body).equals(bytes.subarray(-CHECKSUM_BYTES))) return undefined
    const snapshot: Snapshot<State> = deserialize(body)
    return snapshot.format === format && journal.holds(snapshot.mark) ? snapshot : undefined
  } catch {
    return undefined
  }
}
