// PowerShell is put into Bash, command for command, and the one shell reader then follows its variables, folders and flow.
import { matchAt } from '../../toolcall/text.js'
import { MAX_NESTING, type Original, type Span } from '../shell/command.js'
import { type Translation, tagged } from '../shell/translation.js'
import { filterOf, twinOf, twinOfMethod } from './cmdlets.js'
import { type Node, syntaxOf } from './grammar.js'
import { type Argument, bind } from './parameters.js'
import { endOfPiece, type ScannedCommand, scan } from './scan.js'
import {
  asArgument,
  asPath,
  globbed,
  quoted,
  textOf,
  UNTOLD,
  variable,
  variableName,
  type Word,
  wordIn,
} from './words.js'

interface Reading extends Omit<Translation, 'bash'> {
  source: string
  /** Those that are not translated yet, by where they start. */
  commands: Map<number, ScannedCommand>
  /** So that a part is translated once, however often its value is asked for. */
  parts: Map<number, Word[]>
  /** What `Set-Alias` has defined so far, by the name in lower case. */
  aliases: Map<string, string>
  depth: number
}

/** Each costs a round trip to the grammar. */
const MAX_PARTS = 2000

const textAt = ({ pos, end }: Span, { source }: Reading): string => source.slice(pos, end)
const lines = (statements: string[]): string => statements.filter(Boolean).join('\n')
/** `[[ … ]]` is no command, and its status is not known. */
const NOTHING = '[[ x ]]'
const maybe = (body: string): string => body && `case x in x) ${body}\n;; esac`
const output = (body: string): Word => (body ? [{ expansion: `$( ${body}\n)` }] : UNTOLD)
/** Runs `body`, and has a value that is not known. */
const after = (body: string): Word => (body ? [{ expansion: `\${?:+$( ${body}\n)}` }] : UNTOLD)

const step = (bash: string, span: Span, reading: Reading, more?: Partial<Original>): string =>
  tagged(bash, { text: textAt(span, reading), pos: span.pos, end: span.end, ...more }, reading.originals)

/** Hands `use` the syntax of a part of the source. Commands that the grammar has lost are added as `rest`. */
function withSyntax<T>(
  span: Span,
  outer: Reading,
  use: (root: Node, reading: Reading) => T,
): { made: T; rest: string } {
  if (outer.depth > MAX_NESTING || outer.parts.size > MAX_PARTS) throw new RangeError('too deep')
  const { masked, commands } = scan(textAt(span, outer))
  const moved = <Moved extends Span>(each: Moved): Moved => ({
    ...each,
    pos: each.pos + span.pos,
    end: each.end + span.pos,
  })
  const placed = (node: Node): Node => ({ ...moved(node), children: node.children.map(placed) })
  const reading = { ...outer, depth: outer.depth + 1, commands: new Map<number, ScannedCommand>() }
  for (const [at, command] of commands) {
    const redirects = command.redirects.map((each) => ({ ...each, target: each.target && moved(each.target) }))
    reading.commands.set(at + span.pos, { ...moved(command), words: command.words.map(moved), redirects })
  }
  const made = use(masked.trim() ? placed(syntaxOf(masked)) : { type: 'program', ...span, children: [] }, reading)
  return { made, rest: lines([...reading.commands.keys()].map((pos) => commandAt(pos, reading))) }
}

function script(span: Span, reading: Reading): string {
  const { made, rest } = withSyntax(span, reading, statement)
  return lines([made, rest])
}

function valuesAt(span: Span, reading: Reading): Word[] {
  const known = reading.parts.get(span.pos)
  if (known) return known
  const { made, rest } = withSyntax(span, reading, values)
  const words = rest ? [...made, after(rest)] : made
  reading.parts.set(span.pos, words)
  return words
}

const wordAt = ({ pos, end }: Span, reading: Reading): Word =>
  wordIn(reading.source, pos, end, (pos, end) => valuesAt({ pos, end }, reading)[0] ?? UNTOLD)

