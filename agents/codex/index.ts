import { realpathSync } from 'node:fs'
import { join } from 'node:path'
import type { Agent, AgentSetup, Entry, Problem, Settings } from '../agent.js'
import { type Fields, fields } from '../fields.js'
import { homeOf } from '../payload.js'
import { hooks } from './hook.js'
import { transcripts } from './transcript.js'

const KNOWN_KEYS = new Set(['hooks', 'description'])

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

const obstacles: AgentSetup['obstacles'] = (settings, { readToml }) => {
  const { file: configFile, values: config } = readToml('config.toml')
  const ours = settings.filter(({ entries }) => entries.length > 0)
  const problems = ours.flatMap((found) => [...unknownKeys(found), ...untrusted(found, config)])
  if (fields(config.features).hooks === false) {
    problems.push({ message: `${configFile} turns hooks off.`, remedy: 'Remove `hooks = false` from [features].' })
  }
  return problems
}

export const codex: Agent = {
  name: 'codex',
  title: 'Codex CLI',
  abilities: {
    // Codex answers `ask` by dropping the reply and running the call, and takes a rewrite only together with `allow`.
    ask: false,
    rewrite: false,
    sendBack: true,
    notice: true,
    async: true,
    context: ['session-start', 'subagent-start', 'prompt', 'before-call', 'after-call'],
  },
  variables: ['CODEX_HOME'],
  shell: { marker: 'CODEX_THREAD_ID', session: 'CODEX_THREAD_ID', isPowerShellOnWindows: true, hidesTyping: true },
  files: {
    folder: (env) => env.CODEX_HOME || join(homeOf(env), '.codex'),
    projectFolder: '.codex',
    hooks: { user: 'hooks.json', project: 'hooks.json' },
    switches: ['config.toml'],
    instructions: { user: 'AGENTS.md', project: ['AGENTS.md'] },
  },
  hooks,
  transcripts,
  setup: {
    events: () => ({
      SessionStart: { decides: true },
      PreToolUse: { decides: true },
      PostToolUse: {},
      PermissionRequest: {},
      UserPromptSubmit: {},
      Stop: {},
      SubagentStart: {},
      SubagentStop: {},
    }),
    layout: { timeout: (timeout) => ({ timeout }) },
    windowsCommand: { field: 'commandWindows', shell: 'cmd' },
    floors: [
      ['0.117.0', 'it runs no hook before a call'],
      ['0.123.0', 'its hooks are off by default, and never see an edit'],
      ['0.124.0', 'its hooks are off by default'],
    ],
    runsEachScope: true,
    obstacles,
  },
}
