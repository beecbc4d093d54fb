// The grammar reads statements and expressions well, but not a program's arguments: `git checkout -- a`, `./run.sh` and
// `--format=%h` are errors to it. So commands are split into words here, and it is shown `xxx` in their place.
import { matchAt } from '../../toolcall/text.js'
import type { Span } from '../shell/command.js'

export interface ScannedCommand extends Span {
  words: Span[]
  /** `operator` is without the stream's number. `2>&1` has no target. */
  redirects: { operator: string; stream: string; target?: Span }[]
  background?: boolean
}

const CLOSERS: Record<string, string> = { '(': ')', '{': '}' }
const COMMENT = /<#[\s\S]*?(?:#>|$)|#.*/y
const VERBATIM = /@'[ \t]*\r?\n[\s\S]*?(?:(?<=\n)'@|$)|@"[ \t]*\r?\n[\s\S]*?(?:(?<=\n)"@|$)|'[^']*'?|\$\{[^}]*\}?/y

/** The end of the string, brackets or escape that starts here, or else of this one character. */
export function endOfPiece(source: string, at: number): number {
  const first = source[at] ?? ''
  if (first === '`') return at + 2
  const closer = first === '"' ? first : CLOSERS[first]
  if (!closer) return at + (matchAt(VERBATIM, source, at)?.[0].length ?? 1)
  let next = at + 1
  while (next < source.length && source[next] !== closer) {
    if (first !== '"') {
      const comment = /[\s;({]/.test(source[next - 1] ?? '') && matchAt(COMMENT, source, next)
      next = comment ? next + comment[0].length : endOfPiece(source, next)
    } else if (source.startsWith('$(', next)) next = endOfPiece(source, next + 1)
    else next += source[next] === '`' ? 2 : 1
  }
  return Math.min(next + 1, source.length)
}

const GAP = /(?:[^\S\r\n]|`\r?\n|<#[\s\S]*?(?:#>|$))*/y
const REDIRECT = /([\d*]?)(>>?)(&\d)?/y
const ENDS_WORD = /[\s;|&)}]|`[\r\n]/y
/** `gci|%{…}` and `Write-Host("a")` need no space after the name. */
const ENDS_NAME = /[\s;|&)}{]|(?<![$@])\(|`[\r\n]/y

function wordAt(source: string, pos: number, ending = ENDS_WORD): Span {
  let end = pos
  while (end < source.length && !matchAt(ending, source, end)) end = endOfPiece(source, end)
  return { pos, end: Math.min(end, source.length) }
}

function commandAt(source: string, pos: number): ScannedCommand {
  const afterGap = (at: number) => at + (matchAt(GAP, source, at)?.[0].length ?? 0)
  const isCall = source[pos] === '&'
  const command: ScannedCommand = { pos, end: pos + Number(isCall), words: [], redirects: [] }
  for (let at = afterGap(command.end); at < source.length && source[at] !== '#'; at = afterGap(command.end)) {
    const [sign, stream = '', operator = '', merged] = matchAt(REDIRECT, source, at) ?? []
    const word = sign
      ? wordAt(source, afterGap(at + sign.length))
      : wordAt(source, at, command.words.length || isCall ? ENDS_WORD : ENDS_NAME)
    if (sign)
      command.redirects.push({
        stream,
        operator: merged ? operator + merged : operator,
        target: merged ? undefined : word,
      })
    else if (word.end > at) command.words.push(word)
    else break
    command.end = sign && merged ? at + sign.length : word.end
  }
  const next = afterGap(command.end)
  return source[next] === '&' && source[next + 1] !== '&' ? { ...command, end: next + 1, background: true } : command
}

const KEYWORD =
  /(?:if|elseif|else|switch|foreach(?=\s*\()|for|while|do|until|try|catch|finally|trap|function|filter|param|begin|process|end|class|enum|break|continue|return|throw|exit|in)(?![\w.\\/-])/iy
const STARTS_COMMAND = /[\p{L}_./\\~%?]|&(?!&)|\d+z/uy
const TOKEN = /\s|`\r?\n|[$@](?:\w+:)?\w+|\$\{[^}]{0,200}\}|@\{|&&|\|\||[\w-]+|\[[\w.]+\([^\]\n]{0,200}\]|[\s\S]/y
/** A command may follow these. */
const LEADS = /^(?:[;({}|=\n]|&&|\|\||in|return|throw)$/i

/** `masked` is as long as `source`, and `commands` are by where they start. Those inside a command's words are left out. */
export function scan(source: string): { masked: string; commands: Map<number, ScannedCommand> } {
  const commands = new Map<number, ScannedCommand>()
  const open: string[] = []
  let masked = ''
  let previous = ';'
  while (masked.length < source.length) {
    const at = masked.length
    const isKey = open.at(-1) === '@{' && /^[;\n]$/.test(previous)
    const mayStart =
      LEADS.test(previous) && !isKey && !(previous === '}' && source[at - 1] === '}' && source[at] === '.')
    const isCommand =
      mayStart && matchAt(STARTS_COMMAND, source, at) && (previous === '|' || !matchAt(KEYWORD, source, at))
    const comment = matchAt(COMMENT, source, at)?.[0]
    if (comment) masked += ' '.repeat(comment.length)
    else if (isCommand || matchAt(REDIRECT, source, at)) {
      // `"a" > b` becomes a pipe into a command that is only a redirect.
      const command = commandAt(source, at)
      if (!isCommand) masked += '|'
      commands.set(masked.length, command)
      masked = masked.padEnd(command.end - Number(command.background ?? 0), 'x') + (command.background ? ';' : '')
      previous = command.background ? ';' : 'x'
    } else if (matchAt(/@?['"]/y, source, at)) {
      let end = endOfPiece(source, at)
      while (/['"]/.test(source[at] ?? '') && source[end] === source[at]) end = endOfPiece(source, end)
      masked += `'${'x'.repeat(Math.max(0, end - at - 2))}'`
      previous = 'x'
    } else {
      const token = matchAt(TOKEN, source, at)?.[0] ?? ' '
      if (/^(@?\{|\()$/.test(token)) open.push(token)
      else if (token === '}' || token === ')') open.pop()
      // A pipe may end a line, or start the next.
      const isPiped = token === '\n' && (previous === '|' || matchAt(/\n[ \t]*\|/y, source, at))
      const isGap = /^(?:[^\S\n]|`\r?\n)$/.test(token) || isPiped
      // The grammar knows `1kb` but not `1KB`, and takes the method in `.ForEach(…)` for a keyword.
      if (previous === '.' && matchAt(/foreach\(/iy, source, at)) masked += 'x'.repeat(token.length)
      else masked += isGap ? ' '.repeat(token.length) : /^\d/.test(token) ? token.toLowerCase() : token
      if (!isGap) previous = token
    }
  }
  return { masked, commands }
}
