import { hash } from 'node:crypto'
import { join } from 'node:path'
import { orElse } from '../platform/or-else.js'
import type { Paths } from './paths.js'
import { readText } from './read-text.js'

/** The small files that let gates work with the daemon down. */
export const stateFolder = (paths: Paths): string => join(paths.home, 'gates')

/** Safe as a file name, whatever an agent or a repository called itself. */
export const digest = (text: string): string => hash('sha256', text).slice(0, 16)

/** One of advisor's own files. A damaged one counts as missing, and is written anew. */
export function readState<State>(file: string): State | undefined {
  const { text } = readText(file)
  return orElse(undefined, () => (text === undefined ? undefined : (JSON.parse(text) ?? undefined)))
}
