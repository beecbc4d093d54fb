import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Paths } from '../settings/paths.js'
import { messageOf } from '../toolcall/fault.js'
import { rowAtOffset } from './catalog.js'
import { PREVIEW_CALLS, Preview } from './preview.js'
import type { Projection } from './projection.js'
import type { JournalRecord } from './records.js'
import { type Progress, Replay } from './replay.js'
import { inOrder, selectRows } from './select.js'
import { loadSnapshot, removeSnapshots, saveSnapshot } from './snapshot.js'
import type { Store } from './store.js'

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
  #firstBuild?: Promise<void>
  /** Holds the states meanwhile. */
  #preview?: Preview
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
    this.#preview = new Preview(store, this.#replayed)
    this.#firstBuild = this.rebuild()
    this.#publishAll(this.all)
    if (this.#isSmall) await Promise.race([this.#firstBuild, sleep(FIRST_BUILD_WAIT_MS)])
    return true
  }

  get #isSmall(): boolean {
    return this.store.catalog.observations <= PREVIEW_CALLS
  }

  /** False after an upgrade, until the journal has been replayed once. */
  get isWhole(): boolean {
    return !this.#firstBuild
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
  take(record: JournalRecord, row: number): void {
    for (const projection of this.all) {
      if (!projection.reads.includes(record.type)) continue
      this.#small.delete(projection)
      if (projection.publish) this.#unpublished.add(projection)
    }
    const current = this.#preview ?? this.#replayed
    current.take(row, record)
    this.#selfStored.take(row, record)
    if (this.#replayed.progress.disordered) this.#rebuildSoon()
    if (this.all.some(({ isUrgent }) => isUrgent?.(record))) this.publish()
    else if (this.#unpublished.size) this.#publishTimer ??= setTimeout(() => this.publish(), PUBLISH_WITHIN_MS)
  }

  /** Replays the whole journal. The old states stay in use until that is done. */
  rebuild(): Promise<void> {
    this.#cancelRebuildTimer()
    this.#small.clear()
    const run = (this.#rebuilding ?? Promise.resolve()).then(async () => {
      if (this.#replayed.progress.disordered)
        await this.options.onDisorder().catch((error) => this.options.log(`Reordering failed: ${messageOf(error)}`))
      const replay = this.#replay(this.#large)
      await replay.catchUp(() => this.#preview?.idle)
      // An import may have gone on meanwhile.
      await replay.catchUp()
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
    await this.rebuild()
    for (const projection of this.all) await projection.forget?.(this.get(projection), rows)
  }

  /** Resolves when no rebuild is due. */
  async current(): Promise<void> {
    await (this.#rebuildTimer ? this.rebuild() : this.#rebuilding)
  }

  /** Resolves when the states know this project: at once, except after an upgrade. */
  async preview(project: string): Promise<void> {
    if (this.#preview) await Promise.race([this.#firstBuild, this.#preview.of(project)])
  }

  /** Gives a rebuild that is due a moment to finish. After an upgrade, a question about one project waits only for that. */
  async settled(project?: string): Promise<void> {
    if (this.#preview && project !== undefined && !this.#isSmall) return this.preview(project)
    await this.#firstBuild
    if (!this.isCurrent) await Promise.race([this.current(), sleep(REBUILD_WAIT_MS)])
  }

  /** Writes the hooks' files that are behind. */
  publish(): void {
    clearTimeout(this.#publishTimer)
    this.#publishTimer = undefined
    for (const projection of this.#unpublished) {
      // The file from before the upgrade says more than a state that is half built.
      if (this.#firstBuild && readsCalls(projection)) continue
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
    if (this.#rebuilding) return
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
    this.#firstBuild = undefined
    this.#preview = undefined
    this.#cancelRebuildTimer()
    if (replay.progress.disordered) this.#rebuildSoon()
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

  #rebuildSoon(): void {
    if (this.#rebuilding) return
    this.#rebuildTimer = this.#rebuildTimer?.refresh() ?? setTimeout(() => this.rebuild(), IMPORT_OVER_MS)
  }

  #cancelRebuildTimer(): void {
    clearTimeout(this.#rebuildTimer)
    this.#rebuildTimer = undefined
  }
}
