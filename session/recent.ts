// The latest calls as digests, for noticing work that is done over and over.
import { onlyWaits, startsJob } from '../commands/waiting.js'
import { checksIn, mayHaveRun } from '../observer/checks/index.js'
import { workOf } from '../observer/checks/work.js'
import { isUnfinished } from '../observer/steps/index.js'
import { digest } from '../settings/state-files.js'
import type { Observation } from '../toolcall/observation.js'
import { commandOf, identityOf, type ToolUse } from '../toolcall/parameters.js'
import type { RecentCall, SessionState } from './state.js'

const MAX_RECENT = 30
const CLOCK = /\d[\d.,:]*\s?(?:[mµn]?s|sec\w*)\b|\d\d:\d\d:\d\d[\d.]*/g

/** `use` has to be sanitised, as a stored call is. */
export const callDigest = (use: ToolUse): string => digest(identityOf(use))

/** Equal for two results that differ only in their times. */
export const resultDigest = ({ outcome, output = '' }: Pick<Observation, 'outcome' | 'output'>): string =>
  digest(outcome + output.replace(CLOCK, ''))

function recentOf(call: Observation): RecentCall {
  const { id, agent_id } = call
  // A green suite is run many times to hunt for a flaky test.
  const isFine =
    !mayHaveRun(call) ||
    onlyWaits(call) ||
    checksIn(call).some(({ kind, state }) => kind === 'test' && state === 'green')
  return isFine ? { id, agent_id } : { id, agent_id, call: callDigest(call), result: resultDigest(call) }
}

export function afterWork(
  state: SessionState,
  call: Observation,
): Pick<SessionState, 'recent' | 'lastRun' | 'lastJob'> {
  const work = mayHaveRun(call) ? workOf(call) : 'none'
  const isJob = isUnfinished(call.output ?? '') || startsJob(call)
  const ran = checksIn(call).some(({ state }) => state !== 'broken') && call.cause?.kind !== 'timeout' && !isJob
  const lastRun =
    typeof work === 'object' && ran
      ? {
          id: call.id,
          agent_id: call.agent_id,
          work: work.checks,
          line: digest(commandOf(call) ?? ''),
          ms: call.duration_ms ?? 0,
        }
      : undefined
  return {
    recent: [...state.recent, recentOf(call)].slice(-MAX_RECENT),
    lastRun: work === 'none' ? state.lastRun : lastRun,
    lastJob: isJob ? call.timestamp : state.lastJob,
  }
}
