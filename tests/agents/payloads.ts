import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { readEvent } from '../../agents/index.js'

/** A file captured from a real client. */
export const captured = (...path) => join(import.meta.dirname, '../fixtures/payloads', ...path)

export const payload = (folder, name) => JSON.parse(readFileSync(captured(folder, `${name}.json`), 'utf8'))

export const payloadNames = (folder) =>
  readdirSync(captured(folder))
    .filter((name) => name.endsWith('.json'))
    .map((name) => name.slice(0, -'.json'.length))

export const eventOf = (input, env = {}) => readEvent(input, env)
