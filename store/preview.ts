import { outcomeCode, typeCode } from './catalog.js'
import { keyOf } from './key.js'
import { paced } from './pace.js'
import type { Replay } from './replay.js'
import { inOrder, selectRows } from './select.js'
import type { Store } from './store.js'

/** About a second's work. */
export const PREVIEW_CALLS = 800

/**
 * After an upgrade or a large import, replaying the journal takes many seconds. A preview stands in meanwhile: it takes
 * a project's latest calls from the backlog, and all that a person refused or flagged, when somebody asks about that project.
 */
export class Preview {
  /** Resolves when no project is being taken. The whole replay waits for it. */
  idle = Promise.resolve()
  readonly #asked = new Map<number, Promise<void>>()

  constructor(private readonly store: Store) {}

  async of(project: string, replay: Replay): Promise<void> {
    const key = keyOf(project)
    if (replay.progress.backlog?.has(key) && !this.#asked.has(key)) {
      this.idle = this.idle.then(() => this.#takeProject(project, key, replay)).finally(() => this.#asked.delete(key))
      this.#asked.set(key, this.idle)
    }
    await this.#asked.get(key)
  }

  async #takeProject(project: string, key: number, replay: Replay): Promise<void> {
    const { catalog } = this.store
    const { rows: end, columns } = catalog
    const first = replay.progress.backlog?.get(key) ?? end
    const calls = inOrder(catalog, selectRows(catalog, { type: 'observation', project }, first))
    const since = calls.length > PREVIEW_CALLS ? (columns.order[calls.at(-PREVIEW_CALLS) ?? 0] ?? 0) : 0
    const [refused, feedback, moved] = [outcomeCode('REFUSED'), typeCode('feedback'), typeCode('moved')]
    const rows: number[] = []
    for (let row = first; row < end; row++) {
      const isWanted =
        columns.project[row] === key
          ? (columns.order[row] ?? 0) >= since || columns.outcome[row] === refused
          : columns.type[row] === feedback || columns.type[row] === moved
      if (isWanted) rows.push(row)
    }
    await paced(inOrder(catalog, rows), (row) => replay.takeLate(row))
    // What came meanwhile waits for the next question.
    const next = catalog.columns.project.indexOf(key, end)
    if (next < 0) replay.progress.backlog?.delete(key)
    else replay.progress.backlog?.set(key, next)
  }
}
