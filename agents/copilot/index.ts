import type { Agent } from '../agent.js'
import { folder, hooks } from './hook.js'
import { lastMessage, transcripts } from './transcript.js'

export const copilot: Agent = {
  name: 'copilot',
  title: 'GitHub Copilot CLI',
  abilities: {
    ask: true,
    rewrite: true,
    sendBack: true,
    notice: true,
    async: false,
    context: ['session-start', 'subagent-start', 'prompt', 'before-call', 'after-call'],
  },
  variables: ['COPILOT_HOME'],
  shell: { marker: 'COPILOT_CLI', session: 'COPILOT_AGENT_SESSION_ID' },
  files: {
    folder,
    projectFolder: '.github',
    hooks: { user: 'hooks/advisor.json', project: 'hooks/advisor.json' },
    switches: ['config.json', 'settings.json', 'copilot/settings.json', 'copilot/settings.local.json'],
    instructions: { user: 'copilot-instructions.md', project: ['.github/copilot-instructions.md', 'AGENTS.md'] },
  },
  hooks: { ...hooks, lastMessage },
  transcripts,
  setup: {
    events: () => ({
      sessionStart: { decides: true },
      preToolUse: { decides: true },
      postToolUse: {},
      postToolUseFailure: {},
      userPromptSubmitted: {},
      agentStop: {},
      subagentStart: {},
      subagentStop: {},
    }),
    layout: { flat: true, header: { version: 1 }, timeout: (timeoutSec) => ({ timeoutSec }) },
    windowsCommand: { field: 'powershell', shell: 'powershell' },
    floors: [
      ['1.0.2', "it does not run advisor's hooks"],
      ['1.0.15', "it reports no failed tool, drops fixes and warnings, and hides subagents' calls from the gates"],
      ['1.0.24', "it drops fixes and warnings, and hides subagents' calls from the gates"],
      ['1.0.49', "it hides subagents' calls from the gates"],
    ],
    runsEachScope: true,
  },
}
