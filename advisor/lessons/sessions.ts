import { detached, remember } from '../../toolcall/bounded.js'
import { locate } from '../../toolcall/locate.js'
import type { Observation } from '../../toolcall/observation.js'
import { summaryOf } from '../../toolcall/parameters.js'
import { oneLine } from '../../toolcall/quote.js'
import { exportsOf } from '../cures/typed-step.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { LearnedState, Session, Setback } from './learned-state.js'

const MAX_SESSIONS = 150
const MAX_SETBACKS = 25
const MAX_IDS = 5
const MAX_EXPORTED = 20

/** The failed steps that the project's latest session left without a cure. The next one may find it. */
function leftOpen(sessions: Map<string, Session>, project: string): Session['open'] {
  const latest = [...sessions.values()].findLast((session) => session.project === project)
  const open = latest?.open.filter(
    ({ attempt, inherited, agent }) => attempt && attempt.state !== 'red' && !attempt.doubtful && !inherited && !agent,
  )
  return detached(open ?? []).map((failed) => ({
    ...failed,
    inherited: true,
    age: 0,
    tries: 0,
    steps: [],
    exported: [],
  }))
}

/** The session of a call. Calls that name none share one per project. */
export function sessionOf(
  learned: LearnedState,
  { session_id, project, cwd, origin, timestamp }: Observation,
): Session {
  const sessions = origin ? learned.teamSessions : learned.sessions
  const key = session_id ?? `(${project})`
  const known = sessions.get(key)
  if (known?.project === project) return remember(sessions, key, known, MAX_SESSIONS)
  const open = origin ? [] : leftOpen(sessions, project)
  const begun = { project, home: cwd && locate(cwd), since: Date.parse(timestamp), exported: [], open }
  return remember(sessions, key, { ...begun, setbacks: known?.setbacks ?? [] }, MAX_SESSIONS)
}

/** A call that only exports or activates is meant for the calls after it. */
export function noteExports(session: Session, parsed: ParsedCall): void {
  const exported = exportsOf(parsed)
  if (exported.length) session.exported = detached([...session.exported, ...exported].slice(-MAX_EXPORTED))
}

export function noteSetback(
  session: Session,
  observation: Observation,
  facts: Pick<Setback, 'callKey' | 'kind' | 'message'>,
): void {
  const known = session.setbacks.find(({ callKey }) => callKey === facts.callKey)
  const setback = detached<Setback>({
    ...facts,
    summary: oneLine(summaryOf(observation), 120),
    ids: [observation.id, ...(known?.ids ?? [])].slice(0, MAX_IDS),
    count: (known?.count ?? 0) + 1,
  })
  const others = session.setbacks.filter((other) => other !== known)
  // What is settled makes room first.
  if (others.length >= MAX_SETBACKS)
    others.splice(
      Math.max(
        0,
        others.findIndex(({ passed, remedy }) => passed || remedy),
      ),
      1,
    )
  session.setbacks = [...others, setback]
}

/** Takes back what an amended call added to its session. */
export function forgetSetback(session: Session, id: string): void {
  session.open = session.open.filter((failure) => failure.id !== id)
  session.setbacks = session.setbacks.filter((setback) => !setback.ids.includes(id) || --setback.count > 0)
}
