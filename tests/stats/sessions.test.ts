import { expect, test } from 'vitest'
import { emptyLearnedState } from '../../advisor/index.js'
import { timelineOf } from '../../daemon/data/timeline.js'
import { projectsOf, sessionsOf } from '../../stats/sessions.js'
import { statsOf } from '../../stats/stats.js'
import { dataOf, decided, mistake, observed, onDay } from './records.js'

const page = { offset: 0, limit: 10 }
const history = () =>
  dataOf([
    decided({ id: 'denied', session_id: 's1', decision: 'deny', timestamp: onDay(4) }),
    decided({ id: 'fine', session_id: 's1' }),
    observed({ id: 'fine', session_id: 's1' }),
    mistake({ id: 'slip', session_id: 's1', timestamp: onDay(3) }),
    observed({ session_id: 's2', project: 'blog', imported: true, timestamp: onDay(1) }),
    observed({ timestamp: onDay(1) }),
    mistake({ session_id: 's3', project: 'theirs', origin: 'ana' }),
  ])

test("lists the user's own projects and sessions, latest first", async () => {
  const data = await history()
  expect((await projectsOf(data, data.store)).projects).toEqual([
    { id: 'shop', calls: 4 },
    { id: 'blog', calls: 1 },
  ])
  expect((await sessionsOf(data, data.store, page)).sessions).toMatchObject([
    { id: 's1', project: 'shop', from: onDay(2), to: onDay(4), calls: 3, mistakes: 1, remarks: 1, imported: false },
    { id: 's2', project: 'blog', imported: true },
  ])
  expect(await sessionsOf(data, data.store, { offset: 1, limit: 1 })).toMatchObject({
    total: 2,
    sessions: [{ id: 's2' }],
  })
  expect(await sessionsOf(data, data.store, { ...page, since: onDay(3) })).toMatchObject({
    total: 1,
    sessions: [{ calls: 3 }],
  })
})

test('a timeline joins each call to its decision, and keeps calls that never ran', async () => {
  const data = await history()
  const daemon = { store: data.store, memory: { learned: emptyLearnedState() } }
  const ids = async (query) => {
    const { calls } = await timelineOf(data, daemon, { ...page, session_id: 's1', ...query })
    return calls.map(({ decision, observation }) => [decision?.id, observation?.id])
  }
  const [fine, slip, denied] = [
    ['fine', 'fine'],
    [undefined, 'slip'],
    ['denied', undefined],
  ]
  expect(await ids({})).toEqual([fine, slip, denied])
  expect(await ids({ only: 'notable' })).toEqual([slip, denied])
  expect(await ids({ only: 'failures' })).toEqual([slip])
  expect(await ids({ offset: 1, limit: 1 })).toEqual([slip])
  expect(await ids({ call: 'denied', limit: 2 })).toEqual([denied])
  expect(await ids({ last: 'true', limit: 2 })).toEqual([denied])
})

test('a call without a result counts once in every view, and a session reads the same under any filter', async () => {
  const data = await history()
  const daemon = { store: data.store, memory: { learned: data.learned } }
  const [listed] = (await sessionsOf(data, data.store, page)).sessions
  const timeline = (query) => timelineOf(data, daemon, { ...page, session_id: 's1', ...query })
  expect(await timeline({})).toMatchObject({ total: listed.calls })
  expect(await timeline({ only: 'failures', offset: 5 })).toMatchObject({ total: 1, session: listed })
  expect((await statsOf(data, data.learned, { project: 'shop' })).totals.calls).toBe(4)
  expect((await timeline({ session_id: 'unknown' })).session).toBeUndefined()
})
