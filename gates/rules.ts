import { shortPath } from '../commands/places.js'
import {
  advisorCommand,
  asksFirst,
  breachOf,
  type Check,
  CONFIRM,
  checksOf,
  endedBy,
  isReminder,
  question,
  requestsIn,
} from '../rules/index.js'
import type { Instruction } from '../toolcall/instruction.js'
import { code, quoted } from '../toolcall/quote.js'
import { firstFew } from '../toolcall/text.js'
import { canAsk, type Gate, type GateInput, type Objection, shown } from './gate.js'

const ACTIONS = { HIGH: 'deny', MEDIUM: 'ask', LOW: 'note' } as const

function wayOf(check: Check): string {
  if (check.kind === 'command' && check.instead) return `Use ${code(check.instead)} instead.`
  if (check.kind === 'port') return `Use port ${check.port}.`
  if (check.kind === 'step')
    return `Run ${check.required.map((step) => code(step)).join(' and ')} first: it has to pass after the last edit.`
  if (check.unless?.length) return `What matches ${check.unless.map((one) => code(one)).join(' or ')} is let through.`
  if ('required' in check && 'pattern' in check && check.required) return `It has to match ${code(check.pattern, 300)}.`
  return 'Find a way that keeps to it, or ask the user to retire it.'
}

function breach(instruction: Instruction, input: GateInput): Objection[] {
  const found = breachOf(instruction, input, input.instructions)
  if (!found) return []
  const { check, command, path } = found
  const { id: rule, text, persistence } = instruction
  if (check.kind === 'touch') {
    const reason = `The user has a standing instruction for ${shown(shortPath(path ?? '', input.places))}:`
    return [
      {
        rule,
        action: 'note',
        reason: `${reason} ${quoted(text, 600)}.`,
        way: 'Keep to it.',
        path,
        once: `touch:${rule}`,
      },
    ]
  }
  if (isReminder(check)) {
    const reason = `Before ${shown(command ?? '')}, mind the user's standing instruction: ${quoted(text, 600)}.`
    const way = 'Once that is seen to, repeat the call: it is stopped only once.'
    return [{ rule, action: persistence === 'LOW' ? 'note' : 'deny', reason, way, command, once: `reminder:${rule}` }]
  }
  const what = command ? shown(command) : `This call on ${shown(shortPath(path ?? '', input.places))}`
  if (persistence === 'MEDIUM' && asksFirst(instruction)) {
    const reason = `${what} needs the user's word, by their standing instruction: ${quoted(text, 300)}.`
    const way = canAsk(input) ? '' : 'They cannot be asked from here, so give them the step to do themselves.'
    return [{ rule, action: 'ask', consent: true, reason, way, command, path }]
  }
  const reason = `${what} goes against a standing instruction: ${quoted(text, 300)}.`
  return [{ rule, action: ACTIONS[persistence], reason, way: wayOf(check), command, path }]
}

/** A rule that the agent adds or accepts is the person's to confirm. The daemon has kept it as a proposal meanwhile. */
function confirmation(input: GateInput): Objection[] {
  const { added, proposed, faults } = requestsIn(input, input.disk)
  const { rules: known = [], asking, paths } = input
  const object = (action: Objection['action'], reason: string, way: string) => [{ rule: CONFIRM, action, reason, way }]
  if (faults.length) return object('deny', `This rule cannot be recorded. ${faults[0]}`, 'Correct it and try again.')

  const isProposal = ({ id }: Instruction) => proposed.some((one) => one.id === id)
  const accepted = known.filter((rule) => !isProposal(rule) && !added.some(({ id }) => id === rule.id))
  const asked = [
    ...added.map((rule) => ({ ...rule, trial: known.find(({ id }) => id === rule.id)?.trial })),
    ...accepted,
  ]
  if (canAsk(input))
    return asked.length
      ? [
          {
            rule: CONFIRM,
            action: 'ask',
            reason: question(asked, input.instructions),
            way: `\nYes puts ${asked.length > 1 ? 'them' : 'it'} in force. \`advisor rules retire ID\` ends a rule.`,
            confirms: asked.map(({ id }) => id),
          },
        ]
      : []

  // Proposals are reported here too, since an agent's sandbox may keep the command from reaching the daemon.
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

function sourceEdit(input: GateInput): Objection[] {
  const ended = endedBy(input, input.instructions).filter((rule) => checksOf(rule).length)
  if (!ended.length) return []
  const texts = firstFew(ended, 5, ({ text }) => quoted(text, 200))
  const reason = `This call may change lines of ${shown(ended[0]?.origin?.file ?? '')}, which ends the protection of the rules made from them: ${texts}.`
  return [{ rule: 'source', action: 'ask', consent: true, reason, way: 'That is for the user to decide.' }]
}

/** Holds calls to the user's standing instructions. Each instruction's id is a rule. */
export const instructions: Gate = {
  name: 'instructions',
  readsCommands: true,
  judge: (input) => [
    ...confirmation(input),
    ...sourceEdit(input),
    ...input.instructions.flatMap((each) => breach(each, input)),
  ],
}
