import { packKeys, unpackKeys } from '../../store/packed-keys.js'
import type { Forgotten } from '../../store/records.js'
import type { ImportResult } from '../../toolcall/maintenance.js'
import type { Daemon } from '../state/daemon.js'
import { bury, forget } from './forget.js'

/**
 * Applies another store's erasures. A call that was forgotten there by its id is erased here too. One that was forgotten
 * by age or project stays if it is here, and otherwise cannot be imported.
 */
export async function importTombstones(
  daemon: Daemon,
  records: Forgotten[],
): Promise<Pick<ImportResult, 'erased' | 'spared' | 'ignoredCutoffs'>> {
  const { store, tombstones } = daemon
  const ids = records.flatMap(({ ids = [] }) => ids).filter((id) => !tombstones.hasId(id))
  const lessons = records.flatMap(({ lessons }) =>
    lessons?.ids.some((id) => !tombstones.hasLesson(id, Date.parse(lessons.at))) ? [{ lessons }] : [],
  )
  const fresh = ids.length ? [{ ids }, ...lessons] : lessons
  const erased = fresh.length ? await forget(daemon, fresh) : 0

  const keys = records.flatMap(({ keys }) => unpackKeys(keys)).filter((key) => !tombstones.hasKey(key))
  const absent = keys.filter((key) => !store.holds(key))
  if (absent.length) bury(daemon, packKeys(absent))
  const ignoredCutoffs = records.filter(({ before, expired }) => before || expired).length
  return { erased, spared: keys.length - absent.length, ignoredCutoffs }
}
