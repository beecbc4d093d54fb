import { type Instruction, persistenceSchema } from '../../toolcall/instruction.js'
import { stopsCalls } from '../checks/check.js'
import { contradict, covers } from '../checks/overlap.js'
import type { ReviewFinding } from '../schemas.js'
import { checksOf } from '../wording/read.js'
import type { Tried } from './trial.js'

const named = ({ id, text }: Instruction) => ({ id, text })
const softness = ({ persistence }: Instruction) => persistenceSchema.options.indexOf(persistence)

/** Whether `other` stops all that `one` does, at least as strictly. Of two equal rules, the later is the duplicate. */
function isDuplicate(one: Instruction, other: Instruction, isLater: boolean): boolean {
  const standsFor = (a: Instruction, b: Instruction) => softness(a) <= softness(b) && covers(a, b)
  return standsFor(other, one) && (isLater || !standsFor(one, other))
}

/** What is amiss with one of the instructions in force. `triggered` has the ids on which a gate has spoken. */
export function review({ instruction, trial }: Tried, all: Instruction[], triggered: Set<string>): ReviewFinding[] {
  const position = all.indexOf(instruction)
  const finding = (kind: ReviewFinding['kind'], other?: Instruction): ReviewFinding => ({
    kind,
    instruction: named(instruction),
    other: other && named(other),
  })
  const contradictions = all
    .slice(0, position)
    .filter((other) => contradict(instruction, other))
    .map((other) => finding('contradictory', other))
  const original = all.find((other, index) => index !== position && isDuplicate(instruction, other, position > index))
  if (original) return [...contradictions, finding('duplicated', original)]
  if (trial.rightly + trial.wrongly + trial.unclear > 0 || triggered.has(instruction.id)) return contradictions
  if (checksOf(instruction).length && !checksOf(instruction).some(stopsCalls)) return contradictions
  const calls = checksOf(instruction).length ? trial.calls : undefined
  return [...contradictions, { ...finding('never-triggered'), calls }]
}
