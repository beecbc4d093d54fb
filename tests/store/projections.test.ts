// The contract of `Projection`, held against every one that the daemon lists.

import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { serialize } from 'node:v8'
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { allLessons, listLessons } from '../../advisor/index.js'
import { importExportFile } from '../../cli/export-file.js'
import { exportChunks } from '../../daemon/data/export.js'
import { forget } from '../../daemon/data/forget.js'
import { tombstonesFor } from '../../daemon/data/forget-scope.js'
import { importRedacted } from '../../daemon/data/import.js'
import { reindex } from '../../daemon/data/reindex.js'
import { PROJECTIONS, recipes } from '../../daemon/state/projections.js'
import { outcomesFile, outcomesFolder } from '../../gates/approval/outcomes.js'
import { observationFrom } from '../../observer/from-report.js'
import { readState } from '../../settings/state-files.js'
import { statsOf } from '../../stats/stats.js'
import { statsTable } from '../../stats/table.js'
import { callRecord } from '../../store/clean-record.js'
import { PREVIEW_CALLS } from '../../store/preview.js'
import { bash, edit, failedBash, observationRecord } from '../support/calls.js'
import { openDaemon } from '../support/daemon.js'
import { sandbox } from '../support/sandbox.js'

const START = Date.now() - 3_600_000

/** Two sessions' work in a project, a second apart: something for each projection. Every text holds the project's name. */
function historyOf(project, offsetMs) {
  const cwd = `/work/${project}`
  const calls = [
    failedBash(`gh pr diff ${project} --stat`, 'unknown flag: --stat'),
    bash(`gh pr diff ${project} --name-only`, { output: 'cart.js' }),
    failedBash(`pytest ${project}`, 'bash: pytest: command not found'),
    bash(`.venv/bin/python -m pytest ${project}`, { output: '=== 3 passed in 0.1s ===' }),
    edit(`${cwd}/cart.py`),
    failedBash(
      `.venv/bin/python -m pytest ${project}`,
      `FAILED tests/test_cart.py::test_${project} - assert 1 == 2\n=== 1 failed, 2 passed in 0.1s ===`,
    ),
    bash(`git checkout -- ${cwd}/cart.py`),
    bash(`git commit -am "Mend ${project}"`, { output: '[main 1a2b3c4] Mend' }),
    bash(`kubectl --context prod delete pod ${project}`),
    bash(`psql -h prod-db ${project}`, { outcome: 'REFUSED', output: `Never touch ${project} in production` }),
    edit(`${cwd}/stock.py`),
  ]
  const records = [...calls, ...calls].flatMap((call, index) => {
    const timestamp = new Date(START + offsetMs + index * 1000).toISOString()
    const place = { id: `${project}-${index}`, project, session_id: `s${offsetMs}-${Number(index >= calls.length)}` }
    const decision = {
      ...place,
      timestamp,
      tool: call.tool,
      summary: project,
      decision: 'allow',
      ran: [],
      verdicts: [],
    }
    return [
      { type: 'decision', at: new Date(Date.parse(timestamp) - 100).toISOString(), data: decision },
      callRecord(observationFrom({ outcome: 'SUCCESS', ...call, ...place, cwd, root: cwd, timestamp })),
    ]
  })
  const flagged = records.at(-5).data
  const flag = { action: 'flag', target: flagged.id, note: `harms ${project}`, call: flagged }
  return [...records, { type: 'feedback', at: new Date(START + offsetMs + 30_000).toISOString(), data: flag }]
}

const rule = (seconds, active) => ({
  type: 'instruction',
  at: new Date(START + seconds * 1000 + 1).toISOString(),
  data: { id: 'r1', text: 'Never use npm', persistence: 'HIGH', active },
})

const byTime = (a, b) => a.at.localeCompare(b.at)
const move = {
  type: 'moved',
  at: new Date(START + 12_500).toISOString(),
  data: { from: 'example.com/acme/shop', to: 'example.com/me/shop' },
}
const kept = [...historyOf('example.com/acme/shop', 0), rule(3, true), rule(9, false), move].sort(byTime)
const history = [...kept, ...historyOf('skunkworks', 300)].sort(byTime)

const machine = () => sandbox({ config: { gates: { approval: 'enforce' } } })

async function live(records, box = machine()) {
  const daemon = await openDaemon(box)
  for (const record of records) daemon.append([record])
  return daemon
}

/** Every projection's state. The stats table is by row, which differs between journals, so its figures stand for it. */
async function statesOf(daemon) {
  const { projections, store, memory } = daemon
  await projections.current()
  expect(daemon.logged).toEqual([])
  // Reads the scopes that a snapshot has left serialised.
  allLessons(memory.learned)
  const figures = await statsOf({ table: projections.get(statsTable), catalog: store.catalog }, memory.learned, {})
  const stateOf = (one) => (one === statsTable ? figures : structuredClone(projections.get(one)))
  return Object.fromEntries(PROJECTIONS.map((one) => [one.name, stateOf(one)]))
}

