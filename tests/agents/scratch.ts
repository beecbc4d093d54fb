import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { onTestFinished } from 'vitest'
import { temporaryFolder } from '../support/system.js'

/** A folder that lasts for one test. */
export function scratch() {
  const folder = temporaryFolder()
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
