import { LRUCache } from 'lru-cache'
import { foldersHolding } from '../toolcall/folders.js'
import type { Observation } from '../toolcall/observation.js'
import { type Catalog, isCallRow } from './catalog.js'
import { keyOf } from './key.js'
import { unpackKeys } from './packed-keys.js'
import type { Projection } from './projection.js'
import type { Forgotten } from './records.js'

/** A folder's keys hold for a moment only, since it may become a repository or a link. */
const FOLDER_CACHE = { max: 1000, ttl: 200 }

/** What has been forgotten, so that it is never taken in again. */
export class Tombstones {
  /** Of the ids of calls. */
  readonly #keys = new Set<number>()
  /** When each lesson was last forgotten, by the key of its id. It may be learned and flagged again. */
  readonly #lessons = new Map<number, number>()
  /** By project; `undefined` stands for all of them. */
  readonly #cutoffs = new Map<string | undefined, number>()
  readonly #folderCutoffs = new Map<number, number>()
  #latestFolderCutoff = -Infinity
  readonly #folderKeys = new LRUCache<string, number[]>({
    ...FOLDER_CACHE,
    memoMethod: (cwd) => foldersHolding(cwd, 'repository').map(keyOf),
  })
  /** How far the retention setting has erased. */
  expired = -Infinity

  add({ ids = [], keys, before, project, folderKey, lessons, expired }: Forgotten): void {
    for (const key of [...ids.map(keyOf), ...unpackKeys(keys)]) this.#keys.add(key)
    for (const key of lessons?.ids.map(keyOf) ?? [])
      this.#lessons.set(key, Math.max(this.#lessons.get(key) ?? -Infinity, Date.parse(lessons?.at ?? '')))
    if (expired) this.expired = Math.max(this.expired, Date.parse(expired))
    if (!before) return
    const time = Date.parse(before)
    this.#cutoffs.set(project, Math.max(this.#cutoff(project), time))
    if (!folderKey) return
    this.#folderCutoffs.set(folderKey, Math.max(this.#folderCutoffs.get(folderKey) ?? time, time))
    this.#latestFolderCutoff = Math.max(this.#latestFolderCutoff, time)
  }

  /** The time before which everything is forgotten, in one project or in all. */
  #cutoff(project?: string): number {
    return Math.max(this.#cutoffs.get(project) ?? -Infinity, this.#cutoffs.get(undefined) ?? -Infinity)
  }

  hasKey(key: number): boolean {
    return this.#keys.has(key)
  }

  hasId(id: string): boolean {
    return this.#keys.size > 0 && this.hasKey(keyOf(id))
  }

  /** Whether the lesson was forgotten, at this time or later. */
  hasLesson(id: string, time = -Infinity): boolean {
    return time <= (this.#lessons.get(keyOf(id)) ?? Number.NaN)
  }

  hasProject(project: string): boolean {
    return this.#cutoffs.has(project)
  }

  /** A decision names no folder, but without a remote its project is one. */
  covers({
    id,
    project,
    timestamp,
    cwd = project,
  }: Pick<Observation, 'id' | 'project' | 'timestamp' | 'cwd'>): boolean {
    const time = Date.parse(timestamp)
    if (this.hasId(id) || time < this.#cutoff(project)) return true
    const isCutOff = (folderKey: number) => time < (this.#folderCutoffs.get(folderKey) ?? -Infinity)
    return time < this.#latestFolderCutoff && this.#folderKeys.memo(cwd).some(isCutOff)
  }

  /**
   * The rows still in the journal that are about a forgotten call or lesson: observations, decisions and feedback.
   * The catalog knows no folders, so a folder's calls are found by their keys.
   */
  rowsToErase(catalog: Catalog): number[] {
    const { rows, columns } = catalog
    const ids = new Set(this.#keys)
    const cutoffs = new Map(
      [...this.#cutoffs.keys()].map((project) => [project && keyOf(project), this.#cutoff(project)]),
    )
    const general = this.#cutoff()
    for (let row = 0; row < rows; row++) {
      if (isCallRow(catalog, row) && (columns.at[row] ?? 0) < (cutoffs.get(columns.project[row]) ?? general))
        ids.add(columns.id[row] ?? 0)
    }
    const found: number[] = []
    for (let row = 0; row < rows; row++) {
      const id = columns.id[row] ?? 0
      if (ids.has(id) || (columns.at[row] ?? 0) <= (this.#lessons.get(id) ?? Number.NaN)) found.push(row)
    }
    return found
  }

  static of(records: Forgotten[]): Tombstones {
    const tombstones = new Tombstones()
    for (const record of records) tombstones.add(record)
    return tombstones
  }
}

export const tombstones: Projection<Tombstones> = {
  name: 'tombstones',
  reads: ['forgotten'],
  empty: () => new Tombstones(),
  take: (state, record) => record.type === 'forgotten' && state.add(record.data),
}
