// The line that `cmd /c` is given, put into Bash as PowerShell's lines are.
import type { Original } from '../shell/command.js'
import { type Translation, tagged } from '../shell/translation.js'
import { asArgument, asPath, globbed, quoted, textOf, variable, variableName, type Word } from './words.js'

const TOKEN = /&&|\|\||[&|]|\d?>>?(?:&\d)?|<|(?:"[^"]*"?|\^.|[^\s&|<>"])+/g
const JOINERS: Record<string, string> = { '&': ';', '&&': '&&', '||': '||', '|': '|' }
const SWITCHES = /^(\/\/?[a-z-]{1,2}(:\S*)?)+$/i

/** `${NAME}` is what the outer shell could not fill in. */
const wordOf = (text: string): Word =>
  text
    .replace(/"|\^(.)/g, '$1')
    .split(/(%\w+%|\$\{[\w?]+\})/)
    .flatMap((part, index) => (index % 2 ? variable(part[0] === '%' ? `$env:${part.slice(1, -1)}` : part) : part || []))

function twinOf(name: string, args: Word[]): string {
  const has = (letter: string) =>
    args.some((arg) => SWITCHES.test(textOf(arg)) && textOf(arg).toLowerCase().split('/').includes(letter))
  const operands = args.filter((arg) => !SWITCHES.test(textOf(arg))).map((arg) => globbed(asPath(arg)))
  const paths = operands.join(' ')
  switch (name.toLowerCase()) {
    case 'rd':
    case 'rmdir':
      return `${has('s') ? 'rm -r' : 'rmdir'} ${paths}`
    case 'del':
    case 'erase':
      // `del /s *.log` looks in every folder, and `del /s src` empties one.
      return has('s')
        ? `rm -r ${operands.map((path) => path.replace(/(?<=^|\/)(?=[^/']*\*[^/']*$)/, '**/')).join(' ')}`
        : `rm ${paths}`
    case 'copy':
    case 'xcopy':
      return `cp ${paths}`
    case 'move':
      return `mv ${paths}`
    case 'type':
      return `cat ${paths}`
    case 'dir':
      return `ls ${paths}`
    case 'cd':
    case 'chdir':
      return `cd ${paths || '.'}`
    case 'md':
    case 'mkdir':
      return `mkdir -p ${paths}`
    case 'set': {
      const [, key, value] = /^(\w+)=(.*)/s.exec(args.map(textOf).join(' ')) ?? []
      return key ? `export ${variableName(`env:${key}`)}=${quoted(wordOf(value ?? ''))}` : `printenv ${paths}`
    }
    default:
      return [quoted(asPath([name])), ...args.map((arg) => globbed(asArgument(arg)))].join(' ')
  }
}

/** `call a.bat`, and the test in `if exist dist rd /s dist`. */
const PREFIX = /^(?:[@(]|call |start (?:"[^"]*" )?(?:\/\w+ )*|if (?:not )?exist (?:"[^"]*"|\S+) +)+/i

function commandOf(written: string, originals: Original[]): string {
  const text = written
    .trim()
    .replace(PREFIX, '')
    .replace(/^([^(]*)\)$/, '$1')
  const words: Word[] = []
  let redirects = ''
  const tokens: string[] = text.match(TOKEN)?.reverse() ?? []
  for (let token = tokens.pop(); token; token = tokens.pop()) {
    if (!/^\d?[<>]/.test(token)) words.push(wordOf(token))
    else if (token.includes('&')) redirects += ` ${token}`
    else redirects += ` ${token}${quoted(asPath(wordOf((tokens.pop() ?? '').replace(/^nul$/i, '/dev/null'))))}`
  }
  const [name = [':'], ...args] = words
  return tagged(twinOf(textOf(name), args) + redirects, { text }, originals)
}

export function fromCmd(source: string): Translation {
  const originals: Original[] = []
  let [bash, start] = ['', 0]
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    if (!Object.hasOwn(JOINERS, token)) continue
    bash += `${commandOf(source.slice(start, index), originals)} ${JOINERS[token]} `
    start = index + token.length
  }
  return { bash: bash + commandOf(source.slice(start), originals), originals }
}
