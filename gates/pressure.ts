import { argumentsToAdvisor } from '../commands/advisor.js'
import type { SessionState } from '../session/state.js'
import { type Pressure, pressureSchema } from '../toolcall/call.js'
import type { Gate, GateInput } from './gate.js'

const MANY_FAILURES = 5
const LONG_SESSION_CALLS = 300
const WEIGHTS = { context: 0.8, length: 0.15, failures: 0.25 }
/** The scores at which ELEVATED, HIGH and CRITICAL begin. */
const THRESHOLDS = [0.3, 0.5, 0.7]
const LEVELS = pressureSchema.options

export function pressureLevel(contextUse = 0, session?: Pick<SessionState, 'calls' | 'failures'>): Pressure {
  const { calls = 0, failures = [] } = session ?? {}
  const score =
    WEIGHTS.context * contextUse +
    WEIGHTS.length * Math.min(1, calls / LONG_SESSION_CALLS) +
    WEIGHTS.failures * Math.min(1, failures.filter(Boolean).length / MANY_FAILURES)
  return LEVELS[THRESHOLDS.filter((threshold) => score >= threshold).length] ?? 'NORMAL'
}

const ONCE = 'pressure'

const isDue = ({ call, pressure: level, settings }: GateInput): boolean =>
  !call.agent_id && LEVELS.indexOf(level) >= LEVELS.indexOf(settings.pressure.level)

const handsOff = ({ commands, places }: GateInput): boolean =>
  commands.some((command) => argumentsToAdvisor(command, places)?.[0]?.value === 'handoff')

/** Stops one call of a session under pressure, so that its state is written down while it is still known. */
export const pressure: Gate = {
  name: 'pressure',
  readsCommands: false,
  remember: (input) => (isDue(input) && handsOff(input) ? { told: [ONCE] } : {}),
  judge(input) {
    if (!isDue(input) || handsOff(input)) return []
    return [
      {
        rule: 'handoff',
        action: 'deny',
        once: ONCE,
        reason: `Context pressure is ${input.pressure}, and earlier instructions are easily lost from here on.`,
        way: 'Run `advisor handoff` and give the user its summary. Then repeat this call: it is stopped only once.',
      },
    ]
  },
}
