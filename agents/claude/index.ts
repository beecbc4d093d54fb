import { join } from 'node:path'
import { isRecord } from '../../toolcall/json.js'
import type { Agent, Problem, Settings } from '../agent.js'
import { fields, parseFields, text } from '../fields.js'
import { tailOf } from '../file-tail.js'
import { homeOf } from '../payload.js'
import { hooks } from './hook.js'
import { transcripts } from './transcript.js'

function switchedOff(settings: Settings[]): Problem[] {
  const last = settings.findLast(({ values }) => 'disableAllHooks' in values)
  if (last?.values.disableAllHooks !== true) return []
  return [{ message: `${last.file} sets disableAllHooks.`, remedy: 'Remove that setting.' }]
}

const isWellFormed = (group: unknown) =>
  isRecord(group) && Array.isArray(group.hooks) && (group.matcher === undefined || typeof group.matcher === 'string')

function malformed({ file, values, entries }: Settings): Problem[] {
  const groups = fields(values.hooks).PreToolUse
  if (entries.length === 0 || !Array.isArray(groups) || groups.every(isWellFormed)) return []
  const message = `A malformed PreToolUse entry makes Claude Code ignore all of ${file}.`
  return [{ message, remedy: 'Give each entry a "hooks" list, and a string for its "matcher".' }]
}

const MAX_PLUGIN_LIST_BYTES = 1024 * 1024

function pluginFolders(folder: string): string[] {
  const { plugins } = parseFields(tailOf(join(folder, 'plugins/installed_plugins.json'), MAX_PLUGIN_LIST_BYTES)) ?? {}
  return Object.values(fields(plugins))
    .flat()
    .flatMap((install) => text(fields(install).installPath) ?? [])
}

export const claude: Agent = {
  name: 'claude',
  title: 'Claude Code',
  abilities: {
    ask: true,
    rewrite: true,
    sendBack: true,
    async: true,
    context: ['session-start', 'subagent-start', 'prompt', 'before-call', 'after-call', 'late-outcome'],
  },
  variables: ['CLAUDE_CODE_SESSION_ATTENDED', 'CLAUDE_CODE_ENTRYPOINT', 'CLAUDE_PROJECT_DIR', 'CLAUDE_CONFIG_DIR'],
  files: {
    folder: (env) => env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude'),
    projectFolder: '.claude',
    hooks: { user: 'settings.json', project: 'settings.json', local: 'settings.local.json' },
    instructions: { user: 'CLAUDE.md', project: ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'] },
    pluginFolders,
  },
  hooks,
  transcripts,
  setup: {
    decidingEvents: ['SessionStart', 'PreToolUse'],
    // An ordinary call fires two of these. The others come once a turn, or only when something goes wrong.
    recordingEvents: [
      'PostToolUse',
      'PostToolUseFailure',
      'PostToolBatch',
      'PermissionRequest',
      'PermissionDenied',
      'Notification',
      'UserPromptSubmit',
      'Interrupt',
      'Stop',
      'SubagentStart',
      'SubagentStop',
      'SessionEnd',
    ],
    timeoutUnitsPerSecond: 1,
    tolerates: { comments: false, byteOrderMark: true },
    obstacles: (settings) => [...switchedOff(settings), ...settings.flatMap(malformed)],
    plugin: {
      uninstall: 'claude plugin uninstall advisor@advisor',
      isEnabled: (settings) =>
        settings
          .flatMap(({ values }) => Object.entries(fields(values.enabledPlugins)))
          .findLast(([plugin]) => plugin === 'advisor@advisor')?.[1] === true,
    },
  },
}
