import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../toolcall/fault.js'
import { rowAtOffset } from './catalog.js'
import { paced } from './pace.js'
import type { Projection } from './projection.js'
import type { JournalRecord } from './records.js'
import { rowsInOrder } from './select.js'
import { loadSnapshot, removeSnapshots, saveSnapshot } from './snapshot.js'
import type { Store } from './store.js'

/** An import sends many batches, and one rebuild after the last is enough. */
const IMPORT_OVER_MS = 1000
const FIRST_BUILD_WAIT_MS = 500
const REBUILD_WAIT_MS = 2000

/** Every projection's state, by its name, after the same records. */
interface States {
  byName: Map<string, unknown>
  /** How many rows of the catalog they have taken. */
  rows: number
  /** The greatest `order` among those rows. */
  latest: number
  /** A record came after a later one, as when an old failure is imported after its fix. */
  disordered: boolean
}

export interface ProjectionsOptions {
  /** Where the snapshot is kept. */
  folder: string
  /** A snapshot is valid only for the build that made it. */
  buildId: string
  log(line: string): void
  onRebuilt?(): void
}

/** Keeps projections in step with the journal. */
export class Projections {
  #states: States
  #rebuilding?: Promise<void>
  #firstBuild?: Promise<void>
  #rebuildTimer?: NodeJS.Timeout
  readonly #snapshotPath: string

  constructor(
    private readonly store: Store,
    private readonly all: readonly Projection[],
    private readonly options: ProjectionsOptions,
  ) {
    this.#snapshotPath = join(options.folder, 'projections.bin')
    this.#states = this.#empty()
  }

  /** A rebuild replaces the state, so ask again after each `await`. */
  get<State>({ name }: Projection<State>): State {
    if (!this.#states.byName.has(name)) throw new Error(`The projection ${name} is not listed.`)
    return this.#states.byName.get(name) as State
  }

  async load(): Promise<void> {
    const { store, options } = this
    const snapshot = loadSnapshot<States>(this.#snapshotPath, store.journal, options.buildId)
    // A catalog that was read anew after an erasure numbers its rows differently.
    if (snapshot && rowAtOffset(store.catalog, snapshot.mark.offset) === snapshot.state.rows) {
      await this.#catchUp(snapshot.state)
      return this.#adopt(snapshot.state)
    }
    // Another build's snapshots would keep a call after it is forgotten.
    removeSnapshots(options.folder, /(?<!catalog)\.bin$/)
    // Recording and gates need not wait while a large journal is replayed, as after an upgrade.
    this.#firstBuild = this.rebuild()
    await Promise.race([this.#firstBuild, sleep(FIRST_BUILD_WAIT_MS)])
  }

  /** Takes the record that was just appended at this row. */
  take(record: JournalRecord, row: number): void {
    this.#take(this.#states, row, record)
    if (this.#states.disordered) this.#rebuildSoon()
  }

  /** Replays the whole journal. The old states stay in use until that is done. */
  rebuild(): Promise<void> {
    this.#cancelTimer()
    const run = (this.#rebuilding ?? Promise.resolve()).then(async () => {
      const states = this.#empty()
      await paced(rowsInOrder(this.store.catalog), (row) => this.#take(states, row))
      await this.#catchUp(states)
      if (this.#rebuilding === run) this.#rebuilding = undefined
      this.#adopt(states)
      this.options.onRebuilt?.()
    })
    this.#rebuilding = run
    return run
  }

  /** Gives a rebuild that is due a moment to finish. Hooks do not wait for it. */
  async settled(): Promise<void> {
    await this.#firstBuild
    const rebuilding = this.#rebuildTimer ? this.rebuild() : this.#rebuilding
    if (rebuilding) await Promise.race([rebuilding, sleep(REBUILD_WAIT_MS)])
  }

  dropSnapshot(): void {
    rmSync(this.#snapshotPath, { force: true })
  }

  saveSnapshot(): void {
    if (!this.#rebuilding) saveSnapshot(this.#snapshotPath, this.store.journal, this.options.buildId, this.#states)
  }

  #empty(): States {
    const byName = new Map(this.all.map((projection) => [projection.name, projection.empty()]))
    return { byName, rows: 0, latest: -Infinity, disordered: false }
  }

  #take(states: States, row: number, record = this.store.read(row)): void {
    states.rows = Math.max(states.rows, row + 1)
    if (!record) return
    const order = this.store.catalog.columns.order[row] ?? 0
    if (order < states.latest) states.disordered = true
    else states.latest = order
    for (const projection of this.all) {
      if (!projection.reads.includes(record.type)) continue
      try {
        projection.take(states.byName.get(projection.name), record, row)
      } catch (error) {
        // The record is safe in the journal, and must not make every later start fail.
        this.options.log(`Could not add the ${record.type} of ${record.at} to ${projection.name}: ${messageOf(error)}`)
      }
    }
  }

  /** Takes the rows that the states lack, also those appended meanwhile. */
  async #catchUp(states: States): Promise<void> {
    const { store } = this
    function* missing() {
      while (states.rows < store.catalog.rows) yield states.rows
    }
    await paced(missing(), (row) => this.#take(states, row))
  }

  #adopt(states: States): void {
    while (states.rows < this.store.catalog.rows) this.#take(states, states.rows)
    this.#states = states
    this.#cancelTimer()
    if (states.disordered) this.#rebuildSoon()
  }

  #rebuildSoon(): void {
    if (this.#rebuilding) return
    this.#rebuildTimer = this.#rebuildTimer?.refresh() ?? setTimeout(() => this.rebuild(), IMPORT_OVER_MS)
  }

  #cancelTimer(): void {
    clearTimeout(this.#rebuildTimer)
    this.#rebuildTimer = undefined
  }
}
