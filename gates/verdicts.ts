import { matchesPath, matchesText } from '../commands/patterns.js'
import type { Places } from '../commands/places.js'
import type { GateName, GatesSettings, Mode } from '../settings/gates.js'
import type { Verdict } from '../toolcall/decision.js'
import type { Objection } from './gate.js'

export interface Switches {
  mode: Mode
  allow: string[]
  rules: Record<string, { mode?: Mode; allow: string[] } | undefined>
}

const MAX_VERDICTS = 5
const STRICTNESS = ['deny', 'ask', 'note']

export function modeOf(settings: GatesSettings, name: GateName, rule: string): Mode {
  const { mode, rules }: Switches = settings[name]
  return rules[rule]?.mode ?? mode
}

/** A gate that is off still runs for a rule that was given a mode of its own. */
export const isOn = ({ mode, rules }: Switches): boolean =>
  mode !== 'off' || Object.values(rules).some((rule) => (rule?.mode ?? 'off') !== 'off')

function isAllowed(
  { rule, command, path, fingerprint }: Objection,
  { allow, rules }: Switches,
  places: Places,
): boolean {
  return [...allow, ...(rules[rule]?.allow ?? [])].some(
    (pattern) =>
      pattern === fingerprint ||
      (command !== undefined && matchesText(pattern, command)) ||
      (path !== undefined && matchesPath(pattern, path, places)),
  )
}

export const verdictOf = (
  name: GateName,
  { rule, action, reason, way, evidence, consent, confirms, once }: Objection,
  mode: Mode,
): Verdict => ({
  source: 'gate',
  name,
  rule,
  action: mode === 'warn' ? 'note' : action,
  reason: `advisor gate ${name}: [${rule}] ${reason} ${way}`,
  evidence,
  consent,
  confirms,
  once: once ? true : undefined,
})

/** Applies a gate's modes and allow lists to what it found. The strictest comes first. */
export function verdictsOf(
  name: GateName,
  objections: Objection[],
  settings: GatesSettings,
  places: Places,
): Verdict[] {
  const verdicts = new Map<string, Verdict>()
  for (const objection of objections) {
    const mode = modeOf(settings, name, objection.rule)
    if (mode === 'off' || isAllowed(objection, settings[name], places)) continue
    const verdict = verdictOf(name, objection, mode)
    verdicts.set(verdict.reason, verdict)
  }
  return [...verdicts.values()]
    .sort((a, b) => STRICTNESS.indexOf(a.action) - STRICTNESS.indexOf(b.action))
    .slice(0, MAX_VERDICTS)
}
