// Secrets that earlier calls named, so that they are also removed where a later call shows them bare.
// Only keyed hashes are kept, in memory and on disk.

import { createHmac, randomBytes } from 'node:crypto'
import { appendFileSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { orElse } from '../platform/or-else.js'
import { looksMadeUp, looksRandom, type Span } from './values.js'

const MAX_SEEN = 1000
const MIN_ANCHOR = 3
const REFRESH_MS = 250
const TAGS = 1 << 16
const FNV_PRIME = 0x01000193
const BACKSLASH = 92
const ENTRY = /^(\d{1,5}) (\d{1,3}) (\d{1,3}) (\w{16})$/

/**
 * A text cannot be hashed at every position. So a secret is found by its anchor, its longest run of letters and digits:
 * `tag` is 16 bits of that run's hash, and `offset` is where the run stands in the secret.
 */
interface Entry {
  tag: number
  offset: number
  length: number
  hash: string
}

const IN_RUN = Uint8Array.from({ length: 128 }, (_, code) => Number(/[A-Za-z\d]/.test(String.fromCharCode(code))))

const lineOf = ({ tag, offset, length, hash }: Entry) => `${tag} ${offset} ${length} ${hash}\n`
const tagOf = (hash: number) => (hash ^ (hash >>> 16)) & (TAGS - 1)

export class SeenSecrets {
  #key?: Buffer
  #byHash = new Map<string, Entry>()
  #byTag = new Map<number, Entry[]>()
  #hasTag = new Uint8Array(TAGS)
  #stamp = ''
  #checked = Number.NEGATIVE_INFINITY

  /** Without a folder, nothing outlasts the process. */
  constructor(readonly folder?: string) {}

  add(secret: string): void {
    const anchor = [...secret.matchAll(/[A-Za-z\d]+/g)].sort((a, b) => b[0].length - a[0].length)[0]
    if (!anchor || anchor[0].length < MIN_ANCHOR) return
    this.#refresh()
    this.#key ??= this.#newKey()
    const hash = this.#hashOf(secret)
    if (this.#byHash.has(hash)) return
    let mixed = this.#key.readInt32LE()
    for (const character of anchor[0]) mixed = Math.imul(mixed ^ character.charCodeAt(0), FNV_PRIME)
    const entry = { tag: tagOf(mixed), offset: anchor.index, length: secret.length, hash }
    this.#index(entry)
    if (this.#byHash.size > MAX_SEEN) this.#dropOldest()
    else this.#onDisk((file) => appendFileSync(file, lineOf(entry), { mode: 0o600 }))
  }

  /** Where the text holds a secret that was added, by this process or another. */
  find(text: string): Span[] {
    this.#refresh()
    const found: Span[] = []
    if (!this.#key || !this.#byHash.size) return found
    const [seed, hasTag] = [this.#key.readInt32LE(), this.#hasTag]
    let [mixed, from] = [seed, 0]
    for (let index = 0; index <= text.length; index++) {
      const code = index < text.length ? text.charCodeAt(index) : 0
      if (code < IN_RUN.length && IN_RUN[code]) {
        mixed = Math.imul(mixed ^ code, FNV_PRIME)
        continue
      }
      if (index - from >= MIN_ANCHOR && hasTag[tagOf(mixed)]) found.push(...this.#around(text, from, tagOf(mixed)))
      // In `\nabc` the `n` is no part of the run.
      if (code === BACKSLASH && /[nrt]/.test(text.charAt(index + 1))) index++
      mixed = seed
      from = index + 1
    }
    return found
  }

  #around(text: string, anchor: number, tag: number): Span[] {
    return (this.#byTag.get(tag) ?? []).flatMap(({ offset, length, hash }) => {
      const [start, end] = [anchor - offset, anchor - offset + length]
      return start >= 0 && this.#hashOf(text.slice(start, end)) === hash ? { start, end } : []
    })
  }

  #hashOf(text: string): string {
    return createHmac('sha256', this.#key ?? '')
      .update(text)
      .digest('hex')
      .slice(0, 16)
  }

  #index(entry: Entry): void {
    if (this.#byHash.has(entry.hash)) return
    this.#byHash.set(entry.hash, entry)
    this.#byTag.set(entry.tag, [...(this.#byTag.get(entry.tag) ?? []), entry])
    this.#hasTag[entry.tag] = 1
  }

  #replace(entries: Entry[]): void {
    this.#byHash.clear()
    this.#byTag.clear()
    this.#hasTag.fill(0)
    for (const entry of entries) this.#index(entry)
  }

  #dropOldest(): void {
    const kept = [...this.#byHash.values()].slice(-MAX_SEEN * 0.9)
    this.#replace(kept)
    this.#onDisk((file) => {
      writeFileSync(`${file}.${process.pid}`, kept.map(lineOf).join(''), { mode: 0o600 })
      renameSync(`${file}.${process.pid}`, file)
    })
  }

  /** On a disk that takes no writes, this process still remembers. */
  #onDisk<Result>(use: (file: string) => Result, name = 'seen-secrets'): Result | undefined {
    return orElse(undefined, () => (this.folder === undefined ? undefined : use(join(this.folder, name))))
  }

  #storedKey(): Buffer | undefined {
    const key = this.#onDisk((file) => readFileSync(file), 'seen-secrets.key')
    return key?.length === 32 ? key : undefined
  }

  #newKey(): Buffer {
    const key = randomBytes(32)
    this.#onDisk((file) => {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
      // Of two processes, the first one's key holds. An empty file is left from a full disk.
      const flag = statSync(file, { throwIfNoEntry: false })?.size === 0 ? 'w' : 'wx'
      writeFileSync(file, key, { flag, mode: 0o600 })
    }, 'seen-secrets.key')
    return this.#storedKey() ?? key
  }

  /** Takes in what other processes have added. */
  #refresh(): void {
    if (this.folder === undefined || performance.now() - this.#checked < REFRESH_MS) return
    this.#checked = performance.now()
    const stats = this.#onDisk((file) => statSync(file, { throwIfNoEntry: false }))
    const stamp = stats ? `${stats.ino} ${stats.size}` : ''
    if (stamp === this.#stamp) return
    this.#stamp = stamp
    this.#key = this.#storedKey()
    const lines = this.#onDisk((file) => readFileSync(file, 'utf8'))?.split('\n') ?? []
    this.#replace(
      lines.flatMap((line) => {
        const [, tag, offset, length, hash] = ENTRY.exec(line) ?? []
        return hash ? { tag: Number(tag), offset: Number(offset), length: Number(length), hash } : []
      }),
    )
  }
}

