import { existsSync } from 'node:fs'
import type { FinishedCall, HookOrigin, ProposedCall } from '../../toolcall/hook-event.js'
import { isRecord } from '../../toolcall/json.js'
import { isEdit, type ToolUse } from '../../toolcall/parameters.js'
import { normaliseRemote } from '../../toolcall/project.js'
import type { TranscriptFormat, TranscriptReader, TypedPrompt } from '../agent.js'
import { amount, contentText, type Fields, fields, isoTime, parseFields, text } from '../fields.js'
import { findFromEnd } from '../file-tail.js'
import { patchUses } from '../patch.js'
import type { Place } from '../payload.js'
import { isTyped, pathFrom, placeOf } from '../payload.js'
import { answeredResult, finish, proposedCalls, shellUse, type Told, toldResult } from './calls.js'
import { type Item, itemIn } from './items.js'
import { faultIn, soleCallOf } from './script.js'

const LINE_TYPES = new Set<unknown>(['session_meta', 'turn_context', 'response_item', 'event_msg'])
const SHELL_TOOLS = new Set(['exec_command', 'shell_command', 'shell'])

/** What the model asked for, until its output arrives. */
interface Request {
  id: string
  calls: ProposedCall[]
  isScript: boolean
  printed: string
}

function sessionOf({ session_id, id, cwd, git }: Fields): Place {
  const [folder, remote] = [text(cwd), text(fields(git).repository_url)]
  return {
    session_id: text(session_id) ?? text(id),
    agent_id: session_id && session_id !== id ? text(id) : undefined,
    cwd: folder,
    branch: text(fields(git).branch),
    // Codex works in worktrees that it deletes afterwards.
    project: remote && !existsSync(folder ?? '') ? normaliseRemote(remote) : undefined,
  }
}

function requestedIn(request: Fields, name: string, cwd?: string): { uses: ToolUse[]; cwd?: string } | undefined {
  const input = parseFields(request.arguments) ?? {}
  if (name === 'exec') return soleCallOf(text(request.input) ?? '', cwd)
  if (name === 'apply_patch') return { uses: patchUses(text(request.input) ?? text(input.input) ?? '', cwd), cwd }
  const [command, workdir] = [input.cmd ?? input.command, text(input.workdir)]
  if (SHELL_TOOLS.has(name) && command)
    return { uses: [shellUse(command)], cwd: workdir ? pathFrom(cwd, workdir) : cwd }
  const server = text(request.namespace)?.match(/^mcp__.+?(?=_*$)/)?.[0]
  return { uses: [{ tool: server ? `${server}__${name}` : name, parameters: input }], cwd }
}

/** Only events tell of what was typed. Among the model's messages, `AGENTS.md` is the user's too. */
function promptIn(event: Fields): string {
  if (event.type === 'user_message') return text(event.message) ?? ''
  const item = fields(event.type === 'item_completed' && event.item)
  return item.type === 'UserMessage' ? contentText(item.content) : ''
}

function reader(_file: string, live?: HookOrigin): TranscriptReader {
  let place: Place = live ? placeOf(live) : {}
  let hasSession = false
  const requested = new Map<unknown, Request>()
  /** Commands that outlived their call, by the id of their process. The model polls them with `write_stdin`. */
  const running = new Map<string, Request>()
  const done = new Map<string, FinishedCall[]>()
  const withItem = new Set<string>()
  const prompts: TypedPrompt[] = []

  function takeRequest(request: Fields, id: string, name: string) {
    if (name === 'write_stdin') {
      const polled = running.get(String(parseFields(request.arguments)?.session_id))
      if (polled) requested.set(id, polled)
      return
    }
    const found = requestedIn(request, name, place.cwd)
    if (!found) return
    const calls = proposedCalls(id, found.uses, { ...place, cwd: found.cwd })
    requested.set(id, { id, calls, isScript: name === 'exec', printed: '' })
  }

  function takeItem({ id, uses, result, cwd, duration_ms }: Item, timestamp?: string) {
    const asked = requested.get(id)?.calls ?? []
    const calls = asked.some(isEdit) ? asked : proposedCalls(id, uses, { ...place, cwd: cwd ?? place.cwd })
    done.set(
      id,
      finish(calls, result).map((call) => ({ ...call, timestamp, duration_ms })),
    )
    withItem.add(id)
    // The call of an open script now has an item, under another id.
    for (const [key, request] of requested) if (request.isScript) requested.delete(key)
  }

  function takeOutput({ call_id, output }: Fields, timestamp?: string) {
    const request = requested.get(call_id)
    requested.delete(call_id)
    if (!request || withItem.has(request.id)) return
    const isOwnTool = request.calls.some((call) => call.tool === 'Bash' || isEdit(call))
    const read = isOwnTool ? toldResult : answeredResult
    const result: Told | undefined = request.isScript ? faultIn(output) : read(contentText(output), request.printed)
    if (!result) return
    if (result.process) running.set(result.process, { ...request, printed: result.output ?? '' })
    done.set(
      request.id,
      finish(request.calls, result).map((call) => ({ ...call, timestamp })),
    )
  }

  return {
    take(line) {
      const [payload, timestamp] = [fields(line.payload), isoTime(line.timestamp)]
      const [id, name, item] = [text(payload.call_id), text(payload.name), line.type === 'event_msg' && itemIn(payload)]
      const { session_id, agent_id, cwd, project } = place
      const prompt = promptIn(payload)
      if (!agent_id && isTyped(prompt)) prompts.push({ text: prompt, timestamp, session_id, cwd, project })
      // A fork's transcript goes on with a copy of its parent's, header included.
      if (line.type === 'session_meta' && !hasSession) [place, hasSession] = [sessionOf(payload), true]
      else if (line.type === 'turn_context') place = { ...place, cwd: text(payload.cwd) ?? place.cwd }
      else if (item) takeItem(item, timestamp)
      else if (line.type !== 'response_item' || !id) return
      else if ('output' in payload) takeOutput(payload, timestamp)
      else if (name) takeRequest(payload, id, name)
    },
    calls: () => [...done.values()].flat(),
    prompts: () => prompts,
  }
}

function useAt(json: string): number | undefined {
  const info = fields(json.includes('"token_count"') && fields(parseFields(json)?.payload).info)
  const [tokens, window] = [amount(fields(info.last_token_usage).total_tokens), amount(info.model_context_window)]
  return tokens !== undefined && window ? tokens / window : undefined
}

export const transcripts: TranscriptFormat = {
  folders: ['sessions', 'archived_sessions'],
  pattern: /rollout-[^\\/]*\.jsonl$/,
  recognises: (line) => LINE_TYPES.has(line.type) && isRecord(line.payload),
  reader,
  contextUse: ({ transcript }) => findFromEnd(transcript, useAt),
}
