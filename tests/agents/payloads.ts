import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { adapterFor } from '../../agents/hooks.js'

/** A file captured from a real client. */
export const captured = (...path) => join(import.meta.dirname, '../fixtures/payloads', ...path)

export const payload = (folder, name) => JSON.parse(readFileSync(captured(folder, `${name}.json`), 'utf8'))

export const payloadNames = (folder) =>
  readdirSync(captured(folder))
    .filter((name) => name.endsWith('.json'))
    .map((name) => name.slice(0, -'.json'.length))

/** The event that a payload is read as, by the adapter that claims it. */
export const eventOf = (input, env = {}) => adapterFor(input).read(input, env)
