import { type Instruction, persistenceSchema } from '../../toolcall/instruction.js'
import { checksOf } from '../checks-of.js'
import { contradict, covers } from './overlap.js'
import type { Finding } from './rule.js'
import type { Tried } from './trial.js'

const named = ({ id, text }: Instruction) => ({ id, text })
const softness = ({ persistence }: Instruction) => persistenceSchema.options.indexOf(persistence)

/** Retiring it would loosen nothing. Of two equals, the later one is the duplicate. */
function isSpare(one: Instruction, other: Instruction, isLater: boolean): boolean {
  const standsFor = (a: Instruction, b: Instruction) => softness(a) <= softness(b) && covers(a, b)
  return standsFor(other, one) && (isLater || !standsFor(one, other))
}

/** What is amiss with one of the instructions in force. `triggered` has the ids on which a gate has spoken. */
export function review({ instruction, trial }: Tried, all: Instruction[], triggered: Set<string>): Finding[] {
  const position = all.indexOf(instruction)
  const finding = (kind: Finding['kind'], other?: Instruction): Finding => ({
    kind,
    instruction: named(instruction),
    other: other && named(other),
  })
  const contradictions = all
    .slice(0, position)
    .filter((other) => contradict(instruction, other))
    .map((other) => finding('contradictory', other))
  const original = all.find((other, index) => index !== position && isSpare(instruction, other, position > index))
  if (original) return [...contradictions, finding('duplicated', original)]
  if (trial.rightly + trial.wrongly + trial.unclear > 0 || triggered.has(instruction.id)) return contradictions
  const calls = checksOf(instruction).length ? trial.calls : undefined
  return [...contradictions, { ...finding('never-triggered'), calls }]
}
