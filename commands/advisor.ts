import { unlaunched } from './launchers.js'
import { readOptions, valuesOf } from './options.js'
import type { Places } from './places.js'
import { startOf } from './programs.js'
import type { ShellCommand, ShellWord } from './shell/command.js'

/** Advisor's commands that change its settings, store or hooks, or end its daemon. */
export const GUARDED_COMMANDS = [
  ...['mute', 'unmute', 'flag', 'forget', 'import', 'trust', 'init', 'uninstall', 'stop', 'serve'],
  ...[
    'rules retire',
    'rules accept',
    'rules share',
    'governance init',
    'sync join',
    'sync leave',
    'pre-commit --install',
  ],
]
/** Those of them that can take a protection away, and how. Each completes "`advisor mute` …". */
export const WEAKENING_COMMANDS: Record<string, string> = {
  mute: 'ends the warnings of a lesson',
  'flag --remove': 'ends the protection of a flag',
  forget: 'erases calls, which ends their warnings and flags',
  trust: "decides whether a repository's files may add and end protections",
  uninstall: "ends all of advisor's protections",
  'rules retire': 'ends the protection of a rule',
  'sync leave': "ends the warnings of the team's lessons",
}
const NODE_VALUED = '-r --require --import --loader --experimental-loader --env-file -C --conditions'
const REMOVES_PACKAGE =
  /^(npm|pnpm|yarn|bun) (\S+ )*(uninstall|remove|rm|un|unlink) (\S+ )*advisor( |$)|^\S+ plugins? (uninstall|remove|disable|marketplace remove) (\S+ )*advisor\b/
const POSTS_TO_DAEMON = /^curl (?=.*--unix-socket[ =]\S*advisor)(.* )?-(X|d|-data|-json|-request)/

/** This installation's CLI script and socket, whose paths need not have `advisor` in them. */
export interface Installation {
  entry?: string
  socket?: string
}

/** What follows `advisor`, `npx advisor` or `node …/dist/cli.js`. Nothing for another program. */
export function argumentsToAdvisor(
  command: ShellCommand,
  places: Places,
  { entry }: Installation = {},
): ShellWord[] | undefined {
  const { program, argv, path, workdir } = unlaunched(command)
  const isEntry = (file = '') =>
    /advisor[^/]*\/dist\/cli\.js$|(^|\/)advisor$/.test(file) ||
    (file.endsWith('cli.js') && places.pathOf(file, workdir) === entry)
  if (program === 'advisor' || isEntry(path)) return argv
  if (!/^(node|bun|pnpm|yarn)$/.test(program)) return undefined
  const [script, ...rest] = readOptions(argv, { valued: NODE_VALUED, leading: true }).operands
  return isEntry(script?.value) ? rest : undefined
}

/** Which of some commands, such as `flag --remove`, these arguments to advisor give. */
export function commandAmong(commands: string[], words: ShellWord[]): string | undefined {
  const options = readOptions(words)
  const operands = valuesOf(options.operands)
  const isGiven = (word: string, at: number) => (word.startsWith('-') ? options.has(word) : operands[at] === word)
  return commands.find((command) => command.split(' ').every(isGiven))
}

export function changesAdvisor(command: ShellCommand, places: Places, own: Installation = {}): boolean {
  if (command.remote) return false
  const words = argumentsToAdvisor(command, places, own)
  if (!words) {
    const line = own.socket ? startOf(command).replace(own.socket, 'advisor') : startOf(command)
    return line.includes('advisor') && (POSTS_TO_DAEMON.test(line) || REMOVES_PACKAGE.test(line))
  }
  // In `mute 7f3a --note --help`, `--help` is the note's text, and the command runs.
  const unclaimed = words.filter(
    (_, at) => !/^--(?!json$|yes$|all$|global$|install$)[^=]+$/.test(words[at - 1]?.value ?? ''),
  )
  return (
    !readOptions(unclaimed).has('-h', '--help', '--dry-run', '--status') &&
    commandAmong(GUARDED_COMMANDS, words) !== undefined
  )
}
