import { keepsOutput } from '../commands/programs.js'
import { workOf } from '../observer/checks/work.js'
import { sanitiseCall } from '../secrets/sanitise.js'
import { callDigest, resultDigest } from '../session/recent.js'
import type { RecentCall } from '../session/state.js'
import { digest } from '../settings/state-files.js'
import { commandOf, isEdit } from '../toolcall/parameters.js'
import type { Gate, GateInput, Objection } from './gate.js'

/** The call that would begin one round more than this is paused. */
const ROUNDS = 3
const MAX_CYCLE = 4
const SLOW_MS = 10_000
/** For so long after a job went to the background, the same call again may be waiting for it. */
const JOB_MS = 30 * 60_000

/** The shortest run of calls that has just been made `ROUNDS` times, with the same results. */
function cycleIn(calls: RecentCall[]): RecentCall[] | undefined {
  for (let length = 1; length <= MAX_CYCLE && length * ROUNDS <= calls.length; length++) {
    const last = calls.slice(-length * ROUNDS)
    const repeats = ({ call, result }: RecentCall, index: number) =>
      call && call === last[index % length]?.call && result === last[index % length]?.result
    if (last.every(repeats)) return last.slice(-length)
  }
  return undefined
}

function loop({ call, session }: GateInput): Objection[] {
  const cycle = cycleIn(session.recent.filter(({ agent_id }) => agent_id === call.agent_id))
  if (!cycle || cycle[0]?.call !== callDigest(sanitiseCall(call))) return []
  const jobMayRun = Date.parse(call.timestamp) - Date.parse(session.lastJob ?? '') < JOB_MS
  if (jobMayRun && !isEdit(call)) return []
  // `git reset -q HEAD~` and `tmux send-keys Down` print nothing, and get further each time.
  const isSilent = cycle.length === 1 && cycle[0].result === resultDigest({ outcome: 'SUCCESS' })
  if (isSilent && commandOf(call) !== undefined && workOf(call) === 'changes') return []
  const what = cycle.length > 1 ? `These ${cycle.length} calls have run in turn` : 'This call has run'
  return [
    {
      rule: 'repeat',
      action: 'deny',
      reason: `${what} ${ROUNDS} times in a row, each time with the same result.`,
      way: 'Try something else, or tell the person what is in the way. If it has to run again, repeat it and it will go through.',
      command: commandOf(call),
      once: `loop:${digest(
        cycle
          .map((one) => one.call)
          .sort()
          .join(),
      )}`,
    },
  ]
}

function rerun({ call, commands, session: { lastRun } }: GateInput): Objection[] {
  if (!lastRun || lastRun.ms < SLOW_MS || lastRun.agent_id !== call.agent_id) return []
  const isFiltered = commands.some(({ joiner }) => joiner === '|')
  const isKept = commands.some(keepsOutput)
  const work = isFiltered && !isKept ? workOf(call) : undefined
  if (typeof work !== 'object' || work.checks !== lastRun.work) return []
  if (digest(commandOf(sanitiseCall(call)) ?? '') === lastRun.line) return []
  return [
    {
      rule: 'rerun',
      action: 'note',
      reason: `This check has just run, in ${Math.round(lastRun.ms / 1000)} s, and no call has changed anything since: only the filter differs.`,
      way: 'Send its output to a temporary file once (`> FILE 2>&1`), and search that.',
      command: commandOf(call),
      once: 'rerun',
    },
  ]
}

/** Pauses a loop once, and remarks once on a slow check that is run again only to filter it differently. */
export const loops: Gate = {
  name: 'loops',
  readsCommands: false,
  judge: (input) => [...loop(input), ...rerun(input)],
}
