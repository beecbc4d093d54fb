import { type ParsedScript, parse, type Word, type WordPart } from 'unbash'
import { mark, type ShellWord, UNKNOWN } from './command.js'

/** More values than this for one word, and the word counts as unknown. */
const MAX_VALUES = 256
const MAX_BRACE_LENGTH = 1000

export type Value = Omit<ShellWord, 'text'>

/** What the line has told so far. A variable has several values when it is a loop's or an array. */
export interface KnownValues {
  variable(name: string): Value[] | undefined
  output(script: ParsedScript): Value | undefined
  /** Counts work against the line's budget, and throws when that is spent. */
  spend(characters: number): void
}

export const plain = (value: string): Value => ({ value, glob: false, dynamic: false })
export const marked = (value: string): Value => ({ value, glob: false, dynamic: true })
export const literal = (text: string): ShellWord => ({ value: text, glob: false, dynamic: false, text })

const isDynamic = (part: WordPart): boolean =>
  part.type === 'DoubleQuoted'
    ? part.parts.some(isDynamic)
    : part.type.endsWith('Expansion') || part.type === 'ProcessSubstitution'

export const asWritten = ({ value, text, parts }: Word): ShellWord => ({
  value,
  text,
  glob: parts?.some((part) => part.type === 'Glob' || part.type === 'ExtendedGlob') ?? false,
  dynamic: parts?.some(isDynamic) ?? false,
})

/** The words of a piece of text, read as a shell would read arguments. */
export function wordsIn(text: string): Word[] {
  const command = parse(`: ${text}`).commands[0]?.command
  return command?.type === 'Command' ? command.args.filter((arg) => arg.type === 'Word') : []
}

function braceValues(text: string, known: KnownValues): Value[] {
  if (text.length > MAX_BRACE_LENGTH || !text.includes(',')) return [marked(UNKNOWN)]
  const choices = ['']
  let depth = 0
  for (const character of text.slice(1, -1)) {
    depth += Number(character === '{') - Number(character === '}')
    choices.push(character === ',' && !depth ? '' : choices.pop() + character)
  }
  return choices.flatMap((choice) => {
    known.spend(choice.length)
    const [word] = wordsIn(choice)
    return word ? expandWord(word, known) : [plain('')]
  })
}

const variable = (name: string, known: KnownValues): Value[] =>
  known.variable(name) ?? [marked(/^\w+$/.test(name) ? mark(name) : UNKNOWN)]

function partValues(part: WordPart, known: KnownValues): Value[] {
  switch (part.type) {
    case 'DoubleQuoted':
    case 'LocaleString':
      return expandParts(part.parts, known)
    case 'Glob':
    case 'ExtendedGlob':
      return [{ value: part.text, glob: true, dynamic: false }]
    case 'BraceExpansion':
      return braceValues(part.text, known)
    case 'SimpleExpansion':
      return variable(part.text.slice(1), known)
    case 'ParameterExpansion': {
      const { parameter, operation, prefix } = part
      if (prefix || (operation && (operation.type !== 'Default' || operation.operator.includes('+')))) break
      if (!operation || known.variable(parameter) || parameter === 'HOME') return variable(parameter, known)
      // `${DIR:?}` cannot be empty, so it gets no name that could be taken for an unset one.
      return operation.operator.includes('?') ? [marked(UNKNOWN)] : expandWord(operation.operand, known)
    }
    case 'CommandExpansion':
      return [(part.script && known.output(part.script)) ?? marked(UNKNOWN)]
    case 'ArithmeticExpansion':
    case 'ProcessSubstitution':
      break
    default:
      return [plain(part.value)]
  }
  return [marked(UNKNOWN)]
}

export function expandParts(parts: readonly WordPart[], known: KnownValues): Value[] {
  const [only] = parts
  if (parts.length === 1 && (only?.type === 'Literal' || only?.type === 'SingleQuoted')) return [plain(only.value)]
  if (parts.length === 1 && only?.type === 'DoubleQuoted') return expandParts(only.parts, known)
  let values = [plain('')]
  for (const part of parts) {
    const found = partValues(part, known)
    const endings = values.length * found.length > MAX_VALUES ? [marked(UNKNOWN)] : found
    values = values.flatMap((start) =>
      endings.map((end) => {
        if (part.type.endsWith('Expansion')) known.spend(end.value.length + 1)
        return {
          ...start,
          ...end,
          value: start.value + end.value,
          glob: start.glob || end.glob,
          dynamic: start.dynamic || end.dynamic,
        }
      }),
    )
  }
  return values
}

/** The values of a word that is not split, such as the right side of an assignment. */
export function expandWord(word: Word, known: KnownValues): Value[] {
  const values = word.parts ? expandParts(word.parts, known) : [plain(word.value)]
  const [tilde, user] = /^~([\w.-]*)(?=\/|$)/.exec(word.text) ?? []
  if (tilde === undefined) return values
  const home = user ? `/home/${user}`.replace('/home/root', '/root') : mark('HOME')
  return values.map((each) => ({ ...each, value: home + each.value.slice(tilde.length), dynamic: true }))
}

/** The arguments that a word becomes. */
export function expandArgument(word: Word, known: KnownValues): ShellWord[] {
  const { text, parts } = word
  if (!parts && text[0] !== '~') return [{ value: word.value, glob: false, dynamic: false, text }]
  const values = expandWord(word, known)
  const splits =
    parts?.every(({ type }) => /^(Literal|(Simple|Parameter|Command)Expansion)$/.test(type)) && !text.includes('\\')
  if (!splits) return values.map((value) => ({ ...value, text }))
  return values.flatMap((whole) =>
    (whole.value.match(/\S+/g) ?? []).map((piece) => ({ ...whole, value: piece, text, glob: piece.includes('*') })),
  )
}
