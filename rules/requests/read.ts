import { existsSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { argumentsToAdvisor } from '../../commands/advisor.js'
import type { ReadCall } from '../../commands/call.js'
import type { ShellCommand, ShellWord } from '../../commands/shell/command.js'
import { distFile } from '../../settings/package.js'
import { Fault } from '../../toolcall/fault.js'
import type { Instruction } from '../../toolcall/instruction.js'
import { projectOf } from '../../toolcall/project.js'
import { ruleFrom } from '../rule.js'
import { CHECK_OPTIONS } from './check-options.js'
import { optionName, statedBy } from './options.js'

/** What an agent's call asks for. */
export interface Requests {
  added: Instruction[]
  /** With `--propose`, which needs no confirmation. */
  proposed: Instruction[]
  /** The ids given to `rules accept`. */
  accepted: string[]
  /** Why a `rules add` cannot work as written. */
  faults: string[]
}

const LISTS = [...Object.keys(CHECK_OPTIONS).map(optionName), 'persistence', 'project', 'to']
const FLAGS = ['global', 'no-check', 'propose', 'dry-run', 'json', 'help', 'h']
const OPTIONS = Object.fromEntries(LISTS.map((name) => [name, { type: 'string' as const, multiple: true }]))

function readInto(requests: Requests, words: ShellWord[], command: ShellCommand, { places }: ReadCall): void {
  const { values, positionals } = parseArgs({ args: words.map(({ value }) => value), options: OPTIONS, strict: false })
  const given = (name: string) =>
    values[name] && [values[name]].flat().map((value) => (value === true ? '' : String(value)))
  const [verb, ...operands] = positionals.slice(1)
  if (values.help || values.h || values['dry-run']) return
  if (verb === 'accept' && !values.to) requests.accepted.push(...operands)
  if (verb !== 'add') return

  const unknown = Object.keys(values).find((name) => !LISTS.includes(name) && !FLAGS.includes(name))
  if (unknown) throw new Fault('bad_option', `It has no option --${unknown}. See \`rules add --help\`.`)
  if (words.some(({ dynamic, glob }) => dynamic || glob))
    throw new Fault('not_literal', 'The shell would expand part of it. Put the rule and each pattern in single quotes.')
  const last = (name: string) => (given(name) || []).at(-1)
  const named = last('project') ?? '.'
  const folder = places.pathOf(named, command.workdir)
  const isFolder = named === '.' || (/^[./]/.test(named) && existsSync(folder))
  const stated = statedBy(operands, {
    patterns: (name) => given(name) || undefined,
    unchecked: Boolean(values['no-check']),
    persistence: last('persistence'),
    project: values.global ? undefined : isFolder ? projectOf(folder).id : named,
  })
  requests[values.propose ? 'proposed' : 'added'].push(ruleFrom(stated, 'agent'))
}

/** The rules that a call would add or accept through advisor's own commands. */
export function requestsIn(read: ReadCall): Requests {
  const requests: Requests = { added: [], proposed: [], accepted: [], faults: [] }
  for (const command of read.commands) {
    // `npx advisor` is read twice: as `npx`, and as what that starts.
    if (command.remote || command.launcher || !command.text.includes('rules')) continue
    const words = argumentsToAdvisor(command, read.places, { entry: distFile('cli.js') })
    try {
      if (words?.[0]?.value === 'rules') readInto(requests, words, command, read)
    } catch (error) {
      if (!(error instanceof Fault)) throw error
      requests.faults.push(error.message)
    }
  }
  return requests
}
