import { quotedIfNeeded } from '../../platform/shell-words.js'
import type { FinishedCall, ProposedCall } from '../../toolcall/hook-event.js'
import type { Outcome } from '../../toolcall/observation.js'
import { fileOf, isEdit, type ToolUse } from '../../toolcall/parameters.js'
import { contentText, type Fields, fields, list, parseFields, text } from '../fields.js'
import { callsOf, exited, type Place, type Result } from '../payload.js'

/** Some model providers number their calls from 1 in every session. */
const SHORTEST_UNIQUE_ID = 20

/** Codex asks the person for no reason, so nothing else in such a result is theirs. */
export const REFUSAL: Result = { outcome: 'REFUSED', output: 'rejected by user' }

const NOT_RUN: [RegExp, Outcome][] = [
  [/^[^\n]*blocked by PreToolUse hook|^patch rejected: /, 'BLOCKED'],
  [
    /^(?:exec command |patch )?rejected by user\s*$|^\w+ failed\b[^\n]*Rejected\([^\n]{0,40}rejected by user/,
    'REFUSED',
  ],
  [/^[^\n]*aborted( by user|$)/, 'CANCELLED'],
  [/^(apply_patch verification failed|unsupported call|failed to parse function arguments|\w+ failed\b)/, 'FAILURE'],
]

function inCommonTerms(use: ToolUse): ToolUse {
  if (use.tool !== 'update_plan') return use
  const todos = list(use.parameters.plan).map(({ step, status }) => ({ content: step, status }))
  return { tool: 'TodoWrite', parameters: { todos } }
}

export function proposedCalls(useId: string, uses: ToolUse[], place: Place): ProposedCall[] {
  const id = useId.length < SHORTEST_UNIQUE_ID && place.session_id ? `${place.session_id}:${useId}` : useId
  return callsOf(id, uses.map(inCommonTerms), place)
}

/** A patch fails at one file. The error names it, and the other files are not to blame. */
export function finish(calls: ProposedCall[], result: Result): FinishedCall[] {
  const headline = `${result.output?.split('\n', 2).join(' ')} `
  const isNamed = (call: ProposedCall) => [' ', ':'].some((end) => headline.includes(`${fileOf(call)}${end}`))
  const oneIsToBlame = result.outcome === 'FAILURE' && calls.some(isNamed)
  return calls.map((call) => ({
    ...call,
    agent: 'codex',
    outcome: oneIsToBlame && !isNamed(call) ? 'CANCELLED' : result.outcome,
    output: result.outcome === 'SUCCESS' && isEdit(call) ? '' : result.output,
  }))
}

export function shellUse(command: unknown): ToolUse {
  const words = [command].flat().map(String)
  const isWrapped = words.length === 3 && /^-l?c$|^-Command$/.test(words[1] ?? '')
  const line = isWrapped || words.length === 1 ? words.at(-1) : words.map(quotedIfNeeded).join(' ')
  return { tool: 'Bash', parameters: { command: line } }
}

/** `process` is set while a command still runs. */
export type Told = Result & { process?: string }

/** What the model was told about a call, in any of the forms that Codex has used, after what it printed `earlier`. */
export function toldResult(told: string, earlier = ''): Told {
  const json = parseFields(told)
  const split = told.indexOf('\nOutput:\n')
  const header = json || split < 0 ? '' : told.slice(0, split)
  const output = earlier + (json ? (text(json.output) ?? '') : told.slice(header ? split + '\nOutput:\n'.length : 0))
  const code =
    json?.exit_code ??
    fields(json?.metadata).exit_code ??
    /^(?:Process exited with code|Exit code:) (-?\d+)$/m.exec(header)?.[1]
  if (code !== undefined && code !== null) return exited(Number(code), output)
  const process = json?.session_id ?? /^Process running with session ID (\d+)$/m.exec(header)?.[1]
  if (process) return { outcome: 'UNKNOWN', output, process: String(process) }
  const outcome = (!json && NOT_RUN.find(([wording]) => wording.test(told))?.[1]) || 'UNKNOWN'
  return outcome === 'REFUSED' ? REFUSAL : { outcome, output }
}

/**
 * The same for a tool that ran, or for an MCP tool.
 * From those, "rejected by user" is the tool's own text, and no refusal.
 */
export function answeredResult(told: string, earlier?: string): Told {
  const result = toldResult(told, earlier)
  return result.outcome === 'REFUSED' ? { outcome: 'UNKNOWN', output: told } : result
}

export const mcpResult = (result: Fields): Result => ({
  outcome: result.isError === true ? 'FAILURE' : 'SUCCESS',
  output: contentText(result.content),
})
