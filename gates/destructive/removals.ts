import { existsSync, lstatSync, realpathSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { projectOf } from '../../toolcall/project.js'
import { type Finding, listed, type Scene, shown } from '../gate.js'
import { type Change, gitIn, ignored, uncommitted } from '../git.js'
import type { Access } from '../reading/accesses.js'
import { SOME_FILES } from '../reading/found-files.js'
import { globCovers } from '../reading/patterns.js'
import { inProject, isInside, isKnown, isTemporary, type Places, shortPath } from '../reading/places.js'
import { isDisposable, isIrreplaceable } from './disposable.js'

const SYSTEM =
  /^\/((bin|boot|dev|etc|home|lib\d*|opt|proc|root|sbin|srv|sys|usr|var|Users|System|Library|Applications)|usr\/(s?bin|lib|local|share)|var\/lib|(home|Users)\/[^/]+)?$/
/** A variable that leads a path to `/` when it is empty. */
const UNSET_ROOT = /^\$\{\w+\}\/+(\*|\$\{\w+\})?$/

/** `src/*` costs as much as `src`. */
const wholeOf = ({ path, glob }: Access): string =>
  glob ? path.replace(/(\/(\*+|\.\*|\.\[[!^]\.\]\*)){1,8}$/, '') || '/' : path

/** `rm *.txt` is as ordinary as naming the files, unless git shows work among them. */
const picksFiles = (access: Access): boolean => !access.recursive && access.glob && wholeOf(access) === access.path

/** The folder above the first part of a path that is a glob or is not known. */
const fixedPart = (path: string): string => path.replace(/\/[^/]*([*?[]|[!@+]\(|\$\{).*/, '') || '/'

/** What irreplaceable folder this would take with it. */
export function vitalLoss(access: Access, places: Places): string | undefined {
  const whole = wholeOf(access)
  const takes = (folder: string) =>
    access.glob && !whole.includes('/**/') ? globCovers(whole, folder) : isInside(folder, whole)
  if (whole === '/') return 'the whole file system'
  if (takes(places.home)) return 'the home folder'
  if (SYSTEM.test(whole)) return 'a system folder'
  // `!(name)` spares what starts with a dot.
  if (access.command?.remote || basename(whole).startsWith('!(')) return undefined
  // A plain folder counts only where the session started in it, and not in build output.
  const isStart = (folder: string) => folder === places.projects.at(-1) && !isDisposable(basename(folder))
  const projects = places.projects.filter((folder) => isStart(folder) || existsSync(join(folder, '.git')))
  return projects.some((project) => takes(join(project, '.git'))) ? 'the repository' : undefined
}

/** Why removing this would lose something, if it would. */
function loss(access: Access, scene: Scene): string | undefined {
  const { places } = scene
  const whole = wholeOf(access)
  const base = fixedPart(whole)
  // `-r` adds nothing to the removal of one file.
  if (!access.glob && isKnown(whole) && existsSync(whole) && !lstatSync(whole).isDirectory()) return undefined
  if (UNSET_ROOT.test(access.path)) return 'that is `/` if the variable is empty'
  if (!isKnown(base) || access.command?.remote || isTemporary(whole, places)) return undefined
  const project = places.projects.find((folder) => isInside(base, folder))
  if (isDisposable(project ? relative(project, whole) : shortPath(whole, places))) return undefined
  if (!existsSync(base) && (project || !existsSync(places.cwd))) return undefined
  if (!project && !(existsSync(base) && projectOf(base).root !== base && projectOf(base).branch))
    return picksFiles(access) ? undefined : 'it lies outside the project'
  if (!isKnown(whole) || (whole.endsWith(SOME_FILES) && !access.states)) return undefined
  if (access.tested && !access.recursive) return undefined
  if (/\/\.git(\/(objects|refs))?$/.test(whole)) return "it holds a repository's history"

  const top = projectOf(base).root ?? dirname(base)
  const [git, pathspecs] = [gitIn(top, scene), [`:(literal)${relative(top, base) || '.'}`]]
  const changes = uncommitted(git, pathspecs)
  if (!changes) return picksFiles(access) ? undefined : 'git keeps no copy of it'
  const takes = (path: string) =>
    globCovers(whole, path) && (access.recursive || !globCovers(access.path, dirname(path)))
  const lostOf = (files: Change[]) =>
    files
      .filter(({ state }) => !state.includes('D') && access.states?.test(state) !== false)
      .map(({ file }) => file)
      .filter((file) => !isDisposable(file) && takes(join(top, file)))
  const work = lostOf(changes)
  if (work.length) return `it holds uncommitted work: ${listed(work)}`
  const data = lostOf(ignored(git, pathspecs).filter(({ file }) => isIrreplaceable(file)))
  return data.length ? `it holds data that git ignores: ${listed(data)}` : undefined
}

/** `link/` and `link/*` reach into what a link points at. */
function followed(access: Access): Access {
  const whole = wholeOf(access)
  if (access.command?.remote || !existsSync(whole)) return access
  const reachesIn = whole !== access.path || access.command?.text.includes(`${basename(whole)}/`)
  return reachesIn ? { ...access, path: realpathSync(whole), glob: false } : access
}

function judge(access: Access, scene: Scene): Finding[] {
  const { places } = scene
  const command = access.command?.text ?? ''
  const about = { command, path: access.path }
  const vital = vitalLoss(access, places) ?? vitalLoss(followed(access), places)
  const syncs = access.command?.program === 'rsync'
  // Nothing on another machine can be looked at, so there a test is taken to pass.
  const maySpare = access.tested && !access.command?.remote
  if (vital && access.recursive && !maySpare && !syncs && !(access.moved && inProject(access.path, places))) {
    const way = 'Name the particular files or folders to remove. If this is really meant, the user can run it.'
    return [{ rule: 'remove-root', action: 'deny', reason: `${shown(command)} would remove ${vital}.`, way, ...about }]
  }
  const cause = access.moved ? undefined : loss(access, scene)
  if (!cause) return []
  const reason = `${shown(command)} removes ${shown(shortPath(access.path, places))}, and ${cause}.`
  return [{ rule: 'remove', action: 'ask', reason, way: 'Commit it or move it aside first, or remove less.', ...about }]
}

/** Removing a named file is ordinary. Removing a folder or a glob is judged by what is in it. */
export const removals = (scene: Scene): Finding[] =>
  scene.accesses
    .filter(({ kind, command }) => kind === 'remove' && command?.program !== 'rmdir')
    .filter(({ recursive, glob, tested }) => recursive || glob || tested)
    .flatMap((access) => judge(access, scene))
