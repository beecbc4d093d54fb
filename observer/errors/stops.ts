import { commandsOf } from '../../commands/parse.js'
import type { Observation, Outcome, Report } from '../../toolcall/observation.js'
import { oneLine } from '../../toolcall/quote.js'
import { hookRulesOut } from './hook-reason.js'

export type Reading = Pick<Observation, 'outcome' | 'cause' | 'blocked_by'>

const MESSAGE_LENGTH = 240

/** Each client's sentence for a refusal. A wallet's "User rejected the request" is none. */
const REFUSED =
  /^(?:Error: )?(?:The user (?:doesn['’]t want to|rejected (?:permission|this tool))|Permission for this tool use was denied|(?:\[Operation Cancelled\] Reason: )?User (?:rejected|denied|refused|did not allow)(?:(?: the| this| MCP)? (?:tool|execution|command|call|edit|permission)\b|\.?\s*$)|(?:\w+ command |patch )?rejected by (?:the )?user)/i
const STOPPED_RUNNING = /^The user doesn[\s\S]{0,600}this call was stopped while running/
const WORDS = /(?:the user said|reason for the rejection|(?:following|user) feedback):\s*([\s\S]*)/i
const CANCELLED =
  /^(?:Exit code \d+\s+)?\[Request interrupted|^<tool_use_error>(?:Sibling tool call|Cancelled)|^(?:Sibling tool call errored|Cancelled: parallel|Interrupted by user|aborted by user|Tool execution (?:was )?cancel)/i
const HOOK =
  /^(?:Error: )?(?:PreToolUse:\S+ (?:hook )?(?:blocking )?(?:error|blocked|denied)?:?|(?=Hook PreToolUse|\W{0,4}BLOCKED\b)|(?:Command|Tool call|Tool execution) blocked(?: by \w+ hook)?:|Blocked by hook:?)\s*(?:\[[^\n]{0,300}?\]: )?/
const RULE =
  /^Permission (?:to use|to read|to edit|for this)|^<tool_use_error>[^\n]{0,200}denied by your permission|^[^\n]{0,300} (?:needs|requires?) approval\b|^Claude requested permissions/
const NO_JUDGE = /^Auto mode is unavailable|^[^\n]{0,80} is temporarily unavailable, so auto mode/
const OWN = /^advisor(?: gate ([\w-]+))?:\s*/

/** A person's words, without what the client appends. A bare `[MARKER]` stands for words that were removed. */
function wordsIn(text: string): string {
  const words = oneLine(text.split(/\n\s*Note: /, 1)[0] ?? '', MESSAGE_LENGTH)
  return /^\[[A-Z _]+\]$/.test(words) ? '' : words
}

/** A hook that answers in JSON leaves only its reason, such as "Use pnpm instead of npm", and no exit code. */
const isBareReason = (report: Report, output: string): boolean =>
  output.length <= MESSAGE_LENGTH &&
  report.exit_code === undefined &&
  !output.startsWith('Exit code') &&
  commandsOf(report).some(({ program }) => program && hookRulesOut(output, program))

function readBlock(report: Report, output: string): Reading | undefined {
  const hook = HOOK.exec(output)
  const reason = output.slice(hook?.[0].length ?? 0)
  const own = OWN.exec(reason)
  const message = oneLine(reason.slice(own?.[0].length ?? 0).replace(/<\/?tool_use_error>/g, ''), MESSAGE_LENGTH)
  const by = report.blocked_by ?? (own ? (own[1] ? 'gate' : 'advice') : undefined)
  if (by === 'advice') return { outcome: 'BLOCKED', blocked_by: by }
  if (by === 'gate') return { outcome: 'BLOCKED', blocked_by: by, cause: { kind: 'gate', message, subject: own?.[1] } }
  if (NO_JUDGE.test(output)) return { outcome: 'BLOCKED', cause: { kind: 'transient', message } }
  if (hook || RULE.test(output) || report.outcome === 'BLOCKED' || isBareReason(report, output)) {
    return { outcome: 'BLOCKED', cause: { kind: 'blocked', message } }
  }
  return undefined
}

/** A caller of the API may pass on a client's error as it is. If that is the sentence for a refusal, it reports one. */
export const statedOutcome = ({ outcome, output, error }: Report): Outcome =>
  outcome === 'FAILURE' && REFUSED.test((output || error || '').trimStart()) ? 'REFUSED' : outcome

/** An agent's adapter, or a team member's observer, has seen more than the text, which any program can print. */
const isJudged = ({ agent, origin }: Report): boolean => Boolean(agent || origin)

function isRefused(report: Report, output: string): boolean {
  if (report.outcome === 'REFUSED') return true
  // A blocked call never ran, so its output is the client's.
  return (report.outcome === 'BLOCKED' || (report.outcome === 'FAILURE' && !isJudged(report))) && REFUSED.test(output)
}

/** Who stopped a call before it could end by itself: a person, a hook, a rule or the client. */
export function readStop(report: Report, output: string): Reading | undefined {
  // Stopping a call as it runs is worded like a refusal.
  if (report.outcome === 'CANCELLED' || STOPPED_RUNNING.test(output)) return { outcome: 'CANCELLED' }
  if (isRefused(report, output)) {
    // A caller that says REFUSED itself may give the person's words as the whole output.
    const bare = REFUSED.test(output) || CANCELLED.test(output) || OWN.test(output) ? '' : output
    return { outcome: 'REFUSED', cause: { kind: 'refusal', message: wordsIn(WORDS.exec(output)?.[1] ?? bare) } }
  }
  if (CANCELLED.test(output)) return { outcome: 'CANCELLED' }
  const block = readBlock(report, output)
  if (block || !output.startsWith('<tool_use_error>')) return block
  const lines = output.replace(/<\/?tool_use_error>/g, '').split(/\nString: | Note: your current/, 1)[0] ?? ''
  return { outcome: 'FAILURE', cause: { kind: 'invalid-input', message: oneLine(lines, MESSAGE_LENGTH) } }
}

/** Whether what a caller reports as a success is really the client's word that a hook or bad input stopped the call. */
export const looksStopped = (report: Report, output: string): boolean =>
  !isJudged(report) && /^(?:<tool_use_error>|PreToolUse:\S+ hook error: )/.test(output)
