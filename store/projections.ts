import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Paths } from '../settings/paths.js'
import { messageOf } from '../toolcall/fault.js'
import { rowAtOffset } from './catalog.js'
import { keyOf } from './key.js'
import { PREVIEW_CALLS, Preview } from './preview.js'
import type { Projection } from './projection.js'
import type { JournalRecord } from './records.js'
import { type Progress, Replay } from './replay.js'
import { inOrder, selectRows } from './select.js'
import { loadSnapshot, removeSnapshots, saveSnapshot } from './snapshot.js'
import type { Arrival, Store } from './store.js'

/** An import sends many batches, and one rebuild after the last is enough. */
const IMPORT_OVER_MS = 1000
const FIRST_BUILD_WAIT_MS = 500
const REBUILD_WAIT_MS = 2000
const PUBLISH_WITHIN_MS = 1000

export interface ProjectionsOptions {
  paths: Paths
  /** A snapshot is valid only for the build that made it. */
  buildId: string
  log(line: string): void
  onRebuilt(): void
  /** Runs before the rebuild that records out of order have made necessary. */
  onDisorder(): Promise<void>
}

const readsCalls = ({ reads }: Projection) => reads.includes('observation') || reads.includes('decision')

/**
 * Keeps projections in step with the journal. Those that read calls are replayed together, in the background, and saved
 * in a snapshot. Those that read none, such as rules, have few records: each is replayed on the spot when it is asked for.
 */
export class Projections {
  readonly #large: Projection[]
  #replayed: Replay
  readonly #small = new Map<Projection, Replay>()
  readonly #selfStored: Replay
  #rebuilding?: Promise<void>
  /** Set until the large ones have their first whole state. */
  #isFirstBuild = false
  /** Set while the states hold something that is being forgotten. */
  #isForgetting = false
  readonly #preview: Preview
  #imported = 0
  #rebuildTimer?: NodeJS.Timeout
  readonly #unpublished = new Set<Projection>()
  #publishTimer?: NodeJS.Timeout
  readonly #snapshotPath: string

  constructor(
    private readonly store: Store,
    readonly all: readonly Projection[],
    private readonly options: ProjectionsOptions,
  ) {
    this.#snapshotPath = join(options.paths.derived, 'projections.bin')
    this.#preview = new Preview(store)
    this.#large = all.filter((projection) => !projection.forget && readsCalls(projection))
    this.#replayed = this.#replay(this.#large)
    this.#selfStored = this.#replay(all.filter(({ forget }) => forget))
  }

  /** A rebuild replaces the state, so ask again after each `await`. */
  get<State>(projection: Projection<State>): State {
    if (!this.all.includes(projection)) throw new Error(`The projection ${projection.name} is not listed.`)
    const replay = projection.forget
      ? this.#selfStored
      : readsCalls(projection)
        ? this.#replayed
        : this.#replaySmall(projection)
    return replay.stateOf(projection)
  }

