import type { Instruction } from '../../toolcall/instruction.js'
import { contradict, covers } from '../checks/overlap.js'
import type { Draft, Suggestion } from '../schemas.js'
import { withoutRemedy } from '../sources/marked-block.js'
import { MIN_OCCURRENCES } from './from-lessons.js'

/** Stopping a good call costs more than letting a bad one fail. */
const WRONG_STOP_WEIGHT = 3

export const asInstruction = ({ id, text, project, check, folder }: Draft): Instruction => ({
  id,
  check,
  folder,
  text,
  project,
  persistence: 'HIGH',
  active: true,
})

/** Whether the user has neither said the same already, in a gate's instruction or a file, nor the opposite. */
export const isNew = (draft: Draft, inForce: Instruction[], written: string[]): boolean =>
  !written.map(withoutRemedy).includes(withoutRemedy(draft.text)) &&
  !inForce.some((other) => covers(other, asInstruction(draft)) || contradict(other, asInstruction(draft)))

const worthOf = ({ trial, sessions }: Suggestion): number =>
  trial ? trial.rightly - WRONG_STOP_WEIGHT * trial.wrongly : sessions / 2

/** The suggestions that would have done more good than harm, best first. A person's own word needs no such proof. */
export function rank(suggestions: Suggestion[]): Suggestion[] {
  const ranked = suggestions
    .filter((one) => one.ruled_out || (worthOf(one) > 0 && (one.trial?.rightly ?? one.occurrences) >= MIN_OCCURRENCES))
    .sort((a, b) => Number(b.ruled_out) - Number(a.ruled_out) || worthOf(b) - worthOf(a) || b.sessions - a.sessions)
  return ranked.filter(
    (one, index) => !ranked.slice(0, index).some((better) => covers(asInstruction(better), asInstruction(one))),
  )
}
