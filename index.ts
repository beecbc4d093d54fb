export {
  type CallContext,
  type CallResult,
  type GovernedCall,
  SessionObserver,
  type SessionObserverOptions,
} from './client/session-observer.js'
export { createClaudeHookAdapter } from './coordination/adapter.js'
export type { Assessment, Pattern, RiskLevel } from './toolcall/assessment.js'
export type { Observation, Outcome } from './toolcall/observation.js'
export type { SearchResponse } from './toolcall/search.js'
