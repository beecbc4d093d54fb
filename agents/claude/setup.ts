import { homedir } from 'node:os'
import { join } from 'node:path'
import { isRecord } from '../../toolcall/json.js'
import { fields } from '../fields.js'
import type { AgentSetup, Problem, Settings } from '../settings/setup.js'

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

export const claudeSetup: AgentSetup = {
  name: 'claude',
  title: 'Claude Code',
  folder: (env) => env.CLAUDE_CONFIG_DIR || join(env.HOME || homedir(), '.claude'),
  files: { user: 'settings.json', project: '.claude/settings.json', local: '.claude/settings.local.json' },
  transcriptFolders: ['projects'],
  transcripts: /\.jsonl$/,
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
    'SubagentStop',
    'SessionEnd',
  ],
  timeoutUnitsPerSecond: 1,
  tolerates: { comments: false, byteOrderMark: true },
  obstacles: (settings) => [...switchedOff(settings), ...settings.flatMap(malformed)],
  hasPlugin: (settings) =>
    settings
      .flatMap(({ values }) => Object.entries(fields(values.enabledPlugins)))
      .findLast(([plugin]) => plugin === 'advisor@advisor')?.[1] === true,
}
