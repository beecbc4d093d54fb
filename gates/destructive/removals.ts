import { basename, dirname, join, relative } from 'node:path'
import type { Access } from '../../commands/accesses.js'
import { isDisposable, isLeftover } from '../../commands/disposable.js'
import { SOME_FILES } from '../../commands/found-files.js'
import { globCovers } from '../../commands/globs.js'
import { isInside, isKnown, isSystemFolder, isTemporary, type Places, shortPath } from '../../commands/places.js'
import type { Change } from '../../commands/repository/status.js'
import { type Disk, type GateInput, listed, type Objection, shown } from '../gate.js'
import { isAgentsOwn } from './own-files.js'
import { type Unsaved, unsavedIn } from './unsaved.js'

/** A variable that leads a path to `/` when it is empty. */
const UNSET_ROOT = /^\$\{\w+\}\/+(\*|\$\{\w+\})?$/

/** `src/*` costs as much as `src`. */
const wholeOf = ({ path, glob }: Access): string =>
  glob ? path.replace(/(\/(\*+|\.\*|\.\[[!^]\.\]\*)){1,8}$/, '') || '/' : path

/** `rm *.txt`, unlike `rm *` and `rm -r *.txt`. */
const picksFiles = (access: Access): boolean => !access.recursive && access.glob && wholeOf(access) === access.path

