import type { FinishedCall, Happening, HookOrigin } from '../../toolcall/hook-event.js'
import { isRecord } from '../../toolcall/json.js'
import { commandOf, type ToolUse } from '../../toolcall/parameters.js'
import type { HookFormat } from '../agent.js'
import { contentText, type Fields, fields, parseFields, text } from '../fields.js'
import { findFromEnd } from '../file-tail.js'
import { patchUses } from '../patch.js'
import { callIdOf, lifecycle, nativeUse, originOf, placeOf, standardReply } from '../payload.js'
import { answeredResult, finish, mcpResult, proposedCalls } from './calls.js'
import { itemIn } from './items.js'
import { soleCallOf } from './script.js'

function usesOf({ tool_name, tool_input }: Fields, cwd?: string): ToolUse[] {
  const [tool, parameters] = [text(tool_name), fields(tool_input)]
  const edits = tool === 'apply_patch' ? patchUses(text(parameters.command) ?? '', cwd) : []
  return edits.length > 0 || !tool ? edits : [{ tool, parameters }]
}

/** A patch given to the shell fires hooks of its own, and is recorded under the id of the shell call. */
const useIdOf = (payload: Fields) =>
  (payload.tool_name === 'apply_patch' && text(payload.parent_tool_use_id)) || callIdOf(payload)

/**
 * A command that Codex blocked has no transcript item.
 * The transcript then has it under the id of the script that called it.
 */
function scriptIdOf(use: ToolUse, transcript?: string): string | undefined {
  const script = findFromEnd(transcript, (line) =>
    /"(custom_tool|function)_call"/.test(line) ? parseFields(line)?.payload : undefined,
  )
  const { name, input, call_id } = fields(script)
  const [sole] = (name === 'exec' && soleCallOf(text(input) ?? '')?.uses) || []
  return sole && commandOf(sole) === commandOf(use) ? text(call_id) : undefined
}

/** A command's payload looks the same whether it worked or not. Its exit code is in the transcript, if anywhere. */
function finishedCommand(id: string, use: ToolUse, output: string, origin: HookOrigin): FinishedCall[] {
  const item = findFromEnd(origin.transcript, (line) => {
    const found = line.includes(id) ? itemIn(fields(parseFields(line)?.payload)) : undefined
    return found?.id === id ? found : undefined
  })
  const calls = proposedCalls(item ? id : (scriptIdOf(use, origin.transcript) ?? id), [use], placeOf(origin))
  const result = item?.result ?? { outcome: 'UNKNOWN', output }
  return finish(calls, result).map((call) => ({ ...call, duration_ms: item?.duration_ms }))
}

function happeningOf(payload: Fields, origin: HookOrigin): Happening {
  const [id, uses, response] = [useIdOf(payload), usesOf(payload, origin.cwd), payload.tool_response]
  const calls = proposedCalls(id, uses, placeOf(origin))
  const [call] = calls
  switch (origin.hook) {
    case 'PreToolUse':
      return call ? { kind: 'before-call', calls, asking: 'impossible', native: nativeUse(payload) } : { kind: 'other' }
    case 'PermissionRequest':
      return call ? { kind: 'permission-request', call } : { kind: 'other' }
    case 'PostToolUse': {
      const [use] = uses
      if (!use) return { kind: 'other' }
      if (use.tool === 'Bash')
        return { kind: 'after-call', calls: finishedCommand(id, use, contentText(response), origin) }
      const isMcp = isRecord(response) && 'content' in response
      return {
        kind: 'after-call',
        calls: finish(calls, isMcp ? mcpResult(response) : answeredResult(contentText(response))),
      }
    }
    case 'UserPromptSubmit':
      // A subagent's prompt is the task that its parent wrote.
      return origin.agent_id ? { kind: 'turn-boundary' } : lifecycle(payload)
    default:
      return lifecycle(payload)
  }
}

export const hooks: HookFormat = {
  // Events outside a turn have no `turn_id`, and `--ephemeral` sessions no transcript.
  recognises: (payload) =>
    typeof payload.hook_event_name === 'string' &&
    !('prompt_id' in payload) &&
    !('cursor_version' in payload) &&
    ('turn_id' in payload ||
      (payload.transcript_path === null && 'model' in payload) ||
      /(^|[\\/])rollout-[^\\/]*$/.test(text(payload.transcript_path) ?? '')),
  read(payload) {
    const origin = originOf('codex', payload)
    return { ...origin, ...happeningOf(payload, origin) }
  },
  write: standardReply,
}
