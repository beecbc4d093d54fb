import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { addRow, emptyTable, type StatsData, type StatsTable } from '../../stats/table.js'
import { rowAtOffset } from '../../store/catalog.js'
import { paced } from '../../store/pace.js'
import { loadSnapshot, saveSnapshot } from '../../store/snapshot.js'
import type { Daemon } from './daemon.js'

/** Records are added this long after they are written, so that no hook and no start waits for it. */
const DELAY_MS = 500
/** Below this many new rows, reading them again at the next start is cheaper than a snapshot. */
const WORTH_SAVING_ROWS = 5000

/** Keeps the table in step with the journal. */
export class StatsTableCache {
  #data?: StatsData
  #savedRows = 0
  #catchingUp?: Promise<StatsData>
  #timer?: NodeJS.Timeout
  readonly #snapshotPath: string

  constructor(private readonly daemon: Daemon) {
    this.#snapshotPath = join(daemon.paths.derived, 'ledger.bin')
    daemon.on('record', () => this.#catchUpSoon())
    daemon.on('rebuilt', () => this.#startOver())
    daemon.on('stop', () => daemon.guarded('Saving the table', () => this.#close()))
    this.#catchUpSoon()
  }

  /** The table, with every record so far. */
  current(): Promise<StatsData> {
    this.#catchingUp ??= this.#catchUp().finally(() => {
      this.#catchingUp = undefined
    })
    return this.#catchingUp
  }

  #open(): StatsData {
    const { store, build } = this.daemon
    const { catalog, journal } = store
    if (this.#data?.catalog === catalog) return this.#data
    const snapshot = loadSnapshot<StatsTable>(this.#snapshotPath, journal, build.id)
    // A catalog that was read anew after an erasure numbers its rows differently.
    const fits = snapshot && rowAtOffset(catalog, snapshot.mark.offset) === snapshot.state.rows
    this.#data = { catalog, table: fits ? snapshot.state : emptyTable() }
    this.#savedRows = this.#data.table.rows
    return this.#data
  }

  /** Yields the table once per missing row. A forget or a reindex may replace it between two yields. */
  *#missingRows(): Generator<StatsTable> {
    for (let data = this.#open(); data.table.rows < data.catalog.rows; data = this.#open()) yield data.table
  }

  #addNext(table: StatsTable): void {
    addRow(table, this.daemon.store.read(table.rows))
  }

  async #catchUp(): Promise<StatsData> {
    await paced(this.#missingRows(), (table) => this.#addNext(table))
    return this.#open()
  }

  #catchUpSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      this.daemon.guarded('Keeping the table', async () => {
        const { rows } = (await this.current()).table
        if (rows - this.#savedRows < WORTH_SAVING_ROWS) return
        // Not while an import is still running.
        await sleep(DELAY_MS)
        if (rows === this.daemon.store.catalog.rows) this.#save()
      })
    }, DELAY_MS)
  }

  #save(): void {
    const { store, build, paths } = this.daemon
    const { table, catalog } = this.#open()
    if (table.rows !== catalog.rows || table.rows === this.#savedRows || !existsSync(paths.journal)) return
    saveSnapshot(this.#snapshotPath, store.journal, build.id, table)
    this.#savedRows = table.rows
  }

  #startOver(): void {
    rmSync(this.#snapshotPath, { force: true })
    this.#data = undefined
    this.#catchUpSoon()
  }

  #close(): void {
    const { table, catalog } = this.#open()
    if (catalog.rows - table.rows > WORTH_SAVING_ROWS) return
    for (const behind of this.#missingRows()) this.#addNext(behind)
    this.#save()
  }
}
