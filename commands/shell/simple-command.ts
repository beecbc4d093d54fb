import type { Assignment, Redirection } from 'unbash'
import type { Options } from '../options.js'
import { inputOf } from '../output.js'
import { programName, unwrap } from '../wrappers.js'
import { FED, MAX_NESTING, type ShellCommand, type ShellWord, UNKNOWN } from './command.js'
import { knownValuesIn, type Scope, spend, within } from './scope.js'
import type { SimpleCommand } from './translation.js'
import { asWritten, expandArgument, expandParts, expandWord, literal, marked, type Value } from './words.js'

/** A word costs as much to read as this many characters of plain text. */
const WORD_COST = 80

/** The redirects and stdin that a scope has once these are added to its own. */
export function withRedirects(added: readonly Redirection[], scope: Scope): Pick<Scope, 'redirects' | 'stdin'> {
  const known = knownValuesIn(scope)
  let { redirects, stdin } = scope
  for (const redirect of added) {
    if (redirect.type === 'HereDoc') {
      const { parts, text } = redirect.body
      stdin = (parts && expandParts(parts, known)[0]?.value) ?? text
    } else if (!redirect.target) continue
    else if (redirect.type === 'HereString') stdin = expandWord(redirect.target, known)[0]?.value
    else {
      const target = asWritten(redirect.target)
      const resolved = expandWord(redirect.target, known).map((value) => ({ ...target, ...value }))
      const fd = redirect.descriptor?.type === 'FileDescriptor' ? redirect.descriptor.value : undefined
      spend(scope, redirects.length)
      redirects = [
        ...redirects,
        ...resolved.map((word) => ({ operator: redirect.operator, fd, target, resolved: word })),
      ]
    }
  }
  return { redirects, stdin }
}

const fill = (words: ShellWord[], slot: string, names: Value[]): ShellWord[] =>
  words.flatMap((word) =>
    word.value.includes(slot)
      ? names.map((name) => ({ ...word, value: word.value.split(slot).join(name.value), dynamic: true }))
      : [word],
  )

const MAX_FED_NAMES = 64

function fedByXargs(words: ShellWord[], options: Options, input: Value | undefined): ShellWord[] {
  const listed = input?.value.match(/[^\s\0]+/g)?.map((value) => ({ ...input, value })) ?? []
  const names = listed.length && listed.length <= MAX_FED_NAMES ? listed : [marked(FED)]
  const slot = options.values('-I', '-J', '--replace')[0]?.value || (options.has('-i', '--replace') ? '{}' : undefined)
  return slot ? fill(words, slot, names) : words.concat(names.map((name) => ({ ...name, text: '' })))
}

/** An argument of `export` or `alias`, without its quotes. */
const declared = ({ name, value, text }: Assignment): ShellWord => ({
  ...literal(text),
  value: value.type === 'Word' ? `${name}=${value.value}` : text,
})

function peelWritten(words: ShellWord[], layers: number): ShellWord[] {
  const inner = layers ? unwrap(words) : undefined
  return inner ? peelWritten(inner.words, layers - 1) : words
}

/** Completes a command from its words, with its wrappers peeled off. */
export function fillIn(command: ShellCommand, node: SimpleCommand, scope: Scope): void {
  const known = knownValuesIn(scope)
  const nodes = node.name ? [node.name, ...node.args] : node.args
  spend(scope, nodes.length * WORD_COST)
  const { redirects, stdin } = node.redirects.length ? withRedirects(node.redirects, scope) : scope
  command.redirects = redirects
  command.stdin = stdin
  // Every word of every call comes by here, and `flatMap` is several times slower.
  let words: ShellWord[] = []
  for (const word of nodes)
    for (const each of word.type === 'Word' ? expandArgument(word, known) : [declared(word)]) words.push(each)
  if (scope.fedBy) words = fill(words, '{}', [marked(FED)])
  for (const item of node.prefix) {
    if (item.type === 'Assignment') command.env[item.name] = item.value.type === 'Word' ? item.value.value : ''
  }

  for (let inner = unwrap(words); inner; inner = unwrap(words)) {
    if (command.wrappers.length >= MAX_NESTING) {
      scope.reading.script.problem = 'too-deep'
      break
    }
    spend(scope, words.length * WORD_COST)
    const wrapper = programName(words[0]?.value ?? '')
    command.wrappers = [...command.wrappers, wrapper]
    Object.assign(command.env, inner.env)
    if (inner.folder) command.workdir = within(command.workdir, inner.folder.value)
    if (wrapper.endsWith('xargs')) {
      command.fedBy = command.pipedFrom
      const lists = inner.options
        .values('-a', '--arg-file')
        .map((target) => ({ operator: '<', target, resolved: target }))
      command.redirects = [...command.redirects, ...lists]
    }
    words = wrapper.endsWith('xargs') ? fedByXargs(inner.words, inner.options, inputOf(command)) : inner.words
  }

  const written = nodes.map((word) => (word.type === 'Word' ? asWritten(word) : literal(word.text)))
  const [name, ...args] = peelWritten(written, command.wrappers.length - scope.wrappers.length)
  const [program, ...argv] = words
  command.path = (program?.dynamic && name?.dynamic ? name : program)?.value ?? ''
  command.program = programName(program?.value.endsWith(UNKNOWN) ? command.path : (program?.value ?? ''))
  command.args = name?.value === command.path || name?.value.startsWith('~') ? args : argv
  command.argv = argv
}
