// The line that `cmd /c` is given, put into Bash as PowerShell's lines are.
import { MAX_NESTING, type Original } from '../shell/command.js'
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

/** `for /r src %f in (*.log) do`, with its switch, the switch's value, the variable and the list. */
const FOR = /^\s*@?for +(?:\/([a-z]) +(?:("[^"]*"|[^\s%]+) +)?)?%%?([a-z]) +in *\(([^)]*)\) *do\b/i

/** The Bash words that a `for` loops over. `/r` looks in every folder, and `/f` reads a file or a command's output. */
function loopedOver([, kind = '', folder = '.', , list = '']: string[], originals: Original[]): string {
  if (/f/i.test(kind))
    return `$(${commandOf(/^['`](.*)['`]$/s.exec(list.trim())?.[1] ?? `type ${list}`, [], originals)})`
  const above = /r/i.test(kind) ? `${globbed(asPath(wordOf(folder)))}/**/` : ''
  return (list.match(/"[^"]*"|[^\s,;]+/g) ?? []).map((item) => above + globbed(asPath(wordOf(item)))).join(' ')
}

/** `variables` are those of the loops around it: `f` for `%f`, `%%f` and `%~nf`. */
function commandOf(written: string, variables: string[], originals: Original[]): string {
  const text = written
    .trim()
    .replace(PREFIX, '')
    .replace(/^([^(]*)\)$/, '$1')
  const filled = variables.reduce(
    (line, name) => line.replace(new RegExp(`%%?(?:~[a-z]{0,8})?${name}(?!\\w*%)`, 'g'), `\${${name}}`),
    text,
  )
  const words: Word[] = []
  let redirects = ''
  const tokens: string[] = filled.match(TOKEN)?.reverse() ?? []
  for (let token = tokens.pop(); token; token = tokens.pop()) {
    if (!/^\d?[<>]/.test(token)) words.push(wordOf(token))
    else if (token.includes('&')) redirects += ` ${token}`
    else redirects += ` ${token}${quoted(asPath(wordOf((tokens.pop() ?? '').replace(/^nul$/i, '/dev/null'))))}`
  }
  const [name = [':'], ...args] = words
  return tagged(twinOf(textOf(name), args) + redirects, { text }, originals)
}

/** Throws for a line that is nested too deeply. */
export function fromCmd(source: string): Translation {
  const originals: Original[] = []
  const variables: string[] = []
  let [bash, start] = ['', 0]
  function takeCommand(end?: number): void {
    let text = source.slice(start, end)
    for (let loop = FOR.exec(text); loop; loop = FOR.exec(text)) {
      if (variables.length >= MAX_NESTING) throw new RangeError('too deep')
      const [head, , , name = ''] = loop
      bash += `for ${name.toLowerCase()} in ${loopedOver(loop, originals)}; do `
      variables.push(name)
      text = text.slice(head.length)
    }
    bash += commandOf(text, variables, originals)
  }
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    if (!Object.hasOwn(JOINERS, token)) continue
    takeCommand(index)
    bash += ` ${JOINERS[token]} `
    start = index + token.length
  }
  takeCommand()
  // A loop's body goes on to the end of the line.
  return { bash: bash + '; done'.repeat(variables.length), originals }
}
