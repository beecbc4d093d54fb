import { setTimeout as sleep } from 'node:timers/promises'
import type { Store } from '../store/store.js'
import { messageOf } from '../toolcall/fault.js'
import { Follower } from './follower.js'
import { advance, compactLane, createLane, type Lane, type LaneKind, pendingIn } from './lane.js'
import { type Lanes, loadLanes, saveLanes, sweep, tableExists } from './lane-file.js'
import { Model, type ModelInfo } from './model.js'
import type { ModelSource } from './model-files.js'
import { Worker } from './worker-client.js'

const KINDS: LaneKind[] = ['keywords', 'vectors']
/** Commits cost more as the tables grow, so a large store gathers observations for longer. Search covers the gap. */
const gatheringMs = (observations: number) => Math.min(Math.max(observations * 3, 200), 300_000)
const STAND_BACK_MS = 1000
const BULK_ROWS = 500
const REST_MS = 5000
/** LanceDB keeps what bulk work made it allocate; a new worker starts small. */
const MAX_RESTING_BYTES = 260e6

export interface IndexerOptions {
  store: Store
  folder: string
  workerScript: string
  /** Missing when embeddings are off. */
  model?: ModelSource
  log(message: string): void
}

/** Keeps a keyword table and a vector table in step with the journal, in the background. */
export class Indexer {
  readonly store: Store
  readonly worker: Worker
  readonly model: Model
  readonly lanes: Lanes
  readonly #followers = new Map<LaneKind, Follower>()
  /** Tables that have been counted since the start, and those that have failed since. */
  readonly #health = new Map<string, 'sound' | 'suspect'>()
  #restTimer?: NodeJS.Timeout
  #held = false
  #standBackUntil = 0

