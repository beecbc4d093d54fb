import { z } from 'zod'
import { parseFields } from '../agents/fields.js'
import type { Finished, Views } from '../gates/gate.js'
import { orElse } from '../platform/or-else.js'
import { createRedactor } from '../secrets/redactor.js'
import type { Delegate } from '../settings/schema.js'
import type { Verdict } from '../toolcall/decision.js'
import { code, oneLine } from '../toolcall/quote.js'

const BLOCKING_EXIT = 2
const MAX_TEXT = 4000

// A field of the wrong type is dropped alone, so that it cannot take a denial with it.
const text = z.string().optional().catch(undefined)
const specific = { permissionDecision: text, permissionDecisionReason: text, additionalContext: text }
const answerSchema = z
  .object({
    ...specific,
    continue: z.boolean().optional().catch(undefined),
    stopReason: text,
    systemMessage: text,
    decision: text,
    reason: text,
    hookSpecificOutput: z.object(specific).optional().catch(undefined),
  })
  .transform(({ hookSpecificOutput, ...flat }) => ({ ...flat, ...hookSpecificOutput }))

export interface Delegation {
  ran: string[]
  verdicts: Verdict[]
  /** For the person. */
  notices: string[]
}

/** As in Claude Code, a matcher is a regular expression over the whole tool name. A broken one matches all. */
export function matches({ matcher }: Delegate, tool: string): boolean {
  if (!matcher || matcher === '*') return true
  return orElse(true, () => new RegExp(`^(?:${matcher})$`).test(tool))
}

/** What is logged before or after the JSON does not lose a denial here, as it would in the agent. */
function answerIn(stdout: string): z.infer<typeof answerSchema> {
  const candidates = [
    /^[^\S\n]*\{[\s\S]*\}/m.exec(stdout)?.[0],
    ...(stdout.match(/^[^\S\n]*\{[^\n]*/gm) ?? []).reverse(),
  ]
  for (const candidate of candidates) {
    const answer = answerSchema.safeParse(parseFields(candidate?.trim())).data
    if (answer && Object.keys(answer).length > 0) return answer
  }
  return {}
}

/** A delegate may quote the call, or its own environment. */
const shown = (said: string): string => createRedactor().clean(said).slice(0, MAX_TEXT)

/** What a delegate's ending counts as. */
function readAnswer(delegate: Delegate, { exitCode, failure, stdout, stderr }: Finished): Omit<Delegation, 'ran'> {
  const answer = answerIn(stdout)
  const name = code(shown(delegate.command), 80)
  const verdicts: Verdict[] = []
  const say = (action: Verdict['action'], reason: string) =>
    verdicts.push({ source: 'delegate', name: delegate.command, action, reason: shown(reason) })
  const stated = answer.permissionDecisionReason || answer.stopReason || answer.reason
  const refuses = answer.permissionDecision === 'deny' || answer.continue === false || answer.decision === 'block'

  if (refuses || exitCode === BLOCKING_EXIT) say('deny', stated || stderr.trim() || `${name} denied this call.`)
  else if (exitCode !== 0 && delegate.onError !== 'ignore') {
    const detail = stderr.trim() && `: ${oneLine(shown(stderr))}`
    say(
      delegate.onError,
      `The gate command ${name} ${failure ?? `exited with ${exitCode}`}${detail}. It has not cleared this call.`,
    )
  } else if (answer.permissionDecision === 'ask') say('ask', stated || `${name} asks for approval.`)
  if (answer.additionalContext) say('note', answer.additionalContext)
  return { verdicts, notices: answer.systemMessage ? [shown(answer.systemMessage)] : [] }
}

/** Runs the user's gate commands in order, each on `payload`, until one denies. */
export async function runDelegates(
  delegates: Delegate[],
  payload: object,
  { cwd, run }: { cwd?: string; run: Views['run'] },
): Promise<Delegation> {
  const delegation: Delegation = { ran: [], verdicts: [], notices: [] }
  for (const delegate of delegates) {
    const timeoutMs = delegate.timeout * 1000
    const finished = await run(delegate.command, { input: JSON.stringify(payload), cwd, timeoutMs })
    const { verdicts, notices } = readAnswer(delegate, finished)
    delegation.ran.push(delegate.command)
    delegation.verdicts.push(...verdicts)
    delegation.notices.push(...notices)
    if (verdicts.some(({ action }) => action === 'deny')) break
  }
  return delegation
}
