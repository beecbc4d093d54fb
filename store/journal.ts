import { isUtf8 } from 'node:buffer'
import { hash } from 'node:crypto'
import {
  closeSync,
  fdatasync,
  fdatasyncSync,
  fstatSync,
  openSync,
  readSync,
  renameSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { whenReplaceable } from '../platform/files.js'
import { Fault, messageOf } from '../toolcall/fault.js'
import { type JournalRecord, parseRecord, serialiseRecord } from './records.js'

const SYNC_DELAY_MS = 100
const CHUNK_BYTES = 1 << 20
const MARK_BYTES = 4096
const NEWLINE = 10

/** Where a line lies in the journal, its newline included. */
export interface Span {
  offset: number
  length: number
}

/** A position in the journal that can tell whether the text before it is still the same. */
export interface Mark {
  offset: number
  digest: string
}

const recordIn = (line: Buffer): JournalRecord | undefined => (isUtf8(line) ? parseRecord(line.toString()) : undefined)

/** The append-only file of records. Writes survive a killed process at once, and a power cut within a moment. */
export class Journal {
  #fd: number
  #size: number
  #syncTimer?: NodeJS.Timeout

  constructor(readonly path: string) {
    this.#fd = openSync(path, 'a+', 0o600)
    this.#size = fstatSync(this.#fd).size
  }

  get size(): number {
    return this.#size
  }

  bytes({ offset, length }: Span): Buffer {
    const buffer = Buffer.allocUnsafe(length)
    return buffer.subarray(0, readSync(this.#fd, buffer, 0, length, offset))
  }

  read(span: Span): JournalRecord | undefined {
    return recordIn(this.bytes(span))
  }

  /** Writes all the records or none. */
  append(records: JournalRecord[]): Span[] {
    const lines = records.map(serialiseRecord)
    let offset = this.#size
    this.#write(lines.join(''))
    return lines.map((line) => {
      const span = { offset, length: Buffer.byteLength(line) }
      offset += span.length
      return span
    })
  }

  #write(text: string): void {
    try {
      writeFileSync(this.#fd, text)
    } catch (error) {
      this.#cutBack()
      throw new Fault('not_stored', `Cannot write ${this.path} (${messageOf(error)}). Check the disk.`, 507)
    }
    this.#size += Buffer.byteLength(text)
    this.#syncTimer ??= setTimeout(() => {
      this.#syncTimer = undefined
      fdatasync(this.#fd, () => {})
    }, SYNC_DELAY_MS)
  }

  /** By its path, since Windows truncates no file that is open for appending. */
  #cutBack(): void {
    truncateSync(this.path, this.#size)
  }

  /** Puts another file in the journal's place. Windows allows that only while the journal is closed. */
  replaceWith(file: string): void {
    closeSync(this.#fd)
    try {
      whenReplaceable(() => renameSync(file, this.path))
    } finally {
      this.#fd = openSync(this.path, 'a+', 0o600)
      this.#size = fstatSync(this.#fd).size
    }
  }

  /** Every line from `offset` on, those appended meanwhile too. A blank one has no record, and is not damaged. */
  *lines(offset: number): Generator<Span & { record?: JournalRecord; damaged: boolean }> {
    let rest: Buffer = Buffer.alloc(0)
    for (let position = offset; position < this.#size; ) {
      const chunk = this.bytes({ offset: position, length: Math.min(CHUNK_BYTES, this.#size - position) })
      if (!chunk.length) break
      rest = Buffer.concat([rest, chunk])
      position += chunk.length
      for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
        const record = recordIn(rest.subarray(0, end))
        const damaged = !record && rest.toString('utf8', 0, end).trim() !== ''
        yield { offset: position - rest.length, length: end + 1, record, damaged }
        rest = rest.subarray(end + 1)
      }
    }
  }

  /** Ends a last line that lacks its newline, or drops it if a crash tore it. Tells whether it was torn. */
  repairEnd(): boolean {
    const length = Math.min(this.#size, CHUNK_BYTES)
    const tail = this.bytes({ offset: this.#size - length, length })
    const last = tail.subarray(tail.lastIndexOf(NEWLINE) + 1)
    if (!last.length) return false
    const torn = !recordIn(last)
    if (torn) {
      this.#size -= last.length
      this.#cutBack()
    } else this.#write('\n')
    return torn
  }

  markAt(offset: number): Mark {
    const length = Math.min(offset, MARK_BYTES)
    return { offset, digest: hash('sha1', this.bytes({ offset: offset - length, length })) }
  }

  holds(mark: Mark): boolean {
    return mark.offset <= this.#size && this.markAt(mark.offset).digest === mark.digest
  }

  sync(): void {
    fdatasyncSync(this.#fd)
  }

  close(): void {
    clearTimeout(this.#syncTimer)
    closeSync(this.#fd)
  }
}
