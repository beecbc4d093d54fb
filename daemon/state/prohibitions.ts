import { saveProhibitions } from '../../hook/prohibitions.js'
import type { Daemon } from './daemon.js'

const SAVE_PROHIBITIONS_MS = 1000

/** A success can end a prohibition, but only a person's word makes one, and that must be on disk at once. */
export function keepProhibitions(daemon: Daemon): void {
  let timer: NodeJS.Timeout | undefined
  function save(): void {
    clearTimeout(timer)
    timer = undefined
    daemon.guarded('Saving prohibitions', () => saveProhibitions(daemon.paths, daemon.memory.learned))
  }
  daemon.on('record', ({ type, data }) => {
    if (type === 'feedback' || (type === 'observation' && data.outcome === 'REFUSED' && !data.imported)) save()
    else if (type === 'observation') timer ??= setTimeout(save, SAVE_PROHIBITIONS_MS)
  })
  daemon.on('rebuilt', save).on('stop', () => timer && save())
  daemon.guarded('Learning', () => daemon.memory.settled().then(save))
}
