import { breachOf } from '../rules/index.js'
import { oneLine, quoted } from '../toolcall/quote.js'
import { pastOutcomes } from './approval/outcomes.js'
import { productionMatches } from './approval/production.js'
import { type Gate, type GateInput, shown } from './gate.js'

const ABOUT_PRODUCTION = /\b(deploy|prod|release|publish|ship)/i
const MAX_INSTRUCTIONS = 3

function evidence(input: GateInput, subject: string): string {
  const { assessment, instructions } = input
  const history = assessment?.patterns.length ? ` ${oneLine(assessment.historical_context, 400)}` : ''
  const conflicts = instructions.filter(
    (each) => breachOf(each, input, instructions) || ABOUT_PRODUCTION.test(each.text),
  )
  const texts = conflicts.slice(0, MAX_INSTRUCTIONS).map(({ text }) => quoted(text))
  const past = pastOutcomes(subject, input) ?? (history ? '' : 'none on record.')
  return `Past outcomes: ${past}${history}${texts.length ? ` Standing instructions: ${texts.join(', ')}.` : ''}`
}

/** Has a person approve what touches production. */
export const approval: Gate = {
  name: 'approval',
  readsCommands: true,
  judge: (input) =>
    productionMatches(input, input.settings.approval, input.disk).map(({ rule, subject, command }) => ({
      rule,
      action: 'ask',
      reason: `This touches production (${rule} ${shown(subject)}). ${evidence(input, subject)}`,
      way: 'It needs the approval of a person.',
      command,
    })),
}
