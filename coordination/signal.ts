import { runsTests } from '../commands/checks.js'
import { parseLine } from '../commands/parse.js'
import { shellOf } from '../commands/tools.js'
import type { HookEnv } from '../toolcall/hook-event.js'
import { isRecord } from '../toolcall/json.js'
import { evidenceRefsOf, isShellTool, requestedActionFor, toolNameOf } from './allowed-data.js'
import { type DispatchResult, refusal, type Signal } from './event.js'
import { launchContextOf } from './launch-context.js'

type Payload = Record<string, unknown>
type Reading = Omit<Signal, 'context'> | undefined

/** The launcher's and the coordinator's to set. Claude Code's own `agent_id` names a subagent, and is merely dropped. */
const RESERVED = ['taskId', 'agentId', 'runId', 'eventType', 'state']
/** Notifications that ask for nothing. */
const ANNOUNCEMENTS = new Set<unknown>(['auth_success', 'elicitation_complete', 'elicitation_response'])
const IGNORED: DispatchResult = { ok: true, code: 'IGNORED', eventType: null }

const toolOf = (payload: Payload) => toolNameOf(payload.tool_name ?? payload.toolName ?? payload.tool)

function toolUse(payload: Payload): Reading {
  const tool = toolOf(payload)
  const { command } = [payload.tool_input, payload.toolInput, payload.parameters].find(isRecord) ?? payload
  const isTest =
    (isShellTool(tool) || tool === 'unknown') &&
    typeof command === 'string' &&
    parseLine(command, shellOf({ tool, parameters: {} }, command)).commands.some(runsTests)
  return isTest ? { type: 'task.testing', data: {} } : { type: 'task.progress', data: { tool, count: 1 } }
}

const inputRequired = (payload: Payload, kind: unknown): Reading =>
  ANNOUNCEMENTS.has(kind)
    ? undefined
    : { type: 'task.input_required', data: { requestedAction: requestedActionFor(toolOf(payload), kind) } }

const HOOKS = new Map<string, (payload: Payload) => Reading>([
  // Compaction restarts the session in the middle of the task.
  ['SessionStart', ({ source }) => (source === 'compact' ? undefined : { type: 'task.accepted', data: {} })],
  ['PostToolUse', toolUse],
  // A red test run arrives here.
  ['PostToolUseFailure', toolUse],
  ['AfterTool', toolUse],
  ['TestStart', () => ({ type: 'task.testing', data: {} })],
  ['Notification', (payload) => inputRequired(payload, payload.notification_type ?? payload.notificationType)],
  ['Permission', (payload) => inputRequired(payload, 'permission_prompt')],
  ['PermissionRequest', (payload) => inputRequired(payload, 'permission_prompt')],
  [
    'ReadyForReview',
    (payload) => ({
      type: 'task.ready_for_review',
      data: { evidenceRefs: evidenceRefsOf(payload.evidenceRefs ?? payload.evidence_refs) },
    }),
  ],
  // Whether the task is done or has failed is the coordinator's to decide.
  ['Stop', () => undefined],
  ['SubagentStop', () => undefined],
])

export const isKnownHook = (hookName: string): boolean => HOOKS.has(hookName)

/** What a hook tells a coordinator, built from allowed fields alone, or why it tells nothing. */
export function readSignal(hookName: string, stated: unknown, env: HookEnv): Signal | DispatchResult {
  const read = HOOKS.get(hookName)
  if (!read) return { ...IGNORED }
  const context = launchContextOf(env)
  if ('code' in context) return context
  const payload = stated ?? {}
  if (!isRecord(payload)) return refusal('REJECTED', 'The payload must be a JSON object.')
  const reserved = RESERVED.filter((field) => Object.hasOwn(payload, field))
  if (reserved.length) return refusal('REJECTED', `A payload may not set ${reserved.join(', ')}. Leave it out.`)
  const reading = read(payload)
  return reading ? { ...reading, context } : { ...IGNORED }
}
