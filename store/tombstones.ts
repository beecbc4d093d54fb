import type { Observation } from '../toolcall/observation.js'
import { type Catalog, typeCode } from './catalog.js'
import { keyOf } from './key.js'
import type { Forgotten } from './records.js'

/** What has been forgotten, so that it is never taken in again. */
export class Tombstones {
  readonly #ids = new Set<string>()
  /** By project; `undefined` stands for all of them. */
  readonly #cutoffs = new Map<string | undefined, number>()

  add({ ids = [], before, project }: Forgotten): void {
    for (const id of ids) this.#ids.add(id)
    if (before) this.#cutoffs.set(project, Math.max(this.cutoff(project), Date.parse(before)))
  }

  /** The time before which everything is forgotten, in one project or in all. */
  cutoff(project?: string): number {
    return Math.max(this.#cutoffs.get(project) ?? -Infinity, this.#cutoffs.get(undefined) ?? -Infinity)
  }

  hasId(id: string): boolean {
    return this.#ids.has(id)
  }

  hasProject(project: string): boolean {
    return this.#cutoffs.has(project)
  }

  covers({ id, project, timestamp }: Pick<Observation, 'id' | 'project' | 'timestamp'>): boolean {
    return this.#ids.has(id) || Date.parse(timestamp) < this.cutoff(project)
  }

  /** The rows still in the journal that are about a forgotten call: its observations, decision and feedback. */
  rowsToErase({ rows, columns }: Catalog): number[] {
    const ids = new Set([...this.#ids].map(keyOf))
    const cutoffs = new Map(
      [...this.#cutoffs.keys()].map((project) => [project && keyOf(project), this.cutoff(project)]),
    )
    const general = this.cutoff()
    for (let row = 0; row < rows; row++) {
      const isCall = columns.type[row] === typeCode('observation') || columns.type[row] === typeCode('decision')
      if (isCall && (columns.at[row] ?? 0) < (cutoffs.get(columns.project[row]) ?? general))
        ids.add(columns.id[row] ?? 0)
    }
    const found: number[] = []
    for (let row = 0; row < rows; row++) if (ids.has(columns.id[row] ?? 0)) found.push(row)
    return found
  }
}
