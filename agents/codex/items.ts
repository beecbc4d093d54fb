import { fileURLToPath } from 'node:url'
import { orElse } from '../../platform/or-else.js'
import { isRecord } from '../../toolcall/json.js'
import type { ToolUse } from '../../toolcall/parameters.js'
import { amount, type Fields, fields, text } from '../fields.js'
import { recordedUses } from '../patch.js'
import { exited, type Result } from '../payload.js'
import { mcpResult, REFUSAL, shellUse } from './calls.js'

/** Codex's own record of a call that ended. It is the only place that holds a command's exit code. */
export interface Item {
  id: string
  uses: ToolUse[]
  result: Result
  cwd?: string
  duration_ms?: number
}

const folderOf = (cwd: string | undefined): string | undefined =>
  orElse(undefined, () => (cwd?.startsWith('file:') ? fileURLToPath(cwd) : cwd))

function commandResult({ status, exit_code, aggregated_output }: Fields): Result {
  const output = text(aggregated_output) ?? ''
  if (status === 'declined') return REFUSAL
  // Codex notes -1 for a process that it stopped itself, as it does when a session ends.
  return typeof exit_code === 'number' && exit_code >= 0 ? exited(exit_code, output) : { outcome: 'UNKNOWN', output }
}

function patchResult({ status, success, stderr }: Fields): Result {
  if (status === 'completed' || success === true) return { outcome: 'SUCCESS', output: '' }
  return status === 'declined' ? REFUSAL : { outcome: 'FAILURE', output: text(stderr) ?? '' }
}

function mcpCall(item: Fields): Pick<Item, 'uses' | 'result'> {
  const { server, tool, arguments: input } = fields(item.invocation ?? item)
  const answer = fields(item.result).Ok ?? item.result
  const error = text(fields(item.result).Err) ?? text(fields(item.error).message)
  const uses = [{ tool: `mcp__${server}__${tool}`, parameters: fields(input) }]
  if (error === 'user rejected MCP tool call') return { uses, result: REFUSAL }
  return {
    uses,
    result: error || !isRecord(answer) ? { outcome: error ? 'FAILURE' : 'UNKNOWN', output: error } : mcpResult(answer),
  }
}

/** Newer versions write an `item_completed` event, older ones an event for each kind of call. */
export function itemIn(event: Fields): Item | undefined {
  const item = event.type === 'item_completed' ? fields(event.item) : event
  const id = text(item.call_id) ?? text(item.id)
  if (!id) return undefined
  switch (item.type) {
    case 'CommandExecution':
    case 'exec_command_end': {
      const { secs, nanos } = fields(item.duration)
      const duration_ms = Math.round((amount(secs) ?? 0) * 1000 + (amount(nanos) ?? 0) / 1e6)
      return {
        id,
        uses: [shellUse(item.command)],
        result: commandResult(item),
        cwd: folderOf(text(item.cwd)),
        duration_ms,
      }
    }
    case 'FileChange':
    case 'patch_apply_end':
      return { id, uses: recordedUses(fields(item.changes)), result: patchResult(item) }
    case 'McpToolCall':
    case 'mcp_tool_call_end':
      return { id, ...mcpCall(item) }
    default:
      return undefined
  }
}
