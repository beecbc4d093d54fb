import { existsSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { hookSettingsFiles } from '../../agents/index.js'
import type { Access } from '../../commands/accesses.js'
import { changesAdvisor } from '../../commands/advisor.js'
import { globCovers } from '../../commands/globs.js'
import { isInside } from '../../commands/places.js'
import { distFile } from '../../settings/package.js'
import { readText } from '../../settings/read-text.js'
import { INSTRUCTION_FILE } from '../../settings/trust.js'
import { type GateInput, type Objection, shown } from '../gate.js'
import { keepsHooks } from './agent-settings.js'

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
  if (!sweeps && !/\.(json|toml|js)$/.test(path)) return undefined
  const hooks = hookSettingsFiles(input.env, places.projects).some(reaches)
  return hooks && (command || !keepsHooks(input.call, path))
    ? "holds the hooks through which advisor's gates run"
    : undefined
}

export const ownCommands = (input: GateInput): Objection[] =>
  input.commands
    .filter((command) =>
      changesAdvisor(command, input.places, { socket: input.paths.socket, entry: distFile('cli.js') }),
    )
    .map(({ text }) => ({
      rule: 'self',
      action: 'ask',
      reason: `${shown(text)} changes what advisor knows or enforces, which is for the user to decide.`,
      way: 'Tell the user why, and let them run it.',
      command: text,
    }))
