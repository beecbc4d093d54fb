import { isMistake } from '../../advisor/index.js'
import { type ReadCall, readCall } from '../../commands/call.js'
import type { HookEnv } from '../../toolcall/hook-event.js'
import type { Instruction } from '../../toolcall/instruction.js'
import type { Observation } from '../../toolcall/observation.js'
import { summaryOf } from '../../toolcall/parameters.js'
import { oneLine } from '../../toolcall/quote.js'
import { breachOf } from '../checks/breach.js'
import type { Trial } from '../schemas.js'
import { holdsIn } from '../sources/in-force.js'

const MAX_EXAMPLES = 3

export interface Tried {
  instruction: Instruction
  trial: Trial
}

export const onTrial = (instruction: Instruction): Tried => ({
  instruction,
  trial: { calls: 0, rightly: 0, wrongly: 0, unclear: 0, wrongly_stopped: [] },
})

/** Holds a past call of the user's against each instruction, as the gate would have. Give the latest call first. */
export function tryCall(tried: Tried[], observation: Observation, env: HookEnv): void {
  if (observation.origin) return
  let read: ReadCall | undefined
  for (const { instruction, trial } of tried) {
    if (!holdsIn(instruction, observation)) continue
    trial.calls++
    read ??= readCall(observation, env)
    if (!breachOf(instruction, read)) continue
    const { id, outcome, cause } = observation
    if (isMistake(observation) || outcome === 'ROLLED_BACK') trial.rightly++
    // `npm test` that ends red worked: stopping it would have been wrong.
    else if (outcome !== 'SUCCESS' && cause?.kind !== 'finding') trial.unclear++
    else if (++trial.wrongly <= MAX_EXAMPLES)
      trial.wrongly_stopped.push({ id, summary: oneLine(summaryOf(observation)) })
  }
}
