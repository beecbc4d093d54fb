import { join } from 'node:path'
import type { Agent } from '../agent.js'
import { homeOf } from '../payload.js'
import { transcripts } from './database.js'
import { hooks } from './hook.js'

export const opencode: Agent = {
  name: 'opencode',
  title: 'OpenCode',
  abilities: {
    ask: false,
    rewrite: true,
    sendBack: true,
    notice: true,
    async: false,
    context: ['session-start', 'subagent-start', 'prompt', 'before-call', 'after-call'],
  },
  variables: ['XDG_CONFIG_HOME'],
  shell: { marker: 'OPENCODE' },
  files: {
    folder: (env) => join(env.XDG_CONFIG_HOME || join(homeOf(env), '.config'), 'opencode'),
    projectFolder: '.opencode',
    hooks: { user: 'plugins/advisor.js', project: 'plugins/advisor.js' },
    instructions: { user: 'AGENTS.md', project: ['AGENTS.md'] },
  },
  hooks,
  transcripts,
  setup: {
    events: () => ({ plugin: { decides: true } }),
    layout: { script: 'opencode-plugin.txt' },
    windowsCommand: { field: 'windows', shell: 'cmd' },
  },
}
