import { posix } from 'node:path'
import { LRUCache } from 'lru-cache'
import { type Command, forEachChild, type If, type ParsedScript, parse, type SyntaxNode } from 'unbash'
import { type InnerScript, innerScripts } from '../inner-scripts.js'
import { outputOf } from '../output.js'
import { fromCmd } from '../powershell/cmd.js'
import { fromPowerShell } from '../powershell/translate.js'
import { type Flow, MAX_NESTING, type ShellCommand, type ShellScript, type ShellWord, UNKNOWN } from './command.js'
import {
  assign,
  changeFolder,
  define,
  knownValuesIn,
  type Scope,
  setVariable,
  spend,
  subshell,
  TooLarge,
  topScope,
} from './scope.js'
import { fillIn, withRedirects } from './simple-command.js'
import { restore, untagged } from './translation.js'
import { expandArgument, literal } from './words.js'

export const MAX_COMMAND_LENGTH = 1_000_000
export const MAX_COMMANDS = 10_000

const list = (items: Flow[]): Flow => ({ kind: 'list', items })
const maybe = (...items: Flow[]): Flow => ({ kind: 'maybe', items })
const NOTHING = list([])
const BRANCHING = new Set(['Case', 'Select', 'ArithmeticFor', 'Coproc', 'TestCommand', 'ArithmeticCommand'])

