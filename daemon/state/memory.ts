import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { emptyLearnedState, type LearnedState, learn } from '../../advisor/index.js'
import { type EditTrail, emptyTrail, followEdits } from '../../observer/rollbacks.js'
import { rowAtOffset } from '../../store/catalog.js'
import { paced } from '../../store/pace.js'
import type { JournalRecord } from '../../store/records.js'
import { rowsByTime } from '../../store/select.js'
import { loadSnapshot, saveSnapshot } from '../../store/snapshot.js'
import type { Store } from '../../store/store.js'
import { messageOf } from '../../toolcall/fault.js'
import type { Log } from '../process/log.js'

const IMPORT_OVER_MS = 1000
const FIRST_LEARNING_WAIT_MS = 500
const RELEARN_WAIT_MS = 2000

interface State {
  learned: LearnedState
  trail: EditTrail
}

/** The lessons and recent edits, in memory. Their snapshot is valid only for the build that made it. */
export class Memory {
  #state: State = { learned: emptyLearnedState(), trail: emptyTrail() }
  #relearning?: Promise<void>
  #firstLearning?: Promise<void>
  #staleTimer?: NodeJS.Timeout
  readonly #snapshotPath: string
  onRelearned = () => {}

  constructor(
    private readonly store: Store,
    derived: string,
    private readonly buildId: string,
    private readonly log: Log,
  ) {
    this.#snapshotPath = join(derived, 'lessons.bin')
  }

  /** Replaced by a relearning, so read it anew each time. */
  get learned(): LearnedState {
    return this.#state.learned
  }

  get trail(): EditTrail {
    return this.#state.trail
  }

  async load(): Promise<void> {
    const snapshot = loadSnapshot<State>(this.#snapshotPath, this.store.journal, this.buildId)
    if (!snapshot) {
      // Recording and gates need not wait while a large journal is learned anew, as after an upgrade.
      this.#firstLearning = this.relearn()
      return Promise.race([this.#firstLearning, sleep(FIRST_LEARNING_WAIT_MS)])
    }
    await this.#replay(snapshot.state, this.#rowsFrom(rowAtOffset(this.store.catalog, snapshot.mark.offset)))
    this.#state = snapshot.state
  }

  take(record: JournalRecord, state = this.#state): void {
    try {
      learn(state.learned, record)
      followEdits(state.trail, record)
    } catch (error) {
      // The record is safe in the journal, and must not make every later start fail.
      this.log(`Could not learn from the ${record.type} of ${record.at}: ${messageOf(error)}`)
    }
  }

  *#rowsFrom(first: number): Generator<number> {
    for (let row = first; row < this.store.catalog.rows; row++) yield row
  }

  #takeRow(row: number, state: State): void {
    const record = this.store.read(row)
    if (record) this.take(record, state)
  }

  #replay(state: State, rows: Iterable<number>): Promise<void> {
    return paced(rows, (row) => this.#takeRow(row, state))
  }

  /** Learns the whole journal again in order of time. What was known stays in use until that is done. */
  relearn(): Promise<void> {
    clearTimeout(this.#staleTimer)
    this.#staleTimer = undefined
    const run = (this.#relearning ?? Promise.resolve()).then(async () => {
      const state = { learned: emptyLearnedState(), trail: emptyTrail() }
      const rows = rowsByTime(this.store.catalog)
      await this.#replay(state, rows)
      await this.#replay(state, this.#rowsFrom(rows.length))
      this.#state = state
      if (this.#relearning === run) this.#relearning = undefined
      this.onRelearned()
    })
    this.#relearning = run
    return run
  }

  /** An old failure that is imported after its fix looks unsolved, so all is relearned in order once the import ends. */
  markStale(): void {
    this.dropSnapshot()
    clearTimeout(this.#staleTimer)
    this.#staleTimer = setTimeout(() => this.relearn(), IMPORT_OVER_MS)
  }

  /** Gives a relearning that is due a moment to finish. Hooks do not wait for it. */
  async settled(): Promise<void> {
    await this.#firstLearning
    const relearning = this.#staleTimer ? this.relearn() : this.#relearning
    if (relearning) await Promise.race([relearning, sleep(RELEARN_WAIT_MS)])
  }

  dropSnapshot(): void {
    rmSync(this.#snapshotPath, { force: true })
  }

  saveSnapshot(): void {
    if (this.#staleTimer || this.#relearning) return
    saveSnapshot(this.#snapshotPath, this.store.journal, this.buildId, this.#state)
  }
}
