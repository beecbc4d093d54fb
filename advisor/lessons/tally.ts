import { keyOf } from '../../store/key.js'
import type { Observation } from '../../toolcall/observation.js'
import type { LearnedState } from './learned-state.js'
import { dropLesson } from './lesson.js'
import { type Evidence, type LastAttempt, type Lesson, runOf, type Tally } from './lesson-fields.js'

const MAX_EVIDENCE = 8
const MAX_NAMES = 5
/** An agent stops a call after ten minutes, so a longer one was waiting for a person. */
const LONGEST_CALL_MS = 610_000

export function evidenceOf(observation: Observation): Evidence {
  const { id, timestamp, session_id, outcome, duration_ms = 0, context, rolled_back_by } = observation
  const pressed = context?.pressure_level === 'HIGH' || context?.pressure_level === 'CRITICAL'
  return {
    id,
    at: Date.parse(timestamp),
    session: session_id,
    ms: duration_ms,
    lost: outcome === 'FAILURE' && duration_ms <= LONGEST_CALL_MS ? duration_ms : 0,
    ...(pressed && { pressed }),
    ...(rolled_back_by && { event: rolled_back_by }),
  }
}

/** Begins a new run of failures. */
export function restart(tally: Tally): void {
  Object.assign(tally, { streak: 0, occasions: 0, forbiddenIn: [], editsKept: undefined })
}

/** Edits undone by one reset, or parallel calls that one "no" refused. */
function cameTogether(lesson: Lesson, { event, at, ms, session }: Evidence): boolean {
  const [before] = runOf(lesson)
  if (!before || event) return before !== undefined && before.event === event
  const overlapped = at - ms < before.at && at - before.at < 1000 && ms > 1000
  return lesson.kind === 'refusal' && session === before.session && overlapped
}

const withNames = (list: string[] = [], added: string[]) => [...new Set([...list, ...added])].slice(-MAX_NAMES)

/** Counts a call against a lesson, once however often it is told. */
export function addEvidence(lesson: Lesson, evidence: Evidence, origins?: string[]): void {
  const tally: Tally = lesson
  if (origins) tally.origins = withNames(tally.origins, origins)
  if (tally.evidence.some(({ id }) => id === evidence.id)) return
  if (tally.retiredBy !== undefined) {
    restart(tally)
    revive(tally)
    tally.relapses++
  }
  if (!cameTogether(lesson, evidence)) tally.occasions++
  if (!tally.evidence.some(({ session }) => session === evidence.session)) tally.sessions++
  tally.evidence = [evidence, ...tally.evidence].sort((a, b) => b.at - a.at).slice(0, MAX_EVIDENCE)
  tally.callKeys.push(keyOf(evidence.id))
  tally.first = Math.min(tally.first, evidence.at)
  tally.costMs += evidence.lost
  tally.occurrences++
  tally.streak++
  if (lesson.kind === 'rollback') tally.editsKept = 0
}

/** Takes back what a call was counted for, because its outcome was amended. */
export function withdraw(learned: LearnedState, lesson: Lesson, id: string): void {
  const tally: Tally = lesson
  if (tally.retiredBy === id) revive(tally)
  const index = tally.evidence.findIndex((evidence) => evidence.id === id)
  const [gone] = index < 0 ? [] : tally.evidence.splice(index, 1)
  if (!gone) return
  tally.callKeys.splice(tally.callKeys.lastIndexOf(keyOf(id)), 1)
  tally.occurrences--
  tally.costMs -= gone.lost
  if (index < tally.streak) tally.occasions = Math.min(tally.occasions, --tally.streak)
  if (!tally.evidence.some(({ session }) => session === gone.session)) {
    tally.sessions--
    tally.forbiddenIn = tally.forbiddenIn.filter((session) => session !== (gone.session ?? ''))
  }
  if (!tally.evidence.length) dropLesson(learned, lesson)
}

export function forbid(tally: Tally, sessions: string[]): void {
  tally.forbiddenIn = withNames(tally.forbiddenIn, sessions)
}

/** Counts an edit that has not been rolled back, and gives how many there are. */
export function keepEdit(tally: Tally): number {
  tally.editsKept = (tally.editsKept ?? 0) + 1
  return tally.editsKept
}

/** So many lines of a large file were not too many. */
export function allowLines(attempt: LastAttempt, lines: number): void {
  attempt.tooManyLines = lines + 1
}

export function retire(tally: Tally, callId: string): void {
  tally.retiredBy = callId
}

/** Takes a retirement back. */
export function revive(tally: Tally): void {
  tally.retiredBy = undefined
}

/** For a lesson that no success retires: its command has worked since its last failure. */
export function countRelapse(tally: Tally): void {
  tally.relapses++
}
