import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { tryLock } from '../settings/lock.js'
import type { Paths } from '../settings/paths.js'
import type { TeamSettings } from '../settings/team.js'
import { Fault, messageOf } from '../toolcall/fault.js'
import type { Outgoing } from './exchange-format.js'
import { causeOf, type Location, locationOf } from './location.js'
import { projectsOf } from './membership.js'
import { type Pulled, pull } from './pull.js'
import { planPush, push } from './push.js'
import { readState, type SyncState, saveState, teamFile } from './state.js'
import type { SyncContext } from './sync-context.js'
import { memberTables, openStore } from './tables.js'
import { explainWriteError, tryWriting } from './trial-write.js'

const LOCK_WAIT_MS = 300_000
const LOCK_POLL_MS = 100

export interface SyncResult extends Pulled {
  members: number
  sent: number
  withdrawn: number
  problems: string[]
}

export interface Syncer {
  paths: Paths
  team: TeamSettings
  daemon: SyncContext['daemon']
}

/** One sync at a time, which makes this process the one writer of the member's table. */
async function withSyncLock<Result>(paths: Paths, work: () => Promise<Result>): Promise<Result> {
  const file = teamFile(paths, 'sync.lock')
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  for (const deadline = Date.now() + LOCK_WAIT_MS; Date.now() < deadline; await sleep(LOCK_POLL_MS)) {
    const release = tryLock(file)
    if (release) return work().finally(release)
  }
  throw new Fault('busy', 'Another sync is still running. Try again later.')
}

/** Opens a store and lists its members' tables. Writes nothing. */
async function listMembers(location: Location) {
  try {
    const store = await openStore(location)
    return { store, listed: await memberTables(store) }
  } catch (error) {
    const cause = causeOf(error, location)
    throw new Fault('unreachable', `Cannot read ${location.uri}: ${cause}. Nothing is lost: check it and try again.`)
  }
}

async function begin({ paths, team, daemon }: Syncer, state: SyncState) {
  const location = await locationOf(team)
  const { store, listed } = await listMembers(location)
  const problems: string[] = []
  const context: SyncContext = {
    location,
    store,
    daemon,
    state,
    projects: projectsOf(team),
    ownTable: team.member && `${team.member}.${state.key}`,
    isOwn: (table) => table.endsWith(`.${state.key}`),
    save: (change) => saveState(paths, Object.assign(state, change)),
    reportProblem: (what, error) => problems.push(`Cannot ${what}: ${causeOf(error, location)}.`),
  }
  return { context, listed, problems }
}

async function exchange(syncer: Syncer, state: SyncState): Promise<SyncResult> {
  const { context, listed, problems } = await begin(syncer, state)
  const { store } = syncer.team
  // A folder that is not mounted looks like a store that everyone has left.
  if (!listed.length && state.store === store && Object.keys(state.cursors).length) {
    throw new Fault(
      'emptied',
      `${store} has lost all of its tables. Mount it, or run \`advisor sync join\` to start over.`,
    )
  }
  context.save({ store })
  const pushed = await push(context, listed).catch((error) => {
    problems.push(`Cannot write to ${store}: ${explainWriteError(error, context.location)}.`)
    return { sent: 0, withdrawn: 0 }
  })
  const pulled = await pull(context, listed)
  return { members: Object.keys(state.cursors).length, ...pushed, ...pulled, problems }
}

/** Takes in the other members' news and publishes this member's. Any step may be killed, and is then done again. */
export const sync = (syncer: Syncer): Promise<SyncResult> =>
  withSyncLock(syncer.paths, async () => {
    const state = readState(syncer.paths)
    const note = (problems: string[]) =>
      saveState(syncer.paths, { ...state, last: { at: new Date().toISOString(), problems } })
    const result = await exchange(syncer, state).catch((error) => {
      note([messageOf(error)])
      throw error
    })
    note(result.problems)
    return result
  })

/** What a sync would write to the member's table now. */
export async function preview(syncer: Syncer): Promise<Outgoing> {
  const { context, listed } = await begin(syncer, readState(syncer.paths))
  return (await planPush(context, listed)).changes
}

/**
 * Checks that a store can be read, and written if the machine is to share. The next sync then reads every table from
 * its start, and accepts a store that is empty. Gives the number of members' tables.
 */
export const prepareJoin = (paths: Paths, location: Location, member?: string): Promise<number> =>
  withSyncLock(paths, async () => {
    const state = readState(paths)
    const { store, listed } = await listMembers(location)
    if (member) await tryWriting(store, location, `${member}.${state.key}`)
    for (const cursor of Object.values(state.cursors)) Object.assign(cursor, { seq: 0, stamp: '' })
    saveState(paths, { ...state, store: undefined })
    return listed.length
  })
