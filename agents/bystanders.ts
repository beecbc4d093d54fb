import type { HookAdapter } from './agent.js'
import type { Fields } from './fields.js'
import { originOf } from './payload.js'

/**
 * Cursor and Copilot CLI run the hooks in Claude Code's settings, with payloads of their own, and a reply in the wrong
 * format can block their call. They get no reply, and nothing of theirs is recorded.
 */
const bystander = (name: string, recognises: (payload: Fields) => boolean): HookAdapter => ({
  name,
  recognises,
  read: async (payload) => ({ ...originOf(name, payload), kind: 'other' }),
  write: () => '',
  carriesContext: () => false,
})

export const cursorHooks = bystander('cursor', (payload) => 'cursor_version' in payload || 'conversation_id' in payload)

export const copilotHooks = bystander(
  'copilot',
  (payload) =>
    'toolName' in payload ||
    'tool_result' in payload ||
    ('timestamp' in payload && !('permission_mode' in payload) && !('prompt_id' in payload)),
)
