import { resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { argumentsToAdvisor } from '../../commands/advisor.js'
import type { ReadCall } from '../../commands/call.js'
import { valuesOf } from '../../commands/options.js'
import { inputOf } from '../../commands/output.js'
import type { ShellCommand, ShellWord } from '../../commands/shell/command.js'
import { parseShell } from '../../commands/shell/parse.js'
import type { Disk } from '../../settings/disk.js'
import { distFile } from '../../settings/package.js'
import { Fault } from '../../toolcall/fault.js'
import type { Instruction } from '../../toolcall/instruction.js'
import { quoted } from '../../toolcall/quote.js'
import { ruleFrom } from '../rule.js'
import { CHECK_FLAGS, CHECK_OPTIONS } from './check-options.js'
import { optionName, requireExamples, statedBy } from './options.js'

/** What an agent's call asks for. */
export interface Requests {
  added: Instruction[]
  /** With `--propose` or in a batch, which need no confirmation. */
  proposed: Instruction[]
  /** The ids given to `rules accept`. */
  accepted: string[]
  /** Why a `rules add` cannot work as written. */
  faults: string[]
}

const LISTS = [...Object.keys(CHECK_OPTIONS).map(optionName), 'stops', 'allows', 'from', 'persistence', 'project', 'to']
const FLAGS = [...Object.keys(CHECK_FLAGS).map(optionName), ...'global no-check propose dry-run json help h'.split(' ')]
const OPTIONS = Object.fromEntries(LISTS.map((name) => [name, { type: 'string' as const, multiple: true }]))

const argumentsIn = (words: ShellWord[]) => parseArgs({ args: valuesOf(words), options: OPTIONS, strict: false })

/** The rule that a model states with these arguments of `rules add`. Throws a fault that says what to mend. */
function ruleIn(words: ShellWord[], cwd: string, disk: Disk): Instruction {
  const { values: given, positionals } = argumentsIn(words)
  const values = (name: string) => [given[name] ?? []].flat().map((value) => (value === true ? '' : String(value)))
  const unknown = Object.keys(given).find((name) => !LISTS.includes(name) && !FLAGS.includes(name))
  if (unknown) throw new Fault('bad_option', `It has no option --${unknown}. See \`rules add --help\`.`)
  if (words.some(({ dynamic, glob }) => dynamic || glob))
    throw new Fault('not_literal', 'The shell would expand part of it. Put the rule and each pattern in single quotes.')
  const named = values('project').at(-1) ?? '.'
  const isFolder = named === '.' || (/^[./]/.test(named) && disk.exists(resolve(cwd, named)))
  const project = given.global ? undefined : isFolder ? disk.projectOf(resolve(cwd, named)).id : named
  const stated = statedBy(positionals, { values, has: (name) => Boolean(given[name]), project, cwd, disk })
  const rule = ruleFrom(stated, 'agent')
  requireExamples(stated)
  return rule
}

function faultOf(error: unknown): string {
  if (error instanceof Fault) return error.message
  throw error
}

/** The rules of a batch, which has a `rules add` on each line. It is read as a shell would read it, and never run. */
export function readBatch(text: string, cwd: string, disk: Disk): { rules: Instruction[]; faults: string[] } {
  const { commands, problem } = parseShell(text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'))
  const batch = { rules: [] as Instruction[], faults: [] as string[] }
  if (problem === 'syntax') return { ...batch, faults: ["A quote is not closed. Write an apostrophe as '\\''."] }
  if (problem) return { ...batch, faults: ['The batch is too large. Send it in parts.'] }
  for (const { program, args, text: line } of commands.filter(({ substitutedInto }) => !substitutedInto)) {
    const start = [program, ...valuesOf(args.slice(0, 2))].indexOf('add')
    try {
      if (start < 0) throw new Fault('bad_line', "Start each line with `add 'THE RULE'`.")
      batch.rules.push(ruleIn(args.slice(start), cwd, disk))
    } catch (error) {
      batch.faults.push(`${quoted(start < 0 ? line : (args[start]?.value ?? line), 80)}: ${faultOf(error)}`)
    }
  }
  return batch
}

function readInto(
  requests: Requests,
  words: ShellWord[],
  command: ShellCommand,
  { places }: ReadCall,
  disk: Disk,
): void {
  const { values, positionals } = argumentsIn(words)
  const [verb, ...operands] = positionals
  const cwd = places.pathOf('.', command.workdir)
  if (values.help || values.h || values['dry-run']) return
  if (verb === 'accept' && !values.to) requests.accepted.push(...operands)
  // The CLI names the faults of a batch itself, and keeps its other rules.
  if (verb === 'import' && values.batch)
    requests.proposed.push(...readBatch(inputOf(command)?.value ?? '', cwd, disk).rules)
  if (verb === 'add') requests[values.propose ? 'proposed' : 'added'].push(ruleIn(words.slice(1), cwd, disk))
}

/** The rules that a call would add or accept through advisor's own commands. */
export function requestsIn(read: ReadCall, disk: Disk): Requests {
  const requests: Requests = { added: [], proposed: [], accepted: [], faults: [] }
  for (const command of read.commands) {
    // `npx advisor` is read twice: as `npx`, and as what that starts.
    if (command.remote || command.launcher || !command.text.includes('rules')) continue
    const words = argumentsToAdvisor(command, read.places, { entry: distFile('cli.js') })
    try {
      if (words?.[0]?.value === 'rules') readInto(requests, words.slice(1), command, read, disk)
    } catch (error) {
      requests.faults.push(faultOf(error))
    }
  }
  return requests
}
