import { gitOf } from '../../commands/git.js'
import { valuesOf } from '../../commands/options.js'
import { parseLine } from '../../commands/parse.js'
import { activatesEnvironment, runsRepeatedly } from '../../commands/shell/builtins.js'
import { type Flow, type ShellCommand, type ShellScript, START, TOPLEVEL } from '../../commands/shell/command.js'
import { within } from '../../commands/shell/scope.js'
import { locate } from '../../toolcall/locate.js'
import { commandOf } from '../../toolcall/parameters.js'
import type { PlannedCall, Step } from './step.js'
import { hidesErrors } from './streams.js'

const MAX_VARIABLES = 40
const MAX_ACTIVATIONS = 8
const MAX_VALUE_LENGTH = 1000

/** What the line has done to its shell so far. A subshell gets a copy. */
interface Shell {
  exported: Record<string, string>
  local: Record<string, string>
  activations: Step[]
  errexit: boolean
  pipefail: boolean
  allexport: boolean
}

/** What a step's place in the line means for reading its outcome. */
export interface Placing {
  /** `set -e` and `set -o pipefail` are in force. */
  errexit: boolean
  pipefail: boolean
  /** It may run several times, or after later steps. */
  unordered: boolean
  background: boolean
  /** Its status is that of the script which it runs: `bash -c '…'`, a call of the line's own function. */
  relays: boolean
  /** The step that reads its output. */
  pipedTo?: Step
}

export interface Plan {
  script: ShellScript
  flow?: Flow
  steps: Step[]
  placings: Placing[]
  stepOf: Map<ShellCommand, Step>
}

type Context = Pick<Step, 'nested' | 'tolerated'> & Pick<Placing, 'unordered' | 'background'>

const NO_PLAN: Plan = { script: { commands: [] }, steps: [], placings: [], stepOf: new Map() }

/** Where a command runs, given its `workdir`. */
export function folderAt(workdir: string, command: ShellCommand, { cwd = '.', root }: PlannedCall): string {
  const path = (gitOf(command)?.folders ?? []).reduce(within, workdir)
  if (path.startsWith(START)) return locate(`.${path.slice(START.length)}`, cwd)
  if (path.startsWith(TOPLEVEL)) return locate(`.${path.slice(TOPLEVEL.length)}`, root ?? cwd)
  return locate(path.replace(/^\$\{HOME\}/, '~'))
}

/** `A=x; export B=$A/y` gives B the value `x/y`. */
function expanded(values: Record<string, string>, { local, exported }: Shell): Record<string, string> {
  const known = (whole: string, plain?: string, braced?: string) => {
    const name = plain ?? braced ?? ''
    const value = Object.hasOwn(local, name) ? local[name] : Object.hasOwn(exported, name) ? exported[name] : undefined
    return value ?? whole
  }
  const expand = (value: string) => value.slice(0, MAX_VALUE_LENGTH).replace(/\$(?:(\w+)|\{(\w+)\})/g, known)
  const entries = Object.entries(values).slice(0, MAX_VARIABLES)
  return Object.fromEntries(entries.map(([name, value]) => [name, expand(value).slice(0, MAX_VALUE_LENGTH)]))
}

function setOptions(words: string[], shell: Shell): void {
  for (const [index, word] of words.entries()) {
    if (!/^[-+][a-zA-Z]+$/.test(word)) continue
    const on = word[0] === '-'
    const named = word.endsWith('o') ? words[index + 1] : undefined
    if (word.includes('e') || named === 'errexit') shell.errexit = on
    if (word.includes('a') || named === 'allexport') shell.allexport = on
    if (named === 'pipefail') shell.pipefail = on
  }
}

function assign(values: Record<string, string>, exports: boolean, shell: Shell): void {
  for (const [name, value] of Object.entries(expanded(values, shell))) {
    const kind = exports || name === 'PATH' || Object.hasOwn(shell.exported, name) ? 'exported' : 'local'
    if (Object.keys(shell[kind]).length < MAX_VARIABLES) shell[kind] = { ...shell[kind], [name]: value }
    if (kind === 'exported') shell.local = without(shell.local, [name])
  }
}

const without = (values: Record<string, string>, names: string[]): Record<string, string> =>
  Object.fromEntries(Object.entries(values).filter(([name]) => !names.includes(name)))

