import type { Agent } from './agent.js'
import { claude } from './claude/index.js'
import { codex } from './codex/index.js'
import { gemini } from './gemini/index.js'

/** Payloads and transcripts are offered from the last to the first, since the others copy Claude Code's formats. */
export const AGENTS: Agent[] = [claude, codex, gemini]

export const agentNamed = (name: string): Agent | undefined => AGENTS.find((agent) => agent.name === name)