  /** Tells whether it had to replay any record. */
  async load(): Promise<boolean> {
    const { store, options } = this
    const snapshot = loadSnapshot<Progress>(this.#snapshotPath, store.journal, options.buildId)
    // A catalog that was read anew after an erasure numbers its rows differently.
    if (snapshot && rowAtOffset(store.catalog, snapshot.mark.offset) === snapshot.state.rows) {
      const isBehind = snapshot.state.rows < store.catalog.rows
      const replay = this.#replay(this.#large, snapshot.state)
      await replay.catchUp()
      this.#adopt(replay, isBehind ? this.all : this.all.filter((projection) => !readsCalls(projection)))
      return isBehind
    }
    // Another build's snapshots would keep a call after it is forgotten.
    removeSnapshots(options.paths.derived, /(?<!catalog)\.bin$/)
    // Recording and gates need not wait while a large journal is replayed, as after an upgrade.
    const projects = new Set(store.catalog.columns.project.subarray(0, store.catalog.rows).filter(Boolean))
    this.#replayed.progress.backlog = new Map([...projects].map((project) => [project, 0]))
    this.#isFirstBuild = true
    const built = this.rebuild()
    this.#publishAll(this.all)
    if (this.#isSmall) await Promise.race([built, sleep(FIRST_BUILD_WAIT_MS)])
    return true
  }

  get #isSmall(): boolean {
    return this.store.catalog.observations <= PREVIEW_CALLS
  }

  /** False after an upgrade or a large import, until the journal has been replayed. */
  get isWhole(): boolean {
    return !this.#replayed.progress.backlog
  }

  /** Whether the states have yet to take calls of this project. */
  hasBacklog(project: string): boolean {
    return this.#replayed.progress.backlog?.has(keyOf(project)) === true
  }

  /** Resolves when the projections that never wait have taken every record: at once, except after an upgrade. */
  async built(): Promise<void> {
    if (this.#isFirstBuild) await this.current()
  }

  /** Whether no rebuild is due. */
  get isCurrent(): boolean {
    return !this.#rebuildTimer && !this.#rebuilding
  }

  /** Whether the states are in order, and would stay so with this row. */
  isNext(row: number): boolean {
    const { disordered, latest } = this.#replayed.progress
    return !disordered && (this.store.catalog.columns.order[row] ?? 0) >= latest
  }

  /** Takes the record that was just appended at this row. */
  take(record: JournalRecord, row: number, arrival: Arrival): void {
    for (const projection of this.all) {
      if (!projection.reads.includes(record.type)) continue
      this.#small.delete(projection)
      if (projection.publish) this.#unpublished.add(projection)
    }
    if (arrival !== 'live') this.#imported++
    if (arrival === 'bulk') this.#replayed.postpone(row)
    // The reply to a call that worked needs no lesson or recipe, so it does not wait while they learn from it.
    this.#replayed.take(row, record, arrival === 'live' && record.type === 'observation')
    this.#selfStored.take(row, record)
    // A busy session must not put a rebuild off.
    if (arrival !== 'live' || this.isCurrent) this.#rebuildSoonIfDue()
    // A call in the backlog has changed no state yet.
    const isPostponed = arrival === 'bulk' && record.type === 'observation'
    if (!isPostponed && this.all.some(({ isUrgent }) => isUrgent?.(record))) this.publish()
    else if (this.#unpublished.size) this.#publishTimer ??= setTimeout(() => this.publish(), PUBLISH_WITHIN_MS)
  }

  /** Replays the whole journal. The old states stay in use until that is done. */
  rebuild(): Promise<void> {
    this.#cancelRebuildTimer()
    this.#small.clear()
    const run = (this.#rebuilding ?? Promise.resolve()).then(async () => {
      if (this.#replayed.progress.disordered)
        await this.options.onDisorder().catch((error) => this.options.log(`Reordering failed: ${messageOf(error)}`))
      const [replay, imported] = [this.#replay(this.#large), this.#imported]
      await replay.catchUp(() => this.#preview.idle)
      // `onDisorder` has not seen what was imported meanwhile.
      replay.progress.disordered ||= this.#replayed.progress.disordered && this.#imported > imported
      if (this.#rebuilding === run) this.#rebuilding = undefined
      this.#adopt(replay, this.all)
      this.options.onRebuilt()
    })
    this.#rebuilding = run
    return run
  }

  /** Leaves nothing of these rows, which the store no longer answers with, in any projection. */
  async forget(rows: number[]): Promise<void> {
    this.dropSnapshot()
    this.#isForgetting = true
    await this.rebuild()
    this.#isForgetting = false
    for (const projection of this.all) await projection.forget?.(this.get(projection), rows)
  }

  /** Resolves when no rebuild is due. */
  async current(): Promise<void> {
    await (this.#rebuildTimer ? this.rebuild() : this.#rebuilding)
  }

  /** Resolves when the states know this project: at once, unless it has a backlog. */
  preview(project: string): Promise<void> {
    return this.#preview.of(project, this.#replayed)
  }

  /** Gives a rebuild that is due a moment to finish. With a backlog, a question about one project waits only for its preview. */
  async settled(project?: string): Promise<void> {
    if (!this.isWhole && project !== undefined && !this.#isSmall) return this.preview(project)
    if (!this.isWhole) await this.current()
    if (!this.isCurrent) await Promise.race([this.current(), sleep(REBUILD_WAIT_MS)])
  }

  /** Writes the hooks' files that are behind. */
  publish(): void {
    clearTimeout(this.#publishTimer)
    this.#publishTimer = undefined
    for (const projection of this.#unpublished) {
      // The file from before the upgrade says more than a state that is half built.
      if (this.#isFirstBuild && readsCalls(projection)) continue
      this.#unpublished.delete(projection)
      try {
        projection.publish?.(this.get(projection), this.options.paths)
      } catch (error) {
        this.options.log(`Saving ${projection.name} failed: ${messageOf(error)}`)
      }
    }
  }

  dropSnapshot(): void {
    rmSync(this.#snapshotPath, { force: true })
  }

  saveSnapshot(): void {
    if (this.#isFirstBuild || this.#isForgetting) return
    saveSnapshot(this.#snapshotPath, this.store.journal, this.options.buildId, this.#replayed.snapshot())
  }

  #replay(projections: Projection[], progress?: Progress): Replay {
    return new Replay(this.store, projections, this.options.log, progress)
  }

  #replaySmall(projection: Projection): Replay {
    const known = this.#small.get(projection)
    if (known) return known
    const { catalog } = this.store
    const replay = this.#replay([projection])
    const rows = projection.reads.flatMap((type) => selectRows(catalog, { type }))
    for (const row of inOrder(catalog, rows)) replay.take(row)
    this.#small.set(projection, replay)
    return replay
  }

  #adopt(replay: Replay, changed: readonly Projection[]): void {
    this.#replayed = replay.finish()
    this.#isFirstBuild = false
    this.#cancelRebuildTimer()
    this.#rebuildSoonIfDue()
    this.#publishAll(changed)
  }

  /** The files of the others should be right already, but one may have been deleted. */
  #publishAll(now: readonly Projection[]): void {
    for (const projection of now) if (projection.publish) this.#unpublished.add(projection)
    this.publish()
    for (const projection of this.all)
      if (projection.publish && !now.includes(projection)) this.#unpublished.add(projection)
    if (this.#unpublished.size) this.#publishTimer = setTimeout(() => this.publish(), PUBLISH_WITHIN_MS)
  }

  #rebuildSoonIfDue(): void {
    const { disordered, backlog } = this.#replayed.progress
    if (this.#rebuilding || !(disordered || backlog)) return
    this.#rebuildTimer = this.#rebuildTimer?.refresh() ?? setTimeout(() => this.rebuild(), IMPORT_OVER_MS)
  }

  #cancelRebuildTimer(): void {
    clearTimeout(this.#rebuildTimer)
    this.#rebuildTimer = undefined
  }
}