test('the history gives every projection something to hold', async () => {
  const [empty, full] = [await statesOf(await live([])), await statesOf(await live(history))]
  // Tombstones come with forgetting, below.
  for (const { name } of PROJECTIONS.filter(({ reads }) => !reads.includes('forgotten')))
    expect(full[name], name).not.toEqual(empty[name])
})

test('records that arrive out of order give the same state live, after a restart, an upgrade and a reindex', async () => {
  const box = machine()
  // As with parallel calls: each success is recorded before the failure that it followed.
  const daemon = await live(
    history.map((_, index) => history[index ^ 4] ?? history[index]),
    box,
  )
  const states = await statesOf(daemon)
  await reindex(daemon, () => {}, new AbortController().signal)
  expect(await statesOf(daemon)).toEqual(states)
  await daemon.close()
  for (const build of ['test', 'next']) {
    const restarted = await openDaemon(box, build)
    expect(await statesOf(restarted), build).toEqual(states)
    await restarted.close()
  }
})

test('a backup of records that arrived out of order gives the state of its source', async () => {
  const [source, box] = [await live(history.map((_, index) => history[index ^ 6] ?? history[index])), machine()]
  let backup = ''
  for await (const chunk of exportChunks(source, true)) backup += chunk
  const file = join(box.root, 'backup.jsonl')
  writeFileSync(file, backup)
  const restored = await openDaemon(box)
  const post = (_, { items }) => importRedacted(restored, items)
  await importExportFile({ paths: box.paths, post }, file)
  expect(await statesOf(restored)).toEqual(await statesOf(source))
})

test('production outcomes are the same live, after an import in any order, a change of remote and a reindex', async () => {
  const subject = 'prod'
  const calls = history.filter(({ data }) => data.project === move.data.from && data.parameters)
  const outcomesOf = ({ paths }, project = move.data.from) => readState(outcomesFile(paths, project, subject))
  const source = await live(calls)
  const outcomes = outcomesOf(source)
  expect(outcomes).toHaveLength(2)

  const imported = await openDaemon(machine())
  await importRedacted(imported, calls.toReversed())
  expect(outcomesOf(imported)).toEqual(outcomes)
  imported.append([{ ...move, at: new Date().toISOString() }], 'past')
  await expect.poll(() => outcomesOf(imported, move.data.to)).toEqual(outcomes)
  await imported.projections.current()

  rmSync(outcomesFolder(source.paths), { recursive: true })
  await reindex(source, () => {}, new AbortController().signal)
  expect(outcomesOf(source)).toEqual(outcomes)
})

test('a live call is learned after its hook is answered, but before any state or snapshot is read', async () => {
  const [box, calls] = [machine(), history.filter(({ type }) => type === 'observation')]
  const states = await statesOf(await live(calls))
  const daemon = await openDaemon(box)
  await daemon.projections.current()
  const take = vi.spyOn(recipes, 'take')
  daemon.append(calls.slice(0, 1))
  expect(take).not.toHaveBeenCalled()
  await expect.poll(() => take.mock.calls.length).toBe(1)
  take.mockRestore()

  for (const call of calls.slice(1)) daemon.append([call])
  daemon.saveSnapshots()
  await daemon.close()
  expect(await statesOf(await openDaemon(box))).toEqual(states)
})

test('a restart goes on from a snapshot of a part of the journal', async () => {
  const box = machine()
  const daemon = await live(history.slice(0, 30), box)
  daemon.saveSnapshots()
  daemon.saveSnapshots = () => {}
  await importRedacted(daemon, history.slice(30))
  const states = await statesOf(daemon)
  await daemon.close()
  expect(await statesOf(await openDaemon(box))).toEqual(states)
})

test('an import in any order, and in batches of any size, gives the state of the live daemon', async () => {
  const states = await statesOf(await live(history))
  const shuffles = fc.sample(fc.shuffledSubarray(history, { minLength: history.length }), { seed: 7, numRuns: 3 })
  for (const records of [history, history.toReversed(), ...shuffles]) {
    for (const size of [7, records.length]) {
      const daemon = await openDaemon(machine())
      for (let at = 0; at < records.length; at += size) await importRedacted(daemon, records.slice(at, at + size))
      expect(await statesOf(daemon)).toEqual(states)
      await daemon.close()
    }
  }
})

