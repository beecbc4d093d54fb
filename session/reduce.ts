import { checksRunBy } from '../commands/checks.js'
import { isDeploy } from '../commands/deploys.js'
import { gitOf, isCommit, isPush } from '../commands/git.js'
import { commandsOf } from '../commands/parse.js'
import type { ShellCommand } from '../commands/shell/command.js'
import type { Observation } from '../toolcall/observation.js'
import { withoutConsent } from './consent.js'
import { afterCall } from './finished-call.js'
import { agentIn, latest, type OpenCall, type Said, type SessionState, type Step } from './state.js'

const MAX_OPEN_CALLS = 100
const MAX_HELD = 5
const MAX_PAUSES = 50
const MAX_SUBAGENTS = 100

export type SessionEvent =
  /** A reply has reached the agent. */
  | { type: 'said'; agent_id?: string; said: Said }
  /** A call was announced, or more is known of one that was. */
  | { type: 'opened'; open: OpenCall }
  | { type: 'closed'; id: string }
  /** A call was recorded. `checks` is the setting `gates.verification.checks`. */
  | { type: 'finished'; call: Observation; amended: boolean; checks: string[] }
  /** Nothing runs in the background any more, so the model has been told how each job ended. */
  | { type: 'jobs-ended' }
  | { type: 'forgotten'; isGone(id: string): boolean }

function afterReply(state: SessionState, agent_id = '', said: Said): SessionState {
  const { told, pausedFor, pauses, held } = agentIn(state, agent_id)
  const { pause } = said
  const agent = {
    // After compaction the model has lost its notes. The person still remembers being asked.
    told: latest(said.compacted ? told.filter((key) => key.startsWith('kept:')) : told, said.told),
    pausedFor: latest(pausedFor, said.pausedFor),
    pauses: pause ? [...pauses.filter(({ call }) => call !== pause.call), pause].slice(-MAX_PAUSES) : pauses,
    held: latest(said.released ? [] : held, said.held, MAX_HELD),
  }
  const others = Object.entries(state.agents).filter(([id]) => id !== agent_id)
  const kept = others.filter(([id], index) => !id || index >= others.length - MAX_SUBAGENTS)
  return {
    ...state,
    agents: Object.fromEntries([...kept, [agent_id, agent]]),
    asked: latest(state.asked, said.asked),
    sentBack: said.newTurn ? [] : latest(state.sentBack, said.sentBack ? [agent_id] : [], MAX_SUBAGENTS),
    marks: { ...state.marks, ...said.marks },
    seenWhole: state.seenWhole || said.began,
    // The person may have changed something, or asked for the same again.
    ...(said.newTurn && { recent: [], lastRun: undefined }),
  }
}

function without(state: SessionState, isGone: (id: string) => boolean): SessionState {
  const kept = <Kept extends Pick<Step, 'id'>>(step?: Kept) => (step && !isGone(step.id) ? step : undefined)
  const hasGaps = [...state.runs, ...state.checks, ...state.recent, ...state.programs].some(({ id }) => isGone(id))
  return {
    ...state,
    ...(hasGaps && { seenWhole: false }),
    programs: state.programs.filter(kept),
    checks: state.checks.filter(kept),
    changed: state.changed.filter(({ id }) => !isGone(id)),
    runs: state.runs.filter(kept),
    looks: state.looks.filter(kept),
    recent: state.recent.filter(kept),
    lastRun: kept(state.lastRun),
    stopped: state.stopped && !isGone(state.stopped) ? state.stopped : undefined,
    lastOtherCheck: kept(state.lastOtherCheck),
    lastCommit: kept(state.lastCommit),
    lastPush: kept(state.lastPush),
    lastDeploy: kept(state.lastDeploy),
    lastGitLook: kept(state.lastGitLook),
    lastEdit: kept(state.lastEdit),
  }
}

function checksOrShips(command: ShellCommand): boolean {
  const git = gitOf(command)
  return git ? isCommit(git) || isPush(git) : checksRunBy(command).length > 0 || isDeploy(command)
}

/** The hook after a call may be lost, or find no daemon. What the call did must not then count as not done. */
function announced(state: SessionState, { call, decision }: OpenCall): SessionState {
  const isKnown = [...state.unreported, ...state.runs].some(({ id }) => id === call.id)
  if (isKnown || decision.decision === 'deny' || !commandsOf(call).some(checksOrShips)) return state
  return { ...state, unreported: latest(state.unreported, [{ id: call.id, order: state.steps + 1 }], MAX_OPEN_CALLS) }
}

/** The one way in which a session's state changes. Pure. */
export function reduce(state: SessionState, event: SessionEvent): SessionState {
  const openBut = (id: string) => state.open.filter(({ call }) => call.id !== id)
  switch (event.type) {
    case 'said':
      return afterReply(state, event.agent_id, event.said)
    case 'opened':
      return {
        ...announced(state, event.open),
        open: latest(openBut(event.open.call.id), [event.open], MAX_OPEN_CALLS),
      }
    case 'closed':
      return { ...state, open: openBut(event.id) }
    case 'finished':
      return afterCall(
        {
          ...state,
          marks: withoutConsent(state.marks, event.call.id),
          unreported: state.unreported.filter(({ id }) => id !== event.call.id),
        },
        event.call,
        event.amended,
        event.checks,
      )
    case 'jobs-ended':
      return {
        ...state,
        checks: state.checks.map((run) => (run.running ? { ...run, running: false, unseen: false } : run)),
      }
    case 'forgotten':
      return without(state, event.isGone)
  }
}