/** `(…)`, `@(…)`, `{…}` and `$file.Name` are expressions. `$dir\a` and `$dir.old\a` are text. */
const EXPRESSION = /^(?:@?[({]|\$[\w:]+(?:\.[a-z]\w*|\[[^\]]*\])+(?:\(.*\))?$)/is

const argumentAt = (span: Span, reading: Reading): Word[] =>
  EXPRESSION.test(textAt(span, reading)) ? valuesAt(span, reading) : [wordAt(span, reading)]

/** What `@name` stands for: the hash table or the list that the line last gave to `$name`. */
function splatted(span: Span, reading: Reading): Argument[] | undefined {
  const [, name] = /^@(\w+)$/.exec(textAt(span, reading)) ?? []
  const assigned =
    name && [...reading.source.slice(0, span.pos).matchAll(new RegExp(`\\$${name}\\s*=\\s*`, 'gi'))].at(-1)
  if (!assigned) return undefined
  const { source } = reading
  const start = assigned.index + assigned[0].length
  const valueAt = (pos: number) => {
    let end = pos
    while (end < span.pos && !/[;\r\n}]/.test(source[end] ?? '')) end = endOfPiece(source, end)
    return { end, values: end > span.pos ? [] : valuesAt({ pos, end }, reading) }
  }
  if (!source.startsWith('@{', start)) return valueAt(start).values.map((value) => ({ values: [value] }))
  const args: Argument[] = []
  for (let at = start + 2; ; ) {
    const key = matchAt(/[\s;]*['"]?(\w+)['"]?\s*=\s*/y, source, at)
    if (!key || at >= span.pos) return args
    const { end, values } = valueAt(at + key[0].length)
    args.push({ name: key[1], values })
    at = end
  }
}

function argumentsOf(words: Span[], reading: Reading): Argument[] {
  const { source } = reading
  const args: Argument[] = []
  let continues = false
  for (const { pos, end } of words) {
    const spread = splatted({ pos, end }, reading)
    if (spread) {
      args.push(...spread)
      continue
    }
    const [option = '', name] = /^[-–—]([a-z]+)(?::|$)/i.exec(source.slice(pos, end)) ?? []
    if (name || !(continues || source[pos] === ',') || !args.length) args.push({ name, values: [] })
    for (
      let start = pos + option.length, at = start;
      at <= end;
      at = at < end ? Math.min(end, endOfPiece(source, at)) : end + 1
    ) {
      if (at < end && source[at] !== ',') continue
      if (at > start) args.at(-1)?.values.push(...argumentAt({ pos: start, end: at }, reading))
      start = at + 1
    }
    continues = /[,:]/.test(source[end - 1] ?? '') && (source[end - 1] === ',' || option.length === end - pos)
  }
  return args
}

const blockIn = (span: Span, reading: Reading): Span | undefined =>
  reading.source[span.pos] === '{' ? { pos: span.pos + 1, end: span.end - 1 } : undefined

function redirectsOf({ redirects }: ScannedCommand, reading: Reading): string {
  return redirects
    .map(({ stream, operator, target }) => {
      const from = stream === '*' ? (target ? '&' : '2') : stream
      const isNull = target && /^(\$null|nul)$/i.test(textAt(target, reading))
      return ` ${from}${operator}${isNull ? '/dev/null' : target ? quoted(asPath(argumentAt(target, reading)[0] ?? [])) : ''}`
    })
    .join('')
}

const RUNS_BLOCK = /^(\.|measure-command|invoke-command|icm)$/i

/** The command that starts at `pos`. `input` is what a pipe brings it. */
function commandAt(pos: number, reading: Reading, input?: Word[] | 'unknown'): string {
  const command = reading.commands.get(pos)
  if (!command) return ''
  reading.commands.delete(pos)
  const bash = commandOf(command, reading, input)
  return command.background ? `{ ${bash} & }` : bash
}

function commandOf(command: ScannedCommand, reading: Reading, input?: Word[] | 'unknown'): string {
  const [first, ...rest] = command.words
  // `. git status` runs the program, as `&` does.
  if (first && rest[0] && textAt(first, reading) === '.' && /^[\w-]+$/.test(textAt(rest[0], reading)))
    return commandOf({ ...command, words: rest }, reading, input)
  const redirects = redirectsOf(command, reading)
  if (!first) return step(`cat${redirects}`, command, reading)
  const written = textAt(first, reading).replace(/^(['"])(\w+-\w+)\1$/, '$2')
  const alias = reading.aliases.get(written.toLowerCase())
  const name = alias ?? written
  const blocks = () =>
    lines(command.words.flatMap((word) => blockIn(word, reading) ?? []).map((block) => script(block, reading))) ||
    NOTHING
  if (name[0] === '{' || (RUNS_BLOCK.test(name) && rest.some((word) => blockIn(word, reading))))
    return `{ ${blocks()}\n}${redirects}`
  const isLoop = /^(%|foreach(-object)?)$/i.test(name)
  if (isLoop && /^delete$/i.test(textAt(rest.at(-1) ?? first, reading)))
    return step('xargs -I{} rm {}', command, reading, { cmdlet: 'ForEach-Object' })
  if (isLoop)
    return `while ${step('read psitem', first, reading, { cmdlet: 'ForEach-Object' })}; do ${blocks()}\ndone${redirects}`

  const words = command.words.map((span) => {
    const text = textAt(span, reading)
    const isCode = EXPRESSION.test(text) || text.includes('$(')
    const value = isCode ? text : textOf(wordAt(span, reading))
    return { ...span, text, value, glob: /^[^'"]*[*?]/.test(text) && !isCode, dynamic: isCode || /^[^']*\$/.test(text) }
  })
  if (/^(\?|where(-object)?)$/i.test(name))
    return step(filterOf(textAt(command, reading).slice(0, 500)) + redirects, command, reading, {
      cmdlet: 'Where-Object',
      words,
    })
  const args = argumentsOf(rest, reading)
  if (/^((set|new)-alias|sal|nal)$/i.test(name)) {
    const bound = bind(args, 'Name# Value# Scope= Option= Description= Force')
    const [short = '', target = ''] = ['Name', 'Value'].map((parameter) => textOf(bound.values(parameter)[0]))
    reading.aliases.set(short.toLowerCase(), reading.aliases.get(target.toLowerCase()) ?? target)
  }
  const { cmdlet, twin } = twinOf(name, args, input) ?? {}
  if (twin) return step(twin + redirects, command, reading, { cmdlet, words })

  const given = words.flatMap((word, index) =>
    word.text === '--%'
      ? []
      : (splatted(word, reading)?.flatMap((arg) => arg.values) ?? argumentAt(word, reading)).map((value) =>
          (word.glob ? globbed : quoted)(index ? asArgument(value) : asPath(value)),
        ),
  )
  if (words[0]) words[0].value = words[0].value.replaceAll('\\', '/')
  const program = cmdlet ?? (alias ? quoted(asPath([alias])) : given[0])
  return step([program, ...given.slice(1)].join(' ') + redirects, command, reading, { words })
}

const isCommand = ({ pos, type }: Node, reading: Reading): boolean =>
  /^command(_name)?$/.test(type) && reading.commands.has(pos)
const isStatement = (node: Node, reading: Reading): boolean =>
  isCommand(node, reading) ||
  /^(pipeline(_chain)?|assignment_expression|statement_(list|block))$|_statement$/.test(node.type)

/** Members that give the path or text of the object itself. */
const SAME_VALUE = /^(fullname|name|path|content|id|trim|trimend|tostring)$/i

function loop(name: string, list: Node, body: () => string, reading: Reading): string {
  const words = values(list, reading).map(asArgument).map(quoted).join(' ')
  return `for ${name} in ${words}; do ${body() || NOTHING}\ndone`
}

/** `(gci src).Where({ … })` gives what `gci src | Where-Object { … }` does. */
function whereCall(node: Node, reading: Reading): string | undefined {
  const [list, member] = node.children
  if (node.type !== 'invokation_expression' || !list || !member || !/^where$/i.test(textAt(member, reading)))
    return undefined
  const filter = filterOf(reading.source.slice(member.end, node.end).slice(0, 500))
  const tests = node.children.slice(2).map((test) => runBy(test, reading))
  return lines([...tests, `${pipeline([list], reading)} | ${step(filter, node, reading, { cmdlet: 'Where-Object' })}`])
}

/** `$files.ForEach({ ri $_ })`, with or without the round brackets. */
function forEachCall({ type, children: [list, member, ...rest] }: Node, reading: Reading): string | undefined {
  if (!list || !member) return undefined
  const isNamed = type === 'invokation_expression' && /^foreach$/i.test(textAt(member, reading))
  const block = isNamed ? rest[0] : type === 'invokation_foreach_expression' ? member : undefined
  return block && loop('psitem', list, () => runBy(block, reading), reading)
}

function methodCall(node: Node, reading: Reading): string | undefined {
  const [object, member, list] = node.children
  if (node.type !== 'invokation_expression' || !object || !member) return undefined
  const method = reading.source.slice(object.pos, member.end)
  if (/^delete$/i.test(textAt(member, reading)) && /^(\$(_|psitem)$|\((gi|get-item) )/i.test(textAt(object, reading))) {
    // Only a folder's `Delete` takes an argument.
    const paths = values(object, reading).map(quoted).join(' ')
    const twin = `rm${/\$true/i.test(reading.source.slice(member.end, node.end)) ? ' -r' : ''} ${paths}`
    return step(twin, node, reading, { cmdlet: 'Delete' })
  }
  if (!twinOfMethod(method, [])) return undefined
  const given = list?.children[0]
  const args = given?.type === 'argument_expression_list' ? given.children : (list?.children ?? [])
  const twin = twinOfMethod(
    method,
    args.map((arg) => values(arg, reading)[0] ?? UNTOLD),
  )
  return twin && lines([runBy(object, reading), step(twin, node, reading, { cmdlet: textAt(member, reading) })])
}

/** The commands that working out an expression runs. */
const runBy = (node: Node, reading: Reading): string =>
  isStatement(node, reading)
    ? statement(node, reading)
    : node.type === 'verbatim_string_characters'
      ? lines(
          wordAt(node, reading).map((part) =>
            typeof part !== 'string' && part.expansion.includes('$(') ? `[[ ${quoted([part])} ]]` : '',
          ),
        )
      : (forEachCall(node, reading) ??
        methodCall(node, reading) ??
        lines(node.children.map((child) => runBy(child, reading))))

/** `[Environment]::GetEnvironmentVariable('KEY')` is `$env:KEY`. */
const variableReadBy = (node: Node, reading: Reading): string | undefined =>
  node.type === 'invokation_expression'
    ? /^\[(?:system\.)?environment\]::getenvironmentvariable\(['"](\w+)['"][^()]*\)$/i.exec(textAt(node, reading))?.[1]
    : undefined

function values(node: Node, reading: Reading): Word[] {
  const { type, children } = node
  const name = variableReadBy(node, reading)
  if (name) return [variable(`env:${name}`)]
  const [first, second] = children
  if (
    (isStatement(node, reading) && children.length + Number(type !== 'statement_list') > 1) ||
    isCommand(node, reading)
  )
    return [output(statement(node, reading))]
  if (type === 'verbatim_string_characters') return [wordAt(node, reading)]
  if (/^(braced_)?variable$/.test(type)) return [variable(textAt(node, reading))]
  if (/(integer|real)_literal$/.test(type)) return [[textAt(node, reading)]]
  if (/^(program|statement_list|(parenthesized|sub|array|array_literal)_expression)$/.test(type))
    return children.flatMap((child) => values(child, reading))
  if (type === 'cast_expression' && second) return values(second, reading)
  if (
    /^(member_access|invokation_expression)$/.test(type) &&
    first &&
    second &&
    SAME_VALUE.test(textAt(second, reading))
  )
    return values(first, reading)
  if (/^additive/.test(type) && first && second && reading.source.slice(first.end, second.pos).includes('+'))
    return [[first, second].flatMap((side) => values(side, reading)[0] ?? UNTOLD)]
  const call = whereCall(node, reading) ?? methodCall(node, reading)
  return [
    call
      ? output(call)
      : after(type === 'script_block_expression' ? maybe(runBy(node, reading)) : runBy(node, reading)),
  ]
}

const LISTING = /^\((gci|ls|dir|get-childitem|gi|get-item)\b/i

function pipeline([head, ...rest]: Node[], reading: Reading): string {
  if (!head) return ''
  // `(gci src) | ri` removes what `gci src | ri` does.
  const inner = head.type === 'parenthesized_expression' && LISTING.test(textAt(head, reading)) && head.children[0]
  const first = inner && isCommand(inner, reading) ? inner : head
  const given = isCommand(first, reading) ? undefined : values(first, reading)
  const stages = rest
    .map((stage, index) => commandAt(stage.pos, reading, (!index && given) || 'unknown'))
    .filter(Boolean)
  const source = given ? step(`echo ${given.map(quoted).join(' ')}`, first, reading) : commandAt(first.pos, reading)
  return [source, ...stages].join(' | ')
}

function assignment(node: Node, reading: Reading): string {
  const [left, operator, right] = node.children
  if (!left || !operator || !right) return lines(node.children.map((child) => runBy(child, reading)))
  const target = textAt(left.type === 'cast_expression' ? (left.children[1] ?? left) : left, reading)
  if (!/^\$(\{[^}]+\}|[\w:]+)$/.test(target) || /^\$null$/i.test(target)) return runBy(right, reading)
  const words = values(right, reading)
  const name = variableName(target)
  if (name === 'erroractionpreference') return ''
  const [value = []] = textAt(operator, reading) === '=' ? words : [[...variable(target), ...(words[0] ?? [])]]
  if (/^\$\{?env:/i.test(target))
    return step(textOf(value) ? `export ${name}=${quoted(value)}` : `unset ${name}`, node, reading)
  return step(
    `${name}=${words.length > 1 ? `(${words.map(asArgument).map(quoted).join(' ')})` : quoted(asArgument(value))}`,
    node,
    reading,
  )
}

const condition = (node: Node, reading: Reading): string => `[[ ${quoted(after(runBy(node, reading)))} ]]`

function branches({ type, children }: Node, reading: Reading): string {
  const [test, body, ...rest] = children
  if (!test) return ''
  if (type === 'elseif_clauses') return lines(children.map((clause) => branches(clause, reading)))
  if (!body) return `else ${statement(test, reading) || NOTHING}`
  const head = `${type === 'if_statement' ? 'if' : 'elif'} ${condition(test, reading)}; then ${statement(body, reading) || NOTHING}`
  return lines([head, ...rest.map((clause) => branches(clause, reading))])
}

const descendants = (node: Node): Node[] => [node, ...node.children.flatMap(descendants)]

function definition(node: Node, reading: Reading): string {
  const [name, ...parts] = node.children
  const declared = parts
    .flatMap(descendants)
    .find(({ type }) => /^(function_parameter_declaration|param_block)$/.test(type))
  const names = (declared ? textAt(declared, reading) : '').match(/(?<=[(,\]]\s{0,20})\$\w+/g) ?? []
  const binding = names
    .slice(0, 9)
    .map((each, index) => `${variableName(each)}="$${index + 1}"`)
    .join(' ')
  const body = lines([
    declared && binding ? step(binding, declared, reading) : '',
    ...parts.map((part) => statement(part, reading)),
  ])
  return `function ${name ? textAt(name, reading).replace(/[^\w-]/g, '_') : '_'} { ${body || NOTHING}\n}`
}

function statement(node: Node, reading: Reading): string {
  const { type, children } = node
  const each = (read = statement) => children.map((child) => read(child, reading))
  if (isCommand(node, reading)) return commandAt(node.pos, reading)
  switch (type) {
    case 'pipeline':
      return children
        .map((child) =>
          child.type === 'pipeline_chain_tail'
            ? textAt(child, reading) || ';'
            : `{ ${statement(child, reading) || NOTHING}\n}`,
        )
        .join(' ')
    case 'pipeline_chain':
      return pipeline(children, reading)
    case 'assignment_expression':
      return assignment(node, reading)
    case 'if_statement':
      return children.length > 1 ? `${branches(node, reading)}\nfi` : lines(each(runBy))
    case 'foreach_statement': {
      const [name, list, body] = children.slice(-3)
      if (!name || !list || !body) return lines(each(runBy))
      return loop(variableName(textAt(name, reading)) || '_', list, () => statement(body, reading), reading)
    }
    case 'function_statement':
      return definition(node, reading)
    case 'flow_control_statement': {
      const [, keyword = '', status = ''] = /^(\w+) *(\d*)/.exec(textAt(node, reading).toLowerCase()) ?? []
      const ends = keyword === 'throw' ? 'exit 1' : keyword === 'exit' ? `exit ${status}` : ''
      return ends ? lines([...each(runBy), step(ends, node, reading)]) : lines(each())
    }
    case 'try_statement':
      return lines(
        children.map((child) =>
          child.type.startsWith('catch') ? maybe(runBy(child, reading)) : runBy(child, reading),
        ),
      )
    case 'program':
    case 'statement_list':
    case 'statement_block':
    case 'script_block':
    case 'parenthesized_expression':
    case 'sub_expression':
      return lines(each())
  }
  if (type.endsWith('_statement')) return maybe(lines(each(runBy)))
  // What is left is an expression, whose value is printed.
  return /variable$|string_characters$|^additive/.test(type) || variableReadBy(node, reading)
    ? step(`echo ${values(node, reading).map(quoted).join(' ')}`, node, reading)
    : runBy(node, reading)
}

/** Throws for a line that is nested too deeply. */
export function fromPowerShell(written: string): Translation {
  // PowerShell takes curly quotes for straight ones. Inside straight ones they are nearly always prose.
  const source = written.replace(/@(['"])\r?\n[\s\S]*?(?:\n\1@|$)|'[^']*'|"[^"]*"|[“”‘’]/g, (text) =>
    /^[“”]/.test(text) ? '"' : /^[‘’]/.test(text) ? "'" : text,
  )
  const reading: Reading = {
    source,
    originals: [],
    commands: new Map(),
    parts: new Map(),
    aliases: new Map(),
    depth: 0,
  }
  return { bash: script({ pos: 0, end: source.length }, reading), originals: reading.originals }
}
