import { readFileSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { parse } from 'smol-toml'
import { type Fields, fields } from '../fields.js'
import type { Entry } from '../settings/hook-entries.js'
import type { AgentSetup, Problem, Settings } from '../settings/setup.js'

const KNOWN_KEYS = new Set(['hooks', 'description'])

const folder = (env: NodeJS.ProcessEnv) => env.CODEX_HOME || join(env.HOME || homedir(), '.codex')

function configIn(file: string): Fields {
  try {
    return parse(new TextDecoder().decode(readFileSync(file)))
  } catch {
    return {}
  }
}

/** Trust is the user's to give, in Codex, so advisor only reads it. */
function untrusted({ file, entries }: Settings, config: Fields): Problem[] {
  const state = fields(fields(config.hooks).state)
  function isTrusted({ event, group, index }: Entry) {
    const position = `${event.replace(/\B[A-Z]/g, '_$&').toLowerCase()}:${group}:${index}`
    const { trusted_hash, enabled } = fields(state[`${file}:${position}`] ?? state[`${realpathSync(file)}:${position}`])
    return trusted_hash !== undefined && enabled !== false
  }
  if (entries.every(isTrusted)) return []
  const message = `Codex skips the hooks in ${file} until you trust them.`
  return [{ message, remedy: 'Start `codex` and accept them when it asks you to review hooks, or under /hooks.' }]
}

function unknownKeys({ file, values }: Settings): Problem[] {
  const key = Object.keys(values).find((name) => !KNOWN_KEYS.has(name))
  return key ? [{ message: `The key "${key}" makes Codex ignore all of ${file}.`, remedy: 'Remove that key.' }] : []
}

function obstacles(settings: Settings[], env: NodeJS.ProcessEnv): Problem[] {
  const configFile = join(folder(env), 'config.toml')
  const config = configIn(configFile)
  const ours = settings.filter(({ entries }) => entries.length > 0)
  const problems = ours.flatMap((found) => [...unknownKeys(found), ...untrusted(found, config)])
  if (fields(config.features).hooks === false) {
    problems.push({ message: `${configFile} turns hooks off.`, remedy: 'Remove `hooks = false` from [features].' })
  }
  if (ours.length > 1) {
    const message = "Codex runs advisor twice: from the user's hooks and from the project's."
    problems.push({ message, remedy: 'Run `advisor uninstall --agent codex --scope project`.' })
  }
  return problems
}

export const codexSetup: AgentSetup = {
  name: 'codex',
  title: 'Codex CLI',
  folder,
  files: { user: 'hooks.json', project: '.codex/hooks.json' },
  transcriptFolders: ['sessions', 'archived_sessions'],
  transcripts: /rollout-[^\\/]*\.jsonl$/,
  decidingEvents: ['SessionStart', 'PreToolUse'],
  recordingEvents: ['PostToolUse', 'PermissionRequest', 'UserPromptSubmit', 'Stop'],
  timeoutUnitsPerSecond: 1,
  tolerates: { comments: false, byteOrderMark: false },
  obstacles,
}
