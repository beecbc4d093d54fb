// Questions about commits, for the daemon's work between hooks.
import { type BackgroundGit, entriesOf } from './git.js'
import { type Change, changesIn, STATUS } from './status.js'

const MAX_MOVES = 50

/** The last commit and what is not committed. Nothing outside git or before the first commit. */
export async function headAndChanges(git: BackgroundGit): Promise<{ commit: string; changes: Change[] } | undefined> {
  const [head, status] = await Promise.all([git(['rev-parse', 'HEAD']), git(STATUS)])
  return head && status && { commit: head.toString().trim(), changes: changesIn(status.toString()) }
}

/** A larger file reads as empty. Git answers "<id> blob <size>\n<bytes>\n" or "<name> missing\n" for each name. */
export async function committedTexts(
  git: BackgroundGit,
  commit: string,
  paths: string[],
  maxBytes: number,
): Promise<(string | undefined)[]> {
  const output = await git(['cat-file', '--batch'], paths.map((path) => `${commit}:${path}\n`).join(''))
  if (!output) throw new Error('git could not show the committed files.')
  let at = 0
  return paths.map(() => {
    const start = output.indexOf('\n', at) + 1
    const size = /^\w+ \w+ (\d+)\n/.exec(output.toString('utf8', at, start))?.[1]
    at = size ? start + Number(size) + 1 : start
    return size && (Number(size) > maxBytes ? '' : output.toString('utf8', start, at - 1))
  })
}

/** The files of the commits that were made here since. Nothing after a checkout or a pull, which bring others' changes. */
export async function committedSince(git: BackgroundGit, from: string, to: string): Promise<string[] | undefined> {
  if (from === to) return []
  const moves = (await git(['reflog', `-${MAX_MOVES}`, '--format=%H %gs']))?.toString().split('\n') ?? []
  const end = moves.findIndex((move) => move.startsWith(from))
  if (end < 0 || !moves.slice(0, end).every((move) => /^\w+ commit\b/.test(move))) return undefined
  return entriesOf((await git(['diff-tree', '-r', '-z', '--name-only', from, to]))?.toString())
}
