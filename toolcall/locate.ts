import { posix } from 'node:path'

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

/** Whether a located path is the folder or lies in it. `.` is a folder that is not known, and so may hold anything. */
export const liesIn = (path: string, folder: string): boolean =>
  folder === '.' || folder === '/' || path === folder || path.startsWith(`${folder}/`)

/** What follows the last slash, on any system. Unlike `basename`, it is empty for `src/`. */
export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

/** `src/a.ts` for `.worktrees/cart/src/a.ts`, also where the worktrees lie in a tool's own folder. */
export const withoutWorktree = (path: string): string => path.replace(/^(?:\.[\w-]+\/|\.)worktrees\/[^/]+(?:\/|$)/, '')
