// The options of `advisor rules add`. The CLI takes them, and the hook reads them from an agent's command line.

import { Fault } from '../../toolcall/fault.js'
import { type StatedRule, statedRuleSchema } from '../../toolcall/instruction.js'
import { describeIssues } from '../../toolcall/issues.js'
import { CHECK_OPTIONS } from './check-options.js'

export const optionName = (key: string): string => key.replace('_', '-')

export interface Given {
  /** The patterns of an option, such as `forbid-command`. */
  patterns(option: string): string[] | undefined
  /** `--no-check` */
  unchecked?: boolean
  persistence?: string
  project?: string
}

/** The rule that the words and options of a command state. */
export function statedBy(words: string[], { patterns, unchecked, persistence, project }: Given): StatedRule {
  const text = words.join(' ').trim()
  if (/^[!-~]*$/.test(text))
    throw new Fault(
      'no_instruction',
      'Give the rule as a sentence, such as "Never use npm". `advisor rules list` lists the rules.',
    )
  const entries = Object.keys(CHECK_OPTIONS).map((key) => [key, patterns(optionName(key))] as const)
  const given = entries.filter(([, values]) => values?.length)
  if (unchecked && given.length) throw new Fault('bad_pattern', 'Give either a check or --no-check.')
  const check = unchecked || given.length ? Object.fromEntries(given) : undefined
  const { data, error } = statedRuleSchema.safeParse({ text, project, check, persistence: persistence?.toUpperCase() })
  if (error) throw new Fault('invalid_request', describeIssues(error))
  return data
}
