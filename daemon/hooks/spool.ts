import { mkdirSync, readFileSync, rmSync, watch } from 'node:fs'
import { spooledFiles } from '../../hook/delivery.js'
import { paced } from '../../store/pace.js'
import { Fault } from '../../toolcall/fault.js'
import { projectOf } from '../../toolcall/project.js'
import type { Daemon } from '../state/daemon.js'
import type { HookBackend } from './backend.js'

/** Takes in what hooks left while no daemon answered, now and whenever more appears. Gives the way to wait for that. */
export function followSpool(daemon: Daemon, backend: HookBackend): () => Promise<void> {
  function take(file: string): void {
    try {
      const delivery = JSON.parse(readFileSync(file, 'utf8'))
      backend.take(delivery)
      // The hook that started this daemon was spooled, and the next will come from the same project.
      if (delivery.cwd) void daemon.projections.preview(projectOf(delivery.cwd).id)
    } catch (error) {
      // What the journal could not take stays for the next try.
      if (error instanceof Fault && error.code === 'not_stored') throw error
      daemon.log(`Dropped the unreadable spool file ${file}.`)
    }
    rmSync(file, { force: true })
  }

  let running = Promise.resolve()
  let queued = false
  function drain(): Promise<void> {
    if (queued) return running
    queued = true
    running = running.then(() => {
      queued = false
      return paced(spooledFiles(daemon.paths), take).catch((error) => daemon.log(`The spool waits: ${error}`))
    })
    return running
  }

  daemon.guarded('Watching the spool', () => {
    mkdirSync(daemon.paths.spool, { recursive: true, mode: 0o700 })
    watch(daemon.paths.spool, drain).on('error', () => {})
  })
  // A watch can fail for the user's limit on them, and on macOS misses what comes as it begins.
  daemon.on('hook', drain)
  return drain
}
