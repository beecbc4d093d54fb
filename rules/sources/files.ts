import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { INSTRUCTION_FILES } from '../../agents/index.js'
import { isInside } from '../../commands/places.js'
import { readText } from '../../settings/read-text.js'
import { realFolder } from '../../toolcall/folders.js'

const MAX_FILES = 50
const GIT_MS = 5000
/** Claude Code reads `@docs/style.md` as if its text stood there. */
const INCLUDE = /(?<=^|\s)@([\w./-]+\.md)\b/g

/** Git knows which folders are the project's own, and which are `node_modules`. */
async function nestedIn(root: string): Promise<string[]> {
  const names = [...new Set(INSTRUCTION_FILES.map((file) => `:(glob)**/${basename(file)}`))]
  const list = ['-c', 'core.fsmonitor=false', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']
  try {
    const { stdout } = await promisify(execFile)('git', [...list, '--', ...names], { cwd: root, timeout: GIT_MS })
    return stdout.split('\0').filter(Boolean).sort()
  } catch {
    return []
  }
}

/** A project's CLAUDE.md, AGENTS.md and their like, nested and included ones too. A link and its target count once. */
export async function instructionFilesIn(root: string): Promise<string[]> {
  const files = new Map<string, string>()
  const queue = [...INSTRUCTION_FILES, ...(await nestedIn(root))].map((name) => join(root, name))
  for (const file of queue) {
    const real = existsSync(file) && realFolder(file)
    if (!real || files.has(real) || !isInside(real, realFolder(root)) || files.size >= MAX_FILES) continue
    files.set(real, file)
    for (const [, name = ''] of (readText(file).text ?? '').matchAll(INCLUDE)) queue.push(resolve(dirname(file), name))
  }
  return [...files.values()]
}
