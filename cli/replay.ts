import type { Backtest } from '../advisor/index.js'
import { pathsFor } from '../settings/paths.js'
import { showProgress } from './progress.js'

/** Fewer events than this are replayed before a progress bar could be read. */
const WORTH_A_BAR = 20_000

/** A backtest of the stored history, in this process, so that no hook waits for it. */
export async function replayHistory(scored: { project?: string; since?: string } = {}): Promise<Backtest> {
  const [{ backtest }, { Store }] = await Promise.all([import('../advisor/index.js'), import('../store/store.js')])
  const progress = showProgress()
  const onProgress = (done: number, total: number) => {
    if (total >= WORTH_A_BAR) progress.update('Replaying', done, total)
  }
  return backtest(await Store.open(pathsFor(), 'read'), { ...scored, onProgress }).finally(progress.stop)
}
