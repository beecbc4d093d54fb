import { shortPath } from '../commands/places.js'
import { breachOf, type Check } from '../instructions/index.js'
import { code, quoted } from '../toolcall/quote.js'
import { type Gate, type Objection, shown } from './gate.js'

const ACTIONS = { HIGH: 'deny', MEDIUM: 'ask', LOW: 'note' } as const

function wayOf(check: Check): string {
  if (check.kind === 'command' && check.instead) return `Use ${code(check.instead)} instead.`
  if (check.kind === 'port') return `Use port ${check.port}.`
  return 'Find a way that keeps to it, or ask the user to retire it.'
}

/** Holds calls to the user's standing instructions. Each instruction's id is a rule. */
export const instructions: Gate = {
  name: 'instructions',
  readsCommands: true,
  judge: (input) =>
    input.instructions.flatMap((instruction): Objection[] => {
      const breach = breachOf(instruction, input, input.instructions)
      if (!breach) return []
      const { check, command, path = '' } = breach
      const what = command ? shown(command) : `This call on ${shown(shortPath(path, input.places))}`
      const reason = `${what} goes against a standing instruction: ${quoted(instruction.text, 300)}.`
      return [{ ...breach, rule: instruction.id, action: ACTIONS[instruction.persistence], reason, way: wayOf(check) }]
    }),
}
