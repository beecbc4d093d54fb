import { join } from 'node:path'
import type { Agent } from '../agent.js'
import { fields, parseFields, text } from '../fields.js'
import { tailOf } from '../file-tail.js'
import { homeOf } from '../payload.js'
import { hooks } from './hook.js'
import { setup } from './setup.js'
import { transcripts } from './transcript.js'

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
    notice: true,
    async: true,
    context: ['session-start', 'subagent-start', 'prompt', 'before-call', 'after-call', 'late-outcome'],
  },
  variables: ['CLAUDE_CODE_SESSION_ATTENDED', 'CLAUDE_CODE_ENTRYPOINT', 'CLAUDE_PROJECT_DIR', 'CLAUDE_CONFIG_DIR'],
  shell: { marker: 'CLAUDECODE', session: 'CLAUDE_CODE_SESSION_ID' },
  files: {
    folder: (env) => env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude'),
    projectFolder: '.claude',
    hooks: { user: 'settings.json', project: 'settings.json', local: 'settings.local.json' },
    instructions: { user: 'CLAUDE.md', project: ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'] },
    pluginFolders,
  },
  hooks,
  transcripts,
  setup,
}
