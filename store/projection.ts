import type { Paths } from '../settings/paths.js'
import type { JournalRecord, RecordType } from './records.js'

/**
 * State that is derived from the journal. `Projections` loads, feeds, saves and rebuilds it, and always in the same
 * order of records, so the state is the same live, after an import, after a restart and after `reindex`. Forgetting
 * rebuilds it from the records that are left.
 *
 * To add one, write it and list it in `daemon/state/projections.ts`.
 */
export interface Projection<State = unknown> {
  name: string
  /** The types of record that `take` is given. */
  reads: readonly RecordType[]
  /** Where it reads calls, plain data that `v8.serialize` can keep: objects, arrays, Maps, Sets. Give each a limit. */
  empty(): State
  /**
   * Changes the state in place. It must depend on the state and the record alone, not on the clock or the disk.
   * A call whose outcome changes comes a second time, with `amends`. `row` is the record's row in the catalog.
   */
  take(state: State, record: JournalRecord, row: number): void
  /** The state in the form that a snapshot keeps, and that `take` is given after a restart. By default, as it is. */
  pack?(state: State): State
  /** It takes each record of a large import at once, while the others leave theirs in the backlog. */
  neverWaits?: boolean
  /** Writes the file that hooks read while the daemon is down: within a second of a record, and after a rebuild. */
  publish?(state: State, paths: Paths): void
  /** Whether `publish` cannot wait after this record. */
  isUrgent?(record: JournalRecord): boolean
  /**
   * Only for state that keeps files of its own and cannot be replayed, such as a session's. It takes each record once,
   * as it is appended, and here drops what it has of these rows, which the store no longer answers with.
   */
  forget?(state: State, rows: number[]): void | Promise<void>
}
