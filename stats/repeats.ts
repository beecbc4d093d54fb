import { paced } from '../store/pace.js'
import { DAY_MS } from '../toolcall/time.js'
import type { StatsData } from './table.js'
import { REPEAT_DAYS } from './text.js'

const WINDOW_MS = REPEAT_DAYS * DAY_MS

/** The rows of mistakes that had been made shortly before. Without a window, a longer history would have more of them. */
export async function repeatedRows({ table, catalog }: StatsData): Promise<Set<number>> {
  const timeOf = (row: number) => table.columns.time[row] ?? 0
  const byKey = new Map<number, number[]>()
  await paced(table.mistakes, ([row, key]) => {
    if (!catalog.columns.outcome[row]) return
    const rows = byKey.get(key) ?? []
    if (rows.push(row) === 1) byKey.set(key, rows)
  })
  const repeats = new Set<number>()
  await paced(byKey.values(), (rows) => {
    let last = -Infinity
    for (const row of rows.sort((a, b) => timeOf(a) - timeOf(b))) {
      if (timeOf(row) - last <= WINDOW_MS) repeats.add(row)
      last = timeOf(row)
    }
  })
  return repeats
}
