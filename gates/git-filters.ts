// Gates run git without its clean filters, so a file of LFS or git-crypt differs from what is stored, changed or not.
import { hash } from 'node:crypto'
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'

type Git = (...args: string[]) => string | undefined

const MAX_HASHED_BYTES = 100_000_000
const ENTRY = /(?:^|\n)\d+ (\w+) 0\t([^\0]+)\0 +ctime.*\n +mtime: (\d+):(\d+)\n.*\n.*\n +size: (\d+)/g

/** The filtered files that git calls modified, though they have the size and time in the index, or their LFS pointer's hash. */
export function unchangedBehindFilters(git: Git): Set<string> {
  const top = git('rev-parse', '--show-toplevel')?.trim() ?? ''
  const listing = git('ls-files', '-z', '-m', '-s', '--debug', '--full-name', '--', ':/', ':(top,exclude,attr:!filter)')
  let budget = MAX_HASHED_BYTES
  const unchanged = [...(listing ?? '').matchAll(ENTRY)].filter(
    ([, blob = '', file = '', seconds, nanoseconds, size]) => {
      const stats = statSync(join(top, file), { throwIfNoEntry: false, bigint: true })
      if (!stats?.isFile() || `${stats.size}` !== size) return false
      if (stats.mtimeNs === BigInt(`${seconds}${nanoseconds?.padStart(9, '0')}`)) return true
      budget -= Number(size)
      const isSmall = budget > 0 && Number(git('cat-file', '-s', blob)) < 1024
      return (
        isSmall &&
        git('cat-file', 'blob', blob)?.includes(`oid sha256:${hash('sha256', readFileSync(join(top, file)))}`)
      )
    },
  )
  return new Set(unchanged.map(([, , file = '']) => file))
}
