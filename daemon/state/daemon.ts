import { EventEmitter } from 'node:events'
import { existsSync } from 'node:fs'
import { LRUCache } from 'lru-cache'
import type { LearnedState } from '../../advisor/index.js'
import { Indexer } from '../../indexer/indexer.js'
import { searchIndex } from '../../indexer/rebuild.js'
import { loadSettings } from '../../settings/load.js'
import { modelSource } from '../../settings/model.js'
import { type Build, distFile } from '../../settings/package.js'
import type { Paths } from '../../settings/paths.js'
import type { Settings } from '../../settings/schema.js'
import { Projections } from '../../store/projections.js'
import type { JournalRecord } from '../../store/records.js'
import { type Arrival, Store } from '../../store/store.js'
import { type Tombstones, tombstones } from '../../store/tombstones.js'
import { messageOf } from '../../toolcall/fault.js'
import type { HookEnv } from '../../toolcall/hook-event.js'
import { freeMemory } from '../process/free-memory.js'
import type { Log } from '../process/log.js'
import { productionOutcomes } from './production-outcomes.js'
import { edits, lessons, PROJECTIONS } from './projections.js'
import { firstOfEach, missedRollbacks, type Rollback, rollbacksBy } from './rollbacks.js'
import { Sessions } from './sessions.js'

/** After a crash, the records since the last snapshot are replayed before the first advice. */
const SNAPSHOT_AFTER_RECORDS = { whenQuiet: 500, always: 50_000 }
const QUIET_MS = 3000
const INDEX_AFTER_MS = 200

interface DaemonEvents {
  /** A record has been journaled and learned. Replays do not fire it. */
  record: [JournalRecord]
  /** The daemon has answered a hook. The payload is raw. */
  hook: [payload: Record<string, unknown>, env: HookEnv]
  /** Records were erased, or all derived data was rebuilt. */
  rebuilt: []
  stop: []
}

/** The open store and all that is derived from it. Routes and background jobs work through this. */
export class Daemon extends EventEmitter<DaemonEvents> {
  readonly projections: Projections
  readonly indexer: Indexer
  readonly sessions: Sessions
  /** Lasting faults by subject, each a sentence with its remedy. */
  readonly faults = new Map<string, string>()
  /** Where each project was last asked about. A rule's record notes it, so that the rule can follow a new remote. */
  readonly workingTrees = new LRUCache<string, string>({ max: 1000 })
  #unsaved = 0
  #snapshotTimer?: NodeJS.Timeout
  #backlogTimer?: NodeJS.Timeout
  #maintenance: Promise<unknown> = Promise.resolve()
  #maintaining = 0

  private constructor(
    readonly paths: Paths,
    readonly store: Store,
    readonly build: Build,
    readonly log: Log,
  ) {
    super()
    this.setMaxListeners(0)
    const settings = this.settings()
    this.indexer = new Indexer({
      store,
      folder: paths.tables,
      workerScript: distFile('worker.js'),
      model: modelSource(paths, settings),
      sleepMs: settings.daemon.sleepMinutes * 60_000,
      onSleep: freeMemory,
      log,
    })
    this.sessions = new Sessions(this)
    const all = [...PROJECTIONS, this.sessions, productionOutcomes(this), searchIndex(this.indexer)]
    const onRebuilt = () => this.#changed(SNAPSHOT_AFTER_RECORDS.whenQuiet)
    const onDisorder = async () => this.append(await missedRollbacks(store), 'past')
    this.projections = new Projections(store, all, { paths, buildId: build.id, log, onRebuilt, onDisorder })
    this.on('hook', () => this.indexer.stayAwake())
  }

  static async open(paths: Paths, build: Build, log: Log): Promise<Daemon> {
    const daemon = new Daemon(paths, await Store.open(paths, 'write'), build, log)
    if (daemon.store.wasTorn) log('Dropped a torn last line of the journal, which had never been acknowledged.')
    if (await daemon.projections.load()) daemon.#changed(SNAPSHOT_AFTER_RECORDS.whenQuiet)
    daemon.#learnBeforeIndexing()
    // Not at once: the hook that started the daemon is waiting.
    setTimeout(() => daemon.indexer.hurry(), INDEX_AFTER_MS).unref()
    return daemon
  }

