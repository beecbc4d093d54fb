import { type Pressure, pressureSchema } from '../toolcall/call.js'
import { type Gate, NeedsClient } from './gate.js'
import { readMark, type SessionState, setMark } from './session/state.js'

export const RECENT_CALLS = 10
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

/** Stops one call of a session under pressure, so that its state is written down while it is still known. */
export const pressure: Gate = {
  name: 'pressure',
  readsCommands: false,
  judge({ call, commands, paths, place, pressure: level, settings }) {
    if (LEVELS.indexOf(level) < LEVELS.indexOf(settings.pressure.level) || call.agent_id) return []
    if (readMark(paths, call.session_id, 'pressure')) return []
    // The daemon's verdicts are thrown away when a later gate needs the client, and the one stop would go with them.
    if (place === 'daemon') throw new NeedsClient()
    if (place === 'client') setMark(paths, call.session_id, 'pressure', level)
    if (commands.some(({ program, argv }) => program === 'advisor' && argv[0]?.value === 'handoff')) return []
    return [
      {
        rule: 'handoff',
        action: 'deny',
        reason: `Context pressure is ${level}, and earlier instructions are easily lost from here on.`,
        way: 'Run `advisor handoff` and give the user its summary. Then repeat this call: it is stopped only once.',
      },
    ]
  },
}