/** `src/a` for `src/a/*.ts` and for `src/a/$NAME`. */
const fixedPart = (path: string): string => path.replace(/\/[^/]*([*?[]|[!@+]\(|\$\{).*/, '') || '/'

/** What irreplaceable folder this would take with it. */
export function vitalLoss(access: Access, places: Places, disk: Disk): string | undefined {
  const whole = wholeOf(access)
  const takes = (folder: string) =>
    access.glob && !whole.includes('/**/') ? globCovers(whole, folder) : isInside(folder, whole)
  if (whole === '/') return 'the whole file system'
  if (takes(places.home)) return 'the home folder'
  if (isSystemFolder(whole)) return 'a system folder'
  // `!(name)` spares what starts with a dot.
  if (access.command?.remote || basename(whole).startsWith('!(')) return undefined
  // Without git, `rm -rf .` removes the project only in the folder where the session started, unless that is `dist`.
  const isStart = (folder: string) => folder === places.projects.at(-1) && !isDisposable(basename(folder))
  const projects = places.projects.filter((folder) => isStart(folder) || disk.exists(join(folder, '.git')))
  return projects.some((project) => takes(join(project, '.git'))) ? 'the repository' : undefined
}

/** A folder of a repository, as a path from its top. */
interface Lookup {
  top: string
  folder: string
}

/** Why removing this would lose something, or where git has to be asked. */
function lossByPlace(access: Access, { places, disk }: GateInput): string | Lookup | undefined {
  const whole = wholeOf(access)
  const base = fixedPart(whole)
  // `-r` adds nothing to the removal of one file.
  if (!access.glob && isKnown(whole) && disk.exists(whole) && !disk.linkStats(whole)?.isDirectory()) return undefined
  if (UNSET_ROOT.test(access.path)) return 'that is `/` if the variable is empty'
  if (!isKnown(base) || access.command?.remote || isTemporary(whole, places)) return undefined
  const project = places.projects.find((folder) => isInside(base, folder))
  if (isDisposable(project ? relative(project, whole) : shortPath(whole, places))) return undefined
  if (!disk.exists(base) && (project || !disk.exists(places.cwd))) return undefined
  if (!project && !(disk.exists(base) && disk.projectOf(base).root !== base && disk.projectOf(base).branch))
    return picksFiles(access) ? undefined : 'it lies outside the project'
  if (!isKnown(whole) || (whole.endsWith(SOME_FILES) && !access.states)) return undefined
  if (access.tested && !access.recursive) return undefined
  if (/\/\.git(\/(objects|refs))?$/.test(whole)) return "it holds a repository's history"

  const top = disk.projectOf(base).root ?? dirname(base)
  return { top, folder: relative(top, base) }
}

/** Why removing this would lose something, by what git has said of its repository. */
function lossByGit(
  access: Access,
  { top, folder }: Lookup,
  unsaved: Unsaved | undefined,
  input: GateInput,
): string | undefined {
  if (!unsaved) return picksFiles(access) ? undefined : 'git keeps no copy of it'
  const whole = wholeOf(access)
  const takes = (path: string) =>
    globCovers(whole, path) && (access.recursive || !globCovers(access.path, dirname(path)))
  // Matching a glob is slow, and a folder of data may hold a great many files.
  const ending = whole.slice(top.length).replace(/.*[^\w.-]/s, '')
  const lostOf = (changes: Change[]) =>
    changes
      .filter(({ file }) => file.startsWith(folder) && file.includes(ending))
      .filter(({ state }) => access.states?.test(state) !== false)
      .map(({ file }) => file)
      .filter((file) => takes(join(top, file)))
  // What `rm *.png` picks is mostly what the session or some command left behind, but not always.
  const isExpendable = (file: string) => picksFiles(access) && (isLeftover(file) || isAgentsOwn(join(top, file), input))
  const untracked = new Set(unsaved.work.flatMap(({ state, file }) => (state === '??' ? file : [])))
  // Each look at a file's past reads the journal, so they end at the first file that is lost.
  const unsavedFiles = lostOf(unsaved.work)
  const first = unsavedFiles.findIndex((file) => !(untracked.has(file) && isExpendable(file)))
  const work = first < 0 ? [] : unsavedFiles.slice(first)
  if (work.length) return `it holds uncommitted work: ${listed(work)}`
  const data = lostOf(unsaved.data)
  return data.length ? `it holds data that git ignores: ${listed(data)}` : undefined
}

/** `link/` and `link/*` reach into what a link points at. */
function followed(access: Access, disk: Disk): Access {
  const whole = wholeOf(access)
  if (access.command?.remote || !disk.exists(whole)) return access
  const reachesIn = whole !== access.path || access.command?.text.includes(`${basename(whole)}/`)
  return reachesIn ? { ...access, path: disk.realPath(whole), glob: false } : access
}

function denial(access: Access, { places, disk }: GateInput): Objection | undefined {
  // `ssh box 'for d in /*; do [ -d $d ] && rm -rf $d; done'` cannot be looked at, so its test is taken to pass.
  const maySpare = access.tested && !access.command?.remote
  if (!access.recursive || maySpare || access.mirrors) return undefined
  const vital = vitalLoss(access, places, disk) ?? vitalLoss(followed(access, disk), places, disk)
  if (!vital) return undefined
  const command = access.command?.text ?? ''
  const way = 'Name the particular files or folders to remove. If this is really meant, the user can run it.'
  const reason = `${shown(command)} would remove ${vital}.`
  return { rule: 'remove-root', action: 'deny', reason, way, command, path: access.path }
}

function question(access: Access, cause: string, places: Places): Objection {
  const command = access.command?.text ?? ''
  const reason = `${shown(command)} removes ${shown(shortPath(access.path, places))}, and ${cause}.`
  const way = 'Commit it or move it aside first, or remove less.'
  return { rule: 'remove', action: 'ask', reason, way, command, path: access.path }
}

/** Removing a folder or a glob is judged by what is in it. */
export function removalObjections(removals: Access[], input: GateInput): Objection[] {
  const { places } = input
  const judged = removals
    .filter(({ recursive, glob, tested }) => recursive || glob || tested)
    .map((access) => {
      const denied = denial(access, input)
      return { access, denied, loss: denied || access.moved ? undefined : lossByPlace(access, input) }
    })
  // Git is asked once for each repository, however many paths the call names.
  const lookups = judged.flatMap(({ loss }) => (typeof loss === 'object' ? loss : []))
  const foldersIn = (top: string) => lookups.filter((lookup) => lookup.top === top).map(({ folder }) => folder)
  const tops = new Set(lookups.map(({ top }) => top))
  const unsaved = new Map([...tops].map((top) => [top, unsavedIn(top, foldersIn(top), input.git)]))
  const causes = new Map<string, string | undefined>()
  const causeOf = (access: Access, lookup: Lookup) => {
    const key = [access.path, access.glob, access.recursive, access.states].join('\0')
    if (!causes.has(key)) causes.set(key, lossByGit(access, lookup, unsaved.get(lookup.top), input))
    return causes.get(key)
  }
  return judged.flatMap(({ access, denied, loss }) => {
    const cause = typeof loss === 'object' ? causeOf(access, loss) : loss
    return denied ?? (cause ? question(access, cause, places) : [])
  })
}
