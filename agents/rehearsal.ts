import { randomUUID } from 'node:crypto'
import { fields, parseFields, text } from './fields.js'

/** Payloads as Claude Code would send them in one session, for trying a hook without the client. */
export function rehearsal(cwd: string) {
  const session_id = randomUUID()
  const about = (command: string) => ({
    session_id,
    cwd,
    permission_mode: 'default',
    tool_name: 'Bash',
    tool_input: { command },
    tool_use_id: `toolu_${randomUUID()}`,
  })
  return {
    before: (command: string) => ({ ...about(command), hook_event_name: 'PreToolUse' }),
    failed: (command: string, error: string) => ({ ...about(command), hook_event_name: 'PostToolUseFailure', error }),
    worked: (command: string) => ({ ...about(command), hook_event_name: 'PostToolUse', tool_response: { stdout: '' } }),
  }
}

/** What a hook's reply tells the model, as context or as the reason for a pause. */
export function toldIn(reply: string): string | undefined {
  const { additionalContext, permissionDecisionReason } = fields(parseFields(reply)?.hookSpecificOutput)
  return text(permissionDecisionReason) ?? text(additionalContext)
}
