// The hook client loads this on every call, so it imports no library.
import { join } from './path.js'

export const IS_WINDOWS = process.platform === 'win32'

/** The variables without which programs do not start on Windows. Other systems do not set them. */
export const SYSTEM_VARIABLES = /^(SYSTEMROOT|WINDIR|COMSPEC|PATHEXT|USERPROFILE|(LOCAL)?APPDATA|TE?MP)$/i

/** The user's folder as the agents find it. On Windows, `HOME` is Git Bash's and may lie elsewhere. */
export const userFolder = (env: NodeJS.ProcessEnv): string | undefined =>
  (IS_WINDOWS && env.USERPROFILE) || env.HOME || undefined

/** The system's per-user folder for advisor's data or cache. */
export function standardFolder(kind: 'data' | 'cache', env: NodeJS.ProcessEnv): string {
  const user = userFolder(env) ?? '/'
  const data = kind === 'data'
  if (IS_WINDOWS) return join(env.LOCALAPPDATA || join(user, 'AppData', 'Local'), 'advisor', kind)
  if (process.platform === 'darwin') return join(user, 'Library', data ? 'Application Support' : 'Caches', 'advisor')
  const stated = data ? env.XDG_DATA_HOME : env.XDG_CACHE_HOME
  return join(stated || join(user, data ? '.local/share' : '.cache'), 'advisor')
}

/** JSON for an agent to read. PowerShell may pass it through the console's code page, which keeps only ASCII. */
export const printableJson = (json: string): string =>
  IS_WINDOWS
    ? json.replace(/[\u0080-\uffff]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`)
    : json
