import { createHash } from 'node:crypto'
import { join, resolve } from 'node:path'
import envPaths from 'env-paths'

/** macOS allows 104 bytes for the path of a socket, Linux 108. */
const MAX_SOCKET_PATH = 100

function socketFor(home: string): string {
  const beside = join(home, 'daemon.sock')
  const name = `advisor-${createHash('sha256').update(home).digest('hex').slice(0, 16)}`
  if (process.platform === 'win32') return `\\\\.\\pipe\\${name}`
  // Not TMPDIR, which differs between the processes that have to agree on this path.
  return Buffer.byteLength(beside) <= MAX_SOCKET_PATH ? beside : `/tmp/${name}-${process.getuid?.()}/daemon.sock`
}

/** Where everything lives. */
export function pathsFor(env: NodeJS.ProcessEnv = process.env) {
  const standard = envPaths('advisor', { suffix: '' })
  const home = resolve(env.ADVISOR_HOME || standard.data)
  return {
    home,
    models: resolve(env.ADVISOR_MODELS || join(standard.cache, 'models')),
    socket: socketFor(home),
    config: join(home, 'config.json'),
    token: join(home, 'token'),
    journal: join(home, 'journal.jsonl'),
    /** Snapshots and LanceDB tables: all can be rebuilt from the journal. */
    derived: join(home, 'derived'),
    spool: join(home, 'spool'),
    lock: join(home, 'daemon.lock'),
    /** The running daemon's pid, port and build. */
    daemonInfo: join(home, 'daemon.json'),
    startFailure: join(home, 'start-failure.txt'),
    log: join(home, 'daemon.log'),
    /** The script that agents run as their hook. */
    launcher: join(home, 'advisor-hook.sh'),
  }
}

export type Paths = ReturnType<typeof pathsFor>
