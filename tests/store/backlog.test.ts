// What happens while the calls of a large import, or of a store after an upgrade, are stored but not yet learned.
import { cpSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { listLessons } from '../../advisor/index.js'
import { forget, startForgetting } from '../../daemon/data/forget.js'
import { importRedacted } from '../../daemon/data/import.js'
import { record } from '../../daemon/data/record.js'
import { reindex } from '../../daemon/data/reindex.js'
import { HookBackend } from '../../daemon/hooks/backend.js'
import { readHook } from '../../hook/payload.js'
import { answerHook } from '../../hook/pipeline.js'
import { assessAll, assessProhibited } from '../../hook/prohibitions.js'
import { surroundingsOf } from '../../hook/surroundings.js'
import { observationFrom } from '../../observer/from-report.js'
import { callRecord } from '../../store/clean-record.js'
import { PREVIEW_CALLS } from '../../store/preview.js'
import { DAY_MS } from '../../toolcall/time.js'
import { bash, decisionOf, edit, failedBash } from '../support/calls.js'
import { openDaemon } from '../support/daemon.js'
import { sandbox } from '../support/sandbox.js'

const FORBIDDEN = 'psql -h db7 shop'
const NOW = Date.now()
const refusal = (box) => bash(FORBIDDEN, { outcome: 'REFUSED', output: 'Never touch that database', cwd: box.project })

/** Records of calls in the project, a second apart, from some days ago. */
const past = (box, days, calls) =>
  calls.map((call, index) => {
    const timestamp = new Date(NOW - days * DAY_MS + index * 1000).toISOString()
    const place = { id: `${days}-${index}`, session_id: `s${days}`, cwd: box.project, timestamp }
    return callRecord(observationFrom({ outcome: 'SUCCESS', imported: true, ...place, ...call }))
  })

const wrongFlag = (flag) => failedBash(`gh pr diff 7 ${flag}`, `unknown flag: ${flag}`)
const filler = (count = PREVIEW_CALLS) => Array.from({ length: count }, () => bash('ls'))

/** The reply to a call, as given when the wait for the project's preview has run out. */
async function decisionOn(box, daemon, command) {
  const env = { ...box.env, CLAUDE_PROJECT_DIR: box.project, CLAUDE_CODE_SESSION_ATTENDED: '1' }
  const use = { tool_name: 'Bash', tool_use_id: 't1', tool_input: { command }, permission_mode: 'default' }
  const payload = { hook_event_name: 'PreToolUse', session_id: 'now', cwd: box.project, ...use }
  const hook = await readHook(Buffer.from(JSON.stringify(payload)), env)
  const { stdout } = await answerHook(
    hook,
    surroundingsOf(box.paths, box.project, env, 'daemon'),
    new HookBackend(daemon),
  )
  return stdout && decisionOf(JSON.parse(stdout))
}

const levelOnDisk = async (box, command = FORBIDDEN, cwd = box.project) =>
  (await assessProhibited(box.paths, [bash(command, { cwd })]))?.riskLevel

const lessonsOf = ({ memory }) => listLessons(memory.learned, { now: new Date(NOW).toISOString(), all: true })

test('what a person forbids during a large import holds at once, also without the daemon', async () => {
  const box = sandbox()
  const daemon = await openDaemon(box)
  await importRedacted(daemon, past(box, 2, filler()), true)
  record(daemon, refusal(box))
  expect(await levelOnDisk(box)).toBe('HIGH')
  expect(await decisionOn(box, daemon, FORBIDDEN)).toBe('ask')

  await daemon.memory.settled(daemon.store.observation('2-0').project)
  expect(lessonsOf(daemon)).toMatchObject([{ level: 'HIGH', occurrences: 1 }])
})

test('an imported failure from before a prohibition does not lift it while the lessons are out of order', async () => {
  const box = sandbox()
  const daemon = await openDaemon(box)
  record(daemon, refusal(box))
  await importRedacted(daemon, past(box, 2, [failedBash(FORBIDDEN, 'psql: error: role "dev" does not exist')]))
  daemon.projections.publish()
  expect([await levelOnDisk(box), await decisionOn(box, daemon, FORBIDDEN)]).toEqual(['HIGH', 'ask'])
})

test("after an upgrade, a prohibition holds before its project's lessons are there", async () => {
  const box = sandbox()
  const before = await openDaemon(box)
  await importRedacted(before, past(box, 2, [...filler(), refusal(box)]))
  await before.close()
  const upgraded = await openDaemon(box, 'next')
  expect(await decisionOn(box, upgraded, FORBIDDEN)).toBe('ask')
  await upgraded.projections.current()
})

test('the prohibitions that the last release saved hold until a new daemon has written its own', async () => {
  const box = sandbox()
  cpSync(join(import.meta.dirname, '../fixtures/stores/e708cbc/gates'), join(box.paths.home, 'gates'), {
    recursive: true,
  })
  const commands = ['psql -h prod-db -c "DELETE FROM orders"', 'make reset-db', 'make test']
  const levels = await Promise.all(commands.map((command) => levelOnDisk(box, command, '/home/dev/shop')))
  expect(levels).toEqual(['HIGH', 'CRITICAL', undefined])
})

test("a restarted daemon, which has read no project's lessons yet, saves every prohibition and knows the machine", async () => {
  const box = sandbox()
  const first = await openDaemon(box)
  const change = edit('/work/api/schema.sql', { cwd: '/work/api' })
  record(first, { ...change, outcome: 'REFUSED', output: 'Never edit this file, it is generated' })
  record(first, refusal(box))
  record(first, failedBash('rg cart', 'bash: rg: command not found', { cwd: '/work/web' }))
  await first.projections.current()
  await first.close()
  rmSync(join(box.paths.home, 'gates'), { recursive: true })

  const next = await openDaemon(box)
  next.projections.publish()
  expect([await levelOnDisk(box), (await assessProhibited(box.paths, [change]))?.riskLevel]).toEqual(['HIGH', 'HIGH'])
  const elsewhere = await assessAll(next.memory.learned, [bash('rg stock', { cwd: box.project })], {})
  expect(elsewhere.riskLevel).toBe('MEDIUM')
})

const reindexed = (daemon) => reindex(daemon, () => {}, new AbortController().signal)

test.each([
  ['the same import again', (box, daemon) => importRedacted(daemon, past(box, 9, [wrongFlag('--old')]), true), 3],
  ['an import of older calls', (box, daemon) => importRedacted(daemon, past(box, 12, [wrongFlag('--odd')]), true), 4],
  ['a live failure', (box, daemon) => record(daemon, { ...wrongFlag('--now'), cwd: box.project }), 4],
  ['forgetting a call', (_, daemon) => forget(daemon, [{ ids: ['2-0'] }]), 2],
  ['reindexing', (_, daemon) => reindexed(daemon), 3],
  [
    'retention',
    (box, daemon) => {
      box.configure({ retentionDays: 5 })
      startForgetting(daemon)
      return daemon.maintain(async () => {})
    },
    2,
  ],
])('with %s in the middle of a preview, the lessons end as after a reindex', async (_, meanwhile, count) => {
  const box = sandbox()
  const daemon = await openDaemon(box)
  await importRedacted(daemon, past(box, 9, [wrongFlag('--old')]), true)
  await importRedacted(daemon, past(box, 2, [wrongFlag('--stat'), ...filler(300), refusal(box)]), true)
  await Promise.all([daemon.projections.preview(daemon.store.observation('2-0').project), meanwhile(box, daemon)])
  await daemon.projections.current()
  const lessons = lessonsOf(daemon)
  expect([lessons.length, await levelOnDisk(box), daemon.logged]).toEqual([count, 'HIGH', []])
  await reindexed(daemon)
  expect(lessonsOf(daemon)).toEqual(lessons)
})
