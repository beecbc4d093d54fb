import { join } from 'node:path'
import type { FinishedCall, HookOrigin, ProposedCall } from '../../toolcall/hook-event.js'
import type { TranscriptFormat, TranscriptReader, TypedPrompt } from '../agent.js'
import {
  amount,
  contentText,
  type Fields,
  fields,
  isoTime,
  list,
  millisecondsBetween,
  parseFields,
  text,
} from '../fields.js'
import { findFromEnd } from '../file-tail.js'
import { isTyped } from '../payload.js'
import { backgroundEndings } from './background.js'
import { recordedResult } from './results.js'

const STANDARD_WINDOW = 200_000
const LARGE_WINDOW = 1_000_000
const CLIENT_WORDS = /^(\[Request interrupted by user|This session is being continued from|Stop hook feedback:)/
const USED_TOKENS = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens', 'output_tokens']

/** Some versions copy a subagent's lines into its parent's transcript, wrapped in progress lines. */
function unwrapped(line: Fields): Fields {
  const data = fields(line.data)
  return data.type === 'agent_progress' ? { ...line, agentId: data.agentId, ...fields(data.message) } : line
}

function proposedIn(line: Fields, block: Fields): ProposedCall | undefined {
  const [id, tool] = [text(block.id), text(block.name)]
  if (block.type !== 'tool_use' || !id || !tool) return undefined
  return {
    id,
    tool,
    parameters: fields(block.input),
    timestamp: isoTime(line.timestamp),
    session_id: text(line.sessionId),
    agent_id: text(line.agentId),
    cwd: text(line.cwd),
    branch: line.gitBranch === 'HEAD' ? undefined : text(line.gitBranch),
  }
}

function finishedIn(line: Fields, block: Fields, call: ProposedCall): FinishedCall {
  const timestamp = isoTime(line.timestamp) ?? call.timestamp
  const approved = fields(line.permissionDecision).source === 'user_temporary' || undefined
  const result = recordedResult(call.tool, block, line)
  // Time spent at a prompt is the person's, not the call's.
  const waited = approved || result.outcome === 'REFUSED'
  const duration_ms = waited ? undefined : millisecondsBetween(call.timestamp, timestamp)
  return { ...call, ...result, agent: 'claude', timestamp, approved, duration_ms }
}

/** A background call's notice is a prompt of its own, or is queued and attached to the next result. */
function promptIn(line: Fields): string {
  if (line.type === 'user') return contentText(fields(line.message).content)
  return contentText(line.type === 'queue-operation' ? line.content : fields(line.attachment).prompt)
}

/** The client writes lines of its own as the user's: summaries, expanded commands, a subagent's task. */
function typedIn(line: Fields): TypedPrompt[] {
  const isQueued = fields(line.attachment).commandMode === 'prompt'
  const isOwn = line.isMeta || line.isSidechain || line.agentId || line.isCompactSummary || 'toolUseResult' in line
  if (isOwn || (line.type !== 'user' && !isQueued)) return []
  const content = isQueued ? fields(line.attachment).prompt : fields(line.message).content
  // An editor puts `<ide_selection>` in a block before what was typed.
  const blocks = typeof content === 'string' ? [content] : list(content).flatMap((block) => text(block.text) ?? [])
  const typed = blocks.filter((block) => isTyped(block) && !CLIENT_WORDS.test(block)).join('\n')
  const place = { timestamp: isoTime(line.timestamp), session_id: text(line.sessionId), cwd: text(line.cwd) }
  return typed ? [{ text: typed, ...place }] : []
}

function reader(): TranscriptReader {
  const open = new Map<unknown, ProposedCall>()
  const done = new Map<string, FinishedCall>()
  const prompts: TypedPrompt[] = []
  return {
    take(record) {
      const line = unwrapped(record)
      prompts.push(...typedIn(line))
      for (const block of list(fields(line.message).content)) {
        const proposed = line.type === 'assistant' && proposedIn(line, block)
        if (proposed) open.set(proposed.id, proposed)
        const answered = line.type === 'user' && block.type === 'tool_result' && open.get(block.tool_use_id)
        if (answered) done.set(answered.id, finishedIn(line, block, answered))
      }
      for (const ending of backgroundEndings(promptIn(line))) {
        const call = done.get(ending.id)
        if (call?.outcome === 'UNKNOWN') done.set(call.id, { ...call, ...ending })
      }
    },
    calls: () => [...done.values()],
    prompts: () => prompts,
  }
}

/** A subagent's hooks name its parent's transcript. */
const liveFile = ({ transcript, agent_id }: HookOrigin) =>
  transcript && agent_id ? join(transcript.replace(/\.jsonl$/, ''), 'subagents', `agent-${agent_id}.jsonl`) : transcript

function tokensAt(json: string): number | undefined {
  if (!json.includes('"usage"') && !json.includes('"compact_boundary"')) return undefined
  const line = parseFields(json)
  if (line?.subtype === 'compact_boundary') return amount(fields(line.compactMetadata).postTokens) ?? 0
  if (line?.type !== 'assistant') return undefined
  const usage = fields(fields(line.message).usage)
  // Messages that the client makes up, such as API errors, count no tokens.
  return USED_TOKENS.reduce((sum, name) => sum + (amount(usage[name]) ?? 0), 0) || undefined
}

export const transcripts: TranscriptFormat = {
  folders: ['projects'],
  pattern: /\.jsonl$/,
  recognises: (line) =>
    typeof line.type === 'string' &&
    ('sessionId' in line || 'leafUuid' in line || 'snapshot' in line || 'role' in fields(line.message)),
  reader,
  liveFile,
  contextUse(origin, window) {
    const tokens = findFromEnd(liveFile(origin), tokensAt)
    if (tokens === undefined) return undefined
    return tokens / (window || (tokens > STANDARD_WINDOW ? LARGE_WINDOW : STANDARD_WINDOW))
  },
}
