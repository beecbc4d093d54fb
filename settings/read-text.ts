import { readFileSync, statSync } from 'node:fs'
import { LRUCache } from 'lru-cache'
import { Fault } from '../toolcall/fault.js'
import { decodeUtf8 } from '../toolcall/utf8.js'

export const MAX_FILE_BYTES = 1_000_000
/** File times are coarse: a file this fresh could change again and keep its stamp. */
const SETTLED_MS = 50

/** A file that is absent has neither text nor fault. */
export interface FileText {
  text?: string
  fault?: string
}

/** Reads small text files, at the cost of one `stat` while they stay unchanged. Never throws, and never waits on a pipe. */
function cachedReader(decode: (bytes: Buffer) => string): (path: string) => FileText {
  const known = new LRUCache<string, FileText & { stamp: string }>({
    max: 500,
    maxSize: 20 * MAX_FILE_BYTES,
    sizeCalculation: ({ text = '' }) => text.length + 1,
  })
  return (path) => {
    try {
      const stats = statSync(path, { throwIfNoEntry: false })
      if (!stats) return {}
      if (!stats.isFile()) return { fault: 'it is not a regular file' }
      if (stats.size > MAX_FILE_BYTES) return { fault: `it is larger than ${MAX_FILE_BYTES} bytes` }
      const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`
      const cached = known.get(path)
      if (cached?.stamp === stamp) return cached
      const read = { stamp, text: decode(readFileSync(path)) }
      if (Date.now() - stats.ctimeMs > SETTLED_MS) known.set(path, read)
      return read
    } catch (error) {
      if (error instanceof Fault) return { fault: error.message }
      const { code } = error as NodeJS.ErrnoException
      return code === 'ENOTDIR' ? {} : { fault: `it cannot be read (${code})` }
    }
  }
}

/** A file that advisor only looks into, such as `.npmrc`. A stray byte reads as U+FFFD. Windows PowerShell's `>` writes UTF-16. */
export const readText = cachedReader((bytes) =>
  new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes),
)

/** A file that advisor obeys. One that is not UTF-8 is a fault, since its paths and words would match nothing. */
export const readUtf8 = cachedReader(decodeUtf8)
