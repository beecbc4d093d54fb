import type { LearnedState } from '../advisor/index.js'
import type { Store } from '../store/store.js'
import { lessonsBehind, storedCallsAt } from './calls.js'
import { repeatedRows } from './repeats.js'
import { eachRow, interventionAt, isCall, startOf, testedAt } from './rows.js'
import type { CountedCalls, CountedQuery } from './schema.js'
import { SOURCE, type StatsData } from './table.js'

type Test = (row: number, source: number) => unknown

const fits = <Value>(wanted: Value | undefined, value: Value): boolean => wanted === undefined || wanted === value

/** Each figure's calls, by the same facts that `statsOf` counts. */
async function testFor(data: StatsData, { figure, level, result, gate, action }: CountedQuery): Promise<Test> {
  const { columns, mistakes } = data.table
  const repeats = figure === 'repeats' ? await repeatedRows(data) : undefined
  const tests: Record<CountedQuery['figure'], Test> = {
    calls: (row, source) => isCall(data, row, source),
    mistakes: (row) => mistakes.has(row),
    repeats: (row) => repeats?.has(row),
    lost: (row) => mistakes.has(row) && !Number.isNaN(columns.lost[row]),
    deciding: (row, source) => source === SOURCE.decision && !Number.isNaN(columns.deciding[row]),
    warnings(row) {
      const { warning, proved } = interventionAt(data, row) ?? {}
      const wanted = result === 'ran' ? ['right', 'wrong'] : [result]
      return warning && fits(level, warning) && wanted.some((one) => fits(one, proved))
    },
    checks: (row) => columns.checked[row],
    asks: (row) => interventionAt(data, row)?.decision === 'ask',
    verdicts: (row) =>
      interventionAt(data, row)?.verdicts.some((one) => fits(gate, one.name) && fits(action, one.action)),
  }
  return tests[figure]
}

/** The calls that a figure counts: the longest first where it is a time, and otherwise the latest. */
export async function countedCalls(
  data: StatsData,
  store: Store,
  learned: LearnedState,
  query: CountedQuery,
): Promise<CountedCalls> {
  const { figure, project, era, offset, limit } = query
  // The time in checks is kept by whole days in UTC.
  const since = figure === 'checks' && query.since ? new Date(query.since).toISOString().slice(0, 10) : query.since
  const [isCounted, start] = [await testFor(data, query), startOf(since)]
  const rows: number[] = []
  await eachRow(data, project, (row, time, source) => {
    const isInEra = fits(era, source === SOURCE.imported ? 'before' : 'since')
    if (time >= start && isInEra && isCounted(row, source)) rows.push(figure === 'warnings' ? testedAt(data, row) : row)
  })
  const weights = data.table.columns[figure === 'lost' || figure === 'deciding' ? figure : 'time']
  rows.sort((a, b) => (weights[b] ?? 0) - (weights[a] ?? 0) || b - a)
  const calls = await storedCallsAt(data, store, rows.slice(offset, offset + limit))
  return { total: rows.length, calls, lessons: lessonsBehind(learned, calls) }
}
