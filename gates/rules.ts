import { shortPath } from '../commands/places.js'
import { advisorCommand, breachOf, type Check, CONFIRM, isReminder, question, requestsIn } from '../rules/index.js'
import type { Instruction } from '../toolcall/instruction.js'
import { code, quoted } from '../toolcall/quote.js'
import { type Gate, type GateInput, type Objection, shown } from './gate.js'

const ACTIONS = { HIGH: 'deny', MEDIUM: 'ask', LOW: 'note' } as const

function wayOf(check: Check): string {
  if (check.kind === 'command' && check.instead) return `Use ${code(check.instead)} instead.`
  if (check.kind === 'port') return `Use port ${check.port}.`
  if (check.kind === 'step')
    return `Run ${check.required.map((step) => code(step)).join(' and ')} first: it has to pass after the last edit.`
  return 'Find a way that keeps to it, or ask the user to retire it.'
}

function breach(instruction: Instruction, input: GateInput): Objection[] {
  const found = breachOf(instruction, input, input.instructions)
  if (!found) return []
  const { check, command, path } = found
  const { id: rule, text, persistence } = instruction
  if (isReminder(check)) {
    const reason = `Before ${shown(command ?? '')}, mind the user's standing instruction: ${quoted(text, 600)}.`
    const way = 'Once that is seen to, repeat the call: it is stopped only once.'
    return [{ rule, action: persistence === 'LOW' ? 'note' : 'deny', reason, way, command, once: `reminder:${rule}` }]
  }
  const what = command ? shown(command) : `This call on ${shown(shortPath(path ?? '', input.places))}`
  const reason = `${what} goes against a standing instruction: ${quoted(text, 300)}.`
  return [{ rule, action: ACTIONS[persistence], reason, way: wayOf(check), command, path }]
}

/** A rule that the agent adds or accepts is the person's to confirm. The daemon has kept it as a proposal meanwhile. */
function confirmation(input: GateInput): Objection[] {
  const { added, proposed, faults } = requestsIn(input)
  const { rules: known = [], asking, paths } = input
  const object = (action: Objection['action'], reason: string, way: string) => [{ rule: CONFIRM, action, reason, way }]
  if (faults.length) return object('deny', `This rule cannot be recorded. ${faults[0]}`, 'Correct it and try again.')

  const isProposal = ({ id }: Instruction) => proposed.some((one) => one.id === id)
  const accepted = known.filter((rule) => !isProposal(rule) && !added.some(({ id }) => id === rule.id))
  const asked = [
    ...added.map((rule) => ({ ...rule, trial: known.find(({ id }) => id === rule.id)?.trial })),
    ...accepted,
  ]
  if (asking === 'possible' || asking === 'unwanted')
    return asked.length
      ? object('ask', question(asked), '\nYes puts it in force. `advisor rules retire ID` ends it.')
      : []

  // A proposal is answered here too, as an agent's sandbox may keep the command from reaching the daemon.
  const all = [...asked, ...(asking === 'impossible' ? proposed : [])]
  if (!all.length) return []
  const ids = all.map(({ id }) => id).join(' ')
  const isKept = all.every(({ id }) => known.some((rule) => rule.id === id))
  return isKept
    ? object(
        'deny',
        `Nobody can be asked to confirm a rule here, so the command did not run, and ${ids} waits as a proposal.`,
        `Do not try again. Tell the user that they can put it in force with: ${advisorCommand(paths)} rules accept ${ids}`,
      )
    : object('deny', 'Nobody can be asked to confirm a rule here.', 'Give the user this command to run themselves.')
}

/** Holds calls to the user's standing instructions. Each instruction's id is a rule. */
export const instructions: Gate = {
  name: 'instructions',
  readsCommands: true,
  judge: (input) => [...confirmation(input), ...input.instructions.flatMap((each) => breach(each, input))],
}
