// What history has to say at an event, apart from the advice before a call.
import { adviceAfter, handoff, type Probes, warningText } from '../../advisor/index.js'
import { joined } from '../../hook/reply.js'
import type { Surroundings } from '../../hook/surroundings.js'
import { checkHistory } from '../../observer/checks/history/index.js'
import { rulesAt } from '../../rules/index.js'
import { agentIn, type Remark, type SessionState } from '../../session/state.js'
import type { HookEvent } from '../../toolcall/hook-event.js'
import type { Observation } from '../../toolcall/observation.js'
import { NO_PROJECT, projectOf } from '../../toolcall/project.js'
import type { Daemon } from '../state/daemon.js'
import { learnedBriefing } from './briefing.js'
import { checkRemarks } from './check-remarks.js'

export interface Moment extends Surroundings {
  daemon: Daemon
  session: SessionState
  probes: Probes
  /** The calls whose results the model is about to read. */
  results: Observation[]
}

const BRIEFED = 'kept:briefed'
/** After this many calls, the model has found its way. */
const LATE_BRIEFING_CALLS = 20

/** The session began while the daemon was still starting, or replaying the journal after an upgrade. */
const missedBriefing = ({ kind, agent_id }: HookEvent, session: SessionState): boolean =>
  (kind === 'prompt' || kind === 'before-call') &&
  !agent_id &&
  Boolean(session.seenWhole) &&
  session.calls < LATE_BRIEFING_CALLS &&
  !agentIn(session).told.includes(BRIEFED)

function brief(event: HookEvent, moment: Moment): Remark {
  const { daemon, probes } = moment
  const project = event.cwd ? projectOf(event.cwd).id : NO_PROJECT
  const { text } = learnedBriefing(daemon, { project, cwd: event.cwd, rules: rulesAt(event.cwd, moment), probes })
  const isCompacted = event.kind === 'session-start' && event.source === 'compact'
  const { session_id } = event
  return {
    context: joined([text, isCompacted && session_id && handoff(daemon.memory.learned, session_id)]),
    said: text || daemon.projections.isWhole ? { told: [BRIEFED] } : undefined,
  }
}

/** Straight after a failure that was solved before, the model is told how, unless a warning has just said so. */
async function remedyFor(result: Observation, event: HookEvent, { daemon, session, probes }: Moment): Promise<Remark> {
  if (result.outcome === 'SUCCESS' || result.blocked_by) return {}
  const pattern = await adviceAfter(daemon.memory.learned, result, probes)
  if (!pattern?.remedy || agentIn(session, event.agent_id).told.includes(pattern.id)) return {}
  return { context: warningText([pattern]), said: { told: [pattern.id] } }
}

export async function lessonRemarks(event: HookEvent, moment: Moment): Promise<Remark[]> {
  const { advice } = moment.loaded.settings
  if (event.kind === 'session-start' || event.kind === 'subagent-start' || missedBriefing(event, moment.session))
    return advice.briefing ? [brief(event, moment)] : []
  const { daemon, results, session, loaded } = moment
  if (!results.length) return []
  const onChecks = checkRemarks(results, daemon.projections.get(checkHistory), session, loaded.settings)
  if (advice.actions.MEDIUM === 'silent') return onChecks
  return [...(await Promise.all(results.map((result) => remedyFor(result, event, moment)))), ...onChecks]
}
