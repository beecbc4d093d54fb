export { type ClaudeHookAdapter, createClaudeHookAdapter } from './adapter.js'
export type { CoordinationEvent, DispatchResult, EventType, LaunchContext } from './event.js'
