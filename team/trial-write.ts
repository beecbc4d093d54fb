import { linkSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Connection } from '@lancedb/lancedb'
import { isBucket } from '../settings/team.js'
import { codeOf, Fault, messageOf } from '../toolcall/fault.js'
import { causeOf, type Location } from './location.js'
import { publish } from './tables.js'

/** LanceDB commits to a folder by making a hard link, which exFAT and many network and cloud drives refuse. */
function lacksHardLinks(store: string): boolean {
  let folder: string | undefined
  try {
    folder = mkdtempSync(join(store, '.link-'))
    writeFileSync(join(folder, 'a'), '')
    linkSync(join(folder, 'a'), join(folder, 'b'))
    return false
  } catch (error) {
    return (error as NodeJS.ErrnoException).syscall === 'link' && codeOf(error) !== 'ENOSPC'
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true })
  }
}

/** Why a write failed, and what to do about it. */
export function explainWriteError(error: unknown, location: Location): string {
  const cause = causeOf(error, location)
  if (!isBucket(location.uri)) {
    return lacksHardLinks(location.uri) ? 'its file system has no hard links, which a commit needs' : cause
  }
  return /NotImplemented|Not Implemented|If-None-Match/i.test(messageOf(error))
    ? `it takes no conditional writes (If-None-Match), which a commit needs: ${cause}`
    : cause
}

/** Writes a table and removes it. Its name starts like the member's own, and no reader takes it for a member's. */
export async function tryWriting(store: Connection, location: Location, ownTable: string): Promise<void> {
  const name = `${ownTable}.trial`
  try {
    await publish(store, { name, seq: 0, anew: false }, { rows: [], withdrawn: ['trial'] })
    await store.dropTable(name)
  } catch (error) {
    await store.dropTable(name).catch(() => {})
    const remedy = 'Choose another store or mend this one, or join without --as to pull only.'
    throw new Fault('unwritable', `Cannot write to ${location.uri}: ${explainWriteError(error, location)}. ${remedy}`)
  }
}
