import { existsSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import type { Access } from '../../commands/accesses.js'
import { spelled } from '../../commands/call.js'
import { globCovers } from '../../commands/patterns.js'
import { isInside, type Places } from '../../commands/places.js'
import { distFile } from '../../settings/package.js'
import { readText } from '../../settings/read-text.js'
import { INSTRUCTION_FILE } from '../../settings/trust.js'
import type { ShellCommand } from '../../toolcall/shell/command.js'
import { readOptions, valuesOf } from '../../toolcall/shell/options.js'
import { type Finding, type GateInput, shown } from '../gate.js'
import { keepsHooks } from './agent-settings.js'

const AGENT_FILES = {
  '.claude': ['settings.json', 'settings.local.json'],
  '.codex': ['hooks.json', 'config.toml'],
  '.gemini': ['settings.json'],
}

function agentSettingsFiles({ places, env }: GateInput): string[] {
  const moved: Record<string, string | undefined> = { '.claude': env.CLAUDE_CONFIG_DIR, '.codex': env.CODEX_HOME }
  return Object.entries(AGENT_FILES).flatMap(([name, files]) => {
    const folders = [...[places.home, ...places.projects].map((top) => join(top, name)), moved[name] || []].flat()
    return folders.flatMap((folder) => files.map((file) => resolve(folder, file)))
  })
}

/** What of advisor's own an access would change, if anything. */
export function changesOwnFiles(access: Access, input: GateInput): string | undefined {
  const { path, glob, kind, recursive, command } = access
  const { paths, places, loaded } = input
  if (command?.program === 'mkdir') return undefined
  const sweeps = glob || (kind === 'remove' && recursive)
  const reaches = (own: string) =>
    isInside(path, own) || (sweeps && globCovers(path, own) && !path.includes('/**/') && existsSync(own))
  const rules = places.projects.flatMap((top) =>
    ['.advisor', INSTRUCTION_FILE, loaded.settings.governance.file].map((file) => resolve(top, file)),
  )
  // A project may lie in a folder that was also chosen as ADVISOR_HOME.
  const inNestedProject = places.projects.some(
    (top) => top !== paths.home && isInside(top, paths.home) && isInside(path, top),
  )
  if ((reaches(paths.home) && !inNestedProject) || rules.some(reaches))
    return "is part of advisor's own settings or store"
  if (basename(path) === 'pre-commit' && readText(path).text?.includes('advisor pre-commit'))
    return "is advisor's git hook"
  if (!sweeps && !/\.(json|toml)$/.test(path)) return undefined
  const hooks = agentSettingsFiles(input).some(reaches)
  return hooks && (command || !keepsHooks(input.call, path))
    ? "holds the hooks through which advisor's gates run"
    : undefined
}

/** Advisor's commands that change its settings, store or hooks, or end its daemon. */
export const GUARDED_COMMANDS = [
  ...['mute', 'unmute', 'flag', 'forget', 'import', 'trust', 'init', 'uninstall', 'stop', 'serve', 'instruct'],
  ...['instructions retire', 'rules accept', 'governance init', 'sync join', 'sync leave', 'pre-commit --install'],
]
const REMOVES_PACKAGE =
  /^(npm|pnpm|yarn|bun) (\S+ )*(uninstall|remove|rm|un|unlink) (\S+ )*advisor( |$)|^claude plugins? (uninstall|remove|disable|marketplace remove) (\S+ )*advisor\b/

function argumentsToAdvisor({ program, argv, path, workdir }: ShellCommand, places: Places): typeof argv | undefined {
  const isEntry = (file = '') =>
    /advisor[^/]*\/dist\/cli\.js$|(^|\/)advisor$/.test(file) ||
    (file.endsWith('cli.js') && places.pathOf(file, workdir) === distFile('cli.js'))
  if (program === 'advisor' || isEntry(path)) return argv
  return /^(node|bun|pnpm|yarn)$/.test(program) && isEntry(argv[0]?.value) ? argv.slice(1) : undefined
}

function changesAdvisor(command: ShellCommand, { paths, places }: GateInput): boolean {
  const words = argumentsToAdvisor(command, places)
  if (!words) {
    const line = spelled(command).slice(0, 500)
    const posts = command.program === 'curl' && line.includes(paths.socket) && / -(X|d|-data|-json|-request)/.test(line)
    return posts || (line.includes('advisor') && REMOVES_PACKAGE.test(line))
  }
  const options = readOptions(words)
  const operands = valuesOf(options.operands)
  const isGiven = (word: string, at: number) => (word.startsWith('-') ? options.has(word) : operands[at] === word)
  return (
    !options.has('-h', '--help', '--dry-run', '--status') &&
    GUARDED_COMMANDS.some((guarded) => guarded.split(' ').every(isGiven))
  )
}

export const ownCommands = (input: GateInput): Finding[] =>
  input.commands
    .filter((command) => !command.remote && changesAdvisor(command, input))
    .map(({ text }) => ({
      rule: 'self',
      action: 'ask',
      reason: `${shown(text)} changes what advisor knows or enforces, which is for the user to decide.`,
      way: 'Tell the user why, and let them run it.',
      command: text,
    }))
