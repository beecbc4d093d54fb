import { unlaunched } from './launchers.js'
import { readOptions, valuesOf } from './options.js'
import type { Places } from './places.js'
import { startOf } from './programs.js'
import type { ShellCommand, ShellWord } from './shell/command.js'

/** Advisor's commands that change its settings, store or hooks, or end its daemon. */
export const GUARDED_COMMANDS = [
  ...['mute', 'unmute', 'flag', 'forget', 'import', 'trust', 'init', 'uninstall', 'stop', 'serve'],
  ...['rules retire', 'rules accept', 'governance init', 'sync join', 'sync leave', 'pre-commit --install'],
]
const REMOVES_PACKAGE =
  /^(npm|pnpm|yarn|bun) (\S+ )*(uninstall|remove|rm|un|unlink) (\S+ )*advisor( |$)|^\S+ plugins? (uninstall|remove|disable|marketplace remove) (\S+ )*advisor\b/
const POSTS_TO_DAEMON = /^curl (?=.*--unix-socket[ =]\S*advisor)(.* )?-(X|d|-data|-json|-request)/

/** This installation's files, for where their paths do not say `advisor`. */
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
  return /^(node|bun|pnpm|yarn)$/.test(program) && isEntry(argv[0]?.value) ? argv.slice(1) : undefined
}

export function changesAdvisor(command: ShellCommand, places: Places, own: Installation = {}): boolean {
  if (command.remote) return false
  const words = argumentsToAdvisor(command, places, own)
  if (!words) {
    const line = own.socket ? startOf(command).replace(own.socket, 'advisor') : startOf(command)
    return line.includes('advisor') && (POSTS_TO_DAEMON.test(line) || REMOVES_PACKAGE.test(line))
  }
  const options = readOptions(words)
  // In `mute 7f3a --note --help`, it is the note.
  const unclaimed = words.filter(
    (_, at) => !/^--(?!json$|yes$|all$|global$|install$)[^=]+$/.test(words[at - 1]?.value ?? ''),
  )
  const operands = valuesOf(options.operands)
  const isGiven = (word: string, at: number) => (word.startsWith('-') ? options.has(word) : operands[at] === word)
  return (
    !readOptions(unclaimed).has('-h', '--help', '--dry-run', '--status') &&
    GUARDED_COMMANDS.some((guarded) => guarded.split(' ').every(isGiven))
  )
}
