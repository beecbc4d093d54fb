import { posix } from 'node:path'
import type { ShellCommand } from './shell/command.js'

const slashed = (path: string): string =>
  path[1] === ':' || path.includes('\\')
    ? path.replaceAll('\\', '/').replace(/^([A-Za-z]):(?=\/|$)/, (_, drive) => `/${drive.toLowerCase()}`)
    : path

/** One spelling for a path from any system: forward slashes, no dots, `D:\x` as `/d/x`. It need not exist. */
export function locate(path: string, folder = '.'): string {
  const own = slashed(path)
  const joined = /^[/~$]/.test(own) ? own : `${slashed(folder)}/${own}`
  const whole = /\/\/|\.\/|\/\.\.?$/.test(joined) ? posix.normalize(joined) : joined
  return whole.length > 1 && whole.endsWith('/') ? whole.slice(0, -1) : whole
}

/** The folder that a command runs in, after any `cd` before it and git's `-C`. */
export function folderOf({ program, args, directories }: ShellCommand, cwd = '.'): string {
  const own = program === 'git' && args[0]?.value === '-C' && args[1] ? [args[1].value] : []
  return [...directories.slice(-8), ...own].reduce((folder, next) => locate(next, folder), locate(cwd))
}

/** Whether a located path is the folder or lies in it. `.` is a folder that is not known, and so may hold anything. */
export const liesIn = (path: string, folder: string): boolean =>
  folder === '.' || folder === '/' || path === folder || path.startsWith(`${folder}/`)
