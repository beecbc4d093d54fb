// Looks at the disk that never throw: what cannot be reached counts as missing.

import { type Dirent, readdirSync, readFileSync, type Stats, statSync } from 'node:fs'
import { orElse } from './or-else.js'

/** With links followed. */
export const statsOf = (path: string): Stats | undefined =>
  orElse(undefined, () => statSync(path, { throwIfNoEntry: false }))

export const entriesIn = (folder: string): Dirent[] => orElse([], () => readdirSync(folder, { withFileTypes: true }))

export const namesIn = (folder: string): string[] => orElse([], () => readdirSync(folder))

/** For a file of git's, an agent's or advisor's own. A path from a call could be a pipe, and goes to `readText`. */
export const contentOf = (file: string): string => orElse('', () => readFileSync(file, 'utf8'))
