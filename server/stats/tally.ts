import type { CallRows } from './calls.js'
import { FATES, type Fate, type Remark } from './facts.js'
import type { Ledger } from './ledger.js'
import type { Asks, Figures, Warnings } from './schema.js'

const WARNING_RESULTS: Record<Fate, keyof Warnings> = {
  failed: 'right',
  worked: 'wrong',
  refused: 'stopped',
  stopped: 'stopped',
  ran: 'unknown',
  unknown: 'unknown',
}
const ANSWERS: Record<Fate, keyof Asks> = {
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

const noWarnings = (): Warnings => ({ right: 0, wrong: 0, stopped: 0, unknown: 0 })

export const emptyTally = (): Tally => ({
  calls: 0,
  mistakes: 0,
  repeats: 0,
  lost: { ms: 0, timed: 0 },
  warnings: { MEDIUM: noWarnings(), HIGH: noWarnings(), CRITICAL: noWarnings() },
  asks: { accepted: 0, refused: 0, unanswered: 0 },
  verdicts: { note: 0, ask: 0, deny: 0 },
  tenths: new Map(),
})

function countRemark(tally: Tally, { warning, decision, verdicts }: Remark, fate: Fate): void {
  const neverRan = decision === 'deny' && fate === 'unknown'
  if (warning) tally.warnings[warning][WARNING_RESULTS[neverRan ? 'stopped' : fate]]++
  if (decision === 'ask') tally.asks[ANSWERS[fate]]++
  for (const { action } of verdicts) tally.verdicts[action]++
}

export function countCall(tally: Tally, ledger: Ledger, repeats: Set<number>, call: CallRows): void {
  const { observation, decision, remark } = call
  const { ms, fate } = ledger.columns
  if (remark) countRemark(tally, remark, FATES[fate[call.row] ?? 0] ?? 'unknown')
  const tenths = decision < 0 ? Number.NaN : Math.round((ms[decision] ?? Number.NaN) * 10)
  if (tenths >= 0) tally.tenths.set(tenths, (tally.tenths.get(tenths) ?? 0) + 1)
  if (observation < 0) return
  tally.calls++
  if (!ledger.mistakes.has(observation)) return
  tally.mistakes++
  if (repeats.has(observation)) tally.repeats++
  const lost = ms[observation] ?? Number.NaN
  if (lost >= 0) tally.lost = { ms: tally.lost.ms + Math.round(lost), timed: tally.lost.timed + 1 }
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