/** Takes in what a step does to its shell. */
function follow(step: Step, shell: Shell): void {
  const { program, env, argv } = step.command
  if (!program) assign(env, shell.allexport, shell)
  else if (program === 'set') setOptions(valuesOf(argv), shell)
  else if (program === 'unset') shell.exported = without(shell.exported, valuesOf(argv))
  else if (program === 'deactivate') shell.activations = []
  else if (activatesEnvironment(step.command)) shell.activations = [...shell.activations, step].slice(-MAX_ACTIVATIONS)
  else if (program === 'export') {
    for (const word of valuesOf(argv).slice(0, MAX_VARIABLES)) {
      const [, name, value] = /^(\w+)(?:=(.*))?$/s.exec(word) ?? []
      if (name && (value !== undefined || Object.hasOwn(shell.local, name))) {
        assign({ [name]: value ?? `$${name}` }, true, shell)
      }
    }
  }
}

function makePlan(script: ShellScript, call: PlannedCall): Plan {
  const steps = script.commands.map(
    (command, index): Step => ({
      command,
      index,
      folder: folderAt(command.workdir, command, call),
      variables: command.env,
      activations: [],
      nested: false,
      tolerated: false,
    }),
  )
  const stepOf = new Map(steps.map((step) => [step.command, step]))
  const placings = steps.map(
    (): Placing => ({ errexit: false, pipefail: false, unordered: true, background: false, relays: false }),
  )

  function walk(flow: Flow, shell: Shell, context: Context): void {
    const tolerated = { ...context, tolerated: true }
    if (flow.kind === 'command') {
      const step = stepOf.get(flow.command) as Step
      const nested = { ...context, nested: true }
      for (const inner of flow.substitutions) walk(inner, { ...shell, errexit: false }, nested)
      const hasOwn = step.command.program && Object.keys(step.command.env).length > 0
      step.variables = hasOwn ? { ...shell.exported, ...expanded(step.command.env, shell) } : shell.exported
      step.activations = shell.activations
      step.nested = context.nested
      step.tolerated = context.tolerated || hidesErrors(step.command)
      const { unordered, background } = context
      const relays = flow.scripts.length === 1 && !runsRepeatedly(step.command)
      placings[step.index] = { errexit: shell.errexit, pipefail: shell.pipefail, unordered, background, relays }
      const inside = { ...shell, exported: step.variables, errexit: false, pipefail: false }
      for (const inner of flow.scripts) walk(inner, inside, nested)
      follow(step, shell)
    } else if (flow.kind === 'if') {
      walk(flow.test, shell, tolerated)
      walk(flow.yes, shell, context)
      walk(flow.no, shell, context)
    } else if (flow.kind === 'chain') {
      const lastOr = flow.operators.lastIndexOf('||')
      for (const [index, item] of flow.items.entries()) walk(item, shell, index <= lastOr ? tolerated : context)
    } else if (flow.kind === 'pipe') {
      for (const item of flow.items)
        walk(item, flow.items.length > 1 ? { ...shell } : shell, flow.negated ? tolerated : context)
    } else if (flow.kind === 'maybe') {
      const background = context.background || flow.background === true
      for (const item of flow.items) walk(item, shell, { ...context, unordered: true, background })
    } else {
      const own = flow.subshell ? { ...shell } : shell
      for (const item of flow.items) walk(item, own, context)
    }
  }

  const shell = {
    exported: {},
    local: {},
    activations: [],
    errexit: false,
    pipefail: script.pipefail === true,
    allexport: false,
  }
  const { flow } = script
  if (flow) walk(flow, shell, { nested: false, tolerated: false, unordered: false, background: false })
  for (const step of steps) {
    const source = step.command.pipedFrom && stepOf.get(step.command.pipedFrom)
    const placing = source && placings[source.index]
    if (placing) placing.pipedTo ??= step
  }
  return { script, flow, steps, placings, stepOf }
}

// The parser keeps its recent scripts, and a plan lives as long as its script does.
const plans = new WeakMap<ShellScript, Plan & Pick<PlannedCall, 'cwd' | 'root'>>()

export function planOf(call: PlannedCall): Plan {
  const source = commandOf(call)
  if (source === undefined) return NO_PLAN
  const script = parseLine(source, call.tool)
  const known = plans.get(script)
  if (known && known.cwd === call.cwd && known.root === call.root) return known
  const plan = { ...makePlan(script, call), cwd: call.cwd, root: call.root }
  plans.set(script, plan)
  return plan
}
