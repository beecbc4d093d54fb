import { remember } from '../../toolcall/bounded.js'
import type { Call } from '../../toolcall/call.js'
import { liesIn, locate, withoutWorktree } from '../../toolcall/locate.js'
import type { Project } from './state.js'

const MAX_TOPS = 50
const NO_TOP = /^(?:\/|\/(?:\w\/)?(?:Users|home)\/[^/]+|\/root|\/tmp|\/private\/tmp)$/

/** A path from the top of the project, the same in all of its working trees. Nothing for a path outside them. */
export type Tree = (path: string) => string | undefined

/** A call from another machine does not say where its project starts: the highest folder that calls ran in stands for it. */
export function noteTop(project: Project, { cwd, root }: Call): void {
  if (root === '.') return
  if (root) project.root = root
  const folder = locate(root ?? cwd ?? '/')
  if (project.tops.has(folder) || (!root && NO_TOP.test(folder))) return
  const isInside = (inner: string, top: string) => liesIn(inner, top) && !/worktrees\//.test(inner.slice(top.length))
  const tops = [...project.tops.keys()]
  const isKnown = (top: string) => isInside(folder, top)
  if (!root && tops.some(isKnown)) return
  for (const top of tops) if (isInside(top, folder)) project.tops.delete(top)
  remember(project.tops, folder, true, MAX_TOPS)
}

export function treeOf({ tops }: Project, { root }: Call): Tree {
  return (path) => {
    // A team-mate's calls arrive with their paths cut to the top.
    if (!/^[/~$]/.test(path)) return path.startsWith('..') ? undefined : path
    const holding = [...tops.keys(), ...(root && root !== '.' ? [locate(root)] : [])].filter((top) => liesIn(path, top))
    const [top] = holding.sort((a, b) => b.length - a.length)
    return top === undefined ? undefined : withoutWorktree(path.slice(top.length + 1)) || '.'
  }
}
