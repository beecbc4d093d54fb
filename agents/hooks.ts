import type { HookAdapter } from './agent.js'
import { copilotHooks, cursorHooks } from './bystanders.js'
import { claudeHooks } from './claude/hook.js'
import { codexHooks } from './codex/hook.js'
import { geminiHooks } from './gemini/hook.js'

/** The names of the variables that adapters read from a hook's environment. */
export const AGENT_VARIABLES = ['CLAUDE_CODE_SESSION_ATTENDED', 'CLAUDE_CODE_ENTRYPOINT']

/** The others are told by what they add to Claude Code's format, so it comes last. */
const ADAPTERS: HookAdapter[] = [cursorHooks, geminiHooks, codexHooks, copilotHooks, claudeHooks]

export const adapterFor = (payload: Record<string, unknown>): HookAdapter | undefined =>
  ADAPTERS.find((adapter) => adapter.recognises(payload))
