import { rebuildTables } from '../../indexer/rebuild.js'
import type { ReindexProgress } from '../../toolcall/maintenance.js'
import type { Daemon } from '../state/daemon.js'
import { recountOutcomes } from '../state/production-outcomes.js'

/** Rebuilds what is derived from the journal, apart from running sessions. Each part replaces the old one only when it is whole. */
export function reindex(
  daemon: Daemon,
  report: (progress: ReindexProgress) => void,
  signal: AbortSignal,
): Promise<void> {
  return daemon.maintain(async () => {
    const { store } = daemon
    const total = () => store.catalog.observations
    report({ step: 'lessons', done: 0, total: total() })
    await store.rebuildCatalog(signal)
    await daemon.projections.rebuild()
    daemon.saveSnapshots()
    await recountOutcomes(daemon, undefined, signal)
    report({ step: 'lessons', done: total(), total: total() })
    const skipped = await rebuildTables(daemon.indexer, (step, done) => report({ step, done, total: total() }), signal)
    daemon.guarded('A listener', () => daemon.emit('rebuilt'))
    report({ step: 'finished', done: total(), total: total(), skipped })
  })
}
