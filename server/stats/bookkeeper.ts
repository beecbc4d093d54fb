import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Catalog, rowAtOffset } from '../../store/catalog.js'
import { paced } from '../../store/pace.js'
import { loadSnapshot, saveSnapshot } from '../../store/snapshot.js'
import type { Daemon } from '../daemon.js'
import { emptyLedger, enter, type Ledger } from './ledger.js'

/** Records are entered this long after they are written, so that no hook and no start waits for it. */
const DELAY_MS = 500
/** Fewer rows than this are read again sooner than anyone notices. */
const WORTH_SAVING_ROWS = 5000

/** A ledger with the catalog whose rows it describes. */
export interface Books {
  ledger: Ledger
  catalog: Catalog
}

/** Keeps the ledger in step with the journal. */
export class Bookkeeper {
  #books?: Books
  #savedRows = 0
  #catchingUp?: Promise<Books>
  #timer?: NodeJS.Timeout
  readonly #snapshotPath: string

  constructor(private readonly daemon: Daemon) {
    this.#snapshotPath = join(daemon.paths.derived, 'ledger.bin')
    daemon.on('record', () => this.#catchUpSoon())
    daemon.on('rebuilt', () => this.#startOver())
    daemon.on('stop', () => daemon.guarded('Saving the ledger', () => this.#close()))
    this.#catchUpSoon()
  }

  /** The books, with every record so far. */
  current(): Promise<Books> {
    this.#catchingUp ??= this.#catchUp().finally(() => {
      this.#catchingUp = undefined
    })
    return this.#catchingUp
  }

  #open(): Books {
    const { store, build } = this.daemon
    const { catalog, journal } = store
    if (this.#books?.catalog === catalog) return this.#books
    const snapshot = loadSnapshot<Ledger>(this.#snapshotPath, journal, build.id)
    // A catalog that was read anew after an erasure numbers its rows differently.
    const fits = snapshot && rowAtOffset(catalog, snapshot.mark.offset) === snapshot.state.rows
    this.#books = { catalog, ledger: fits ? snapshot.state : emptyLedger() }
    this.#savedRows = this.#books.ledger.rows
    return this.#books
  }

  /** The ledger, once for each row that it lacks. The books may be replaced between any two. */
  *#gaps(): Generator<Ledger> {
    for (let books = this.#open(); books.ledger.rows < books.catalog.rows; books = this.#open()) yield books.ledger
  }

  #enterNext(ledger: Ledger): void {
    enter(ledger, this.daemon.store.read(ledger.rows))
  }

  async #catchUp(): Promise<Books> {
    await paced(this.#gaps(), (ledger) => this.#enterNext(ledger))
    return this.#open()
  }

  #catchUpSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      this.daemon.guarded('Keeping the ledger', async () => {
        const { rows } = (await this.current()).ledger
        if (rows - this.#savedRows < WORTH_SAVING_ROWS) return
        // Not while an import is still running.
        await sleep(DELAY_MS)
        if (rows === this.daemon.store.catalog.rows) this.#save()
      })
    }, DELAY_MS)
  }

  #save(): void {
    const { store, build, paths } = this.daemon
    const { ledger, catalog } = this.#open()
    if (ledger.rows !== catalog.rows || ledger.rows === this.#savedRows || !existsSync(paths.journal)) return
    saveSnapshot(this.#snapshotPath, store.journal, build.id, ledger)
    this.#savedRows = ledger.rows
  }

  #startOver(): void {
    for (const path of [this.#snapshotPath, `${this.#snapshotPath}.new`]) rmSync(path, { force: true })
    this.#books = undefined
    this.#catchUpSoon()
  }

  #close(): void {
    const { ledger, catalog } = this.#open()
    if (catalog.rows - ledger.rows > WORTH_SAVING_ROWS) return
    for (const behind of this.#gaps()) this.#enterNext(behind)
    this.#save()
  }
}
