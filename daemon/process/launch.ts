// `dist/daemon.js`. It runs the daemon's bundle with V8's compiled code from an earlier run, which saves a third of a start.
import { hash } from 'node:crypto'
import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import { Script } from 'node:vm'
import { distFile } from '../../settings/package.js'

const CHECKSUM_BYTES = 20
/** By then the code that answers a hook has been compiled too. */
const SAVE_AFTER_MS = 5000

const filename = distFile('daemon-bundle.js')
const cacheFile = distFile('daemon.v8')
const source = readFileSync(filename)
const sourceHash = hash('sha1', source)

/** V8 checks only its own version and the length of the source, and would crash on a damaged cache. */
const checksum = (code: Buffer): Buffer => hash('sha1', sourceHash + hash('sha1', code), 'buffer')

function savedCode(): Buffer | undefined {
  try {
    const bytes = readFileSync(cacheFile)
    const code = bytes.subarray(0, -CHECKSUM_BYTES)
    return checksum(code).equals(bytes.subarray(-CHECKSUM_BYTES)) ? code : undefined
  } catch {
    return undefined
  }
}

function saveCode(): void {
  try {
    const code = script.createCachedData()
    writeFileSync(`${cacheFile}.new`, Buffer.concat([code, checksum(code)]), { mode: 0o600 })
    renameSync(`${cacheFile}.new`, cacheFile)
  } catch {
    // Without it, as in a read-only install, the next start is only slower.
  }
}

const cachedData = savedCode()
const script = new Script(source.toString(), { filename, cachedData })
if (!cachedData || script.cachedDataRejected) setTimeout(saveCode, SAVE_AFTER_MS).unref()
script.runInThisContext()(createRequire(filename), filename, pathToFileURL(filename).href)
