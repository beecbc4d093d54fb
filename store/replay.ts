import { setImmediate } from 'node:timers/promises'
import { deserialize, serialize } from 'node:v8'
import { messageOf } from '../toolcall/fault.js'
import { asOfToday } from './moves.js'
import { AFTER_HOOKS_MS, paced } from './pace.js'
import type { Projection } from './projection.js'
import type { JournalRecord } from './records.js'
import { rowsInOrder } from './select.js'
import type { Store } from './store.js'

const ROWS_IN_A_TURN = 100

/** What a snapshot keeps of a replay. */
export interface Progress {
  /** The serialised states, by the projection's name. Each is read when it is first needed. */
  saved: Map<string, Uint8Array>
  /** The rows of the catalog before this one have been taken. */
  rows: number
  /** The greatest `order` among them. */
  latest: number
  /** A record came after a later one, as when an old failure is imported after its fix. */
  disordered: boolean
  /**
   * The projects whose calls have been passed over, each with the first such row. Once it is set, even if empty, the
   * states only stand in for those that a rebuild will give.
   */
  backlog?: Map<number, number>
}

/** Some projections' states, which take the same records. Each record is read once for all of them. */
export class Replay {
  readonly #states = new Map<Projection, unknown>()
  /** What each state has yet to take before anyone sees it. */
  readonly #due = new Map<Projection, { record: JournalRecord; row: number }[]>()
  #dueTimer?: NodeJS.Timeout

  constructor(
    private readonly store: Store,
    private readonly projections: readonly Projection[],
    private readonly log: (line: string) => void,
    readonly progress: Progress = { saved: new Map(), rows: 0, latest: 0, disordered: false },
  ) {}

  stateOf<State>(projection: Projection<State>): State {
    if (!this.#states.has(projection)) {
      const saved = this.progress.saved.get(projection.name)
      this.#states.set(projection, saved ? deserialize(saved) : projection.empty())
      this.progress.saved.delete(projection.name)
    }
    const due = this.#due.get(projection) ?? []
    this.#due.delete(projection)
    for (const { record, row } of due) this.#give(projection, record, row)
    return this.#states.get(projection) as State
  }

  snapshot(): Progress {
    this.#takeDue()
    const saved = new Map(this.progress.saved)
    for (const [{ name, pack }, state] of this.#states) saved.set(name, serialize(pack?.(state) ?? state))
    return { ...this.progress, saved }
  }

  /** With `soon`, each state takes the record when it is next asked for, or in a moment. */
  take(row: number, record = this.store.readAsWritten(row), soon = false): void {
    const { progress } = this
    const { order, project } = this.store.catalog.columns
    progress.rows = Math.max(progress.rows, row + 1)
    if (!record || !this.projections.some(({ reads }) => reads.includes(record.type))) return
    progress.disordered ||= (order[row] ?? 0) < progress.latest
    progress.latest = Math.max(progress.latest, order[row] ?? 0)
    // A person's "no" has to hold for the very next call. A preview takes it again, in its place among the others.
    const isRefusal = soon && record.type === 'observation' && record.data.outcome === 'REFUSED'
    const waits = !isRefusal && progress.backlog?.has(project[row] ?? 0)
    this.#feed(record, row, waits ? this.projections.filter(({ neverWaits }) => neverWaits) : this.projections, soon)
  }

  /** Passes over the calls of this row's project, from this row on. */
  postpone(row: number): void {
    const project = this.store.catalog.columns.project[row]
    this.progress.backlog ??= new Map()
    if (project && !this.progress.backlog.has(project)) this.progress.backlog.set(project, row)
  }

  /** Takes a row that was passed over. */
  takeLate(row: number): void {
    const record = this.store.readAsWritten(row)
    const waiting = this.projections.filter(({ neverWaits }) => !neverWaits)
    if (record) this.#feed(record, row, waiting)
  }

  #feed(written: JournalRecord, row: number, projections: readonly Projection[], soon = false): void {
    // The record itself comes after its copies, so that it has the last word on its row.
    for (const record of asOfToday(this.store.catalog.moves, written).reverse()) {
      for (const projection of projections) {
        if (!projection.reads.includes(record.type)) continue
        if (soon) this.#due.set(projection, [...(this.#due.get(projection) ?? []), { record, row }])
        else this.#give(projection, record, row)
      }
    }
    if (soon) this.#dueTimer ??= setTimeout(() => this.#takeDue(), AFTER_HOOKS_MS)
  }

  #give(projection: Projection, record: JournalRecord, row: number): void {
    try {
      projection.take(this.stateOf(projection), record, row)
    } catch (error) {
      // The record is safe in the journal, and must not make every later start fail.
      this.log(`Could not add the ${record.type} of ${record.at} to ${projection.name}: ${messageOf(error)}`)
    }
  }

  #takeDue(): void {
    clearTimeout(this.#dueTimer)
    this.#dueTimer = undefined
    for (const [projection, due] of this.#due) {
      this.#due.delete(projection)
      for (const { record, row } of due) this.#give(projection, record, row)
    }
  }

  /** Takes the rows that it lacks, until only a few new ones are left for `finish`. `turn` lets more urgent work go first. */
  async catchUp(turn?: () => Promise<void> | undefined): Promise<void> {
    do {
      const rows = this.#missing()
      for (let start = 0; start < rows.length; start += ROWS_IN_A_TURN) {
        await turn?.()
        await setImmediate()
        await paced(rows.slice(start, start + ROWS_IN_A_TURN), (row) => this.take(row))
      }
    } while (this.store.catalog.rows - this.progress.rows > ROWS_IN_A_TURN)
  }

  /** The same without a pause, so that no record can slip in before the caller goes on. */
  finish(): this {
    for (const row of this.#missing()) this.take(row)
    return this
  }

  #missing(): number[] {
    return rowsInOrder(this.store.catalog, this.progress.rows)
  }
}
