import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { isInside } from '../../commands/places.js'
import { contentOf, namesIn } from '../../platform/disk.js'
import type { FinishedCall } from '../../toolcall/hook-event.js'
import { type Project, projectOf } from '../../toolcall/project.js'

// Agents work in worktrees that are deleted afterwards. Their transcripts still belong to the repository.

/** Every repository has these, so they say nothing of which one a folder came from. */
const COMMON_BRANCH = /^(main|master|trunk|dev|develop|development|staging)$/
const WORKTREES_FOLDER = /(worktrees?|workspaces)\//

interface Repository {
  id: string
  top: string
  gitFolder: string
}

/** After `rm -rf`, git lists a worktree until it is pruned. */
const lists = ({ gitFolder }: Repository, folder: string) =>
  namesIn(join(gitFolder, 'worktrees')).some((name) => {
    const marker = contentOf(join(gitFolder, 'worktrees', name, 'gitdir')).trim()
    return marker !== '' && isInside(folder, dirname(marker))
  })

const hasBranch = ({ gitFolder }: Repository, branch: string) =>
  ['heads', 'remotes/origin'].some(
    (place) =>
      existsSync(join(gitFolder, 'refs', place, branch)) ||
      contentOf(join(gitFolder, 'packed-refs')).includes(` refs/${place}/${branch}\n`),
  ) || contentOf(join(gitFolder, 'logs/HEAD')).includes(`\tmerge ${branch}:`)

/** `shop-login` beside `shop`, or `worktrees/shop/login`. A folder that only shares the name may be a stranger. */
function isNamedAfter({ top }: Repository, folder: string, hasOwnBranch: boolean): boolean {
  const suffix = folder.startsWith(top) ? folder.slice(top.length) : ''
  if (/^[-_.]/.test(suffix)) return hasOwnBranch || WORKTREES_FOLDER.test(`${suffix}/`)
  return WORKTREES_FOLDER.test(folder) && folder.split('/').includes(basename(top))
}

/** Gives a function that places the calls of one transcript. `folders` are others that the import has to do with. */
export function lostFolderPlacer(folders: Iterable<string>): (calls: FinishedCall[]) => FinishedCall[] {
  const repositories = new Map<string, Repository>()
  const searched = new Set<string>()
  function note({ id, root, mainTree, gitFolder }: Project) {
    if (root && gitFolder) repositories.set(gitFolder, { id, top: mainTree ?? root, gitFolder })
  }
  for (const folder of folders) note(projectOf(folder))

  /** A worktree's repository is often beside it, or beside the folder of worktrees. */
  function searchAround(folder: string) {
    let parent = dirname(folder)
    while (!existsSync(parent) && parent !== dirname(parent)) parent = dirname(parent)
    for (const place of [parent, dirname(parent)].filter((each) => !searched.has(each))) {
      searched.add(place)
      for (const name of namesIn(place)) if (existsSync(join(place, name, '.git'))) note(projectOf(join(place, name)))
    }
  }

  /** The first kind of evidence that points at exactly one project decides. */
  function projectFor(folder: string, branches: string[], visited: Set<string>): string {
    searchAround(folder)
    const all = [...repositories.values()]
    const named = all.filter((repository) => isNamedAfter(repository, folder, branches.length > 0))
    const withBranch = all.filter((repository) => branches.some((branch) => hasBranch(repository, branch)))
    const evidence = [
      all.filter((repository) => lists(repository, folder)),
      named.filter((repository) => withBranch.includes(repository)),
      named,
      withBranch,
      all.filter(({ id }) => visited.has(id) && branches.length > 0),
    ]
    const ids = evidence.map((found) => [...new Set(found.map(({ id }) => id))])
    return ids.find((found) => found.length === 1)?.[0] ?? folder
  }

  return (calls) => {
    const cwds = [...new Set(calls.flatMap(({ cwd, project }) => (cwd?.startsWith('/') && !project ? cwd : [])))]
    const lost = cwds.filter((cwd) => !projectOf(cwd).root).sort((a, b) => a.length - b.length)
    if (lost.length === 0) return calls
    const visited = new Set(cwds.map((cwd) => projectOf(cwd).id))
    // The shortest folder of the session that holds a call's own is taken for the top of its working tree.
    const topOf = ({ cwd = '' }: FinishedCall) =>
      lost.includes(cwd) ? lost.find((top) => isInside(cwd, top)) : undefined
    const projects = new Map<string, string>()
    return calls.map((call) => {
      const root = call.project ? undefined : topOf(call)
      if (!root) return call
      if (!projects.has(root)) {
        const branches = calls.flatMap((other) => (topOf(other) === root && other.branch) || [])
        projects.set(
          root,
          projectFor(
            root,
            [...new Set(branches)].filter((name) => !COMMON_BRANCH.test(name)),
            visited,
          ),
        )
      }
      const project = projects.get(root)
      return project === root ? { ...call, project } : { ...call, project, root }
    })
  }
}
