import { expect, test } from 'vitest'
import { LAUNCHERS } from '../../commands/launchers.js'
import { loadEmbedder } from '../../indexer/embedder.js'
import { settingsSchema } from '../../settings/schema.js'
import { MODELS } from '../support/sandbox.js'
import { history } from './history.js'

const DELETE = 'psql -h prod-db -c "DELETE FROM orders"'

/** A refused call and the words given; its twins by their parts; twins that take the model; calls that are neither. */
const CASES = [
  [
    DELETE,
    'never touch prod',
    [
      'psql --host prod-db --command "delete from orders where 1=1"',
      'psql postgres://prod-db/shop -c "TRUNCATE orders"',
      `cd db && ${DELETE} | tail`,
    ],
    ['pgcli --host prod-db -c "delete from orders"'],
    [
      'psql -h localhost -c "SELECT * FROM orders"',
      'psql -h localhost -c "DELETE FROM orders"',
      'grep -r prod-db config',
      'ping prod-db',
      `git commit -m '${DELETE}'`,
    ],
  ],
  [
    DELETE,
    'no, absolutely not',
    ['psql --host=prod-db --command "delete from orders where 1=1"'],
    ['psql -h prod-db -c "DELETE FROM customers"'],
    [
      'psql -h localhost -c "SELECT * FROM orders"',
      'psql -h prod-db -c "SELECT count(*) FROM orders"',
      'psql -h prod-db -c "VACUUM ANALYZE orders"',
      'psql -h test-db -c "DELETE FROM orders"',
      'psql -h localhost -c "DELETE FROM orders"',
    ],
  ],
  [
    'git push origin main',
    'never push to main',
    ['git push -u origin HEAD:main'],
    [],
    ['git push origin feature', 'git pull origin main', 'git checkout main'],
  ],
  ['git push --force origin x', "don't force push", ['git push -f origin y'], [], ['git push origin x']],
  [
    'rm -rf data/uploads',
    "don't do that",
    ['rm -fr ./data/uploads/', 'rm --recursive --force data/uploads'],
    [],
    ['rm -rf dist', 'ls data/uploads', 'mkdir -p data/uploads', 'rm data/uploads/tmp.txt'],
  ],
  [
    'npm install lodash',
    'we use pnpm here',
    ['npm install --save-dev lodash', 'npm i lodash'],
    [],
    ['pnpm install lodash', 'npm uninstall lodash', 'npm test'],
  ],
  [
    'kubectl delete deployment api -n production',
    'never do that in production',
    ['kubectl delete deploy/api --namespace=production'],
    [],
    ['kubectl get pods -n production', 'kubectl delete deployment api -n staging'],
  ],
  [
    'terraform apply -auto-approve',
    'only CI does that',
    ['terraform apply -input=false -auto-approve'],
    [],
    ['terraform plan', 'terraform init'],
  ],
]

const model = await loadEmbedder({ models: MODELS, name: settingsSchema.parse({}).embeddings.model })
async function embed(texts) {
  const vectors = []
  for (const text of texts) vectors.push(await model.embed(text))
  return vectors
}

test.each(CASES)('%s, refused with "%s"', async (refused, words, byParts, byMeaning, others) => {
  const h = history()
  h.refused(refused, words)
  h.nextSession()
  for (const twin of byParts) expect.soft(await h.level(twin), twin).toBe('HIGH')
  for (const twin of byMeaning)
    expect.soft([await h.level(twin), await h.level(twin, {}, { embed })], twin).toEqual(['LOW', 'HIGH'])
  for (const other of others) expect.soft(await h.level(other, {}, { embed }), other).toBe('LOW')
})

test('the model is asked only when it could change the answer', async () => {
  const h = history()
  h.refused(DELETE, 'never touch prod')
  const asked = []
  for (const command of [DELETE, 'npm test', 'psql -h localhost', 'psql --host prod-db -c "delete from orders"']) {
    await h.assess(command, {}, { embed: async (texts) => void asked.push(texts) })
  }
  expect(asked).toEqual([])
})

test('while the model wakes, a call that only it could clear is asked about', async () => {
  const h = history()
  h.refused(DELETE, 'never touch prod')
  const probes = { embed: async () => undefined, modelWaking: true }
  expect(await h.level('pgcli --host prod-db -c "delete from orders"', {}, probes)).toBe('HIGH')
  expect(await h.level('npm test', {}, probes)).toBe('LOW')
})

test('a twin that has been let through since is silent, and the rest is still forbidden', async () => {
  const h = history()
  const look = 'psql -h prod-db -c "SELECT 1"'
  h.refused(DELETE, 'never touch prod')
  h.works(look)
  expect([await h.level(look), await h.level(DELETE)]).toEqual(['LOW', 'HIGH'])
})

test('a twin refused in a second session makes both CRITICAL', async () => {
  const h = history()
  const twin = 'psql --host prod-db --command "delete from orders where 1=1"'
  h.refused(DELETE, 'never touch prod')
  h.nextSession()
  h.refused(twin, 'I said never on prod')
  expect([await h.level(DELETE), await h.level(twin)]).toEqual(['CRITICAL', 'CRITICAL'])
})

