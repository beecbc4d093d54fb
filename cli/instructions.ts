import { describeTrial, effectsOf } from '../rules/describe.js'
import type { Trial } from '../rules/schemas.js'
import { type Instruction, isInForce, isWaiting } from '../toolcall/instruction.js'
import { projectName } from '../toolcall/project-name.js'
import { oneLine, quoted } from '../toolcall/quote.js'
import { plural } from './output.js'

function stateOf(rule: Instruction): string | undefined {
  if (rule.proposal) return isWaiting(rule) ? 'proposed' : 'declined'
  if (!isInForce(rule, new Date().toISOString())) return rule.active ? 'lapsed' : 'retired'
  return rule.expires && `until ${new Date(rule.expires).toLocaleString()}`
}

/** A rule, and exactly what the gate does about it. */
export function describeInstruction(
  rule: Instruction & { trial?: Trial },
  scope = rule.project === undefined ? 'all projects' : projectName(rule.project),
): string[] {
  const { id, text, persistence, repeats, trial } = rule
  const notes = [oneLine(scope), stateOf(rule), repeats && `said again ${plural(repeats, 'time')}`].filter(Boolean)
  return [
    `${oneLine(id, 64)}  ${persistence}  ${quoted(text, 300)}  (${notes.join(', ')})`,
    ...[...effectsOf(rule), ...(trial ? describeTrial(trial) : [])].map((line) => `  ${line}`),
  ]
}