  constructor(private readonly options: IndexerOptions) {
    this.store = options.store
    this.worker = new Worker(options.workerScript, options.folder, options.log)
    this.model = new Model(this.worker, options.model)
    this.lanes = loadLanes(options.folder, this.store.journal)
    for (const kind of KINDS) {
      sweep(options.folder, kind, this.lanes[kind])
      if (kind === 'vectors' && !options.model) continue
      this.#followers.set(
        kind,
        new Follower(
          (signal) => this.#catchUp(kind, signal),
          (problem) => this.#settled(problem),
        ),
      )
    }
  }

  /** Observations that a table still lacks. */
  get pending(): number {
    return Math.max(...[...this.#followers.keys()].map((kind) => pendingIn(this.store, this.lanes[kind])))
  }

  /** Why a table is behind, until a retry succeeds. */
  get problems(): Partial<Record<LaneKind, string>> {
    return Object.fromEntries([...this.#followers].flatMap(([kind, { problem }]) => (problem ? [[kind, problem]] : [])))
  }

  get isBusy(): boolean {
    return this.#held || [...this.#followers.values()].some(({ isRunning }) => isRunning)
  }

  /** There are new observations. */
  wake(): void {
    for (const follower of this.#followers.values()) {
      if (!follower.problem) follower.schedule(gatheringMs(this.store.catalog.observations))
    }
  }

  hurry(): void {
    for (const follower of this.#followers.values()) follower.schedule(0)
  }

  /** An import is under way, and needs the cores more: warnings wait for it, and only search waits for the index. */
  standBack(): void {
    this.#standBackUntil = Date.now() + STAND_BACK_MS
  }

  /** Gives `pending`. Whoever asks for it is probably waiting for it to fall. */
  hurryIfBehind(): number {
    const { pending } = this
    if (pending) this.hurry()
    this.rest()
    return pending
  }

  /** A query failed on this table: it is read through, and rebuilt if it is damaged. */
  suspect(kind: LaneKind): undefined {
    const lane = this.lanes[kind]
    if (lane) this.#health.set(lane.table, 'suspect')
    this.hurry()
  }

  async #isSound(lane: Lane): Promise<boolean> {
    const health = this.#health.get(lane.table)
    if (!tableExists(this.options.folder, lane)) return false
    if (health === 'sound') return true
    try {
      if (health === 'suspect') await this.worker.run('verify', lane.table)
      const rows = await this.worker.run('count', lane.table)
      this.#health.set(lane.table, 'sound')
      return rows >= lane.rows
    } catch (error) {
      // A worker that was killed says nothing about the table, unless it dies on it twice.
      if (health !== 'suspect') return this.#health.set(lane.table, 'suspect') && this.#isSound(lane)
      this.options.log(`The ${lane.kind} table is damaged: ${messageOf(error)}`)
      return false
    }
  }

  /** Loads what a kind of table needs. */
  async #prepare(kind: LaneKind): Promise<ModelInfo | undefined> {
    const model = kind === 'vectors' ? await this.model.load() : undefined
    if (kind === 'vectors' && !model) throw new Error(`${this.model.problem} Search uses keywords meanwhile.`)
    await this.worker.run('loadTables').catch((error) => {
      const cause = messageOf(error).split('\n')[0]
      throw new Error(`LanceDB does not load (${cause}). Search scans the latest calls; reinstalling may help.`)
    })
    return model
  }

  async #catchUp(kind: LaneKind, signal: AbortSignal): Promise<void> {
    const model = await this.#prepare(kind)
    signal.throwIfAborted()
    let lane = this.lanes[kind]
    if (!lane || lane.model?.fingerprint !== model?.fingerprint || !(await this.#isSound(lane))) {
      signal.throwIfAborted()
      if (lane) this.options.log(`The ${kind} table is lost, damaged or from another model. Rebuilding it.`)
      lane = await createLane(this, kind, model)
      this.#use(kind, lane)
    }
    try {
      while (pendingIn(this.store, lane) && !signal.aborted) {
        while (Date.now() < this.#standBackUntil && pendingIn(this.store, lane) > BULK_ROWS) await sleep(STAND_BACK_MS)
        const atEnd = await advance(this, lane)
        saveLanes(this.options.folder, this.lanes)
        if (atEnd) break
      }
    } catch (error) {
      this.#health.set(lane.table, 'suspect')
      this.options.log(messageOf(error))
      throw new Error('The search index could not be written, and will be retried. Run `advisor doctor` if this lasts.')
    }
  }

  #use(kind: LaneKind, lane?: Lane): void {
    this.lanes[kind] = lane
    saveLanes(this.options.folder, this.lanes)
    this.#sweep(kind)
  }

  #sweep(kind: LaneKind): void {
    for (const table of sweep(this.options.folder, kind, this.lanes[kind])) {
      this.worker.run('close', table).catch(() => {})
    }
  }

  #settled(problem?: string): void {
    if (problem) this.options.log(problem)
    this.rest()
  }

  /** Once the worker has been quiet for a while, replaces it if it has grown. */
  rest(): void {
    clearTimeout(this.#restTimer)
    this.#restTimer = setTimeout(async () => {
      const bytes = await this.worker.run('memoryUse').catch(() => 0)
      if (bytes < MAX_RESTING_BYTES || this.isBusy || !this.worker.isIdle) return
      await this.worker.stop()
      await this.model.load()
    }, REST_MS)
  }

  /** Runs work on the tables with the background indexing stopped. Whatever it leaves unused is deleted. */
  async #exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#held = true
    await Promise.all([...this.#followers.values()].map((follower) => follower.hold()))
    try {
      return await work()
    } finally {
      this.#held = false
      for (const kind of KINDS) this.#sweep(kind)
      for (const follower of this.#followers.values()) follower.resume()
    }
  }

  /** Builds new tables beside the old ones, which stay in use until all are done. Names what it had to skip. */
  rebuild(onProgress: (kind: LaneKind, done: number) => void, signal: AbortSignal): Promise<string[]> {
    return this.#exclusively(async () => {
      const built: Lane[] = []
      const skipped = new Set<string>()
      for (const kind of this.#followers.keys()) {
        const model = await this.#prepare(kind).catch((error) => messageOf(error))
        if (typeof model === 'string') {
          skipped.add(model)
          continue
        }
        const lane = await createLane(this, kind, model)
        for (let atEnd = false; !atEnd; signal.throwIfAborted()) {
          atEnd = await advance(this, lane)
          onProgress(kind, this.store.catalog.observations - pendingIn(this.store, lane))
        }
        built.push(lane)
      }
      for (const lane of built) this.#use(lane.kind, lane)
      return [...skipped]
    })
  }

  async #copyWithout(lane: Lane, folds: number[]): Promise<Lane> {
    const copy = await createLane(this, lane.kind, lane.model)
    await this.worker.run('copyWithout', lane.table, copy.table, folds)
    copy.rows = await this.worker.run('count', copy.table)
    await compactLane(this.worker, copy)
    return copy
  }

  /** Erases these folds from the tables, then lets `eraseJournal` run. Their other calls are indexed again afterwards. */
  purge(folds: number[], eraseJournal: () => Promise<void>): Promise<void> {
    return this.#exclusively(async () => {
      for (const kind of KINDS) {
        const lane = this.lanes[kind]
        // A table that cannot be copied is dropped whole.
        this.#use(kind, lane && (await this.#copyWithout(lane, folds).catch(() => undefined)))
      }
      await eraseJournal()
    })
  }

  async stop(): Promise<void> {
    clearTimeout(this.#restTimer)
    for (const follower of this.#followers.values()) void follower.hold()
    await this.worker.close()
  }
}
