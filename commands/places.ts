import { homedir, tmpdir } from 'node:os'
import { isAbsolute, relative, resolve, sep } from 'node:path'
import type { Call } from '../toolcall/call.js'
import type { HookEnv } from '../toolcall/hook-event.js'
import { locate } from '../toolcall/locate.js'
import { gitOf } from './git.js'
import { type ShellCommand, START } from './shell/command.js'
import { within } from './shell/scope.js'

export interface Places {
  cwd: string
  home: string
  /** The top of the working tree. */
  root: string
  /** The folders that count as the project: where the session started, and the working tree it is in now. */
  projects: string[]
  temporary: string[]
  /** The absolute path that a word names. What the line does not tell stays in it as `${NAME}`. */
  pathOf(value: string, workdir?: string): string
  /** For a command that takes its names from a file. Missing where the disk is not to be read. */
  readFile?(path: string): string | undefined
}

/** Where a call without a folder is taken to run, so that no answer depends on where this process was started. */
const ANY_TREE = '/project'
const SYSTEM_TEMP = tmpdir()
const TEMPORARY = ['/tmp', '/var/tmp', '/private/tmp', '/var/folders', '/private/var/folders', '/dev/shm']

const SYSTEM =
  /^\/((bin|boot|dev|etc|home|lib\d*|opt|proc|root|sbin|srv|sys|usr|var|Users|System|Library|Applications|Volumes|private)|usr\/(s?bin|lib|local|share)|var\/lib|(home|Users)\/[^/]+)?$/

const WINDOWS_SYSTEM =
  /^(?:[a-z]:|\/[a-z])(\/(Windows(\/System32)?|Program Files( \(x86\))?|ProgramData|Users(\/[^/]+)?)?)?$/i

/** `/`, `/etc`, `C:/Windows` or someone's home. */
export const isSystemFolder = (path: string): boolean => SYSTEM.test(path) || WINDOWS_SYSTEM.test(path)

/** Whether `path` is `folder` or lies in it. */
export const isInside = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep)

export const isKnown = (path: string): boolean => !path.includes('${')

export const inProject = (path: string, { projects }: Places): boolean =>
  projects.some((project) => isInside(path, project))

/** `/tmp/x` is temporary, unless the project or the home is `/tmp/x`. */
export const isTemporary = (path: string, places: Places): boolean =>
  places.temporary.some(
    (folder) =>
      isInside(path, folder) &&
      ![places.home, ...places.projects].some((kept) => isInside(kept, folder) && isInside(path, kept)),
  )

/** In a system's folder for temporary files, or where an agent keeps a long output for one session. */
export const isScratch = (path: string): boolean =>
  TEMPORARY.some((folder) => isInside(path, folder)) || /\/AppData\/Local\/Temp\/|\/tool-results\//.test(path)

/** A path as a person would write it. */
export function shortPath(path: string, { root, home }: Places): string {
  if (path !== root && isInside(path, root)) return relative(root, path)
  return isInside(path, home) ? `~${path.slice(home.length)}` : path
}

/** What is known of the session that makes a call. */
export interface SessionPlaces {
  /** The folder that it started in. */
  start?: string
  /** Further variables that a path may use. */
  variables?: HookEnv
  readFile?: Places['readFile']
  /** Gives an absolute path the case that its names have on the disk. */
  asOnDisk?(path: string, top?: string): string
}

export function placesOf(call: Pick<Call, 'cwd' | 'root'>, env: HookEnv, session: SessionPlaces = {}): Places {
  const home = resolve(env.HOME || homedir())
  const started = session.start ? resolve(session.start) : undefined
  const cwd = resolve(ANY_TREE, call.cwd ?? started ?? '.')
  const root = call.root ?? cwd
  const temp = resolve(env.TMPDIR || SYSTEM_TEMP)
  const temporary = [temp, ...TEMPORARY.map((folder) => resolve(folder))]
  // After `cd /tmp/trial`, `rm -rf /tmp/trial` does not remove the project.
  const stepped =
    started !== undefined && temporary.some((folder) => isInside(root, folder)) && !isInside(started, root)
  const variables = new Map(
    Object.entries({ ...session.variables, PWD: cwd, HOME: home, TMPDIR: temp, GIT_TOPLEVEL: root }),
  )
  function onDisk(path: string): string {
    // The folders that paths are compared with keep the spelling that the agent gave them.
    const top = [root, home].find((folder) => isInside(path.toLowerCase(), folder.toLowerCase()))
    return session.asOnDisk?.(path, top) ?? path
  }
  return {
    cwd,
    home,
    root,
    temporary,
    readFile: session.readFile,
    projects: started === undefined ? [root] : stepped ? [started] : [root, started],
    pathOf(value, workdir = START) {
      const path = within(workdir, value).replace(/\$\{(\w+)\}/g, (mark, name) => variables.get(name) ?? mark)
      return isAbsolute(path) ? onDisk(resolve(path)) : /^[a-z]:[\\/]/i.test(path) ? locate(path) : path
    },
  }
}

/** The folder that a command runs in, after any `cd` before it and git's `-C`. For calls from any machine. */
export const folderOf = (command: ShellCommand, cwd = '.'): string =>
  [...command.directories.slice(-8), ...(gitOf(command, command.args)?.folders ?? [])].reduce(
    (folder, next) => locate(next, folder),
    locate(cwd),
  )
