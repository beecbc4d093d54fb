import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { pathsFor } from '../../settings/paths.js'
import { foldOf } from '../../store/key.js'
import { serialiseRecord } from '../../store/records.js'
import { latestOfFold, matcherOf } from '../../store/select.js'
import { Store } from '../../store/store.js'
import { Tombstones } from '../../store/tombstones.js'
import { OUTCOMES } from '../../toolcall/observation.js'
import { observationRecord } from '../support/calls.js'
import { temporaryFolder } from '../support/system.js'

const SEEDED = { seed: 20260302, numRuns: 60 }

function scratch() {
  const home = temporaryFolder()
  onTestFinished(() => rmSync(home, { recursive: true }))
  return pathsFor({ ADVISOR_HOME: home })
}

async function opened(paths, use) {
  const store = await Store.open(paths, 'write')
  try {
    return await use(store)
  } finally {
    store.journal.close()
  }
}

const current = (store) => [...store.select({ type: 'observation' })].map(({ data }) => data)
const stored = (paths) => opened(paths, current)
const ids = (observations) => observations.map(({ id }) => id)

const records = fc.array(
  fc
    .record({
      id: fc.nat(25).map(String),
      outcome: fc.constantFrom(...OUTCOMES),
      project: fc.constantFrom('shop', 'blog'),
      output: fc.string({ unit: 'binary' }),
    })
    .map((fields) => observationRecord(fields.id, fields)),
  { minLength: 1, maxLength: 40 },
)

/** The last record of each id, in the order of those records. */
const latest = (all) =>
  all
    .filter((record, index) => all.findLastIndex(({ data }) => data.id === record.data.id) === index)
    .map(({ data }) => data)

test('whatever is appended is read back, with or without a snapshot of part of it', () =>
  fc.assert(
    fc.asyncProperty(records, records, fc.boolean(), async (first, second, snapshot) => {
      const paths = scratch()
      await opened(paths, (store) => {
        store.append(first)
        if (snapshot) store.saveSnapshot()
        store.append(second)
      })
      await opened(paths, (store) => {
        const expected = latest([...first, ...second])
        expect(current(store)).toEqual(expected)
        expect(store.catalog.observations).toBe(expected.length)
        for (const observation of expected) expect(store.observation(observation.id)).toEqual(observation)
      })
    }),
    SEEDED,
  ))

test('a journal cut at any byte keeps each whole record, and takes new ones', () =>
  fc.assert(
    fc.asyncProperty(records, fc.nat(), async (all, seed) => {
      const paths = scratch()
      const lines = all.map((record) => Buffer.from(serialiseRecord(record)))
      const cut = seed % Buffer.concat(lines).length
      writeFileSync(paths.journal, Buffer.concat(lines).subarray(0, cut))
      const whole = all.filter((_, index) => Buffer.concat(lines.slice(0, index + 1)).length - 1 <= cut)
      await opened(paths, (store) => store.append([observationRecord('next')]))
      await opened(paths, (store) => {
        expect(current(store)).toEqual(latest([...whole, observationRecord('next')]))
        expect(store.catalog.damaged).toEqual([])
      })
    }),
    SEEDED,
  ))

test('erasing leaves exactly the other calls, in memory and on disk', () =>
  fc.assert(
    fc.asyncProperty(records, fc.array(fc.nat(25).map(String)), async (all, unwanted) => {
      const paths = scratch()
      const expected = latest([...all, observationRecord('meanwhile')]).filter(({ id }) => !unwanted.includes(id))
      await opened(paths, async (store) => {
        store.append(all)
        store.saveSnapshot()
        const tombstones = new Tombstones()
        tombstones.add({ ids: unwanted })
        const erasing = store.erase(tombstones.rowsToErase(store.catalog))
        store.append([observationRecord('meanwhile')])
        await erasing
        expect(current(store)).toEqual(expected)
        expect(store.catalog.observations).toBe(expected.length)
      })
      expect(await stored(paths)).toEqual(expected)
      for (const id of unwanted) expect(readFileSync(paths.journal, 'utf8')).not.toContain(`"echo ${id}"`)
    }),
    SEEDED,
  ))

test('ids are found after the catalog and its tables have grown', async () => {
  await opened(scratch(), (store) => {
    store.append(Array.from({ length: 5000 }, (_, index) => observationRecord(`id${index}`)))
    for (const index of [0, 511, 1024, 4999])
      expect(store.observation(`id${index}`).parameters.command).toBe(`echo id${index}`)
    expect(store.observation('id5000')).toBeUndefined()
  })
})

test('a damaged line is noted and kept, and the lines around it are read', async () => {
  const paths = scratch()
  const [a, b, c] = ['a', 'b', 'c'].map((id) => serialiseRecord(observationRecord(id)))
  writeFileSync(paths.journal, `${a}${b}{"v":1,"type":"observ\n${c}`)
  await opened(paths, async (store) => {
    expect(ids(current(store))).toEqual(['a', 'b', 'c'])
    await store.erase([0])
    expect(store.catalog.damaged).toEqual([b.length])
  })
  expect(readFileSync(paths.journal, 'utf8')).toBe(`${b}{"v":1,"type":"observ\n${c}`)
})

test('a journal saved by an editor, with a BOM, CRLF and blank lines, reads like a clean one', async () => {
  const paths = scratch()
  const lines = ['a', 'b'].map((id) => serialiseRecord(observationRecord(id)).trim())
  writeFileSync(paths.journal, `\uFEFF${lines.join('\r\n\r\n')}`)
  await opened(paths, (store) => {
    expect(ids(current(store))).toEqual(['a', 'b'])
    expect(store.catalog.damaged).toEqual([])
  })
})

test.each([
  ['is damaged', (paths) => appendFileSync(join(paths.derived, 'catalog.bin'), 'x'), ['a', 'b']],
  [
    'is of another journal',
    (paths) =>
      writeFileSync(paths.journal, ['c', 'd', 'e'].map((id) => serialiseRecord(observationRecord(id))).join('')),
    ['c', 'd', 'e'],
  ],
])('a snapshot that %s is ignored', async (_, harm, expected) => {
  const paths = scratch()
  await opened(paths, (store) => {
    store.append([observationRecord('a'), observationRecord('b')])
    store.saveSnapshot()
  })
  harm(paths)
  await opened(paths, (store) => expect(expected.map((id) => store.observation(id)?.id)).toEqual(expected))
})

test('a journal from a newer version is refused and left alone', async () => {
  const paths = scratch()
  writeFileSync(paths.journal, '{"v":99,"shape":"unknown"}\n')
  await expect(Store.open(paths, 'write')).rejects.toThrow(/newer advisor/)
  expect(readFileSync(paths.journal, 'utf8')).toBe('{"v":99,"shape":"unknown"}\n')
})

test('a fold counts identical calls, and an amended one leaves it', async () => {
  await opened(scratch(), (store) => {
    const run = (id, day, rest = {}) =>
      observationRecord(id, {
        parameters: { command: 'make', description: id },
        timestamp: `2026-03-0${day}T00:00:00Z`,
        ...rest,
      })
    store.append([run('late', 3), run('early', 1), run('amended', 4), run('amended', 4, { outcome: 'FAILURE' })])
    const found = latestOfFold(
      store.catalog,
      foldOf(run('any', 1).data),
      matcherOf(store.catalog, { type: 'observation' }),
    )
    expect([store.observationAt(found.row).id, found.count]).toEqual(['late', 2])
  })
})
