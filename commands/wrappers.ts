import type { ShellWord } from '../toolcall/shell/command.js'
import { asWritten, wordsIn } from '../toolcall/shell/words.js'
import { type Options, readOptions } from './options.js'

interface Wrapper {
  /** Options that take a value. */
  valued?: string
  /** Words of its own between the options and the wrapped program. */
  operands?: number
  /** Options with which it runs nothing, or no program. */
  inert?: string[]
  /** Options that name the folder to run in. */
  chdir?: string[]
}

const WRAPPERS = new Map<string, Wrapper>([
  [
    'sudo',
    {
      valued: '-u -g -p -C -D -h -R -T -U -r -t --user --group --chdir --prompt --host --role --type',
      inert: ['-l', '-e', '--list'],
      chdir: ['-D', '--chdir'],
    },
  ],
  ['env', { valued: '-u -C -S -P --unset --chdir --split-string', chdir: ['-C', '--chdir'] }],
  ['xargs', { valued: '-a -E -I -J -L -n -P -s -d --arg-file --max-args --max-procs --max-chars --delimiter' }],
  ['timeout', { valued: '-k -s --signal --kill-after', operands: 1 }],
  ['gtimeout', { valued: '-k -s --signal --kill-after', operands: 1 }],
  ['flock', { valued: '-w -E --timeout', operands: 1 }],
  ['doas', { valued: '-u -C' }],
  ['pkexec', { valued: '--user' }],
  ['nice', { valued: '-n --adjustment' }],
  ['ionice', { valued: '-c -n --class --classdata' }],
  ['stdbuf', { valued: '-i -o -e' }],
  ['strace', { valued: '-e -o -p -s' }],
  ['caffeinate', { valued: '-t -w' }],
  ['command', { inert: ['-v', '-V'] }],
  ['exec', { valued: '-a' }],
  ['time', { valued: '-f -o --format --output' }],
  ['chroot', { operands: 1 }],
  ['taskset', { operands: 1 }],
  ['chrt', { operands: 1 }],
  ...['builtin', 'busybox', 'nohup', 'noglob', 'setsid', 'unbuffer', 'chronic'].map((name) => [name, {}] as const),
])

export const programName = (path: string): string => path.slice(path.lastIndexOf('/') + 1).replace(/\.exe$/, '')

export interface Unwrapped {
  /** The wrapped program and its arguments. */
  words: ShellWord[]
  /** The wrapper's own. */
  options: Options
  env: Record<string, string>
  folder?: ShellWord
}

/** What these words wrap, or nothing when they wrap no program. */
export function unwrap(words: ShellWord[]): Unwrapped | undefined {
  const name = programName(words[0]?.value ?? '')
  const wrapper = WRAPPERS.get(name)
  if (!wrapper) return undefined
  const options = readOptions(words.slice(1), { valued: wrapper.valued, leading: true })
  if (options.has(...(wrapper.inert ?? []))) return undefined

  // `sudo -s 'a; b'` hands its one argument to a shell.
  if (
    name === 'sudo' &&
    options.operands.length === 1 &&
    options.has('-s', '-i') &&
    /\s/.test(options.operands[0]?.value ?? '')
  )
    return undefined
  const split = name === 'env' ? options.values('-S', '--split-string') : []
  const rest = split.flatMap(({ value }) => wordsIn(value).map(asWritten)).concat(options.operands)
  const found = rest.findIndex(({ value }) => !/^(\w+=|-$)/.test(value))
  const start = found + (wrapper.operands ?? 0)
  if (found < 0 || start >= rest.length || (name === 'flock' && rest[start]?.value === '-c')) return undefined
  const assignments = rest.slice(0, found).map(({ value }) => value.split(/=(.*)/s, 2))
  const folder = options.values(...(wrapper.chdir ?? [])).at(-1)
  return { words: rest.slice(start), options, env: Object.fromEntries(assignments), folder }
}
