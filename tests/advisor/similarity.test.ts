import { beforeAll, expect, test } from 'vitest'
import { adviceAfter } from '../../advisor/index.js'
import { embeddingProbes } from '../../eval/embeddings.js'
import { history, read } from './history.js'

let model
beforeAll(async () => {
  model = await embeddingProbes()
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
