import type { Ending } from './classify.js'
import type { EndedIntervention } from './rows.js'
import type { Asks, Figures, StopResult, Warnings } from './schema.js'
import { isPrevented, isWrong } from './text.js'

const ANSWERS: Record<Ending, keyof Asks> = {
  failed: 'accepted',
  worked: 'accepted',
  ran: 'accepted',
  refused: 'refused',
  stopped: 'unanswered',
  unknown: 'unanswered',
}

/** Figures that are still being counted. */
export interface Tally extends Omit<Figures, 'deciding'> {
  /** How many decisions took each time, in tenths of a millisecond. */
  tenths: Map<number, number>
}

const noWarnings = (): Warnings => ({ right: 0, wrong: 0, corrected: 0, stopped: 0, unknown: 0 })

export const emptyTally = (): Tally => ({
  calls: 0,
  mistakes: 0,
  repeats: 0,
  lost: { ms: 0, timed: 0 },
  warnings: { MEDIUM: noWarnings(), HIGH: noWarnings(), CRITICAL: noWarnings() },
  asks: { accepted: 0, refused: 0, unanswered: 0 },
  verdicts: { note: 0, ask: 0, deny: 0 },
  prevented: { fixed: 0, followed: 0, held: 0, sentBack: 0 },
  wrongStops: { overridden: 0, approved: 0, failedFix: 0 },
  otherStops: { repeated: 0, consented: 0 },
  saved: { ms: 0, timed: 0 },
  tenths: new Map(),
})

export function countIntervention(
  tally: Tally,
  { warning, proved, decision, verdicts, ending }: EndedIntervention,
): void {
  if (warning) tally.warnings[warning][proved]++
  if (decision === 'ask') tally.asks[ANSWERS[ending]]++
  for (const { action } of verdicts) tally.verdicts[action]++
}

export function countStop(tally: Tally, { result, savedMs }: { result: StopResult; savedMs?: number }): void {
  if (isPrevented(result)) tally.prevented[result]++
  else if (isWrong(result)) tally.wrongStops[result]++
  else tally.otherStops[result]++
  if (savedMs !== undefined) tally.saved = { ms: tally.saved.ms + Math.round(savedMs), timed: tally.saved.timed + 1 }
}

export function countDecision({ tenths }: Tally, ms: number): void {
  const time = Math.round(ms * 10)
  if (time >= 0) tenths.set(time, (tenths.get(time) ?? 0) + 1)
}

export function countMistake(tally: Tally, ms: number, isRepeat: boolean): void {
  tally.mistakes++
  if (isRepeat) tally.repeats++
  if (ms >= 0) tally.lost = { ms: tally.lost.ms + Math.round(ms), timed: tally.lost.timed + 1 }
}

export function figuresOf({ tenths, ...counted }: Tally): Figures {
  const times = [...tenths].sort(([a], [b]) => a - b)
  const timed = times.reduce((sum, [, count]) => sum + count, 0)
  const quantile = (share: number) => {
    let seen = 0
    for (const [time, count] of times) {
      seen += count
      if (seen >= share * timed) return time / 10
    }
    return undefined
  }
  return { ...counted, deciding: { timed, medianMs: quantile(0.5), p95Ms: quantile(0.95) } }
}
