import { socketFor } from '../platform/channel.js'
import { join, resolve } from '../platform/path.js'
import { standardFolder } from '../platform/system.js'
import { homeFor } from './home.js'

/** Where everything lives. */
export function pathsFor(env: NodeJS.ProcessEnv = process.env) {
  const home = homeFor(env)
  return {
    home,
    models: resolve(env.ADVISOR_MODELS || join(standardFolder('cache', env), 'models')),
    socket: socketFor(home),
    config: join(home, 'config.json'),
    token: join(home, 'token'),
    journal: join(home, 'journal.jsonl'),
    /** Snapshots and LanceDB tables: all can be rebuilt from the journal. */
    derived: join(home, 'derived'),
    tables: join(home, 'derived', 'tables'),
    /** Present from the moment something is forgotten until it is off the disk. */
    erasing: join(home, 'erasing'),
    spool: join(home, 'spool'),
    lock: join(home, 'daemon.lock'),
    /** The running daemon's pid, port and build. */
    daemonInfo: join(home, 'daemon.json'),
    /** Empty while a daemon is starting; holds the reason once a start has failed. */
    startAttempt: join(home, 'start-attempt.txt'),
    /** A file for each problem that the person has been told of. */
    told: join(home, 'told'),
    log: join(home, 'daemon.log'),
    /** The script that agents run as their hook. */
    launcher: join(home, 'advisor-hook.sh'),
  }
}

export type Paths = ReturnType<typeof pathsFor>
