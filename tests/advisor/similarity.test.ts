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

test.each([
  ['Run the unit tests', 'jest --ci'],
  ['Lint the stylesheets', undefined],
])('a step that shares no words, and is described as "%s", is the remedy %s', async (description, remedy) => {
  const said = (command, description) => ({ tool: 'Bash', parameters: { command, description } })
  const past = history()
  const failing = said('frob all', 'Run unit tests')
  past.fails(failing, 'Exit code 1\nError: the widget is out of sorts')
  past.works(said('jest --ci', description))
  const failure = past.stored.get(past.fails(failing, 'Exit code 1\nError: the widget is out of sorts'))
  expect((await adviceAfter(past.learned, failure, {})).remedy).toBeUndefined()
  expect((await adviceAfter(past.learned, failure, model)).remedy?.split(' (')[0]).toBe(remedy)
})

test('another project is told the launcher that got past the same error in other words', async () => {
  const past = history()
  past.fails('pytest tests/test_secret_plan.py', "Exit code 4\nModuleNotFoundError: No module named 'httpx'")
  past.works('uv run pytest tests/test_secret_plan.py', { output: '2 passed in 0.1s' })
  const blog = { project: 'blog', cwd: '/work/blog', session_id: 'other' }
  const failure = past.stored.get(past.fails('pytest', 'Exit code 4\nImportError: No module named httpx', blog))
  expect((await adviceAfter(past.learned, failure, {})).remedy).toBeUndefined()
  expect((await adviceAfter(past.learned, failure, model)).remedy).toBe(
    '`uv run` in front (for a similar error in another project)',
  )
})
