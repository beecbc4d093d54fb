import type { HookAdapter } from './agent.js'
import { claudeHooks } from './claude/hook.js'

/** The names of the variables that adapters read from a hook's environment. */
export const AGENT_VARIABLES = ['CLAUDE_CODE_SESSION_ATTENDED', 'CLAUDE_CODE_ENTRYPOINT']

const ADAPTERS: HookAdapter[] = [claudeHooks]

export const adapterFor = (payload: Record<string, unknown>): HookAdapter | undefined =>
  ADAPTERS.find((adapter) => adapter.recognises(payload))
