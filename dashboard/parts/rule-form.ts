// A rule as the text of a form, and back.
import type { CHECK_OPTIONS } from '../../rules/requests/check-options.js'
import type { StatedRule } from '../../toolcall/instruction.js'

export const PATTERN_NAMES: Record<keyof typeof CHECK_OPTIONS, string> = {
  forbid_command: 'Forbid command',
  forbid_path: 'Forbid path',
  forbid_text: 'Forbid text',
  require_text: 'Require text',
  in: 'Only in files',
  forbid_message: 'Forbid message',
  require_message: 'Require message',
  before: 'Before command',
  require: 'Require command',
  unless: 'Unless',
  on: 'Only on',
}
const CHECK_FIELDS = [...Object.keys(PATTERN_NAMES), 'before_finish']

/** `old_check` is the answer to whether a check still fits a changed text: `keep` or `drop`. */
export type Fields = Record<string, string | undefined>

export function fieldsOf({ text, project, persistence, check = {}, examples }: Partial<StatedRule>): Fields {
  const lists = Object.entries({ ...check, ...examples }).flatMap(([name, list]) =>
    Array.isArray(list) ? [[name, list.join('\n')]] : [],
  )
  return { text, project, persistence, before_finish: check.before_finish ? 'on' : '', ...Object.fromEntries(lists) }
}

export const hasCheck = (fields: Fields): boolean => CHECK_FIELDS.some((name) => fields[name]?.trim())

/** Whether the text has changed and its check has not, so that the two may no longer agree. */
export function isCheckInDoubt(fields: Fields, rule: Partial<StatedRule>): boolean {
  const before = fieldsOf(rule)
  const isSame = (name: string) => (fields[name] ?? '').trim() === (before[name] ?? '').trim()
  return hasCheck(before) && !isSame('text') && CHECK_FIELDS.every(isSame)
}

/** The daemon names a field as JSON does: `check.forbid_text.0: a pattern has at most 500 characters`. */
export function inFormWords({ message }: Error): never {
  const [, field = '', fault] = /^(?:check\.|examples\.)?(\w+)(?:\.\d+)?: ([^;]+)/.exec(message) ?? []
  const label = { ...PATTERN_NAMES, text: 'Rule', stops: 'It stops', allows: 'It allows' }[field]
  throw new Error(label ? `${label}: ${fault}.` : message)
}

/** With no pattern, the check is read from the text, unless the rule was only a reminder and has kept its text. */
export function statedBy(fields: Fields, rule: Partial<StatedRule>) {
  const { text = '', project, persistence, before_finish } = fields
  const stated = { text, project: project || undefined, persistence: persistence || undefined, folder: rule.folder }
  const oldCheck = isCheckInDoubt(fields, rule) ? fields.old_check : undefined
  if (oldCheck === 'drop') return stated

  const lines = (name: string) => (fields[name] ?? '').split('\n').filter((line) => line.trim())
  const check = {
    ...Object.fromEntries(Object.keys(PATTERN_NAMES).map((name) => [name, lines(name)])),
    before_finish: Boolean(before_finish),
    ask: rule.check?.ask && (persistence || 'MEDIUM') === 'MEDIUM',
  }
  const staysReminder = rule.check && !Object.keys(rule.check).length && text === rule.text
  const examples = { stops: lines('stops'), allows: lines('allows') }
  return {
    ...stated,
    check: hasCheck(fields) || staysReminder ? check : undefined,
    examples: examples.stops.length || examples.allows.length ? examples : undefined,
    keep_check: oldCheck === 'keep',
  }
}
