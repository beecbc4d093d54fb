import { hash } from 'node:crypto'
import type { FinishedCall, HookOrigin } from '../../toolcall/hook-event.js'
import type { TranscriptFormat, TranscriptReader } from '../agent.js'
import { amount, type Fields, fields, isoTime, list, parseFields, text } from '../fields.js'
import { findFromEnd, tailOf } from '../file-tail.js'
import { isTyped, withoutHookContext } from '../payload.js'
import { callOf, idOf } from './calls.js'
import { refusalIn, resultOf } from './results.js'

/** Every current Gemini model has this window, and the transcript does not state one. */
const CONTEXT_WINDOW = 1_048_576
const MAX_PATH_BYTES = 4096

/** Transcripts name their folder only by its hash. Newer versions keep its path beside them; else an edit may tell. */
function rootOf(file: string, projectHash: unknown, entries: Fields[]): string | undefined {
  const folder = /^(.*[\\/])chats[\\/]/.exec(file)?.[1]
  const noted = tailOf(folder && `${folder}.project_root`, MAX_PATH_BYTES).trim()
  if (noted) return noted
  for (const { args, resultDisplay } of entries) {
    const given = text(fields(args).file_path ?? fields(args).absolute_path) ?? ''
    const full = text(fields(resultDisplay).filePath) ?? given
    if (given && full.endsWith(`/${given}`)) return full.slice(0, -given.length - 1)
    const parents = [...full.matchAll(/[\\/]/g)].map(({ index }) => full.slice(0, index))
    const root = parents.find((parent) => hash('sha256', parent) === projectHash)
    if (root) return root
  }
  return undefined
}

function finished(entry: Fields, root?: string) {
  const [, tool, server] = /^(\S+) \((.+) MCP Server\)$/.exec(text(entry.displayName) ?? '') ?? []
  const call = callOf(server ? `mcp__${server}__${tool}` : String(entry.name), fields(entry.args), root)
  const { output, error } = fields(fields(list(entry.result)[0]?.functionResponse).response)
  const fault = text(error) ?? (entry.status === 'cancelled' ? '[Operation Cancelled]' : undefined)
  const result =
    refusalIn(entry.status, fault) ??
    resultOf(call.tool, output, entry.status === 'error' ? (fault ?? 'Failed') : fault, entry.resultDisplay)
  return { ...call, ...result, agent: 'gemini', timestamp: isoTime(entry.timestamp) }
}

function reader(file: string, live?: HookOrigin): TranscriptReader {
  let header: Fields = { sessionId: live?.session_id }
  const entries = new Map<string, Fields>()
  const typed = new Map<unknown, { text: string; timestamp?: string }>()

  function take(record: Fields) {
    if (record.sessionId) header = record
    const prompt = record.type === 'user' ? withoutHookContext(record.displayContent ?? record.content) : ''
    if (isTyped(prompt)) typed.set(record.id, { text: prompt, timestamp: isoTime(record.timestamp) })
    // Older versions write one document that holds the messages.
    for (const message of list(record.messages)) take(message)
    for (const entry of list(record.toolCalls)) {
      const id = text(entry.id)
      const hasEnded = entry.status === 'success' || entry.status === 'error' || entry.status === 'cancelled'
      // The first copy is kept: later ones may have had their output masked to save context.
      if (id && text(entry.name) && hasEnded && !entries.has(id)) entries.set(id, entry)
    }
  }

  function session() {
    const parent = /[\\/]chats[\\/]([^\\/]+)[\\/][^\\/]+$/.exec(file)?.[1]
    const [session_id, agent_id] = parent ? [parent, text(header.sessionId)] : [text(header.sessionId)]
    const root = live?.cwd ?? rootOf(file, header.projectHash, [...entries.values()])
    // Without its folder, a history still must not mix with those of other projects.
    const project = root ? undefined : `gemini:${text(header.projectHash) ?? session_id}`
    return { session_id, agent_id, root, project }
  }

  function calls(): FinishedCall[] {
    const { session_id, agent_id, root, project } = session()
    return [...entries].map(([id, entry]) => ({
      ...finished(entry, root),
      id: idOf(session_id, id),
      session_id,
      agent_id,
      project,
    }))
  }

  function prompts() {
    const { session_id, agent_id, root: cwd, project } = session()
    return agent_id ? [] : [...typed.values()].map((prompt) => ({ ...prompt, session_id, cwd, project }))
  }

  return { take, calls, prompts }
}

export const transcripts: TranscriptFormat = {
  folders: ['tmp'],
  pattern: /[\\/]chats[\\/].*\.jsonl?$/,
  recognises: (record) => 'projectHash' in record || record.type === 'gemini',
  reader,
  contextUse({ transcript }) {
    const tokens = findFromEnd(transcript, (line) =>
      line.includes('"tokens"') ? amount(fields(parseFields(line)?.tokens).total) : undefined,
    )
    return tokens === undefined ? undefined : tokens / CONTEXT_WINDOW
  },
}
