import { cachedPerObject } from '../toolcall/cache.js'
import { readOptions, valuesOf } from './options.js'
import { mark, type ShellCommand, TOPLEVEL } from './shell/command.js'
import { marked, plain, type Value } from './shell/words.js'

const withLineBreaks = (text: string): string => text.replace(/\\[n0]/g, '\n').replaceAll('\\t', '\t')

function formatted([format = '', ...values]: string[]): string {
  const fill = () => withLineBreaks(format).replace(/%[sbq]/g, () => values.shift() ?? '')
  let text = fill()
  while (values.length && /%[sbq]/.test(format) && text.length < 100_000) text += fill()
  return text
}

function printed(command: ShellCommand, input: Value | undefined): Value | undefined {
  const { program, argv } = command
  const text = (value: string) => ({ ...plain(value), dynamic: argv.some((word) => word.dynamic) })
  const options = () => readOptions(argv)
  switch (program) {
    case 'echo':
      return text(
        withLineBreaks(
          valuesOf(argv)
            .join(' ')
            .replace(/^(-[neE]+ )+/, ''),
        ),
      )
    case 'printf':
      return text(formatted(valuesOf(argv)))
    case 'cat':
      return options().operands.every(({ value }) => value === '-') ? input : undefined
    case 'tee':
      return input
    case 'base64':
      return input && options().has('-d', '-D', '--decode')
        ? plain(Buffer.from(input.value, 'base64').toString())
        : undefined
    case 'pwd':
      return marked(command.workdir)
    case 'dirname':
      return argv[0] && { ...argv[0], value: `${argv[0].value}/..` }
    case 'mktemp':
      return marked(`${mark('TMPDIR')}/mktemp`)
    case 'which':
    case 'command':
    case 'realpath':
      return options().operands[0]
    case 'git':
      return valuesOf(argv).join(' ') === 'rev-parse --show-toplevel' ? marked(TOPLEVEL) : undefined
    default:
      return undefined
  }
}

/** The text that a command is given on stdin, where the line itself holds it. */
export const inputOf = (command: ShellCommand): Value | undefined =>
  command.stdin === undefined
    ? command.pipedFrom && outputOf(command.pipedFrom)
    : { ...plain(command.stdin), dynamic: command.stdin.includes('${') }

/** The text that a command prints, where the line itself tells it. */
export const outputOf = cachedPerObject((command: ShellCommand): Value | undefined =>
  printed(command, inputOf(command)),
)

/** In `echo a | tee b`, what is written comes from `echo`. */
export const writerOf = (command: ShellCommand): ShellCommand =>
  (/^(tee|cat)$/.test(command.program) && command.pipedFrom) || command
