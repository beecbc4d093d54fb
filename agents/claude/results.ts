import type { Outcome } from '../../toolcall/observation.js'
import { isShellTool } from '../../toolcall/parameters.js'
import { amount, contentText, type Fields, fields, text } from '../fields.js'
import { type Result, showsFiles } from '../payload.js'

/** How the client words a call that it never ran. These appear only at the start of a result. */
const NOT_RUN: [RegExp, Outcome][] = [
  [/^The user doesn't want to[\s\S]*stopped while running|^\[Request interrupted by user/, 'CANCELLED'],
  [/^The user doesn't want to (proceed|take this action)|^Permission for this tool use was denied/, 'REFUSED'],
  [/^<tool_use_error>(Cancelled|Sibling tool call errored)/, 'CANCELLED'],
  [/^<tool_use_error>[^\n]*denied by your permission settings/, 'BLOCKED'],
  [/^<tool_use_error>/, 'FAILURE'],
  [/^(Hook )?PreToolUse:\S+ (hook |denied)/, 'BLOCKED'],
  [/^Permission (to use|for) [\s\S]*\bdenied\b/, 'BLOCKED'],
  [/^Auto mode is unavailable/, 'BLOCKED'],
  [/^[^\n]*\b(needs approval|requires? approval|haven't granted it yet|was blocked\. For security)\b/, 'BLOCKED'],
]

const INTERRUPTED = '[Request interrupted by user for tool use]'
const EXITED = /^Exit code \d+(\n|$)/
const IN_BACKGROUND = /^Command (running in background|was manually backgrounded|did not complete within)/
const FILE_TOOL_WORKED = /^\s*\d+[\t→]|^The file .* has been updated|^File created successfully/

const notRun = (output: string): Outcome | undefined =>
  EXITED.test(output) ? undefined : NOT_RUN.find(([wording]) => wording.test(output))?.[1]

/** A result that the client marks as an error. */
const errorResult = (output: string): Result => ({ outcome: notRun(output) ?? 'FAILURE', output })

function backgroundResult(response: Fields): Result {
  const waited = amount(response.timedOutAfterMs)
  const output = waited
    ? `Command timed out after ${Math.round(waited / 1000)}s and was moved to the background`
    : 'Running in the background'
  return { outcome: 'UNKNOWN', output }
}

/** The result of a tool that returned: `response` is what PostToolUse gets, `shown` what the model saw. */
export function returnedResult(tool: string, response: unknown, shown = ''): Result {
  const details = fields(response)
  if (details.backgroundTaskId || details.status === 'async_launched') return backgroundResult(details)
  if (isShellTool(tool) && IN_BACKGROUND.test(shown)) return { outcome: 'UNKNOWN', output: shown }
  if (details.success === false || details.isError === true) {
    return { outcome: 'FAILURE', output: text(details.error) ?? (contentText(details.content) || shown) }
  }
  const created = details.type === 'create' || (tool === 'Write' && shown.startsWith('File created'))
  if (showsFiles(tool)) return { outcome: 'SUCCESS', output: '', ...(created && { created }) }
  const output =
    'stdout' in details
      ? [details.stdout, details.stderr].filter(text).join('\n')
      : contentText(details.content ?? response) || shown
  return { outcome: details.interrupted === true ? 'CANCELLED' : 'SUCCESS', output: details.isImage ? '' : output }
}

/**
 * A result in PostToolBatch, which has no error flag. Calls that ran have had a hook of their own, so this matters for
 * those that did not. Another hook's `ask` under `-p` leaves only that hook's words, which could be any output.
 */
export function batchResult(tool: string, response: unknown): Result {
  const output = contentText(response)
  if (Array.isArray(response) || (showsFiles(tool) && FILE_TOOL_WORKED.test(output))) {
    return returnedResult(tool, response)
  }
  if (EXITED.test(output) || notRun(output)) return errorResult(output)
  return { outcome: 'UNKNOWN', output: showsFiles(tool) ? '' : output }
}

/**
 * Whether an error that the client does not mark as a denial may be the tool's own text. Newer clients note that they
 * let the call run. In older ones an MCP server's error looks like a refusal in words.
 */
const mayHaveRun = (tool: string, line: Fields): boolean =>
  fields(line.permissionDecision).decision === 'accept' ||
  (tool.startsWith('mcp__') && line.toolUseResult !== 'User rejected tool use')

/** A `tool_result` block of a transcript, with the line that holds it, whose fields say who stopped a call. */
export function recordedResult(tool: string, block: Fields, line: Fields): Result {
  const output = contentText(block.content)
  if (block.is_error !== true) return returnedResult(tool, fields(line.toolUseResult), output)
  // The client words this as a refusal, and corrects itself only further down.
  if (line.toolCallEnded === 'stopped_during_run') return { outcome: 'CANCELLED', output: INTERRUPTED }
  if (line.toolDenialByPerson === true || line.userFeedback) return { outcome: 'REFUSED', output }
  // `user-rejected` is also what the client calls a prompt that nobody was there to answer.
  if (line.toolDenialKind) return { outcome: notRun(output) ?? 'BLOCKED', output }
  return notRun(output) === 'REFUSED' && mayHaveRun(tool, line) ? { outcome: 'FAILURE', output } : errorResult(output)
}