test("after an upgrade, a project's lessons are there before the journal is replayed", async () => {
  const box = machine()
  const daemon = await live(history, box)
  const later = new Date(START + 60_000).toISOString()
  const filler = (_, index) => observationRecord(`filler-${index}`, { project: 'skunkworks', timestamp: later })
  daemon.append(Array.from({ length: PREVIEW_CALLS }, filler))
  const lessonsOf = ({ memory }, project) =>
    listLessons(memory.learned, { project, now: later, all: true }).filter(({ scope }) => scope === 'project')
  await daemon.projections.current()
  const whole = lessonsOf(daemon, move.data.to)
  await daemon.close()

  const upgraded = await openDaemon(box, 'next')
  await upgraded.memory.settled(move.data.to)
  expect(upgraded.projections.isWhole).toBe(false)
  expect(whole).not.toEqual([])
  expect(lessonsOf(upgraded, move.data.to)).toEqual(whole)
  // Of a long history, the latest calls and all that a person said.
  await upgraded.memory.settled('skunkworks')
  expect(lessonsOf(upgraded, 'skunkworks').map(({ level }) => level)).toEqual(['CRITICAL', 'CRITICAL'])
  await upgraded.projections.current()
  expect(lessonsOf(upgraded, 'skunkworks').length).toBeGreaterThan(2)
})

/** The history, and then more calls than a preview takes. */
function longHistory() {
  const later = new Date(START + 60_000).toISOString()
  const filler = (_, index) => observationRecord(`filler-${index}`, { project: 'other', timestamp: later })
  return [...history.filter(({ type }) => type !== 'moved'), ...Array.from({ length: PREVIEW_CALLS }, filler)]
}

const lessonsIn = ({ memory }, project) =>
  listLessons(memory.learned, { project, now: new Date(START + 60_000).toISOString(), all: true })
    .filter(({ scope }) => scope === 'project')
    .map(({ id, level, state, description }) => ({ id, level, state, description }))

test('a large import is stored with its rollbacks at once, learned by project when asked, and whole in the end', async () => {
  const records = longHistory()
  const reference = await live(records)
  const daemon = await openDaemon(machine())
  await importRedacted(daemon, records, true)
  expect(daemon.store.observation('skunkworks-4').outcome).toBe('ROLLED_BACK')
  // Only the flag, which never waits.
  expect(lessonsIn(daemon, 'skunkworks').map(({ level }) => level)).toEqual(['CRITICAL'])

  await daemon.memory.settled('skunkworks')
  expect(daemon.projections.isWhole).toBe(false)
  expect(lessonsIn(daemon, 'skunkworks')).toEqual(lessonsIn(reference, 'skunkworks'))
  expect(lessonsIn(daemon, 'example.com/acme/shop')).toHaveLength(1)
  expect(await statesOf(daemon)).toEqual(await statesOf(reference))
  expect(daemon.projections.isWhole).toBe(true)
})

test('a daemon that stops before it has learned a large import leaves the rest to the next', async () => {
  const [records, box] = [longHistory(), machine()]
  const reference = await live(records)
  const first = await openDaemon(box)
  await importRedacted(first, records, true)
  await first.memory.settled('skunkworks')
  await first.close()

  const next = await openDaemon(box)
  expect(lessonsIn(next, 'skunkworks')).toEqual(lessonsIn(reference, 'skunkworks'))
  await next.memory.settled('example.com/acme/shop')
  expect(lessonsIn(next, 'example.com/acme/shop')).toEqual(lessonsIn(reference, 'example.com/acme/shop'))
  await expect.poll(() => next.projections.isWhole).toBe(true)
  expect(await statesOf(next)).toEqual(await statesOf(reference))
})

test('a forgotten project leaves the state of a store that never had it, and nothing on the disk', async () => {
  const box = machine()
  const daemon = await live(history, box)
  await daemon.projections.current()
  await expect.poll(() => daemon.indexer.hurryIfBehind()).toBe(0)
  await daemon.close()
  const files = box.filesHolding('skunkworks').join()
  for (const place of ['journal', 'projections.bin', 'tables', 'prohibitions', 'sessions'])
    expect(files).toContain(place)
  expect(box.filesHolding('skunkworks-8').join()).toContain('production')

  const next = await openDaemon(box)
  await forget(next, (await tombstonesFor(next, { project: 'skunkworks' })).tombstones)
  expect(await statesOf(next)).toEqual(await statesOf(await live(kept)))
  for (const one of PROJECTIONS) expect(serialize(next.projections.get(one)).includes('skunkworks')).toBe(false)
  await next.close()
  // The tombstone names the project, so that no import brings it back.
  expect(box.filesHolding('skunkworks')).toEqual([box.paths.journal])
  expect(box.filesHolding('skunkworks-')).toEqual([])

  rmSync(box.paths.derived, { recursive: true })
  const rebuilt = await openDaemon(box)
  expect(await importRedacted(rebuilt, history)).toMatchObject({ added: 0 })
})
