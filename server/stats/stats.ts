import type { Books } from './bookkeeper.js'
import { calendarOf } from './calendar.js'
import { eachCall, startOf } from './calls.js'
import { SOURCE } from './ledger.js'
import { repeatedRows } from './repeats.js'
import type { Era, Scope, Stats, Verdicts } from './schema.js'
import { countCall, emptyTally, figuresOf } from './tally.js'

const emptySpan = () => ({ calls: 0, repeats: 0, from: Infinity, to: -Infinity })
type Span = ReturnType<typeof emptySpan>

function widen(span: Span, time: number): void {
  span.from = Math.min(span.from, time)
  span.to = Math.max(span.to, time)
}

const eraOf = ({ from, to, ...counts }: Span): Era =>
  counts.calls ? { ...counts, from: new Date(from).toISOString(), to: new Date(to).toISOString() } : counts

/** The project's imported and watched history, and the span of the calls in scope. */
async function survey(books: Books, repeats: Set<number>, { project, since }: Scope) {
  const start = startOf(since)
  const [imported, watched, inScope] = [emptySpan(), emptySpan(), emptySpan()]
  await eachCall(books, project, ({ observation, time }) => {
    if (time >= start) widen(inScope, time)
    if (observation < 0) return
    const era = books.ledger.columns.source[observation] === SOURCE.imported ? imported : watched
    widen(era, time)
    era.calls++
    if (repeats.has(observation)) era.repeats++
  })
  return { comparison: { before: eraOf(imported), since: eraOf(watched) }, inScope }
}

export async function statsOf(books: Books, scope: Scope): Promise<Stats> {
  const repeats = await repeatedRows(books)
  const { comparison, inScope } = await survey(books, repeats, scope)
  const { unit, dates, periodOf } = calendarOf(inScope.from, inScope.to)
  const totals = emptyTally()
  const periods = dates.map((start) => ({ start, tally: emptyTally() }))
  const gates = new Map<string, Verdicts>()
  await eachCall(books, scope.project, (call) => {
    const period = call.time >= inScope.from ? periods[periodOf(call.time)] : undefined
    if (!period) return
    countCall(totals, books.ledger, repeats, call)
    countCall(period.tally, books.ledger, repeats, call)
    if (!call.remark) return
    for (const { name, action } of call.remark.verdicts) {
      const verdicts = gates.get(name) ?? { note: 0, ask: 0, deny: 0 }
      verdicts[action]++
      gates.set(name, verdicts)
    }
  })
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
