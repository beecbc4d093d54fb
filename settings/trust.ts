import { hash } from 'node:crypto'
import { dirname, join, resolve } from 'node:path'
import { z } from 'zod'
import { realFolder } from '../toolcall/folders.js'
import { checkJson } from './checked-json.js'
import { replaceFile } from './files.js'
import type { Paths } from './paths.js'
import { readText } from './read-text.js'

export const PROJECT_SETTINGS_FILE = '.advisor/config.json'
export const INSTRUCTION_FILE = '.claude/instruction-history.json'

/** A file of the repository that waits for trust. */
export interface GovernedFile {
  path: string
  text: string
}

/** `lapsed`: the files were trusted once, and have changed since. */
export type Trust = 'trusted' | 'lapsed' | 'untrusted'

export const trustFile = (paths: Paths): string => join(paths.home, 'trust.json')

const digestOf = (files: GovernedFile[]): string =>
  hash('sha256', JSON.stringify(files.map(({ path, text }) => [path, text.replaceAll('\r\n', '\n')])))

/** The main working tree of a linked one. The repository has to name the link too, or any folder could claim it. */
function mainTreeOf(root: string): string[] {
  const link = /^gitdir:\s*(.+)/.exec(readText(join(root, '.git')).text ?? '')?.[1]?.trim()
  if (!link) return []
  const gitDir = resolve(root, link)
  const linkBack = resolve(gitDir, readText(join(gitDir, 'gitdir')).text?.trim() ?? '')
  const isLinked = /\/\.git\/worktrees\/[^/]+$/.test(gitDir) && realFolder(dirname(linkBack)) === realFolder(root)
  return isLinked ? [resolve(gitDir, '../../..')] : []
}

const trusted = (paths: Paths) =>
  checkJson(trustFile(paths), readText(trustFile(paths)), z.record(z.string(), z.string())).stated

export function trustOf(paths: Paths, root: string, files: GovernedFile[]): Trust {
  const record = trusted(paths)
  const digests = [root, ...mainTreeOf(root)].flatMap((folder) => record[realFolder(folder)] ?? [])
  return digests.includes(digestOf(files)) ? 'trusted' : digests.length ? 'lapsed' : 'untrusted'
}

/** Trusts exactly these contents in this working tree, or nothing when `files` is missing. */
export function setTrust(paths: Paths, root: string, files?: GovernedFile[]): void {
  const record = { ...trusted(paths), [realFolder(root)]: files && digestOf(files) }
  replaceFile(trustFile(paths), `${JSON.stringify(record, null, 2)}\n`)
}
