import { describeCheck } from '../instructions/checks/check.js'
import { checksOf } from '../instructions/wording/read.js'
import { type Instruction, isInForce } from '../toolcall/instruction.js'
import { oneLine, quoted } from '../toolcall/quote.js'

const EFFECTS = { HIGH: 'denies', MEDIUM: 'asks before', LOW: 'notes' }

/** An instruction, and exactly what the gate does about it. */
export function describeInstruction(instruction: Instruction, scope = instruction.project ?? 'all projects'): string[] {
  const { id, text, persistence, active, expires } = instruction
  const ended = active ? 'lapsed' : 'retired'
  const state = isInForce(instruction, new Date().toISOString())
    ? expires && `until ${new Date(expires).toLocaleString()}`
    : ended
  const checks = checksOf(instruction).map((check) => `  It ${EFFECTS[persistence]} ${describeCheck(check)}.`)
  return [
    `${oneLine(id, 64)}  ${persistence}  ${quoted(text, 300)}  (${[oneLine(scope), state].filter(Boolean).join(', ')})`,
    ...(checks.length
      ? checks
      : ['  Nothing in it can be checked: it can only remind, at session start, if governance is enabled.']),
  ]
}
