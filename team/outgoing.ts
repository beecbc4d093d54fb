import { isMistake, type LearnedState } from '../advisor/index.js'
import { sanitiseReport } from '../secrets/sanitise.js'
import { upToPassword } from '../secrets/spoken.js'
import { outcomeCode } from '../store/catalog.js'
import { keyOf } from '../store/key.js'
import { findRow } from '../store/key-table.js'
import { paced } from '../store/pace.js'
import type { Store } from '../store/store.js'
import type { Observation } from '../toolcall/observation.js'
import { MAX_RECORD_LENGTH, type Outgoing, type SharedRow, sharedCallSchema } from './exchange-format.js'
import { isReceived } from './incoming.js'
import { type Person, portable } from './portable.js'
import { type Candidate, worthSharing } from './worth-sharing.js'

const RADIX = 36

/** Ids leave as hashes, by which the catalog can still find them. */
const hashed = (id: string): string => keyOf(id).toString(RADIX)

const rowOf = ({ catalog }: Store, hash: string): number =>
  findRow(catalog.observationById, catalog.columns.id, Number.parseInt(hash, RADIX))

/**
 * The outcome is part of the id, so that a shared row never changes: an amended call is withdrawn and shared anew.
 * So is a refusal without the `w`, which release 0.1.0 shared with any password that its words held.
 */
function stamped(store: Store, hash: string): string {
  const outcome = store.catalog.columns.outcome[rowOf(store, hash)] ?? 0
  return `${hash}-${outcome}${outcome === outcomeCode('REFUSED') ? 'w' : ''}`
}

const sharedId = (store: Store, { id, after }: Candidate): string =>
  [id, ...(after ? [after] : [])].map((each) => stamped(store, hashed(each))).join('+')

/** Whether the calls behind a shared row are still stored as they were, in a project that still takes part. */
function isStillShared(store: Store, id: string, projects: Set<number>): boolean {
  return id.split('+').every((stamp) => {
    const [hash = ''] = stamp.split('-')
    return stamped(store, hash) === stamp && projects.has(store.catalog.columns.project[rowOf(store, hash)] ?? 0)
  })
}

/** Redacted again, since it may have been stored before one of its secrets was known as one. */
function fitToShare(observation: Observation): Observation {
  const clean = sanitiseReport(observation)
  return clean.outcome === 'REFUSED' ? { ...clean, output: upToPassword(clean.output ?? '') } : clean
}

function recordOf(observation: Observation, { id, after }: Candidate, person: Person): string | undefined {
  const { timestamp, session_id, outcome, duration_ms } = observation
  const { data } = sharedCallSchema.safeParse({
    timestamp,
    session: session_id && hashed(session_id),
    thread: hashed(after ?? id),
    outcome,
    duration_ms,
    ...portable(fitToShare(observation), person),
  })
  const record = data && JSON.stringify(data)
  return record && record.length <= MAX_RECORD_LENGTH ? record : undefined
}

/** What a member's table lacks, and what it holds that has been forgotten, amended or opted out. */
export async function outgoing(
  { store, learned, person }: { store: Store; learned: LearnedState; person: Person },
  projects: string[],
  shared: string[],
): Promise<Outgoing> {
  const projectKeys = new Set(projects.map(keyOf))
  const withdrawn: string[] = []
  await paced(shared, (id) => isStillShared(store, id, projectKeys) || withdrawn.push(id))

  const ownMistake = (id: string) => {
    const found = store.observation(id)
    return found && !found.origin && isMistake(found) ? found : undefined
  }
  const ownSuccess = ({ id, after }: Candidate) => {
    const found = !after || ownMistake(after) ? store.observation(id) : undefined
    return found?.outcome === 'SUCCESS' && !found.origin ? found : undefined
  }
  const timeOf = (id: string) => store.catalog.columns.at[rowOf(store, hashed(id))] ?? 0
  const seen = new Set(shared)
  const rows: SharedRow[] = []
  for (const project of projects) {
    await paced(worthSharing(learned, project, timeOf), (candidate) => {
      const id = sharedId(store, candidate)
      if (isReceived(candidate.id) || seen.has(id)) return
      seen.add(id)
      const observation = ownSuccess(candidate) ?? (candidate.after ? undefined : ownMistake(candidate.id))
      const record = observation?.project === project ? recordOf(observation, candidate, person) : undefined
      if (record) rows.push({ id, project, record })
    })
  }
  return { rows, withdrawn }
}