const substitutes = (word?: { text: string }): boolean => /[$`(]/.test(word?.text ?? '')

/** Whether anything inside a command may run another. Most have nothing, and need no walk. */
const mayRunMore = ({ name, prefix, args, redirects }: Command): boolean =>
  redirects.length > 0 || prefix.length > 0 || substitutes(name) || args.some(substitutes)

/** Remembers a file that is written from the line's own text, in case the line goes on to run it. */
function noteWrittenFile(command: ShellCommand, { reading }: Scope): void {
  const file = command.redirects.findLast(({ operator }) => operator === '>')?.resolved.value
  if (file) reading.files.set(posix.normalize(file), outputOf(command)?.value)
}

function readInner(command: ShellCommand, inner: InnerScript, scope: Scope): Flow {
  const { source, remote, parameters = [], fedBy = command.fedBy } = inner
  if (source === UNKNOWN) return maybe()
  const wrappers = [...command.wrappers, command.program]
  const { workdir, redirects } = command
  const inside = subshell(scope, {
    source,
    wrappers,
    workdir,
    redirects,
    fedBy,
    round: scope.round ?? (fedBy && { branched: false }),
    remote: scope.remote || Boolean(remote),
  })
  // A program such as `docker exec -i` hands its stdin on. A shell that reads its script there has used it up.
  Object.assign(inside, remote && source !== command.stdin ? { stdin: command.stdin } : { stdin: undefined })
  if (outputOf(command.pipedFrom ?? command)?.value === source) inside.pipedFrom = undefined
  for (const [index, word] of parameters.entries()) setVariable(inside, String(index), [word])
  if (parameters.length > 1) setVariable(inside, '@', parameters.slice(1))
  spend(scope, source.length)
  return readSource(inner, inside)
}

const TRANSLATORS = { powershell: fromPowerShell, cmd: fromCmd }

function readSource({ source, shell }: InnerScript, scope: Scope): Flow {
  if (!shell) return readScript(parse(source), scope)
  const { bash, originals } = TRANSLATORS[shell](source)
  return readScript(parse(bash), { ...scope, source: bash, originals })
}

function readCommand(stated: Command, scope: Scope): Flow {
  const [node, original] = untagged(stated, scope.originals)
  const { commands } = scope.reading.script
  if (commands.length >= MAX_COMMANDS) throw new TooLarge()
  const { wrappers, remote, directories, workdir, joiner, pipedFrom, substitutedInto, fedBy } = scope
  // The commands in its `$(…)` come first in the list and refer to it, so it is made empty here and filled in after them.
  const command: ShellCommand = {
    program: '',
    path: '',
    args: [],
    argv: [],
    env: {},
    redirects: [],
    wrappers,
    remote,
    directories,
    workdir,
    joiner,
    pipedFrom,
    substitutedInto,
    fedBy,
    guarded: scope.round?.branched,
    text: scope.source.slice(node.pos, node.end),
    stdin: undefined,
  }
  const first = commands.length
  const substitutions = mayRunMore(stated)
    ? readChildren(stated, {
        ...scope,
        substitutedInto: command,
        pipedFrom: undefined,
        redirects: [],
        stdin: undefined,
      })
    : []
  const substituted = commands.length > first ? commands.at(-1) : undefined
  fillIn(command, node, scope)
  commands.push(command)
  noteWrittenFile(command, scope)

  const readFile = ({ text, value }: ShellWord) =>
    text.startsWith('<(')
      ? substituted && outputOf(substituted)?.value
      : scope.reading.files.get(posix.normalize(value))
  const scripts = innerScripts(command, readFile)
  // `f() { rm $1; }; f a` is read again with its argument, but not a third time if it calls itself.
  const definition =
    command.argv.length && !wrappers.includes(command.path) && scope.reading.definitions.get(command.path)
  if (definition) scripts.push({ source: definition, parameters: [literal(command.path), ...command.argv] })
  // In `D=/ sh -c 'rm $D'; rm $D`, only the first `$D` is `/`.
  const assigned = node.name && node.prefix.length ? subshell(scope) : scope
  for (const item of [...node.prefix, ...node.args]) if (item.type === 'Assignment') assign(item, assigned)
  const inside = scripts.map((inner) => readInner(command, inner, assigned))
  changeFolder(command, scope)
  define(command, scope)
  if (original) restore(command, original)
  return { kind: 'command', command, substitutions, scripts: inside }
}

function readScript(parsed: ParsedScript, outer: Scope): Flow {
  const { script, substitutions } = outer.reading
  if (outer.depth > MAX_NESTING) {
    script.problem = 'too-deep'
    return NOTHING
  }
  if (parsed.errors?.some(({ message }) => /nesting|depth/i.test(message))) script.problem = 'too-deep'
  if (parsed.errors?.length) script.problem ??= 'syntax'
  const first = script.commands.length
  const scope = subshell(outer, { source: parsed.source ?? outer.source, depth: outer.depth + 1 })
  const items = parsed.commands.map((statement) => readNode(statement, scope))
  substitutions.set(parsed, script.commands.length > first ? script.commands.at(-1) : undefined)
  return { kind: 'list', items, subshell: true }
}

function readLoopBody(body: SyntaxNode, scope: Scope): Flow {
  const { round } = scope
  scope.round = { branched: false, ...round }
  const flow = readNode(body, scope)
  scope.round = round
  return flow
}

function noteBranch({ round }: Scope): void {
  if (round) round.branched = true
}

function readChildren(node: SyntaxNode, scope: Scope): Flow[] {
  const flows: Flow[] = []
  forEachChild(node, (child) => {
    const flow = readNode(child, scope)
    if (flow !== NOTHING) flows.push(flow)
  })
  return flows
}

function readIf(node: If, scope: Scope): Flow {
  noteBranch(scope)
  const branches = [node, ...node.elif].map(({ clause, then }) => ({
    test: readNode(clause, scope),
    yes: readNode(then, scope),
  }))
  const last = node.else ? readNode(node.else, scope) : NOTHING
  return branches.reduceRight<Flow>((no, branch) => ({ kind: 'if', ...branch, no }), last)
}

function readNode(node: SyntaxNode, scope: Scope): Flow {
  const { script } = scope.reading
  if (script.problem === 'too-deep') return NOTHING
  switch (node.type) {
    case 'Script':
      spend(scope, node.end - node.pos)
      return readScript(node, scope)
    case 'Command':
      return readCommand(node, scope)
    case 'Statement': {
      const flow = readNode(node.command, scope)
      scope.joiner = ';'
      return node.background ? { kind: 'maybe', items: [flow], background: true } : flow
    }
    case 'AndOr': {
      const items = node.commands.map((command, index) => {
        scope.joiner = node.operators[index - 1] ?? scope.joiner
        if (index) noteBranch(scope)
        return readNode(command, scope)
      })
      return { kind: 'chain', items, operators: node.operators }
    }
    case 'Pipeline': {
      const items = node.commands.map((command, index) => {
        const pipedFrom = script.commands.at(-1)
        return readNode(command, index ? subshell(scope, { joiner: '|', pipedFrom, stdin: undefined }) : scope)
      })
      return { kind: 'pipe', items, negated: node.prefixes.some(({ type }) => type === 'Negation') }
    }
    case 'Subshell':
      return { kind: 'list', items: [readNode(node.body, subshell(scope))], subshell: true }
    case 'Redirected': {
      const { redirects, stdin } = scope
      const substitutions = node.redirects.map((redirect) => readNode(redirect, scope))
      const body = readNode(node.command, Object.assign(scope, withRedirects(node.redirects, scope)))
      Object.assign(scope, { redirects, stdin })
      return list([...substitutions, body])
    }
    case 'Function': {
      const body = readNode(node.body, scope)
      scope.reading.definitions.set(node.name.value, scope.source.slice(node.body.pos, node.body.end))
      return maybe({ kind: 'list', items: [body], subshell: true })
    }
    case 'For': {
      const substitutions = node.wordlist?.map((word) => readNode(word, scope)) ?? []
      setVariable(
        scope,
        node.name.value,
        node.wordlist?.flatMap((word) => expandArgument(word, knownValuesIn(scope))),
      )
      return list([...substitutions, maybe(readLoopBody(node.body, scope))])
    }
    case 'While':
      return maybe(readNode(node.clause, scope), readLoopBody(node.body, scope))
    case 'If':
      return readIf(node, scope)
    default: {
      if (node.type === 'Case') noteBranch(scope)
      const items = readChildren(node, scope)
      // `[[ … ]]` and `(( … ))` are no commands, and have a status all the same.
      if (BRANCHING.has(node.type)) return maybe(...items)
      return items.length ? list(items) : NOTHING
    }
  }
}

function read(source: string, shell: InnerScript['shell']): ShellScript {
  const scope = topScope(source)
  try {
    if (shell) scope.reading.script.pipefail = true
    scope.reading.script.flow = readSource({ source, shell }, scope)
  } catch (error) {
    // The other faults are a stack overflow, from nesting such as an expression's, and a grammar that does not answer.
    scope.reading.script.problem = error instanceof TooLarge ? 'too-large' : 'too-deep'
  }
  return scope.reading.script
}

// One call is read by the gates, the advisor and the observer in turn.
function parserFor(shell?: InnerScript['shell']): (source: string) => ShellScript {
  const recent = new LRUCache<string, ShellScript>({
    max: 64,
    maxSize: MAX_COMMAND_LENGTH,
    sizeCalculation: (_, source) => source.length + 1,
    memoMethod: (source) => read(source, shell),
  })
  return (source) => (source.length > MAX_COMMAND_LENGTH ? { commands: [], problem: 'too-large' } : recent.memo(source))
}

/** The programs that a command line would run. Never throws; the result is shared, so leave it unchanged. */
export const parseShell = parserFor()
export const parsePowerShell = parserFor('powershell')