let current: SeenSecrets | undefined

/** From now on, all redaction in this process uses the hashes in a data folder or, without one, in memory. */
export function rememberSecretsIn(folder?: string): void {
  if (!current || folder === undefined || current.folder !== folder) current = new SeenSecrets(folder)
}

export const seenSecrets = (text: string): Span[] => current?.find(text) ?? []

const MAX_LENGTH = 256
/** A made-up value from a test or a manual, which stands in many harmless places. */
const SPECIMEN = /test|example|sample|dummy|fake|mock|placeholder|invalid|^[a-z_-]*123(?:4|45|456)?$/i
/** A path, an address, a version or a piece of code that a secret's name stood before. */
const OTHER_THING = /^[./~-]|:\/\/|^v?\d+\.\d|\.[a-z]{2,4}$|[\s\\`]|\w\(|\$\{/

/** `**before**`, `AUTH_*_KEY`, `done!`, `rate=0.2`, `{name}`, `nginx:1.27` and `sha256sum`. */
const PROSE_OR_CODE = /\*\*|^[*{(]|_\*|^[a-z]+(?:!$|=[^=])|:\d+\.\d|^[a-z]+\d+sum$/
/** `client-secret-shop` is a secret's name. */
const PASSPHRASE = /^(?!.*(?:secret|token|key|password|cred))[a-z]{3,}(?:-[a-z]{3,}){2,}$/

/** A word, such as `Settings` after `Secrets:`, would be lost from all later text. */
const isNoWord = (secret: string): boolean => looksMadeUp(secret) || looksRandom(secret) || PASSPHRASE.test(secret)

/** Remembers those of the secrets that no ordinary text would hold. */
export function noteSecrets(secrets: Iterable<string>): void {
  for (const secret of secrets) {
    const fits = secret.length >= 8 && secret.length <= MAX_LENGTH && isNoWord(secret)
    if (fits && !SPECIMEN.test(secret) && !OTHER_THING.test(secret) && !PROSE_OR_CODE.test(secret)) current?.add(secret)
  }
}
