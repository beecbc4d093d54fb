import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'

/** A folder that lasts for one test. */
export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'advisor-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** Writes text, bytes, or any other value as JSON, and returns the path. */
export function save(path, content) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content))
  return path
}

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('')
