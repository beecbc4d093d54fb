import { lstatSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { DAEMON_READ_BYTES } from '../gate.js'
import { entriesOf, type Git, type Runner } from '../git.js'
import type { Selection } from './selection.js'

/** A run of added lines. `line` is the number of the first. */
export interface Addition {
  file: string
  line: number
  text: string
}

export interface Commit {
  /** The top of the repository. */
  top: string
  /** The files that it adds or changes. */
  files: string[]
  additions: Addition[]
}

export const MAX_SCANNED_BYTES = 20_000_000

const DIFF = ['diff-index', '-M', '--no-ext-diff', '--no-textconv', '--ignore-submodules', '--diff-filter=d']

/** Git quotes a name that holds a tab, a quote or a line break. */
const unquoted = (name: string): string =>
  name.startsWith('"')
    ? name.slice(1, -1).replace(/\\(.)/g, (_, sign) => ({ t: '\t', n: '\n' })[sign as string] ?? sign)
    : name

function additionsIn(patch: string): Addition[] {
  return patch.split(/(?:^|\n)diff --git /).flatMap((section) => {
    const [header = '', ...hunks] = section.split('\n@@ ')
    const file = unquoted(/\n\+\+\+ (.*?)\t?$/.exec(header)?.[1] ?? '').slice('b/'.length)
    return hunks.map((hunk) => {
      const lines = hunk.split('\n').filter((line) => line.startsWith('+'))
      return { file, line: Number(/\+(\d+)/.exec(hunk)?.[1]), text: lines.map((line) => line.slice(1)).join('\n') }
    })
  })
}

function sizeOf(top: string, file: string): number {
  const stats = lstatSync(join(top, file), { throwIfNoEntry: false })
  return stats?.isFile() ? stats.size : Number.POSITIVE_INFINITY
}

function wholeFile(top: string, file: string): Addition[] {
  if (sizeOf(top, file) > MAX_SCANNED_BYTES) return []
  return [{ file, line: 1, text: new TextDecoder().decode(readFileSync(join(top, file))) }]
}

/** What a commit would add. `git` has to run at `top`. */
export function commitOf(
  git: Git,
  top: string,
  { fromTree, dropped }: Selection,
  { place, gitBudget }: Runner,
): Commit {
  const base = (
    git('rev-parse', '--verify', '--quiet', 'HEAD') ??
    git('hash-object', '-t', 'tree', '--stdin') ??
    ''
  ).trim()
  const changes = (keeps: (file: string) => boolean, ...source: string[]) => {
    const patch = git(...DIFF, ...source, '--text', '--unified=0', '--src-prefix=a/', '--dst-prefix=b/', base, '--')
    if (patch === undefined) throw new Error('git could not list the changes')
    return additionsIn(patch).filter(({ file }) => keeps(file))
  }
  const staged = changes((file) => !fromTree.has(file) && !dropped(file), '--cached')
  const tracked = new Set(fromTree.size ? entriesOf(git('ls-files', '-z')) : [])
  const edited = fromTree.size ? changes((file) => fromTree.has(file)) : []
  const untracked = [...fromTree].filter((file) => !tracked.has(file))
  if (place === 'daemon' && gitBudget)
    gitBudget.spent ||= untracked.reduce((sum, file) => sum + sizeOf(top, file), 0) > DAEMON_READ_BYTES
  const created = gitBudget?.spent ? [] : untracked.flatMap((file) => wholeFile(top, file))
  const additions = [...staged, ...edited, ...created]
  return {
    top,
    files: [...new Set(additions.map(({ file }) => file))],
    additions: additions.filter(({ text }) => !text.includes('\0')),
  }
}
