import { outcomeCode, typeCode } from './catalog.js'
import { keyOf } from './key.js'
import { paced } from './pace.js'
import type { JournalRecord } from './records.js'
import type { Replay } from './replay.js'
import { inOrder, selectRows } from './select.js'
import type { Store } from './store.js'

/** About a second's work. */
export const PREVIEW_CALLS = 1200

/**
 * After an upgrade, replaying a large journal takes many seconds. A preview stands in meanwhile: it takes a project's
 * latest calls, and all that a person refused or flagged, as soon as somebody asks about that project.
 */
export class Preview {
  /** Resolves when no project is being taken. The whole replay waits for it. */
  idle = Promise.resolve()
  readonly #asked = new Map<number, Promise<void>>()
  readonly #taken = new Set<number>()

  constructor(
    private readonly store: Store,
    readonly replay: Replay,
  ) {}

  of(project: string): Promise<void> {
    const key = keyOf(project)
    if (!this.#asked.has(key)) {
      this.idle = this.idle.then(() => this.#takeProject(project, key))
      this.#asked.set(key, this.idle)
    }
    return this.#asked.get(key) ?? this.idle
  }

  /** Takes a new record, unless its project's earlier ones have yet to come. */
  take(row: number, record?: JournalRecord): void {
    const project = this.store.catalog.columns.project[row]
    if (!project || this.#taken.has(project)) this.replay.take(row, record)
  }

  async #takeProject(project: string, key: number): Promise<void> {
    const { catalog } = this.store
    const { rows: end, columns } = catalog
    const calls = inOrder(catalog, selectRows(catalog, { type: 'observation', project }))
    const since = calls.length > PREVIEW_CALLS ? (columns.order[calls.at(-PREVIEW_CALLS) ?? 0] ?? 0) : 0
    const [refused, feedback, moved] = [outcomeCode('REFUSED'), typeCode('feedback'), typeCode('moved')]
    const rows: number[] = []
    for (let row = 0; row < end; row++) {
      const isWanted =
        columns.project[row] === key
          ? (columns.order[row] ?? 0) >= since || columns.outcome[row] === refused
          : columns.type[row] === feedback || columns.type[row] === moved
      if (isWanted) rows.push(row)
    }
    await paced(inOrder(catalog, rows), (row) => this.replay.take(row))
    this.#taken.add(key)
    for (let row = end; row < catalog.rows; row++) if (catalog.columns.project[row] === key) this.take(row)
  }
}