  /** While a backlog is replayed, advice needs the cores more than search does. */
  #learnBeforeIndexing(): void {
    clearTimeout(this.#backlogTimer)
    if (this.projections.isWhole) return
    this.indexer.standBack()
    this.#backlogTimer = setTimeout(() => this.#learnBeforeIndexing(), 1000).unref()
  }

  /** The lessons. A rebuild replaces them, so read `learned` again after each `await`. */
  get memory(): { readonly learned: LearnedState; settled(project?: string): Promise<void> } {
    const { projections } = this
    return {
      get learned() {
        return projections.get(lessons)
      },
      settled: (project) => projections.settled(project),
    }
  }

  get tombstones(): Tombstones {
    return this.projections.get(tombstones)
  }

  /** The user's settings, with those of the working tree at `root`. */
  settings(root?: string): Settings {
    return loadSettings(this.paths, root).settings
  }

  /** A sentence about the journal's unreadable lines, if any have been met. */
  get damage(): string | undefined {
    const { length } = this.store.catalog.damaged
    const lines = `${length} damaged ${length === 1 ? 'line' : 'lines'}`
    return length ? `${lines} of ${this.paths.journal} cannot be read. Run \`advisor doctor\`.` : undefined
  }

  get problems(): string[] {
    const { damage } = this
    return [...this.faults.values(), ...new Set(Object.values(this.indexer.problems)), ...(damage ? [damage] : [])]
  }

  get isBusy(): boolean {
    return this.#maintaining > 0 || this.indexer.isBusy
  }

  /** The one way into the journal. Throws, having stored nothing, if the disk refuses. */
  append(records: JournalRecord[], arrival: Arrival = 'live'): void {
    if (!records.length) return
    const first = this.store.catalog.rows
    try {
      this.store.append(records, arrival)
      this.faults.delete('journal')
    } catch (error) {
      this.faults.set('journal', messageOf(error))
      throw error
    }
    const { store, projections } = this
    const rollbacks: Rollback[] = []
    for (const [index, record] of records.entries()) {
      if (arrival === 'live' || projections.isNext(first + index))
        rollbacks.push(...rollbacksBy(store, projections.get(edits), record))
      projections.take(record, first + index, arrival)
      this.guarded('A listener', () => this.emit('record', record))
      // A replay will meet them here: after the records of their own time, and before the later ones of this batch.
      if (records[index + 1]?.at !== record.at) this.append(firstOfEach(rollbacks.splice(0)), arrival)
    }
    if (arrival === 'bulk') this.#learnBeforeIndexing()
    this.#changed(records.length)
  }

  /** Runs side work whose failure is worth a line in the log and no more. */
  guarded(name: string, work: () => unknown): void {
    const fail = (error: unknown) => this.log(`${name} failed: ${messageOf(error)}`)
    try {
      Promise.resolve(work()).catch(fail)
    } catch (error) {
      fail(error)
    }
  }

  /** Runs one reindex or erasure at a time. */
  maintain<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#maintaining++
    const run = this.#maintenance.then(work).finally(() => this.#maintaining--)
    this.#maintenance = run.catch(() => {})
    return run
  }

  #changed(records: number): void {
    this.#unsaved += records
    if (this.#unsaved >= SNAPSHOT_AFTER_RECORDS.always) this.saveSnapshots()
    else if (this.#unsaved >= SNAPSHOT_AFTER_RECORDS.whenQuiet) {
      // An erasure hides rows that are still in the journal, and saves when it is done.
      const save = () => this.#maintaining || this.saveSnapshots()
      this.#snapshotTimer = this.#snapshotTimer?.refresh() ?? setTimeout(save, QUIET_MS)
    }
  }

  saveSnapshots(): void {
    clearTimeout(this.#snapshotTimer)
    this.#snapshotTimer = undefined
    this.#unsaved = 0
    if (!existsSync(this.paths.journal)) return
    this.guarded('Saving snapshots', () => {
      this.store.saveSnapshot()
      this.projections.saveSnapshot()
    })
  }

  async close(): Promise<void> {
    this.guarded('A listener', () => this.emit('stop'))
    this.projections.publish()
    await this.indexer.stop()
    if (this.#unsaved) this.saveSnapshots()
    this.store.journal.sync()
  }
}
