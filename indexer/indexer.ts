import { setTimeout as sleep } from 'node:timers/promises'
import type { Store } from '../store/store.js'
import { messageOf } from '../toolcall/fault.js'
import { Follower } from './follower.js'
import { IdleTimer } from './idle-timer.js'
import { advance, type LaneKind, pendingIn } from './lane.js'
import { Model } from './model.js'
import type { ModelSource } from './model-files.js'
import { KINDS, Tables } from './tables.js'
import { Worker } from './worker-client.js'

/** Commits cost more as the tables grow, so a large store gathers observations for longer. Search covers the gap. */
const gatheringMs = (observations: number) => Math.min(Math.max(observations * 3, 200), 300_000)
const STAND_BACK_MS = 2000
const BULK_ROWS = 500
const REST_MS = 5000
/** LanceDB keeps what bulk work made it allocate; a new worker starts small. `both` counts the daemon too. */
const RESTING_BYTES = { both: 380e6, newWorker: 200e6 }

export interface IndexerOptions {
  store: Store
  folder: string
  workerScript: string
  /** Missing when embeddings are off. */
  model?: ModelSource
  /** After this long without use, the worker is stopped until it is needed again. */
  sleepMs: number
  onSleep(): void
  log(message: string): void
}

/** Keeps a keyword table and a vector table in step with the journal, in the background. */
export class Indexer {
  readonly store: Store
  readonly worker: Worker
  readonly model: Model
  readonly tables: Tables
  /** The tables that are kept. */
  readonly kinds: LaneKind[]
  readonly #followers: Follower[]
  readonly #log: IndexerOptions['log']
  readonly #restTimer = new IdleTimer(REST_MS, () => this.#shrink())
  readonly #sleepTimer: IdleTimer
  #held = false
  #standBackUntil = 0

  constructor({ store, folder, workerScript, model, sleepMs, onSleep, log }: IndexerOptions) {
    this.store = store
    this.#log = log
    this.worker = new Worker(workerScript, folder, log)
    this.model = new Model(this.worker, model)
    this.tables = new Tables(store, this.worker, this.model, folder, log)
    this.kinds = model ? KINDS : ['keywords']
    this.#sleepTimer = new IdleTimer(sleepMs, async () => {
      if (!this.#canSleep()) return false
      await this.worker.stop()
      onSleep()
      return true
    })
    this.model.onUse = () => this.#sleepTimer.restart()
    this.worker.onStart = () => this.#sleepTimer.restart()
    const settled = (problem?: string) => {
      if (problem) log(problem)
      this.#restTimer.restart()
    }
    this.#followers = this.kinds.map((kind) => new Follower((signal) => this.#catchUp(kind, signal), settled))
  }

  /** Why a table is behind, until a retry succeeds. */
  get problems(): Partial<Record<LaneKind, string>> {
    return Object.fromEntries(
      this.#followers.flatMap(({ problem }, index) => (problem ? [[this.kinds[index], problem]] : [])),
    )
  }

  get isBusy(): boolean {
    return this.#held || this.#followers.some(({ isRunning }) => isRunning)
  }

  /** There are new observations. */
  wake(): void {
    this.#sleepTimer.restart()
    for (const follower of this.#followers) {
      if (!follower.problem) follower.schedule(gatheringMs(this.store.catalog.observations))
    }
  }

  /** A session is at work, so the model should be ready for its calls. Nothing waits for it. */
  stayAwake(): void {
    this.#sleepTimer.restart()
    if (this.model.state === 'asleep') void this.model.load()
  }

  hurry(): void {
    for (const follower of this.#followers) follower.schedule(0)
  }

  /** An import is under way, and needs the cores more: warnings wait for it, and only search waits for the index. */
  standBack(): void {
    this.#standBackUntil = Date.now() + STAND_BACK_MS
  }

  /** How many observations are not indexed yet. It starts on them at once, since the caller is probably waiting. */
  hurryIfBehind(): number {
    const pending = Math.max(...this.kinds.map((kind) => this.#pendingIn(kind)))
    if (pending) this.hurry()
    this.#restTimer.restart()
    return pending
  }

  #pendingIn(kind: LaneKind): number {
    return pendingIn(this.store, this.tables.lanes[kind])
  }

  /** Pending observations are indexed first, or they would wake the worker again. */
  #canSleep(): boolean {
    const behind = this.kinds.some((kind) => !this.problems[kind] && this.#pendingIn(kind))
    if (behind) this.hurry()
    return !behind && !this.isBusy && this.worker.isIdle
  }

  async #catchUp(kind: LaneKind, signal: AbortSignal): Promise<void> {
    const { store, tables } = this
    const lane = await tables.writable(kind, signal)
    try {
      for (let atEnd = !pendingIn(store, lane); !atEnd && !signal.aborted; tables.save()) {
        while (Date.now() < this.#standBackUntil && pendingIn(store, lane) > BULK_ROWS) await sleep(STAND_BACK_MS)
        atEnd = await advance(tables, lane)
      }
    } catch (error) {
      tables.suspect(kind)
      this.#log(messageOf(error))
      throw new Error('The search index could not be written, and will be retried. Run `advisor doctor` if this lasts.')
    }
  }

  /** Once the worker has been quiet for a while, replaces it if it has grown. */
  async #shrink(): Promise<boolean> {
    const bytes = this.worker.isRunning ? await this.worker.run('memoryUse').catch(() => 0) : 0
    const allowed = Math.max(RESTING_BYTES.both - process.memoryUsage.rss(), RESTING_BYTES.newWorker)
    if (bytes < allowed || this.isBusy || !this.worker.isIdle) return true
    await this.worker.stop()
    await this.model.load()
    return true
  }

  /** Runs work on the tables with the background indexing stopped. Whatever it leaves unused is deleted. */
  async exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#held = true
    await Promise.all(this.#followers.map((follower) => follower.hold()))
    try {
      return await work()
    } finally {
      this.#held = false
      for (const kind of KINDS) this.tables.sweep(kind)
      for (const follower of this.#followers) follower.resume()
    }
  }

  async stop(): Promise<void> {
    this.#restTimer.stop()
    this.#sleepTimer.stop()
    for (const follower of this.#followers) void follower.hold()
    await this.worker.close()
  }
}
