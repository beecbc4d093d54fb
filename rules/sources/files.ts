import { existsSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { INSTRUCTION_FILES } from '../../agents/index.js'
import { isInside } from '../../commands/places.js'
import { filesNamed } from '../../commands/repository/files.js'
import { readText } from '../../settings/read-text.js'
import { realFolder } from '../../toolcall/folders.js'

const MAX_FILES = 50
/** Claude Code reads `@docs/style.md` as if its text stood there. */
const INCLUDE = /(?<=^|\s)@([\w./-]+\.md)\b/g

const NAMES = new Set(INSTRUCTION_FILES.map((file) => basename(file)))

/** CLAUDE.md, AGENTS.md and their like, in any folder. */
export const isInstructionFile = (path: string): boolean => NAMES.has(basename(path))

/** A project's CLAUDE.md, AGENTS.md and their like, nested and included ones too. A link and its target count once. */
export async function instructionFilesIn(root: string): Promise<string[]> {
  const files = new Map<string, string>()
  const nested = await filesNamed(root, [...NAMES])
  const queue = [...INSTRUCTION_FILES, ...nested.sort()].map((name) => join(root, name))
  for (const file of queue) {
    const real = existsSync(file) && realFolder(file)
    if (!real || files.has(real) || !isInside(real, realFolder(root)) || files.size >= MAX_FILES) continue
    files.set(real, file)
    for (const [, name = ''] of (readText(file).text ?? '').matchAll(INCLUDE)) queue.push(resolve(dirname(file), name))
  }
  return [...files.values()]
}
