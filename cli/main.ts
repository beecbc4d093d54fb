import { Command } from 'commander'
import { WEAKENING_COMMANDS } from '../commands/advisor.js'
import { ownVersion } from '../settings/package.js'
import { codeOf, messageOf } from '../toolcall/fault.js'
import { oneLine } from '../toolcall/quote.js'

/** The files in `commands/`, listed by the build. Each exports `register(program)`. */
declare const COMMAND_NAMES: string[]

const MAX_ERROR_LENGTH = 1000
const PATH_REMEDY = 'Check that path and its permissions, and that ADVISOR_HOME is a folder that you can write.'

const fail = (message: string) =>
  process.stderr.write(`advisor: ${oneLine(message.replace(/^error: /, ''), MAX_ERROR_LENGTH)}\n`)

// `advisor export | head` is no failure.
process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1))

const program = new Command('advisor')
  .description('A learning advisor for coding agents: it remembers failed tool calls and warns before they repeat.')
  .version(ownVersion())
  // `fail` would take the placeholder in '--limit <count>' for a tag, and disarm it.
  .configureOutput({
    outputError: (message) => fail(`${message.trim().replace(/ <[\w.]+>'/, "'")} (see \`advisor --help\`)`),
  })

/** The order of `--help`. A command that is not named here comes last. */
const GROUPS = {
  'Get started:': ['init', 'status', 'doctor', 'dashboard'],
  'Every day:': ['brief', 'rules', 'lessons', 'recipes', 'search', 'show', 'check', 'stats', 'handoff'],
  'Correct what was learned:': ['mute', 'unmute', 'flag', 'forget'],
  'Gates:': ['gates', 'audit', 'trust', 'governance', 'pre-commit'],
  'History:': ['import', 'export', 'sync', 'backtest', 'reindex'],
  'Daemon and set-up:': ['start', 'stop', 'serve', 'uninstall'],
}
const OTHERS = 'For agents and scripts:'

// Only the command that is named is loaded.
const named = COMMAND_NAMES.filter((name) => name === process.argv[2])
for (const name of named.length ? named : new Set([...Object.values(GROUPS).flat(), ...COMMAND_NAMES])) {
  program.commandsGroup(Object.entries(GROUPS).find(([, names]) => names.includes(name))?.[0] ?? OTHERS)
  const { register }: { register(program: Command): void } = await import(`./commands/${name}.ts`)
  register(program)
}

program.helpCommand(true)

program.hook('preAction', async (_, action) => {
  const options = action.opts()
  const words = [action.parent !== program && action.parent?.name(), action.name(), options.remove && '--remove']
  const command = words.filter(Boolean).join(' ')
  const effect = WEAKENING_COMMANDS[command]
  if (effect && !options.dryRun && !options.status) (await import('./consent.js')).requireConsent(command, effect)
})

await program.parseAsync().catch((error) => {
  // The system's own errors name a path, but no remedy.
  fail(error?.syscall && error.path ? `${messageOf(error)}. ${PATH_REMEDY}` : messageOf(error))
  // What was printed has to reach a pipe before the exit.
  process.stdout.write('', () => process.exit(1))
})
