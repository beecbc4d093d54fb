import type { Proposal } from '../toolcall/call.js'
import type { Agent } from './agent.js'
import { claude } from './claude/index.js'
import { codex } from './codex/index.js'
import { copilot } from './copilot/index.js'
import { cursor } from './cursor/index.js'
import { gemini } from './gemini/index.js'
import { opencode } from './opencode/index.js'

/** Payloads and transcripts are offered from the last to the first, since the others copy Claude Code's formats. */
export const AGENTS: Agent[] = [claude, codex, gemini, copilot, opencode, cursor]

export const agentNamed = (name: string): Agent | undefined => AGENTS.find((agent) => agent.name === name)

/** Names the shell that really runs each command. The call's folder tells the system, in a copied transcript too. */
export const withRealShell = <Call extends Proposal>(agent: string | undefined, calls: Call[]): Call[] =>
  agent && agentNamed(agent)?.shell.isPowerShellOnWindows
    ? calls.map((call) =>
        call.tool === 'Bash' && /^(\/?[a-z]:|\\\\)/i.test(call.cwd ?? '') ? { ...call, tool: 'PowerShell' } : call,
      )
    : calls
