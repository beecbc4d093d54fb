import { homedir } from 'node:os'
import { join } from 'node:path'
import { fields } from '../fields.js'
import type { AgentSetup, Problem, Settings } from '../settings/setup.js'

function obstacles(settings: Settings[]): Problem[] {
  const commands = settings.flatMap(({ entries }) => entries.map(({ command }) => command))
  const switches = settings.map(({ file, values }) => ({ file, ...fields(values.hooksConfig) }))
  const last = switches.findLast((config) => 'enabled' in config)
  if (last && fields(last).enabled === false) {
    return [{ message: `${last.file} turns hooks off.`, remedy: 'Remove "enabled": false from its hooksConfig.' }]
  }
  return switches
    .filter((config) => commands.some((command) => [fields(config).disabled].flat().includes(command)))
    .map(({ file }) => ({
      message: `${file} disables advisor's hook.`,
      remedy: 'Remove it from hooksConfig.disabled.',
    }))
}

export const geminiSetup: AgentSetup = {
  name: 'gemini',
  title: 'Gemini CLI',
  folder: (env) => join(env.GEMINI_CLI_HOME || env.HOME || homedir(), '.gemini'),
  files: { user: 'settings.json', project: '.gemini/settings.json' },
  transcriptFolders: ['tmp'],
  transcripts: /[\\/]chats[\\/].*\.jsonl?$/,
  decidingEvents: ['SessionStart', 'BeforeTool'],
  recordingEvents: ['AfterTool', 'Notification', 'BeforeAgent', 'AfterAgent'],
  timeoutUnitsPerSecond: 1000,
  tolerates: { comments: true, byteOrderMark: false },
  obstacles,
}
