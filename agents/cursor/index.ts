import { join } from 'node:path'
import type { HookOrigin } from '../../toolcall/hook-event.js'
import type { Agent } from '../agent.js'
import { contentText, fields, parseFields } from '../fields.js'
import { findFromEnd } from '../file-tail.js'
import { homeOf } from '../payload.js'
import { hooks } from './hook.js'

/** Nothing if the person spoke last: an earlier turn's claim is not this one's. */
async function lastMessage({ transcript }: HookOrigin): Promise<string> {
  const { role, message } =
    findFromEnd(transcript, (line) => (line.includes('"role"') ? parseFields(line) : undefined)) ?? {}
  return role === 'assistant' ? contentText(fields(message).content) : ''
}

export const cursor: Agent = {
  name: 'cursor',
  title: 'Cursor',
  abilities: {
    // `ask` is accepted but not enforced.
    ask: false,
    rewrite: true,
    sendBack: true,
    notice: false,
    async: false,
    context: ['session-start', 'prompt', 'before-call', 'after-call'],
  },
  variables: [],
  shell: { marker: 'CURSOR_AGENT', isPowerShellOnWindows: true, hidesTyping: true },
  files: {
    folder: (env) => join(homeOf(env), '.cursor'),
    projectFolder: '.cursor',
    hooks: { user: 'hooks.json', project: 'hooks.json' },
    instructions: { project: ['AGENTS.md'] },
  },
  hooks: { ...hooks, lastMessage },
  setup: {
    events: () => ({
      sessionStart: { decides: true },
      preToolUse: { decides: true },
      postToolUse: {},
      postToolUseFailure: {},
      beforeSubmitPrompt: {},
      stop: {},
    }),
    layout: { flat: true, header: { version: 1 }, timeout: (timeout) => ({ timeout }) },
    emptyReply: 'always',
    runsEachScope: true,
  },
}
