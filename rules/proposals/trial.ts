import { isMistake } from '../../advisor/index.js'
import { readCall } from '../../commands/call.js'
import { reduce } from '../../session/reduce.js'
import { NEW_SESSION, type SessionState } from '../../session/state.js'
import type { HookEnv } from '../../toolcall/hook-event.js'
import type { Instruction } from '../../toolcall/instruction.js'
import type { Observation } from '../../toolcall/observation.js'
import { summaryOf } from '../../toolcall/parameters.js'
import { oneLine } from '../../toolcall/quote.js'
import { breachOf } from '../checks/breach.js'
import { isReminder } from '../checks/check.js'
import type { Trial } from '../schemas.js'
import { holdsIn } from '../sources/in-force.js'
import { checksOf } from '../wording/read.js'

const MAX_EXAMPLES = 3

export interface Tried {
  instruction: Instruction
  trial: Trial
}

export const onTrial = (instruction: Instruction): Tried => ({
  instruction,
  trial: { calls: 0, rightly: 0, wrongly: 0, unclear: 0, stopped: [], wrongly_stopped: [] },
})

function count(trial: Trial, call: Observation, summary: string): void {
  const example = { id: call.id, summary: oneLine(summary) }
  const withExample = (examples: Trial['stopped']) =>
    [example, ...examples.filter((other) => other.summary !== example.summary)].slice(0, MAX_EXAMPLES)
  trial.stopped = withExample(trial.stopped)
  if (isMistake(call) || call.outcome === 'ROLLED_BACK') trial.rightly++
  // `npm test` that ends red worked: stopping it would have been wrong.
  else if (call.outcome !== 'SUCCESS' && call.cause?.kind !== 'finding') trial.unclear++
  else Object.assign(trial, { wrongly: trial.wrongly + 1, wrongly_stopped: withExample(trial.wrongly_stopped) })
}

/** Holds the user's past calls against each instruction, as the gate would have. Give it the calls oldest first. */
export function trialOf(tried: Tried[], env: HookEnv): (call: Observation) => void {
  const followsSessions = tried.some(
    ({ instruction }) => checksOf(instruction).some(({ kind }) => kind === 'step') || instruction.folder,
  )
  const sessions = new Map<string | undefined, SessionState>()
  const reminded = new Set<string>()
  return (call) => {
    const holding = call.origin ? [] : tried.filter(({ instruction }) => holdsIn(instruction, call))
    if (!holding.length) return
    const session = sessions.get(call.session_id) ?? NEW_SESSION
    const read = { ...readCall(call, env), session, isPast: true }
    for (const { instruction, trial } of holding) {
      trial.calls++
      const breach = breachOf(instruction, read)
      const key = `${instruction.id} ${call.session_id}`
      if (!breach || (isReminder(breach.check) && reminded.has(key))) continue
      if (isReminder(breach.check)) reminded.add(key)
      count(trial, call, breach.command ?? summaryOf(call))
    }
    if (followsSessions)
      sessions.set(call.session_id, reduce(session, { type: 'finished', call, amended: false, checks: [] }))
  }
}
