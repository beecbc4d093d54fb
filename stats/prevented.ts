import { findLesson, type LearnedState } from '../advisor/index.js'
import { keyOf } from '../store/key.js'
import { paced } from '../store/pace.js'
import type { Store } from '../store/store.js'
import { inScope, lessonsNamedBy, rowsOfLesson } from './lesson-calls.js'
import { callAt, decisionAt, endingAt } from './rows.js'
import type { Prevented, StopList, StopQuery, StopResult, StopScope } from './schema.js'
import type { Stop } from './stops.js'
import type { StatsData } from './table.js'
import { countStop, emptyTally } from './tally.js'
import { isPrevented, isWrong, preventedLine, sum } from './text.js'

export interface JudgedStop extends Stop {
  row: number
  time: number
  result: StopResult
  /** Missing where the mistake had never been timed. */
  savedMs?: number
}

/** A corrected call counts once it has run. A red test is no fault of the correction. */
function afterFix(data: StatsData, row: number, success: StopResult): StopResult | undefined {
  const { observation } = callAt(data, row)
  const ending = endingAt(data, observation)
  if (ending === 'unknown' || ending === 'refused' || ending === 'stopped') return undefined
  return data.table.mistakes.has(observation) ? 'failedFix' : success
}

/** A call that was stopped once. `success` is what it counts as if the agent then does something else. */
function afterPause(data: StatsData, row: number, mistakes: number[], success: StopResult): StopResult | undefined {
  const { table, catalog } = data
  const { id, session } = catalog.columns
  const answer = table.answers.get(id[row] ?? 0)
  if (answer?.as === 'fix') return afterFix(data, answer.row, success)
  if (answer) {
    // Advice foresaw a failure. A reminder foresaw nothing, and asks for the repeat.
    const worked = endingAt(data, callAt(data, answer.row).observation) === 'worked'
    return worked && success === 'followed' ? 'overridden' : 'repeated'
  }
  // The agent found its own way: the session went on, and the mistake was not made in other words.
  const time = table.columns.time[row] ?? 0
  const madeAgain = mistakes.some(
    (other) => session[other] === session[row] && (table.columns.time[other] ?? 0) >= time,
  )
  return (table.latestInSession.get(session[row] ?? 0) ?? 0) > time && !madeAgain ? success : undefined
}

function afterAsking(data: StatsData, row: number, { consent }: Stop): StopResult | undefined {
  const ending = endingAt(data, callAt(data, row).observation)
  if (ending === 'refused') return 'held'
  if (consent) return ending === 'unknown' || ending === 'stopped' ? undefined : 'consented'
  return ending === 'worked' ? 'approved' : undefined
}

const SUCCESSES = { 'send-back': 'sentBack', deny: 'held', pause: 'followed' } as const

/** Nothing while it is not known, and for a stop that was right but did not hold. */
function resultOf(data: StatsData, row: number, stop: Stop, mistakes: number[]): StopResult | undefined {
  const { action, once } = stop
  if (action === 'rewrite') return afterFix(data, row, 'fixed')
  if (action === 'ask') return afterAsking(data, row, stop)
  return once ? afterPause(data, row, mistakes, SUCCESSES[action]) : SUCCESSES[action]
}

/** The median time that these failures had taken before a moment. One timeout among quick failures does not inflate it. */
function usualCost({ table: { columns } }: StatsData, rows: number[], before: number): number | undefined {
  const costs = rows
    .filter((row) => (columns.time[row] ?? 0) < before)
    .map((row) => columns.lost[row] ?? Number.NaN)
    .filter((ms) => ms >= 0)
    .sort((a, b) => a - b)
  return costs[(costs.length - 1) >> 1]
}

/** The stops in scope whose result is known, oldest first. It reads nothing from the disk. */
export async function judgeStops(data: StatsData, learned: LearnedState, scope: StopScope): Promise<JudgedStop[]> {
  const { table, catalog } = data
  const [isWanted, session] = [inScope(data, scope), scope.session_id && keyOf(scope.session_id)]
  const mistakesByLesson = new Map<string, number[]>()
  function mistakesOf(id: string): number[] {
    if (!mistakesByLesson.has(id)) {
      const lesson = findLesson(learned, id)
      mistakesByLesson.set(id, lesson ? rowsOfLesson(data, learned, lesson) : [])
    }
    return mistakesByLesson.get(id) ?? []
  }

  const judged: JudgedStop[] = []
  await paced(table.stops, ([row, stop]) => {
    if (!catalog.columns.type[row] || !isWanted(row) || (session && catalog.columns.session[row] !== session)) return
    const [time, mistakes] = [table.columns.time[row] ?? 0, stop.lesson ? mistakesOf(stop.lesson) : []]
    const result = resultOf(data, row, stop, mistakes)
    if (!result) return
    const savedMs = isPrevented(result) ? usualCost(data, mistakes, time) : undefined
    judged.push({ ...stop, row, time, result, savedMs })
  })
  return judged.sort((a, b) => a.time - b.time)
}

export function preventedBy(stops: JudgedStop[]): Prevented {
  const tally = emptyTally()
  const rules = new Map<string, Prevented['rules'][number]>()
  for (const stop of stops) {
    countStop(tally, stop)
    const { rule: id, result } = stop
    if (!id || (result !== 'held' && result !== 'consented')) continue
    const counts = rules.get(id) ?? { id, held: 0, consented: 0 }
    counts[result]++
    rules.set(id, counts)
  }
  const { prevented, wrongStops, saved } = tally
  return {
    ...prevented,
    total: sum(prevented),
    wrongStops: sum(wrongStops),
    saved,
    rules: [...rules.values()],
    line: preventedLine(tally),
  }
}

function isShown({ result, savedMs }: JudgedStop, show: StopQuery['show']): boolean {
  if (show === 'prevented') return isPrevented(result)
  if (show === 'wrong') return isWrong(result)
  if (show === 'saved') return savedMs !== undefined
  return show === 'all' || show === result
}

export function listStops(all: JudgedStop[], store: Store, learned: LearnedState, query: StopQuery): StopList {
  const { show, offset, limit } = query
  const rules = query.rules?.split(',')
  const found = all.filter((stop) => isShown(stop, show) && (!rules || rules.includes(stop.rule ?? ''))).reverse()
  const stops = found.slice(offset, offset + limit).flatMap(({ row, result, savedMs }) => {
    const decision = decisionAt(store, row)
    return decision ? [{ result, savedMs, decision }] : []
  })
  return {
    total: found.length,
    stops,
    lessons: lessonsNamedBy(
      learned,
      stops.map(({ decision }) => decision),
    ),
  }
}
