// The hook client loads this on every call, so it imports nothing that it can do without.
import { lstatSync } from 'node:fs'
import { join, resolve } from 'node:path'

/** macOS allows 104 bytes for the path of a socket, Linux 108. */
const MAX_SOCKET_PATH = 100

export const SOCKET_NAME = 'daemon.sock'

/** The platform's per-user folder for advisor's data or cache. */
export function standardFolder(kind: 'data' | 'cache', env: NodeJS.ProcessEnv): string {
  const user = env.HOME || env.USERPROFILE || '/'
  const data = kind === 'data'
  if (process.platform === 'darwin') return join(user, 'Library', data ? 'Application Support' : 'Caches', 'advisor')
  if (process.platform === 'win32') return join(env.LOCALAPPDATA || join(user, 'AppData', 'Local'), 'advisor', kind)
  const stated = data ? env.XDG_DATA_HOME : env.XDG_CACHE_HOME
  return join(stated || join(user, data ? '.local/share' : '.cache'), 'advisor')
}

export const homeFor = (env: NodeJS.ProcessEnv): string => resolve(env.ADVISOR_HOME || standardFolder('data', env))

/** FNV-1a, which needs no `node:crypto`. */
function shortName(text: string): string {
  let hash = 0xcbf29ce484222325n
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n)
  return `advisor-${hash.toString(16)}`
}

export function socketFor(home: string): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\${shortName(home)}`
  const beside = join(home, SOCKET_NAME)
  if (Buffer.byteLength(beside) <= MAX_SOCKET_PATH) return beside
  // Not TMPDIR, which differs between the processes that have to agree on this path.
  const user = process.getuid?.()
  const folder = `/tmp/${shortName(home)}-${user}`
  // Whoever else made that folder would be sent every call.
  const owner = lstatSync(folder, { throwIfNoEntry: false })?.uid ?? user
  return owner === user ? join(folder, SOCKET_NAME) : beside
}
