import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { HookOrigin } from '../../toolcall/hook-event.js'
import type { TranscriptFormat, TranscriptReader, TypedPrompt } from '../agent.js'
import { type Fields, fields, isoTime, list, millisecondsBetween, parseFields, text } from '../fields.js'
import { findFromEnd } from '../file-tail.js'
import { callsOf, isTyped } from '../payload.js'
import { argsOf, earlierIds, failedResult, idOf, returnedResult, usesOf } from './calls.js'

/** Copilot writes its transcript about 100 ms late. */
const WRITE_WAIT_MS = 250
const POLL_MS = 15

function reader(_: string, live?: HookOrigin): TranscriptReader {
  let session: Pick<HookOrigin, 'session_id' | 'cwd'> = { session_id: live?.session_id, cwd: live?.cwd }
  const started = new Map<unknown, { data: Fields; timestamp?: string; cwd?: string; agent_id?: string }>()
  const hookIds = new Map<unknown, string>()
  const [calls, prompts]: [ReturnType<TranscriptReader['calls']>, TypedPrompt[]] = [[], []]

  function finish({ toolCallId, success, result, error }: Fields, ended?: string) {
    const start = started.get(toolCallId)
    const name = text(start?.data.toolName)
    if (!start || !name) return
    started.delete(toolCallId)
    const { data, timestamp, ...place } = start
    const id = hookIds.get(toolCallId) ?? `${session.session_id}:${toolCallId}`
    for (const call of callsOf(id, usesOf(name, argsOf(data.arguments), place.cwd), { ...session, ...place })) {
      const outcome = success
        ? returnedResult(call.tool, text(fields(result).content) ?? '')
        : failedResult(fields(error).message, fields(error).code)
      calls.push({
        ...call,
        ...outcome,
        agent: 'copilot',
        timestamp,
        duration_ms: millisecondsBetween(timestamp, ended),
      })
    }
  }

  /** Finds the ids that the hooks gave. A subagent's call is the open one with these arguments or, if rewritten, of this tool. */
  function noteHook({ toolCalls, toolName, toolArgs, timestamp }: Fields, time: number, agent_id?: string) {
    for (const { id, args } of agent_id ? [] : list(toolCalls))
      hookIds.set(id, idOf(session.session_id, time, argsOf(args)))
    const open = [...started].filter(
      ([id, start]) => agent_id && start.agent_id === agent_id && start.data.toolName === toolName && !hookIds.has(id),
    )
    const [id] = open.find(([, { data }]) => isDeepStrictEqual(data.arguments, toolArgs)) ?? open[0] ?? []
    if (id && toolArgs) hookIds.set(id, idOf(session.session_id, timestamp, argsOf(toolArgs)))
  }

  function take(record: Fields) {
    const [data, timestamp, agent_id] = [fields(record.data), isoTime(record.timestamp), text(record.agentId)]
    const prompt = record.type === 'user.message' && !agent_id && !data.source && text(data.content)
    if (prompt && isTyped(prompt)) prompts.push({ text: prompt, timestamp, ...session })
    if (record.type === 'session.start')
      session = { session_id: text(data.sessionId), cwd: text(fields(data.context).cwd) }
    if (record.type === 'session.context_changed') session = { ...session, cwd: text(data.cwd) ?? session.cwd }
    if (record.type === 'tool.execution_start')
      started.set(data.toolCallId, { data, timestamp, cwd: session.cwd, agent_id })
    if (record.type === 'tool.execution_complete') finish(data, timestamp)
    if (record.type === 'hook.start') noteHook(fields(data.input), Date.parse(timestamp ?? ''), agent_id)
  }

  return { take, calls: () => calls, prompts: () => prompts }
}

/** The hook at a turn's end gets no text. The transcript is up to date once it shows that hook running. */
export async function lastMessage({ transcript }: HookOrigin): Promise<string> {
  const latest = (wanted: (type: unknown, data: Fields) => boolean) =>
    findFromEnd(transcript, (line) => {
      const record = parseFields(line)
      return record && !record.agentId && wanted(record.type, fields(record.data)) ? record : undefined
    })
  const isBehind = () =>
    latest((type, data) => data.hookType === 'agentStop' || type === 'session.start')?.type !== 'hook.start'
  for (let waited = 0; isBehind(); waited += POLL_MS) {
    if (waited >= WRITE_WAIT_MS) return ''
    await sleep(POLL_MS)
  }
  return text(fields(latest((type) => type === 'assistant.message')?.data).content) ?? ''
}

export const transcripts: TranscriptFormat = {
  folders: ['session-state'],
  pattern: /[\\/]events\.jsonl$/,
  recognises: (record) => /^(session\.start|tool\.execution_start)$/.test(String(record.type)) && 'data' in record,
  reader,
  hookIds: earlierIds,
}
