// The options of `advisor rules add`. The CLI takes them, and the hook reads them from an agent's command line.
import { resolve } from 'node:path'
import type { Disk } from '../../settings/disk.js'
import { Fault } from '../../toolcall/fault.js'
import { type StatedRule, statedRuleSchema } from '../../toolcall/instruction.js'
import { describeIssues } from '../../toolcall/issues.js'
import { originAt } from '../sources/origin.js'
import { checksOf } from '../wording/read.js'
import { CHECK_FLAGS, CHECK_OPTIONS } from './check-options.js'

export const optionName = (key: string): string => key.replace('_', '-')

export interface Given {
  /** The values of an option, such as `forbid-command`. */
  values(option: string): string[]
  /** Whether an option without a value was given, such as `no-check`. */
  has(option: string): boolean
  project?: string
  /** Where the command runs. */
  cwd: string
  disk: Disk
}

/** `--from CLAUDE.md:12-14` */
function originOf(from: string, { cwd, project, disk }: Given) {
  const [, file, first, last = first] = /^(.+):(\d+)(?:-(\d+))?$/.exec(from) ?? []
  if (!file) throw new Fault('no_source', 'Give --from as FILE:LINE or FILE:FIRST-LAST, such as CLAUDE.md:12.')
  const root = project === undefined ? undefined : (disk.projectOf(cwd).root ?? cwd)
  return originAt(resolve(cwd, file), [Number(first), Number(last)], root, disk.read)
}

/** The rule that the words and options of a command state. */
export function statedBy(words: string[], given: Given): StatedRule {
  const { values, has, project } = given
  const text = words.join(' ').trim()
  if (/^[!-~]*$/.test(text))
    throw new Fault(
      'no_instruction',
      'Give the rule as a sentence, such as "Never use npm". `advisor rules list` lists the rules.',
    )
  const entries = [
    ...Object.keys(CHECK_OPTIONS).map((key) => [key, values(optionName(key))] as const),
    ...Object.keys(CHECK_FLAGS).map((key) => [key, has(optionName(key))] as const),
  ].filter(([, value]) => [value || []].flat().length)
  if (has('no-check') && entries.length) throw new Fault('bad_pattern', 'Give either a check or --no-check.')
  const [stops, allows, from] = [values('stops'), values('allows'), values('from').at(-1)]
  const { data, error } = statedRuleSchema.safeParse({
    text,
    project,
    check: has('no-check') || entries.length ? Object.fromEntries(entries) : undefined,
    examples: stops.length || allows.length ? { stops, allows } : undefined,
    persistence: values('persistence').at(-1)?.toUpperCase(),
    ...(from !== undefined && originOf(from, given)),
  })
  if (error) throw new Fault('invalid_request', describeIssues(error))
  return data
}

/** A model has to show what its check means. A person need not. */
export function requireExamples(stated: StatedRule): void {
  if (!checksOf(stated).length || (stated.examples?.stops.length && stated.examples.allows.length)) return
  throw new Fault(
    'bad_example',
    "Give at least one --stops and one --allows, each a command or 'PATH: TEXT' for a write. The check is tried on them.",
  )
}