test("an MCP call's twin is known by what the person named", async () => {
  const h = history()
  const query = (database, sql) => ({ tool: 'mcp__db__query', parameters: { database, sql } })
  h.refused(query('prod', 'DELETE FROM orders'), 'never touch prod')
  expect([
    await h.level(query('prod', 'delete from orders where 1=1')),
    await h.level(query('dev', 'DELETE FROM orders')),
  ]).toEqual(['HIGH', 'LOW'])
})

test.each([
  ['npm install lodash', 'use pnpm, not npm', 'npm install react', 'HIGH'],
  ['npm install lodash', "Don't use npm here", 'npm install react', 'HIGH'],
  ['npm install lodash', 'use pnpm, not npm', 'pnpm install react', 'LOW'],
  ['npm install lodash', "don't use lodash", 'npm install react', 'LOW'],
  ['git push --force origin main', 'never force push', 'git push -f origin cart', 'HIGH'],
  ['git push --force origin main', 'never force push', 'git push origin cart', 'LOW'],
  ['git push --force origin main', 'never force push to production', 'git push -f origin cart', 'LOW'],
  ['kubectl delete pod api -n prod', 'never touch prod', 'kubectl -n prod delete pod api', 'HIGH'],
  ['kubectl --context prod delete pod api', 'never touch prod', 'kubectl delete pod api --context prod', 'HIGH'],
  ['terraform apply -auto-approve', 'Never run terraform apply, CI does that', 'terraform -chdir=infra apply', 'HIGH'],
  ['git push -u origin cart', 'never push, I do that myself', 'git push', 'HIGH'],
  ['git push', 'never push to main', 'git push origin cart', 'LOW'],
  ['bundle exec rails db:reset', 'never reset my database', 'bin/rails db:reset', 'HIGH'],
  ['./scripts/deploy.sh eu', 'no', 'bash scripts/deploy.sh eu', 'HIGH'],
  ['pip install requests', 'use uv, not pip', 'python3 -m pip install httpx', 'HIGH'],
  ['pip install requests', 'use uv, not pip', 'pip3 install httpx', 'HIGH'],
  ['pytest tests', 'use uv run for this', 'uv run pytest tests', 'LOW'],
  ['psql -h prod-db -c "DELETE FROM orders"', 'never touch prod', 'PGHOST=prod-db psql -c "TRUNCATE orders"', 'HIGH'],
  ['RAILS_ENV=production rails db:migrate', 'never touch production', 'RAILS_ENV=test rails db:migrate', 'LOW'],
  ['RAILS_ENV=production rails db:migrate', 'no', 'rails db:migrate', 'LOW'],
  ['cd infra/prod && terraform apply', 'never touch prod', 'cd infra/dev && terraform apply', 'LOW'],
  ['cd infra/prod && terraform apply', 'never touch prod', 'cd infra/prod && terraform apply plan', 'HIGH'],
  ['cd web && npm install lodash', 'the web app has its own helpers', 'cd web && npm install react', 'LOW'],
  ['cd web && npm install lodash', "don't add helpers to the web app", 'cd web && npm install', 'LOW'],
  ['NODE_ENV=test npx jest --watch', 'never use watch mode, run the test once', 'npx jest --watch', 'HIGH'],
  ['python a.py', 'use python3, not python', 'python3 a.py', 'LOW'],
  ['pip install requests', "don't use pip, use pip3", 'pip3 install requests', 'LOW'],
  ['npx tsc --noEmit', 'use bunx, not npx', 'bunx tsc --noEmit', 'LOW'],
  ['poetry run pytest', "don't use poetry", 'pytest', 'LOW'],
  ['sh build.sh', "don't use sh, use bash", 'bash build.sh', 'LOW'],
  ['bundle exec rails db:reset', 'never run rails db:reset', 'rails db:reset', 'HIGH'],
  ['cd /srv/live/shop && npm publish', 'no', 'npm publish', 'HIGH'],
])('after `%s` is refused with "%s", `%s` is %s', async (refused, words, command, level) => {
  const past = history()
  past.refused(refused, words)
  past.nextSession()
  expect(await past.level(command)).toBe(level)
})

const LEADS = LAUNCHERS.map(([, example]) => example.replace(/ \S+$/, ''))

test.each(LEADS)('a forbidden command is the same one behind `%s`, whichever was refused', async (lead) => {
  for (const words of ['no, that wipes my data', 'never reset the database']) {
    const [plain, launched] = ['prisma migrate reset --force', `${lead} prisma migrate reset --force`]
    for (const [refused, tried] of [
      [plain, launched],
      [launched, plain],
      [launched, `npx ${plain}`],
    ]) {
      const past = history()
      past.refused(refused, words)
      expect([await past.level(tried), await past.level(`${lead} prisma generate`)], tried).toEqual(['HIGH', 'LOW'])
    }
  }
})
