import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Change } from '../../agents/settings/change.js'
import { preCommitHookOf } from '../../commands/repository/files.js'
import { contentOf } from '../../platform/disk.js'
import { spell } from '../../platform/path.js'
import { singleQuoted } from '../../platform/shell-words.js'
import { distFile } from '../../settings/package.js'
import type { Paths } from '../../settings/paths.js'
import { Fault } from '../../toolcall/fault.js'
import { noteInstall, readInstalls } from './installs.js'

const SHEBANG = '#!/bin/sh\n'
const MARKER = '# advisor pre-commit\n'
/** The marker and the one line after it. The rest of the file is the user's. */
const OUR_LINES = /^# advisor pre-commit\r?\n(?:exec |for ).*\n?/m

/** Tries the Node and the advisor that installed it, then those on the PATH. With neither, the commit goes through. */
function ourLines(): string {
  const cli = singleQuoted(distFile('cli.js'))
  const steps = [
    `for node in ${singleQuoted(spell(process.execPath))} node; do [ -f ${cli} ] && command -v "$node" >/dev/null && exec "$node" ${cli} pre-commit; done`,
    'advisor --version >/dev/null 2>&1 && exec advisor pre-commit',
    `echo 'advisor has moved, so it did not check this commit. To repair this hook, run: advisor init' >&2`,
  ]
  return `${MARKER}${steps.join('; ')}\n`
}

const filesNamedIn = (lines: string) =>
  [...lines.matchAll(/ '((?:\w:)?\/(?:[^']|'\\'')*)'(?!\\)/g)].map(([, path = '']) => path.replaceAll(`'\\''`, "'"))

export interface GitHook {
  file: string
  /** A `stale` one names a file that is gone. `by-hand` is the user's own hook, in which they call advisor. */
  state: 'current' | 'outdated' | 'stale' | 'by-hand'
}

/** The pre-commit hooks that run advisor: this repository's, and those that were installed elsewhere. */
export function gitHooks(paths: Paths, root: string): GitHook[] {
  const noted = Object.entries(readInstalls(paths)).flatMap(([file, { agent }]) => (agent === 'git' ? file : []))
  return [...new Set([preCommitHookOf(root) ?? [], noted].flat())].flatMap((file): GitHook[] => {
    const text = contentOf(file)
    const lines = OUR_LINES.exec(text)?.[0]
    if (lines === ourLines()) return [{ file, state: 'current' }]
    if (lines) return [{ file, state: filesNamedIn(lines).every(existsSync) ? 'outdated' : 'stale' }]
    return text.includes('advisor pre-commit') ? [{ file, state: 'by-hand' }] : []
  })
}

export function repairGitHook(file: string): void {
  writeFileSync(file, contentOf(file).replace(OUR_LINES, ourLines))
}

export function installGitHook(paths: Paths, root: string): string {
  const file = preCommitHookOf(root)
  if (!file) throw new Fault('no_repository', 'Git does not say where its hooks are. Run `git status` to see why.')
  if (!existsSync(file)) {
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, SHEBANG + ourLines(), { mode: 0o755 })
  } else if (contentOf(file).includes('advisor pre-commit')) repairGitHook(file)
  else throw new Fault('hook_exists', `${file} exists already. Add the line \`advisor pre-commit || exit 1\` to it.`)
  noteInstall(paths, file, { agent: 'git', scope: 'project', receipt: { emptyPlaces: [] } })
  return file
}

export function gitHookRemoval({ file }: GitHook): Change {
  const before = contentOf(file)
  const rest = before.replace(OUR_LINES, '')
  return { file, before, after: rest === SHEBANG ? undefined : rest }
}
