import { createHash } from 'node:crypto'
import { keyOf } from '../../store/key.js'
import { detached, remember } from '../../toolcall/bounded.js'
import type { Observation } from '../../toolcall/observation.js'
import type { Job } from '../../toolcall/recipe.js'
import { type Entry, type Project, type Recipes, type Session, type Spelling, type Way, withLast } from './state.js'
import type { Tree } from './tree.js'

const MAX_ENTRIES = 100
const MAX_WAYS = 40
const MAX_CALL_KEYS = 10_000
export const KEPT_SESSIONS = 20
export const KEPT_EVIDENCE = 5
export const KEPT_ANSWERED = 20

/** A call in hand, with what is known of its project and its session. */
export interface Learning {
  call: Observation
  project: Project
  session: Session
  tree: Tree
}

export const entryId = (project: string, job: Job, folder: string, member = ''): string =>
  createHash('sha256').update(['recipe', project, job, folder, member].join('\n')).digest('hex').slice(0, 8)

/** Every id under which a recipe may have been muted. */
export const idsOf = ({ formerIds }: Recipes, project: string, entry: Entry): string[] =>
  [project, ...(formerIds.get(project) ?? [])].map((name) => entryId(name, entry.job, entry.folder, entry.package))

/** The project and the entry that a recipe's id stands for. */
export function findRecipe({ projects }: Recipes, id: string): { project: string; entry: Entry } | undefined {
  for (const [project, { entries }] of projects) {
    const entry = entries.get(id)
    if (entry) return { project, entry }
  }
  return undefined
}

/** The entry of a job, with this call counted among those behind it. */
export function openEntry({ call, project }: Learning, job: Job, folder: string, member?: string): Entry {
  const id = entryId(call.project, job, folder, member)
  const entry =
    project.entries.get(id) ??
    detached<Entry>({
      id,
      job,
      folder,
      package: member,
      ways: new Map(),
      first: [],
      demands: [],
      answered: [],
      callKeys: [],
    })
  const key = keyOf(call.id)
  if (entry.callKeys.at(-1) !== key) entry.callKeys.push(key)
  if (entry.callKeys.length > MAX_CALL_KEYS) entry.callKeys.shift()
  return remember(project.entries, id, entry, MAX_ENTRIES)
}

export function sessionNumber({ project, session }: Learning): number {
  session.number ??= ++project.sessions
  return session.number
}

/** A team-mate's runs are kept apart, so that they never pass for the user's own. */
export const wayKey = ({ origin }: Pick<Observation, 'origin'>, { text }: Spelling): string =>
  `${origin ?? ''}\n${text}`

/** Counts a run of a spelling. */
export function noteRun(learning: Learning, entry: Entry, stated: Spelling & Pick<Way, 'name' | 'reach'>): Way {
  const { call } = learning
  const key = wayKey(call, stated)
  const number = sessionNumber(learning)
  const way =
    entry.ways.get(key) ??
    detached<Way>({
      ...stated,
      sessions: [],
      sessionCount: 0,
      runs: 0,
      passed: false,
      at: 0,
      evidence: [],
      origin: call.origin,
    })
  if (!way.sessions.includes(number)) way.sessionCount++
  way.sessions = withLast(way.sessions, number, KEPT_SESSIONS)
  way.runs++
  way.at = Date.parse(call.timestamp)
  way.evidence = withLast(way.evidence, detached(call.id), KEPT_EVIDENCE)
  // A day of runs on single folders must not push out the spelling that many sessions used.
  if (entry.ways.size >= MAX_WAYS && !entry.ways.has(key)) {
    const worth = ({ sessions }: Way) => (sessions.at(-1) ?? 0) + 2 * sessions.length
    const [[least] = ['']] = [...entry.ways].sort(([, a], [, b]) => worth(a) - worth(b))
    entry.ways.delete(least)
  }
  entry.ways.set(detached(key), way)
  return way
}
