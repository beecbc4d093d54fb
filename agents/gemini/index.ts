import { join } from 'node:path'
import type { Agent, Problem, Settings } from '../agent.js'
import { fields } from '../fields.js'
import { homeOf } from '../payload.js'
import { hooks } from './hook.js'
import { transcripts } from './transcript.js'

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

export const gemini: Agent = {
  name: 'gemini',
  title: 'Gemini CLI',
  abilities: {
    // `ask` hangs a headless session for good, and no field says whether a session is headless.
    ask: false,
    rewrite: true,
    sendBack: true,
    notice: true,
    async: false,
    context: ['session-start', 'prompt', 'after-call'],
  },
  variables: ['GEMINI_CLI_HOME'],
  shell: { marker: 'GEMINI_CLI', isPowerShellOnWindows: true },
  files: {
    folder: (env) => join(env.GEMINI_CLI_HOME || homeOf(env), '.gemini'),
    projectFolder: '.gemini',
    hooks: { user: 'settings.json', project: 'settings.json' },
    instructions: { user: 'GEMINI.md', project: ['GEMINI.md'] },
  },
  hooks,
  transcripts,
  setup: {
    events: () => ({
      SessionStart: { decides: true },
      BeforeTool: { decides: true },
      AfterTool: {},
      Notification: {},
      BeforeAgent: {},
      AfterAgent: {},
    }),
    layout: { timeout: (seconds) => ({ timeout: seconds * 1000 }), tolerates: ['comments'] },
    floors: [['0.26.0', 'its hooks are missing or off by default']],
    obstacles,
  },
}
