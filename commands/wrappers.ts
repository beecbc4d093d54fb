import { baseName } from '../toolcall/locate.js'
import { type Options, readOptions } from './options.js'
import type { ShellWord } from './shell/command.js'
import { asWritten, wordsIn } from './shell/words.js'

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

const SUDO_VALUED = '-u -g -p -C -D -h -R -T -U -r -t --user --group --chdir --prompt --host --role --type'
const XARGS_VALUED = '-a -E -I -J -L -n -P -s -d --arg-file --max-args --max-procs --max-chars --delimiter'

/** Programs that the shell reader peels off. An example's last word is the program that it runs. */
export const WRAPPERS: [names: string, syntax: Wrapper, example: string][] = [
  ['sudo', { valued: SUDO_VALUED, inert: ['-l', '-e', '--list'], chdir: ['-D', '--chdir'] }, 'sudo -u root make'],
  ['env genv', { valued: '-u -C -S -P --unset --chdir --split-string', chdir: ['-C', '--chdir'] }, 'env -u A B=1 make'],
  ['xargs gxargs', { valued: XARGS_VALUED }, 'xargs -n 1 make'],
  ['timeout gtimeout', { valued: '-k -s --signal --kill-after', operands: 1 }, 'timeout -k 5 60 make'],
  ['flock', { valued: '-w -E --timeout', operands: 1 }, 'flock -w 5 lock make'],
  ['doas', { valued: '-u -C' }, 'doas -u root make'],
  ['pkexec', { valued: '--user' }, 'pkexec --user root make'],
  ['nice gnice', { valued: '-n --adjustment' }, 'nice -n 5 make'],
  ['ionice', { valued: '-c -n --class --classdata' }, 'ionice -c 3 make'],
  ['stdbuf gstdbuf', { valued: '-i -o -e' }, 'stdbuf -o L make'],
  ['strace', { valued: '-e -o -p -s' }, 'strace -o log make'],
  ['taskpolicy', { valued: '-c -d -g -l -t', inert: ['-p'] }, 'taskpolicy -c utility make'],
  ['caffeinate', { valued: '-t -w' }, 'caffeinate -t 60 make'],
  [
    'wsl',
    {
      valued: '-d -u --distribution --user --cd',
      inert: ['-l', '-t', '--list', '--unregister', '--install', '--export', '--import', '--terminate'],
    },
    'wsl -d Ubuntu make',
  ],
  ['command', { inert: ['-v', '-V'] }, 'command make'],
  ['exec', { valued: '-a' }, 'exec -a build make'],
  ['time gtime', { valued: '-f -o --format --output' }, '/usr/bin/time -f %e make'],
  ['sandbox-exec', { valued: '-f -n -p -D' }, 'sandbox-exec -f a.sb make'],
  ['chroot taskset chrt', { operands: 1 }, 'taskset 3 make'],
  ['builtin busybox nohup gnohup noglob setsid unbuffer chronic winpty gsudo', {}, 'nohup make'],
]

const SYNTAX = new Map(WRAPPERS.flatMap(([names, syntax]) => names.split(' ').map((name) => [name, syntax] as const)))

/** A project's `bin/test` keeps its folder, or it would be taken for the shell's `test`. */
export function programName(path: string): string {
  const isOwnTest = path.endsWith('/test') && !/^(?:\/usr)?\/bin\/test$/.test(path)
  return isOwnTest ? path.split('/').slice(-2).join('/') : baseName(path).replace(/\.exe$/, '')
}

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
  const wrapper = SYNTAX.get(name)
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
