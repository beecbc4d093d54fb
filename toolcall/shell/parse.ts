import { LRUCache } from 'lru-cache'
import {
  type Command,
  type ParsedScript,
  parse,
  type Redirection,
  type SyntaxNode,
  type Word,
  type WordPart,
} from 'unbash'
import type { ShellCommand, ShellScript, ShellWord } from './command.js'
import { innerScript, programName, unwrap } from './wrappers.js'

export const MAX_COMMAND_LENGTH = 1_000_000
export const MAX_NESTING = 32

/** What a command inherits from its place in the script. */
type Scope = Pick<ShellCommand, 'wrappers' | 'remote' | 'directories' | 'joiner' | 'pipedFrom' | 'substitutedInto'> & {
  source: string
  depth: number
  script: ShellScript
}

const isDynamic = (part: WordPart): boolean =>
  part.type === 'DoubleQuoted'
    ? part.parts.some(isDynamic)
    : part.type.endsWith('Expansion') || part.type === 'ProcessSubstitution'

const toWord = ({ value, text, parts }: Word): ShellWord => ({
  value,
  text,
  glob: parts?.some((part) => part.type === 'Glob' || part.type === 'ExtendedGlob') ?? false,
  dynamic: parts?.some(isDynamic) ?? false,
})

const literal = (text: string): ShellWord => ({ value: text, text, glob: false, dynamic: false })

/** The fields of the parser's nodes that hold further nodes. Some are lazy getters, which a walk over keys would miss. */
const CHILDREN = (
  'commands command clause then elif else word wordlist body items parts value elements target redirects operation ' +
  'operand operands pattern replacement index expression left right test consequent alternate initialize update'
).split(' ')

function readChildren(node: object, scope: Scope): void {
  for (const field of CHILDREN) {
    const child: unknown = Reflect.get(node, field)
    if (Array.isArray(child)) for (const item of child) readNode(item, scope)
    else if (typeof child === 'object' && child !== null) readNode(child as SyntaxNode, scope)
  }
}

function readRedirects(redirects: readonly Redirection[]): Pick<ShellCommand, 'redirects' | 'stdin'> {
  const found: Pick<ShellCommand, 'redirects' | 'stdin'> = { redirects: [] }
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') found.stdin = redirect.body.text
    else if (redirect.type === 'HereString') found.stdin = redirect.target?.value
    else if (redirect.target) found.redirects.push({ operator: redirect.operator, target: toWord(redirect.target) })
  }
  return found
}

function readCommand(node: Command, scope: Scope): void {
  let words = node.args.map((arg) => (arg.type === 'Word' ? toWord(arg) : literal(arg.text)))
  if (node.name) words.unshift(toWord(node.name))
  const wrappers = [...scope.wrappers]
  for (let inner = unwrap(words); inner && wrappers.length <= MAX_NESTING; inner = unwrap(words)) {
    wrappers.push(programName(words[0]?.value ?? ''))
    words = inner
  }
  if (wrappers.length > MAX_NESTING) scope.script.problem = 'too-deep'
  const path = words[0]?.value ?? ''
  const assignments = node.prefix.filter((item) => item.type === 'Assignment')
  const { remote, directories, joiner, pipedFrom, substitutedInto } = scope
  const command: ShellCommand = {
    program: programName(path),
    path,
    args: words.slice(1),
    text: scope.source.slice(node.pos, node.end),
    env: Object.fromEntries(assignments.map(({ name, value }) => [name, value.type === 'Word' ? value.value : ''])),
    ...readRedirects(node.redirects),
    wrappers,
    remote,
    directories,
    joiner,
    pipedFrom,
    substitutedInto,
  }
  const within = { ...scope, substitutedInto: command, pipedFrom: undefined }
  for (const item of [node.name, ...node.prefix, ...node.suffix]) if (item) readNode(item, within)
  scope.script.commands.push(command)

  if (command.program === 'cd' || command.program === 'pushd') {
    scope.directories = [...directories, command.args.find((word) => !/^-./.test(word.value))?.value ?? '~']
  }
  const inner = innerScript(command.program, command.args, command.stdin)
  if (!inner) return
  readScript(parse(inner.source), {
    ...scope,
    source: inner.source,
    wrappers: [...wrappers, command.program],
    remote: remote || inner.remote,
    pipedFrom: undefined,
  })
}

function readScript(parsed: ParsedScript, outer: Scope): void {
  if (outer.depth > MAX_NESTING) {
    outer.script.problem = 'too-deep'
    return
  }
  if (parsed.errors?.length) outer.script.problem ??= 'syntax'
  readChildren(parsed, { ...outer, source: parsed.source ?? outer.source, depth: outer.depth + 1 })
}

function readNode(node: SyntaxNode, scope: Scope): void {
  switch (node.type) {
    case 'Command':
      readCommand(node, scope)
      break
    case 'Statement':
      readNode(node.command, scope)
      scope.joiner = ';'
      break
    case 'AndOr':
      node.commands.forEach((command, index) => {
        scope.joiner = node.operators[index - 1] ?? scope.joiner
        readNode(command, scope)
      })
      break
    case 'Pipeline':
      node.commands.forEach((command, index) => {
        readNode(command, index ? { ...scope, joiner: '|', pipedFrom: scope.script.commands.at(-1) } : scope)
      })
      break
    case 'Subshell':
      readChildren(node, { ...scope })
      break
    case 'CommandExpansion':
    case 'ProcessSubstitution':
    case 'ArithmeticCommandExpansion':
      if (node.script) readScript(node.script, scope)
      break
    case 'Literal':
      break
    default:
      readChildren(node, scope)
  }
}

function read(source: string): ShellScript {
  const script: ShellScript = { commands: [] }
  readScript(parse(source), { source, script, depth: 0, wrappers: [], remote: false, directories: [], joiner: ';' })
  return script
}

// One call is read by the gates, the advisor and the observer in turn.
const recent = new LRUCache<string, ShellScript>({
  max: 256,
  maxSize: MAX_COMMAND_LENGTH,
  sizeCalculation: (_, source) => source.length + 1,
  memoMethod: (source) => read(source),
})

/** The programs that a command line would run. Never throws; the result is shared, so leave it unchanged. */
export const parseShell = (source: string): ShellScript =>
  source.length > MAX_COMMAND_LENGTH ? { commands: [], problem: 'too-large' } : recent.memo(source)
