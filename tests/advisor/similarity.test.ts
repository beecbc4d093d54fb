import { beforeAll, expect, test } from 'vitest'
import { adviceAfter } from '../../advisor/index.js'
import { embeddingProbes } from '../../eval/embeddings.js'
import { history, read } from './history.js'

let model
beforeAll(async () => {
  model = await embeddingProbes()
})

test.each([
  ['error: you must be logged in to do that', 'MEDIUM'],
  ['error: the archive is larger than the quota', 'LOW'],
])('after "not logged in" and then "%s", a third call is %s', async (second, level) => {
  const past = history()
  past.fails('frob push alpha', 'error: not logged in')
  past.fails('frob push --tag x beta', second)
  past.nextSession()
  const third = 'frob push notes.tar --to archive'
  expect([await past.level(third), await past.level(third, {}, model)]).toEqual(['LOW', level])
})

test('two errors about missing operands say nothing of a third', async () => {
  const past = history()
  past.fails('frob show alpha', 'release not found')
  past.fails('frob show --tag x beta', "can't find that release")
  past.nextSession()
  expect(await past.level('frob show gamma --json', {}, model)).toBe('LOW')
})

test('a sibling of a call whose remedy is known is warned about', async () => {
  const past = history()
  past.fails('frob export reports/sales-march.csv', 'error: the exporter crashed')
  past.works('npx frob export reports/sales-march.csv')
  past.nextSession()
  const levels = ['frob export reports/sales-april.csv', 'frob export --list-formats'].map((call) =>
    past.level(call, {}, model),
  )
  expect([await past.level('frob export reports/sales-april.csv'), ...(await Promise.all(levels))]).toEqual([
    'LOW',
    'MEDIUM',
    'LOW',
  ])
})

test.each([
  ['Error: could not connect to the database server', 'frob db start'],
  ['Error: the template has no title', undefined],
])('the new error "%s" gets the remedy %s', async (error, remedy) => {
  const past = history()
  past.fails('frob report sales', 'Error: database connection failed')
  past.works('frob db start')
  past.works('frob report sales')
  past.nextSession()
  const failure = past.stored.get(past.fails('frob report stock', error))
  expect((await adviceAfter(past.learned, failure, {})).remedy).toBeUndefined()
  expect((await adviceAfter(past.learned, failure, model)).remedy?.split(' (')[0]).toBe(remedy)
})

test('the limit that suited one large file is tried on another', async () => {
  const past = history()
  const error = 'File content (90000 tokens) exceeds maximum allowed tokens (25000).'
  past.fails(read('/work/shop/a.log'), error)
  past.works(read('/work/shop/a.log', { limit: 200 }))
  past.fails(read('/work/shop/b.log'), error)
  expect(await past.fix(read('/work/shop/b.log'))).toMatchObject({ action: 'rewrite', parameters: { limit: 200 } })
})
