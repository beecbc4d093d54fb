import { existsSync, readFileSync, statSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { connect } from '@lancedb/lancedb'
import { expect, test } from 'vitest'
import { send, waitUntil } from '../../client/transport.js'
import { bash } from '../support/calls.js'
import { ended } from '../support/processes.js'
import { sandbox } from '../support/sandbox.js'

const KILLS_EACH = 25

/** Each starts work in the daemon, and resolves once that work is under way. */
const ACTIVITIES = {
  writes: async () => {},
  // A batch this large is compacted as soon as it has been added.
  async compaction(box, ledger) {
    const reports = Array.from({ length: 310 }, () => ledger.next())
    await box.client.post('/import', { reports })
    for (const { id } of reports) ledger.acknowledged.add(id)
    const table = () => JSON.parse(readFileSync(`${box.paths.tables}/tables.json`, 'utf8'))[0].table
    const state = () => statSync(`${box.paths.tables}/${table()}.lance/_versions`).mtimeMs
    const before = state()
    await box.client.get('/health')
    await waitUntil(() => state() !== before, 20_000)
  },
  async reindex(box) {
    const response = await send(box.paths, 'POST', '/reindex')
    response.on('error', () => {}).resume()
  },
  async forget(box, ledger) {
    const [id] = ledger.acknowledged
    ledger.acknowledged.delete(id)
    box.client.post('/forget', { ids: [id] }).then(
      () => ledger.forgotten.add(id),
      () => {},
    )
    await waitUntil(() => existsSync(box.paths.erasing) || ledger.forgotten.has(id), 20_000)
  },
}

test.each(Object.keys(ACTIVITIES))(
  `${KILLS_EACH} times kill -9 during %s loses and doubles no acknowledged observation`,
  { timeout: 600_000 },
  async (activity) => {
    const box = sandbox()
    let count = 0
    const ledger = {
      acknowledged: new Set(),
      forgotten: new Set(),
      next: () => bash(`make target${++count}`, { id: `call-${count}-`, outcome: 'SUCCESS', project: 'shop' }),
    }
    async function write(report) {
      await box.observe(report)
      ledger.acknowledged.add(report.id)
    }

    let unanswered = ledger.next()
    for (let round = 0; round < KILLS_EACH; round++) {
      const { pid } = await box.start()
      // A client that got no answer sends its observation again.
      await write(unanswered)
      await box.indexed()
      await ACTIVITIES[activity](box, ledger)
      const writing = (async () => {
        for (;;) {
          unanswered = ledger.next()
          await write(unanswered)
          await sleep(activity === 'writes' ? 0 : 20)
        }
      })().catch(() => {})
      // Spread over the time that the work takes.
      await sleep((round * round) / 2)
      process.kill(pid, 'SIGKILL')
      await Promise.all([writing, ended(pid)])
    }

    await box.start()
    await expect.poll(() => existsSync(box.paths.erasing)).toBe(false)
    await box.indexed()
    const lines = readFileSync(box.paths.journal, 'utf8')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line))
    const stored = lines.filter(({ type }) => type === 'observation').map(({ data }) => data.id)
    expect(new Set(stored).size).toBe(stored.length)
    expect([...ledger.acknowledged].filter((id) => !stored.includes(id))).toEqual([])
    const tombstoned = lines.flatMap(({ type, data }) => (type === 'forgotten' ? data.ids : []))
    expect(tombstoned).toEqual(expect.arrayContaining([...ledger.forgotten]))
    expect(tombstoned.filter((id) => stored.includes(id))).toEqual([])

    expect(await box.json(['status'])).toMatchObject({ observations: stored.length, problems: [] })
    const database = await connect(box.paths.tables)
    const tables = await database.tableNames()
    expect(tables).toHaveLength(1)
    expect(await (await database.openTable(tables[0])).countRows('detail IS NOT NULL')).toBe(stored.length)
  },
)
