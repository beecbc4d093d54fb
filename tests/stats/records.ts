import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { emptyLearnedState, learn } from '../../advisor/index.js'
import { statsTable } from '../../stats/table.js'
import { Store } from '../../store/store.js'
import { temporaryFolder } from '../support/system.js'

let calls = 0

/** Local noon on a day of March 2026. Days past its end run on into later months. */
export const onDay = (day) => new Date(2026, 2, day, 12).toISOString()

const common = (fields) => ({ id: `c${++calls}`, timestamp: onDay(2), project: 'shop', tool: 'Bash', ...fields })

export function observed(fields = {}) {
  const data = common({ parameters: { command: 'make' }, outcome: 'SUCCESS', ...fields })
  return { type: 'observation', at: data.timestamp, data }
}

export const mistake = (fields = {}) =>
  observed({ outcome: 'FAILURE', cause: { kind: 'unknown-option', message: 'bad', subject: '--stat' }, ...fields })

export function decided(fields = {}) {
  const data = common({ summary: 'make', decision: 'allow', ran: [], verdicts: [], ...fields })
  return { type: 'decision', at: data.timestamp, data }
}

export const advice = (level, action = 'note') => ({ level, action, confidence: 0.9, lessons: ['l1'] })

/** A real store with these records, with its table and its lessons. */
export async function dataOf(records) {
  const folder = temporaryFolder()
  const store = await Store.open(
    { journal: join(folder, 'journal.jsonl'), derived: folder, erasing: join(folder, 'erasing') },
    'write',
  )
  onTestFinished(() => {
    store.journal.close()
    rmSync(folder, { recursive: true })
  })
  store.append(records)
  const table = statsTable.empty()
  for (const [row, record] of records.entries()) statsTable.take(table, record, row)
  const learned = emptyLearnedState()
  for (const record of records) learn(learned, record)
  return { learned, store, table, catalog: store.catalog }
}
