import type { AdviceSummary, Decision } from '../toolcall/decision.js'
import { oneLine } from '../toolcall/quote.js'

export const TIME_ZONE_NOTE = `Times are in ${Intl.DateTimeFormat().resolvedOptions().timeZone ?? 'UTC'}.`

/** `2026-03-02 11:30:00`, on this machine's clock. */
export function localTime(timestamp: string): string {
  const date = new Date(timestamp)
  if (Number.isNaN(date.getTime())) return oneLine(timestamp)
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ')
}

const ACTIONS: Record<AdviceSummary['action'], string> = {
  silent: 'said nothing',
  note: 'told the agent',
  rewrite: 'corrected the call',
  ask: 'asked',
  pause: 'paused the call once',
  deny: 'denied the call',
}

/** Why advisor answered as it did: a line for its advice and for each gate that objected. */
export function reasonsOf({ advice, verdicts, after }: Decision): string[] {
  const advised =
    advice &&
    advice.level !== 'LOW' &&
    `advisor ${ACTIONS[advice.action]}, from lesson ${advice.lessons.join(', ')}${advice.fix ? `: ${advice.fix.summary}` : ''}`
  const answered = after && `${after.as === 'fix' ? 'the fix for' : 'a repeat of'} the paused call ${after.id}`
  return [advised, ...verdicts.map(({ reason }) => reason), answered].flatMap((line) =>
    line ? oneLine(line, 400) : [],
  )
}
