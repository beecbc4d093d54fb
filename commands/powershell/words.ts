import { singleQuoted } from '../../platform/shell-words.js'
import { matchAt } from '../../toolcall/text.js'
import { endOfPiece } from './scan.js'

/** Literal text, and Bash expansions such as `${HOME}`. */
export type Word = (string | { expansion: string })[]

export const UNTOLD: Word = [{ expansion: '$?' }]

export const expansionOf = (name: string): Word => [{ expansion: `\${${name}}` }]

/** The word with `${NAME}` in place of its expansions. */
export const textOf = (word: Word = []): string =>
  word.map((part) => (typeof part === 'string' ? part : part.expansion)).join('')

const quote = (text: string): string => (/^[\w/.:@+-]+$/.test(text) ? text : singleQuoted(text))

const spell = (word: Word, literal: (text: string) => string): string =>
  word.map((part) => (typeof part === 'string' ? part && literal(part) : `"${part.expansion}"`)).join('') || "''"

/** As one Bash word. */
export const quoted = (word: Word): string => spell(word, quote)

/** As a Bash glob: in a path, PowerShell's wildcards work inside quotes too. */
export const globbed = (word: Word): string => spell(word, (text) => text.replace(/[^*?]+/g, quote))

/** `~\a` is `${HOME}/a`, and `\\?\C:\a` is `C:/a`. */
export function asPath(word: Word): Word {
  const [first = '', ...rest] = word.map((part) => (typeof part === 'string' ? part.replaceAll('\\', '/') : part))
  if (typeof first !== 'string') return [first, ...rest]
  return /^~(\/|$)/.test(first)
    ? [...expansionOf('HOME'), first.slice(1), ...rest]
    : [first.replace(/^\/\/\?\//, ''), ...rest]
}

const PATH = /^(?:[\w-]+=)?(?:[a-z]:|~|\.\.?|\$\{\w+\}|[\w.@-]{2,})(?:\\[\w .@*?${}()-]*)+$|^~(\/|$)/i

/** A program's argument: `src\a.ts` is a path, and `\d+` is not. */
export const asArgument = (word: Word): Word => (PATH.test(textOf(word).slice(0, 1000)) ? asPath(word) : word)

const HOME = expansionOf('HOME')
const KNOWN_VARIABLES = new Map<string, Word>([
  ['home', HOME],
  ['env:userprofile', HOME],
  ['env:appdata', [...HOME, '/AppData/Roaming']],
  ['env:localappdata', [...HOME, '/AppData/Local']],
  ['profile', [...HOME, '/Documents/PowerShell/Microsoft.PowerShell_profile.ps1']],
  ['env:temp', expansionOf('TMPDIR')],
  ['env:tmp', expansionOf('TMPDIR')],
  ['tmpdir', expansionOf('TMPDIR')],
  ['env:systemroot', ['C:/Windows']],
  ['env:windir', ['C:/Windows']],
  ['pwd', expansionOf('PWD')],
  ['lastexitcode', UNTOLD],
  ['?', UNTOLD],
  ['null', ['']],
  ['true', ['true']],
  ['false', ['false']],
])

/** The Bash name for `$Out`, `$script:out` or `$env:OUT`. Only the environment's names keep their case. */
export function variableName(written: string): string {
  const name = written.replace(/^[$@]\{?|\}$/g, '')
  if (/^env:/i.test(name))
    return name
      .slice(4)
      .replace(/^path$/i, 'PATH')
      .replace(/\W|^\d/g, '_')
  return name
    .toLowerCase()
    .replace(/^\w+:/, '')
    .replace(/^_$/, 'psitem')
    .replace(/\W|^\d/g, '_')
}

export const variable = (written: string): Word =>
  KNOWN_VARIABLES.get(written.replace(/^[$@]\{?|\}$/g, '').toLowerCase()) ?? expansionOf(variableName(written))

const VARIABLE = /\$(?:\{[^}]+\}|(?:(?:env|script|global|local|using):)?\w+|\?)/iy
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '0': '' }

/** A string or a bare word, from `pos` to `end`. `inner` reads a `$(…)` in it. */
export function wordIn(source: string, pos: number, end: number, inner: (pos: number, end: number) => Word): Word {
  const word: Word = []
  const add = (text: string) => word.push(typeof word.at(-1) === 'string' ? word.pop() + text : text)
  const [opening, hereQuote] = matchAt(/@(['"])[ \t]*\r?\n/y, source, pos) ?? []
  let [at, last, quote] = [pos, end, '']
  if (opening) [at, last] = [pos + opening.length, end - (source[end - 4] === '\r' ? 4 : 3)]
  if (hereQuote === "'") return [source.slice(at, last)]
  while (at < last) {
    const sign = source[at] ?? ''
    const name = sign === '$' && quote !== "'" && matchAt(VARIABLE, source, at)?.[0]
    let next = at + 1
    if (name) {
      word.push(...variable(name))
      next = at + name.length
    } else if (quote !== "'" && source.startsWith('$(', at)) {
      next = endOfPiece(source, at + 1)
      word.push(...inner(at, next))
    } else if ((sign === '`' && quote !== "'") || (sign === quote && source[next] === quote && next < last)) {
      const escaped = source[next++] ?? ''
      add(ESCAPES[escaped] ?? escaped)
    } else if (sign === quote) quote = ''
    else if (!quote && !opening && /['"]/.test(sign)) quote = sign
    else add(sign)
    at = next
  }
  return word
}
