import { readOptions, valuesOf } from '../options.js'
import { FED, type ShellCommand } from '../shell/command.js'
import type { Harm } from './harm.js'

/** Many programs run under each of these names, the agent and the user's editor among them. */
const SHARED =
  /^(\S*\/)?(node(js)?|python[\d.]*|java|ruby|php|perl|bun|deno|dotnet|electron|(ba|z)?sh|tmux|claude|codex|gemini|code|\.\*?)(\.exe)?$/i
const PICKERS = '-P -s -g -t -F --parent --session --pgroup --terminal --pidfile'

/** `"^node$"` and `[n]ode` are `node`. */
const sharedIn = (pattern = ''): string | undefined =>
  pattern
    .split(/\\?\|/)
    .map((name) => name.replace(/[\^$[\]]/g, ''))
    .find((name) => SHARED.test(name))

/** `node` for `pkill node`: a name of `SHARED` all of whose processes the command picks. */
function pickedBy({ program, argv }: ShellCommand): string | undefined {
  if (!/^(pkill|killall|pgrep|pidof)$/.test(program)) return undefined
  const words = argv.filter(({ value }) => !/^-(SIG)?[A-Z]{3,}\d?$|^-\d+$/.test(value))
  const options = readOptions(words, { valued: `${PICKERS} -u -U --signal --user` })
  if (program !== 'killall' && options.has(...PICKERS.split(' '), '-n', '-o', '--newest', '--oldest')) return undefined
  const names = valuesOf(options.operands)
  return names.length ? names.map(sharedIn).find(Boolean) : options.has('-u', '-U', '--user') ? 'the user' : undefined
}

/** The same for what lists the ids: `pgrep node`, or `ps aux | grep node | awk '{print $2}'`. */
function listedBy(last: ShellCommand | undefined): string | undefined {
  const stages: ShellCommand[] = []
  for (let stage = last; stage && stages.length < 8; stage = stage.pipedFrom) stages.unshift(stage)
  const [first] = stages
  const filters = stages
    .filter(({ program }) => /^(e?grep|rg|head|tail)$/.test(program))
    .map(({ argv }) => readOptions(argv))
    .filter((options) => !options.has('-v'))
  if (first?.program !== 'ps') return first && !filters.length ? pickedBy(first) : undefined
  return filters.length === 1 ? sharedIn(filters[0]?.operands[0]?.value) : undefined
}

function killedBy(command: ShellCommand): string | undefined {
  const { program, argv, fedBy } = command
  const words = valuesOf(argv)
  if (words.includes('-0')) return undefined
  if (program === 'taskkill') return sharedIn(words[words.findIndex((word) => /^\/+im$/i.test(word)) + 1])
  if (program !== 'kill') return program === 'pkill' || program === 'killall' ? pickedBy(command) : undefined
  // `kill -9 -1` ends all of the user's processes. In `kill -1 42`, `-1` is the signal.
  if (words.length > 1 && words.at(-1) === '-1') return 'the user'
  return argv.map(({ value, printedBy }) => listedBy(value === FED ? fedBy : printedBy)).find(Boolean)
}

export function processHarms(command: ShellCommand): Harm[] {
  const name = command.remote ? undefined : killedBy(command)
  return name
    ? [{ rule: 'kill-all', command: command.text, does: `ends every process of ${name}, which may include this agent` }]
    : []
}
