import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { replaceFile } from '../settings/files.js'
import type { Paths } from '../settings/paths.js'
import { Fault } from '../toolcall/fault.js'

/** How far a table has been read. `stamp` changes with every write to it. */
const cursorSchema = z.object({ seq: z.number(), stamp: z.string() })
export type Cursor = z.infer<typeof cursorSchema>

const stateSchema = z.object({
  /** The second half of this machine's table name. */
  key: z.string().default(() => randomBytes(4).toString('hex')),
  /** The store and the projects that the cursors are for. */
  store: z.string().optional(),
  projects: z.array(z.string()).default([]),
  cursors: z.record(z.string(), cursorSchema).default({}),
  /** Set during a write to the member's table, so that the next sync clears up if this one is killed. */
  unswept: z.boolean().default(false),
  last: z.object({ at: z.string(), problems: z.array(z.string()) }).optional(),
})
export type SyncState = z.infer<typeof stateSchema>

export const teamFile = (paths: Paths, name: string): string => join(paths.home, 'team', name)

export function readState(paths: Paths): SyncState {
  const file = teamFile(paths, 'state.json')
  try {
    return stateSchema.parse(existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {})
  } catch {
    throw new Fault('damaged_state', `${file} is damaged. Remove it, and this machine's table in the team's store.`)
  }
}

export const saveState = (paths: Paths, state: SyncState): void =>
  replaceFile(teamFile(paths, 'state.json'), JSON.stringify(state))
