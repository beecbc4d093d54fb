import { randomUUID } from 'node:crypto'

/** Who is working on what. It comes from the launcher alone. */
export interface LaunchContext {
  taskId: string
  agentId?: string
  runId?: string
}

export type EventType =
  'task.accepted' | 'task.progress' | 'task.testing' | 'task.input_required' | 'task.ready_for_review'

export type RequestedAction =
  'approve' | 'approve_command' | 'approve_edit' | 'approve_plan' | 'answer_question' | 'provide_input'

export interface EventData {
  tool?: string
  count?: number
  requestedAction?: RequestedAction
  evidenceRefs?: string[]
}

/** What a hook has to tell, before it is sent or merged. */
export interface Signal {
  type: EventType
  context: LaunchContext
  data: EventData
}

export interface CoordinationEvent extends LaunchContext {
  id: string
  type: EventType
  time: string
  data: EventData
}

export interface DispatchResult {
  ok: boolean
  code: 'EMITTED' | 'MERGED' | 'IGNORED' | 'NO_LAUNCH_CONTEXT' | 'REJECTED'
  eventType: EventType | null
  /** Given when `ok` is false. */
  reason?: string
}

export const eventOf = ({ type, context, data }: Signal, now: number): CoordinationEvent => ({
  id: randomUUID(),
  type,
  time: new Date(now).toISOString(),
  ...context,
  data,
})

export const refusal = (code: DispatchResult['code'], reason: string): DispatchResult => ({
  ok: false,
  code,
  eventType: null,
  reason,
})
