import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Paths } from '../settings/paths.js'
import type { Decision } from '../toolcall/decision.js'
import type { Observation } from '../toolcall/observation.js'
import {
  addRow,
  CATALOG_FORMAT,
  type Catalog,
  emptyCatalog,
  eraseRows,
  hideRows,
  rowAtOffset,
  spanOf,
  upgraded,
} from './catalog.js'
import { Journal } from './journal.js'
import { keyOf } from './key.js'
import { findRow } from './key-table.js'
import { asOfToday } from './moves.js'
import { paced } from './pace.js'
import type { JournalRecord, RecordOf, RecordType } from './records.js'
import { rewritePath, rewriteWithout } from './rewrite.js'
import { type RowFilter, selectRows } from './select.js'
import { loadSnapshot, removeSnapshots, saveSnapshot } from './snapshot.js'
import { Tombstones } from './tombstones.js'

/** `bulk` is the past in such numbers that it is stored first and learned afterwards. */
export type Arrival = 'live' | 'past' | 'bulk'

/** The journal, with the catalog that finds records in it. */
export class Store {
  catalog: Catalog = emptyCatalog()
  /** Whether a torn last line was dropped on opening. */
  wasTorn = false

  private constructor(
    public journal: Journal,
    private readonly snapshotPath: string,
  ) {}

  /** Only the holder of the daemon's lock may open it to write, which also clears up after a crash. */
  static async open(paths: Pick<Paths, 'journal' | 'derived' | 'erasing'>, purpose: 'write' | 'read'): Promise<Store> {
    const store = new Store(new Journal(paths.journal), join(paths.derived, 'catalog.bin'))
    if (purpose === 'write') {
      rmSync(rewritePath(store.journal), { force: true })
      // A killed save leaves a file such as `projections.bin.2837461`, which would keep a call after it is forgotten.
      removeSnapshots(paths.derived, /\.bin\./)
      store.wasTorn = store.journal.repairEnd()
    }
    const snapshot = loadSnapshot<Catalog>(store.snapshotPath, store.journal, CATALOG_FORMAT)
    // Damaged lines may have been mended in place since, so such a journal is read whole.
    const usable = snapshot?.state.damaged.length ? undefined : snapshot
    await store.#readFrom(usable?.mark.offset ?? 0, usable ? upgraded(usable.state) : emptyCatalog()).catch((error) => {
      store.journal.close()
      throw error
    })
    const isRenumbered = snapshot && rowAtOffset(store.catalog, snapshot.mark.offset) !== snapshot.state.rows
    if (purpose === 'write' && !usable && isRenumbered) removeSnapshots(paths.derived)
    // An erasure is under way, or was killed: what it has journaled as forgotten is still in the file.
    if (existsSync(paths.erasing)) {
      const tombstones = Tombstones.of([...store.select({ type: 'forgotten' })].map(({ data }) => data))
      hideRows(store.catalog, tombstones.rowsToErase(store.catalog))
    }
    return store
  }

  async #readFrom(start: number, catalog: Catalog, signal?: AbortSignal): Promise<void> {
    await paced(
      this.journal.lines(start),
      (line) => {
        if (line.record) addRow(catalog, line.record, line)
        else if (line.damaged) catalog.damaged.push(line.offset)
      },
      signal,
    )
    this.catalog = catalog
  }

  /** Reads the whole journal again. Rows may get other numbers. */
  rebuildCatalog(signal?: AbortSignal): Promise<void> {
    return this.#readFrom(0, emptyCatalog(), signal)
  }

  /**
   * A `live` record is replayed after all that are stored, as it is taken now, even if it happened before some of them.
   * Any other, from an import or the team, is replayed at its own time, or at the time `seen` that a backup gives it.
   */
  append(given: JournalRecord[], arrival: Arrival = 'live'): void {
    let { latest } = this.catalog
    const records = given.map((record) => {
      const time = Date.parse(record.at)
      latest = Math.max(latest, time || 0)
      return arrival === 'live' && time < latest ? { ...record, seen: new Date(latest).toISOString() } : record
    })
    this.journal.append(records).forEach((span, index) => {
      const record = records[index]
      if (record) addRow(this.catalog, record, span)
    })
  }

  /** Nothing for a row that does not exist, was erased, or has been damaged since it was written, which is noted. */
  readAsWritten(row: number): JournalRecord | undefined {
    const { columns, damaged } = this.catalog
    if (!columns.type[row]) return undefined
    const span = spanOf(this.catalog, row)
    const record = this.journal.read(span)
    if (!record && !damaged.includes(span.offset)) damaged.push(span.offset)
    return record
  }

  /** The same, under the id that its project has today. */
  read(row: number): JournalRecord | undefined {
    const record = this.readAsWritten(row)
    return record && asOfToday(this.catalog.moves, record)[0]
  }

  observationAt(row: number): Observation | undefined {
    const record = this.read(row)
    return record?.type === 'observation' ? record.data : undefined
  }

  observation(id: string): Observation | undefined {
    const found = this.observationAt(findRow(this.catalog.observationById, this.catalog.columns.id, keyOf(id)))
    return found?.id === id ? found : undefined
  }

  /** The decision that preceded the call with this id. */
  decision(id: string): Decision | undefined {
    const record = this.read(findRow(this.catalog.decisionById, this.catalog.columns.id, keyOf(id)))
    return record?.type === 'decision' && record.data.id === id ? record.data : undefined
  }

  /** Whether the call whose id has this key is stored, if only as a decision. */
  holds(key: number): boolean {
    const { observationById, decisionById, columns } = this.catalog
    return [observationById, decisionById].some((table) => findRow(table, columns.id, key) >= 0)
  }

  /** The matching records, read as they are asked for. Walk a long list with `paced`. */
  *select<Type extends RecordType>(
    filter: RowFilter & { type: Type },
    order: 'oldest-first' | 'newest-first' = 'oldest-first',
  ): Generator<RecordOf<Type>> {
    const rows = selectRows(this.catalog, filter)
    for (const row of order === 'oldest-first' ? rows : rows.reverse()) {
      const record = this.read(row)
      if (record?.type === filter.type) yield record as RecordOf<Type>
    }
  }

  /** Takes these rows, given in order, out of the journal's file. */
  async erase(rows: number[]): Promise<void> {
    const gaps = rows.map((row) => spanOf(this.catalog, row))
    await rewriteWithout(this.journal, gaps, () => {
      this.journal.close()
      this.journal = new Journal(this.journal.path)
      eraseRows(this.catalog, new Set(rows))
      rmSync(this.snapshotPath, { force: true })
    })
  }

  saveSnapshot(): void {
    saveSnapshot(this.snapshotPath, this.journal, CATALOG_FORMAT, this.catalog)
  }
}
