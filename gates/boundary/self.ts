import { basename, resolve } from 'node:path'
import { hookSettingsFiles } from '../../agents/index.js'
import type { Access } from '../../commands/accesses.js'
import {
  argumentsToAdvisor,
  changesAdvisor,
  commandAmong,
  GUARDED_COMMANDS,
  WEAKENING_COMMANDS,
} from '../../commands/advisor.js'
import { globCovers } from '../../commands/globs.js'
import { valuesOf } from '../../commands/options.js'
import { isInside } from '../../commands/places.js'
import type { ShellWord } from '../../commands/shell/command.js'
import { CONFIRM } from '../../rules/index.js'
import { distFile } from '../../settings/package.js'
import { INSTRUCTION_FILE } from '../../settings/trust.js'
import { quoted } from '../../toolcall/quote.js'
import { canAsk, type GateInput, type Objection, shown } from '../gate.js'
import { modeOf, verdictsOf } from '../verdicts.js'
import { keepsHooks } from './agent-settings.js'
import { anyUseOf, exactUseOf } from './consent-keys.js'

/** What of advisor's own an access would change, if anything. */
export function changesOwnFiles(access: Access, input: GateInput): string | undefined {
  const { path, glob, kind, recursive, command } = access
  const { paths, places, loaded, disk } = input
  if (access.makesFolder) return undefined
  const sweeps = glob || (kind === 'remove' && recursive)
  const reaches = (own: string) =>
    isInside(path, own) || (sweeps && globCovers(path, own) && !path.includes('/**/') && disk.exists(own))
  const rules = places.projects.flatMap((top) =>
    ['.advisor', INSTRUCTION_FILE, loaded.settings.governance.file].map((file) => resolve(top, file)),
  )
  // A project may lie in a folder that was also chosen as ADVISOR_HOME.
  const inNestedProject = places.projects.some(
    (top) => top !== paths.home && isInside(top, paths.home) && isInside(path, top),
  )
  if ((reaches(paths.home) && !inNestedProject) || rules.some(reaches))
    return "is part of advisor's own settings or store"
  if (basename(path) === 'pre-commit' && disk.read(path).text?.includes('advisor pre-commit'))
    return "is advisor's git hook"
  if (!sweeps && !/\.(json|toml|js)$/.test(path)) return undefined
  const hooks = hookSettingsFiles(input.env, places.projects).some(reaches)
  return hooks && (command || !keepsHooks(input.call, path, disk))
    ? "holds the hooks through which advisor's gates run"
    : undefined
}

function ownCommandsIn({ commands, places, paths }: GateInput) {
  const own = { socket: paths.socket, entry: distFile('cli.js') }
  return commands
    .filter((command) => changesAdvisor(command, places, own))
    .map((command) => ({ text: command.text, words: argumentsToAdvisor(command, places, own) ?? [] }))
}

function objectionTo({ text, words }: { text: string; words: ShellWord[] }, input: GateInput): Objection {
  const effect = WEAKENING_COMMANDS[commandAmong(Object.keys(WEAKENING_COMMANDS), words) ?? '']
  const named = input.instructions.filter(({ id }) => words.some(({ value }) => value === id))
  const what = effect ? [effect, ...named.map((rule) => quoted(rule.text, 300))].join(': ') : undefined
  return {
    rule: 'self',
    action: 'ask',
    reason: `${shown(text)} ${what ?? 'changes what advisor knows or enforces'}, which is for the user to decide.`,
    way: 'Tell the user why, and let them run it.',
    command: text,
  }
}

/**
 * The `instructions` gate already asks about `rules accept`, showing the rules.
 * A second question would crowd that out.
 */
function isAskedWithRules(words: ShellWord[], input: GateInput): boolean {
  const [group, verb, ...ids] = valuesOf(words)
  const isKnown = (id: string) => input.rules?.some((rule) => rule.id === id)
  const isAsked = modeOf(input.settings, 'instructions', CONFIRM) === 'enforce'
  return group === 'rules' && verb === 'accept' && ids.length > 0 && ids.every(isKnown) && isAsked
}

export const ownCommands = (input: GateInput): Objection[] =>
  ownCommandsIn(input)
    .filter(({ words }) => !isAskedWithRules(words, input))
    .map((command) => objectionTo(command, input))

/** The call's advisor commands that the CLI may run: the person is being asked, or has turned that question off. */
export function ownCommandsAsked(input: GateInput): string[] {
  const isExempt = (objection: Objection) =>
    verdictsOf('boundary', [objection], input.settings, input.places).every(({ action }) => action === 'note')
  return ownCommandsIn(input)
    .filter((command) => canAsk(input) || isExempt(objectionTo(command, input)))
    .map(({ words }) =>
      words.some(({ dynamic, glob }) => dynamic || glob)
        ? anyUseOf(commandAmong([...Object.keys(WEAKENING_COMMANDS), ...GUARDED_COMMANDS], words) ?? '')
        : exactUseOf(valuesOf(words)),
    )
}
