import type { LearnedState } from '../advisor/index.js'
import { calendarOf } from './calendar.js'
import { judgeStops } from './prevented.js'
import { repeatedRows } from './repeats.js'
import { eachRow, interventionAt, isCall, startOf } from './rows.js'
import type { Era, Scope, Stats, Verdicts } from './schema.js'
import type { StatsData } from './table.js'
import { SOURCE } from './table.js'
import {
  countDecision,
  countIntervention,
  countMistake,
  countStop,
  emptyTally,
  figuresOf,
  type Tally,
} from './tally.js'

const emptySpan = () => ({ calls: 0, repeats: 0, from: Infinity, to: -Infinity })
type Span = ReturnType<typeof emptySpan>

function widen(span: Span, time: number): void {
  span.from = Math.min(span.from, time)
  span.to = Math.max(span.to, time)
}

const eraOf = ({ from, to, ...counts }: Span): Era =>
  counts.calls ? { ...counts, from: new Date(from).toISOString(), to: new Date(to).toISOString() } : counts

/** The project's imported and watched history, and the span of the calls in scope. */
async function survey(data: StatsData, repeats: Set<number>, { project, since }: Scope) {
  const start = startOf(since)
  const [imported, watched, inScope] = [emptySpan(), emptySpan(), emptySpan()]
  await eachRow(data, project, (row, time, source) => {
    if (time >= start) widen(inScope, time)
    if (!isCall(data, row, source)) return
    const era = source === SOURCE.imported ? imported : watched
    widen(era, time)
    era.calls++
    if (repeats.has(row)) era.repeats++
  })
  return { comparison: { before: eraOf(imported), since: eraOf(watched) }, inScope }
}

export async function statsOf(data: StatsData, learned: LearnedState, scope: Scope): Promise<Stats> {
  const repeats = await repeatedRows(data)
  const { comparison, inScope } = await survey(data, repeats, scope)
  const { unit, dates, periodOf } = calendarOf(inScope.from, inScope.to)
  const totals = emptyTally()
  const periods = dates.map((start) => ({ start, tally: emptyTally() }))
  const gates = new Map<string, Verdicts>()
  const { columns, mistakes } = data.table
  const count = (tally: Tally, row: number, source: number, counts: boolean) => {
    if (counts) tally.calls++
    if (source === SOURCE.decision) countDecision(tally, columns.deciding[row] ?? Number.NaN)
    else if (mistakes.has(row)) countMistake(tally, columns.lost[row] ?? Number.NaN, repeats.has(row))
  }
  await eachRow(data, scope.project, (row, time, source) => {
    const period = time >= inScope.from ? periods[periodOf(time)] : undefined
    if (!period) return
    const counts = isCall(data, row, source)
    count(totals, row, source, counts)
    count(period.tally, row, source, counts)
    const intervention = interventionAt(data, row)
    if (!intervention) return
    countIntervention(totals, intervention)
    countIntervention(period.tally, intervention)
    for (const { name, action } of intervention.verdicts) {
      const verdicts = gates.get(name) ?? { note: 0, ask: 0, deny: 0 }
      verdicts[action]++
      gates.set(name, verdicts)
    }
  })
  for (const stop of await judgeStops(data, learned, scope)) {
    const period = periods[periodOf(stop.time)]
    for (const tally of period ? [totals, period.tally] : []) countStop(tally, stop)
  }
  return {
    totals: figuresOf(totals),
    gates: [...gates]
      .map(([name, verdicts]) => ({ name, ...verdicts }))
      .sort((a, b) => b.deny - a.deny || b.ask - a.ask || b.note - a.note),
    comparison,
    unit,
    series: periods.map(({ start, tally }) => ({ start, ...figuresOf(tally) })),
  }
}
