import type { Store } from '../store/store.js'
import { messageOf } from '../toolcall/fault.js'
import { createLane, type Lane, type LaneKind } from './lane.js'
import { type Lanes, loadLanes, saveLanes, sweep, tableExists } from './lane-file.js'
import type { Model, ModelInfo } from './model.js'
import type { Worker } from './worker-client.js'

export const KINDS: LaneKind[] = ['keywords', 'vectors']

/** Which tables are in use, and whether they can be trusted. */
export class Tables {
  readonly lanes: Lanes
  /** Tables that have been counted since the start, and those that have failed since. */
  readonly #health = new Map<string, 'sound' | 'suspect'>()

  constructor(
    readonly store: Store,
    readonly worker: Worker,
    private readonly model: Model,
    private readonly folder: string,
    private readonly log: (message: string) => void,
  ) {
    this.lanes = loadLanes(folder, store.journal)
    for (const kind of KINDS) sweep(folder, kind, this.lanes[kind])
  }

  /** Loads what a kind of table needs, or throws what the person should be told. */
  async prepare(kind: LaneKind): Promise<ModelInfo | undefined> {
    const model = kind === 'vectors' ? await this.model.load() : undefined
    if (kind === 'vectors' && !model) throw new Error(`${this.model.problem} Search uses keywords meanwhile.`)
    await this.worker.run('loadTables').catch((error) => {
      const cause = messageOf(error).split('\n')[0]
      throw new Error(`LanceDB does not load (${cause}). Search scans the latest calls; reinstalling may help.`)
    })
    return model
  }

  /** The table to add to: the one in use, or a new one if that is lost, damaged or from another model. */
  async writable(kind: LaneKind, signal: AbortSignal): Promise<Lane> {
    const model = await this.prepare(kind)
    const lane = this.lanes[kind]
    if (lane && lane.model?.fingerprint === model?.fingerprint && (await this.#isSound(lane))) return lane
    signal.throwIfAborted()
    if (lane) this.log(`The ${kind} table is lost, damaged or from another model. Rebuilding it.`)
    const created = await createLane(this, kind, model)
    this.use(kind, created)
    return created
  }

  /** Something failed on this table, so it is read through before its next use. */
  suspect(kind: LaneKind): void {
    const lane = this.lanes[kind]
    if (lane) this.#health.set(lane.table, 'suspect')
  }

  async #isSound(lane: Lane): Promise<boolean> {
    const health = this.#health.get(lane.table)
    if (!tableExists(this.folder, lane)) return false
    if (health === 'sound') return true
    try {
      if (health === 'suspect') await this.worker.run('verify', lane.table)
      const rows = await this.worker.run('count', lane.table)
      this.#health.set(lane.table, 'sound')
      return rows >= lane.rows
    } catch (error) {
      this.log(`Checking the ${lane.kind} table failed: ${messageOf(error)}`)
      this.suspect(lane.kind)
      // A worker that was killed says nothing about the table, unless it dies on it twice.
      return health !== 'suspect' && this.#isSound(lane)
    }
  }

  save(): void {
    saveLanes(this.folder, this.lanes)
  }

  use(kind: LaneKind, lane?: Lane): void {
    this.lanes[kind] = lane
    this.save()
    this.sweep(kind)
  }

  /** Deletes the tables of this kind that are not in use. */
  sweep(kind: LaneKind): void {
    for (const table of sweep(this.folder, kind, this.lanes[kind])) this.worker.run('close', table).catch(() => {})
  }
}
