// The disk as gates and rules see it. They are handed this view, and import no file system of their own.
import { existsSync, lstatSync, readFileSync, realpathSync } from 'node:fs'
import { entriesIn, statsOf } from '../platform/disk.js'
import { spell } from '../platform/path.js'
import { realFolder } from '../toolcall/folders.js'
import { placeCall, projectOf } from '../toolcall/project.js'
import { readText } from './read-text.js'
import { readState } from './state-files.js'

export const DISK = {
  exists: (path: string): boolean => existsSync(path),
  stats: statsOf,
  /** Of a link itself. */
  linkStats: (path: string) => lstatSync(path, { throwIfNoEntry: false }),
  /** Of a path that exists, with links followed. */
  realPath: (path: string): string => spell(realpathSync.native(path)),
  /** The same for any path, as far as it exists. */
  realFolder,
  entries: entriesIn,
  read: readText,
  /** A regular file of any size. */
  readWhole: (file: string): string => new TextDecoder().decode(readFileSync(file)),
  readState,
  projectOf,
  placeCall,
}

export type Disk = typeof DISK
