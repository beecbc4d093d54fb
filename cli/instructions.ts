import { AGENTS } from '../agents/registry.js'
import { stopsCalls } from '../rules/checks/check.js'
import { describeTrial, effectsOf } from '../rules/describe.js'
import type { Trial } from '../rules/schemas.js'
import { describeOrigin } from '../rules/sources/origin.js'
import { checksOf } from '../rules/wording/read.js'
import { type Instruction, isInForce, isWaiting } from '../toolcall/instruction.js'
import { projectName } from '../toolcall/project-name.js'
import { oneLine, quoted } from '../toolcall/quote.js'
import { plural } from '../toolcall/text.js'

function stateOf(rule: Instruction): string | undefined {
  if (rule.proposal) return isWaiting(rule) ? 'proposed' : 'declined'
  if (!isInForce(rule, new Date().toISOString())) return rule.active ? 'lapsed' : 'retired'
  return rule.expires && `until ${new Date(rule.expires).toLocaleString()}`
}

/** A rule, and exactly what the gate does about it. */
export function describeInstruction(
  rule: Instruction & { trial?: Trial; problems?: string[] },
  scope = rule.project === undefined ? 'all projects' : projectName(rule.project),
): string[] {
  const { id, text, persistence, repeats, origin, trial, problems = [] } = rule
  const notes = [
    oneLine(scope),
    origin && `from ${describeOrigin(origin)}`,
    stateOf(rule),
    repeats && `said again ${plural(repeats, 'time')}`,
  ].filter(Boolean)
  return [
    `${oneLine(id, 64)}  ${persistence}  ${quoted(text, 300)}  (${notes.join(', ')})`,
    ...[...effectsOf(rule), ...(trial ? describeTrial(trial) : []), ...problems.map((problem) => `! ${problem}`)].map(
      (line) => `  ${line}`,
    ),
  ]
}

/** What some agents cannot do for these rules. */
export function limitsOf(rules: Instruction[]): string[] {
  const asks = rules.some((rule) => rule.persistence === 'MEDIUM' && checksOf(rule).some(stopsCalls))
  const unable = AGENTS.filter(({ abilities }) => !abilities.ask).map(({ title }) => title)
  return asks ? [`${new Intl.ListFormat('en-GB').format(unable)} cannot ask, so there such a call is denied.`] : []
}
