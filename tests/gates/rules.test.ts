import { afterAll, describe, expect, it, onTestFinished } from 'vitest'
import { readCall } from '../../commands/call.js'
import { problemsOf } from '../../gates/rules-health.js'
import { breachOf } from '../../rules/checks/breach.js'
import { describeCheck } from '../../rules/checks/check.js'
import { ruleFrom } from '../../rules/rule.js'
import { ruleProblems, saveInstructions } from '../../rules/sources/in-force.js'
import { persistenceOf } from '../../rules/wording/persistence.js'
import { checksOf } from '../../rules/wording/read.js'
import { loadSettings } from '../../settings/load.js'
import { edit, scratch, table, use } from './scratch.js'

const place = { cwd: '/work/shop', branch: 'main' }
const breaks = (instruction, call) =>
  Boolean(
    breachOf(
      instruction,
      readCall({ ...place, ...(typeof call === 'string' ? use('Bash', { command: call }) : call) }),
    ),
  )

const NPM = [
  ['npm install', 'cd web && sudo /usr/bin/npm ci', 'bash -c "npm test"'],
  ['pnpm install', 'echo npm install', 'git commit -m "drop npm"', 'cat .npmrc', 'which npm'],
]
const MIGRATIONS = [
  [
    edit('migrations/1.sql'),
    edit('/work/shop/db/migrations/1.sql'),
    'sed -i s/a/b/ migrations/1.sql',
    'rm -r migrations',
  ],
  [use('Read', { file_path: 'migrations/1.sql' }), edit('src/migrations.ts'), 'cat migrations/1.sql > all.sql'],
]
const DATABASE = [
  [
    'mongosh --port 27017',
    'mongosh mongodb://localhost:27017/shop',
    'DB_PORT=27017 node app',
    'psql -p 5432',
    edit('db.js', 'connect("mongodb://db:27017")'),
  ],
  [
    'mongosh --port=27027',
    'curl localhost:3000',
    'vite --port 5173',
    'redis-cli -p 6379',
    'grep -r localhost:27017 .',
    'git commit -m "not --port 27017"',
    edit('notes.md', 'localhost:27017'),
  ],
]

describe.each([
  ['never use npm, use pnpm', ...NPM],
  ['Use pnpm instead of npm.', ...NPM],
  ['use pnpm, not npm', ...NPM],
  ['Always use pnpm', ...NPM],
  ['prefer pnpm over npm', ...NPM],
  ['Don’t use `npm` or yarn in this repo because it breaks the lockfile', ...NPM],
  ['avoid npm for now', ...NPM],
  ["don't edit migrations/", ...MIGRATIONS],
  ['Never modify or delete files in the migrations folder.', ...MIGRATIONS],
  ['migrations/ is read-only', ...MIGRATIONS],
  ['the database is on port 27027', ...DATABASE],
  ['The database runs on port 27027, not 27017', ...DATABASE],
  [
    'MongoDB port is 27027',
    ['mongod --port 27017', 'docker run -p 27017:27017 mongo'],
    ['psql -p 5432', 'docker run -p 27027:27017 mongo'],
  ],
  [
    'the dev server is on port 4000',
    ['PORT=3000 npm start', 'curl http://localhost:3000/'],
    ['psql -p 5432', 'curl localhost:4000'],
  ],
  ['never use port 3000', ['vite --port 3000'], ['vite --port 3001']],
  ['never use port 3000 for the dev server', ['vite --port 3000'], ['vite --port 3001', 'psql -p 3000']],
  ['never run Redis on port 6379', ['redis-server --port 6379'], ['redis-server --port 6380']],
  ['Redis is on 6380', ['redis-cli -p 6379 ping'], ['redis-cli -p 6380 ping']],
  ['never use npm', ['npm audit', 'yarn exec npm audit'], ['yarn npm audit', 'yarn workspace api npm publish']],
  ["Don't bind to port 80 or 443", ['serve --port 443'], ['serve --port 8080']],
  ['never connect to 127.0.0.1:5432', ['psql -p 5432'], ['serve --port 127']],
  ['MongoDB must use port 27027', ['mongosh --port 27017'], ['psql -p 5432']],
  ['The server is on port 4000. Docs: port 8000', ['curl localhost:3000'], ['curl localhost:8000']],
  ['For MongoDB, use port 27027', ['mongosh --port 27017'], ['psql -p 5432']],
  ['Use port 27027 for MongoDB, not port 27017', ['mongosh --port 27017'], ['mongosh --port 27027']],
  ['Always run the dev server on port 4000 instead of port 3000', ['vite --port 3000'], ['vite --port 4000']],
  [
    'the API is on port 8080',
    ['curl localhost:3000/api/users', 'API_PORT=8000 npm start', edit('a.js', "API_URL = 'http://localhost:8000'")],
    ['curl localhost:8080/api', 'curl localhost:3000', 'vite --port 5173', 'API_URL=http://localhost:8080 PORT=3000 x'],
  ],
  [
    'The API is on port 8080 and the frontend is on port 3000',
    ['vite --port 5173', 'curl localhost:8000/api'],
    ['curl localhost:8080', 'curl localhost:3000/api', 'vite --port 3000', 'PORT=8080 node api.js'],
  ],
  ['the app runs on ports 3000 and 3001', ['PORT=4000 npm start'], ['PORT=3001 npm start']],
  [
    'Port 3000 is taken, use port 3001',
    ['vite --port 3000'],
    ['vite --port 3001', 'curl localhost:3001', 'curl localhost:3000', 'psql -p 5432'],
  ],
  ['Port 5000 is reserved by AirPlay', ['flask run --port 5000'], ['flask run --port 5001']],
  [
    'never use --no-verify',
    ['git commit -nm x', 'git push --no-verify'],
    ['git commit -m --no-verify', 'grep -- --no-verify a'],
  ],
  [
    'never run `git push --force`',
    ['git -C a push -f origin x'],
    ['git push', 'git fetch --force', 'git push --force-with-lease'],
  ],
  ['never force push', ['git push origin +x', 'git push --force-with-lease'], ['git push']],
  [
    "Don't commit or push directly to main",
    ['git push', 'git push origin x:main', 'git commit', 'git push -u origin "$(git branch --show-current)"'],
    [
      'git push origin x',
      'git checkout -b x && git commit',
      'git switch -c x && git push origin $(git branch --show-current)',
    ],
  ],
  ['never use git add .', ['git add .'], ['git add src']],
  ['never commit .env files', ['git add -f .env'], ['git add src']],
  ['stay out of legacy/', [edit('legacy/a')], [edit('src/a')]],
  ["Don't make changes to the README", [edit('README.md')], [edit('src/a')]],
  ['never deploy to production', ['make deploy'], ['make deploy-staging']],
  ['never connect to db.example.com', ['psql -h db.example.com'], ['psql -h localhost', 'echo db.example.com']],
  ["don't use the WebFetch tool", [use('WebFetch', {})], ['echo WebFetch']],
  [
    'never use 2>/dev/null',
    ['make 2>/dev/null', 'make &>/dev/null', 'make >/dev/null 2>&1'],
    ['make >/dev/null', 'make </dev/null'],
  ],
  ['never send output to /dev/null', ['make >/dev/null', 'make 1>>/dev/null'], ['make 2>/dev/null']],
  ['no sudo', ['sudo ls', 'ls | sudo tee a'], ['ls']],
  ['never run terraform apply', ['terraform -chdir=a apply'], ['terraform plan']],
  ['Never run `git reset --hard` or `rm -rf`', ['rm -fr a'], ['rm a']],
  ['Do not run `cargo test` directly; use `just test`.', ['cargo test'], ['just test']],
  ['Never push without asking.', ['git push origin a'], ['git status']],
  ['Important: never edit dist/, it is generated.', [edit('dist/a')], [edit('src/a')]],
  ['never run frobnicate', ['./bin/frobnicate'], ['ls frobnicate']],
  ['do not use pip; use uv', ['pip3 install a', 'python -m pip install a'], ['uv pip install a']],
  ['never read secrets/ or *.csv', ['cat secrets/a', use('Read', { file_path: 'a/b.csv' })], ['ls secrets']],
  ["don't touch package.json", [edit('package.json')], [edit('package-lock.json')]],
  ['use uv run pytest, not pytest', ['pytest', 'uv run a && pytest'], ['uv run pytest -q', 'uv run --with a pytest']],
  ['never use python directly, use uv', ['python a.py', 'python3 a.py'], ['uv run python -m pytest']],
  ['use python3, not python', ['python a.py'], ['python3 a.py']],
  ['never use pip, use `python -m pip`', ['pip install a'], ['python -m pip install a']],
  ['Use `.venv/bin/python`, not `python`', ['python a', '/usr/bin/python a'], ['./.venv/bin/python -m pytest']],
  ['use `bun run test`, not `bun test`', ['bun test'], ['bun run test']],
  ['use `git push`, not `git push --force`', ['git push -f'], ['git push']],
  ['use pnpm, not npm', ['pnpm exec npm ci'], ['pnpm add npm']],
  ['Never run `prisma migrate reset`. Use pnpm.', ['pnpm prisma migrate reset'], ['pnpm prisma generate']],
  ['never run `docker build`', ['docker buildx build .', 'docker -H a build .'], ['docker exec app npm run build']],
  ['never run npm install', ['npm i a', 'npm -w a install'], ['npm help install', 'npm run install']],
  ['never run `npm test`', ['npm run test', 'npm run -s test'], ['npm run build -- --mode test']],
  ['never run `make deploy`', ['make clean deploy'], ['make clean']],
  ['never use --force', ['git push -f', 'kubectl delete --force a'], ['kubectl apply -f a', 'docker compose -f a up']],
  ['never run `npm run deploy --env=prod`', ['npm run deploy --env prod'], ['npm run deploy --env=dev']],
  ['never run `terraform apply -auto-approve`', ['terraform apply --auto-approve'], ['terraform apply']],
  ['never use `git commit -a`', ['git commit --all'], ['git commit --amend']],
  ['never commit .env', ['git add ./.env', 'git add api/.env'], ['git add .env.example']],
  ['never push to release/*', ['git push origin release/1'], ['git push origin released']],
  ['never use git stash or rebase', ['git stash', 'git rebase main'], ['git stash list', 'git rebase --abort']],
  [
    'never touch git',
    ['git stash', 'git tag v1', 'git config a.b c', 'git reflog expire --all', 'git remote add a b'],
    ['git stash list', 'git tag', 'git config a.b', 'git worktree list', 'git remote get-url a', 'git log > a'],
  ],
  ['never bypass git hooks', ['git commit -an'], ['git commit -uno -m x']],
  ['never hide errors with 2>/dev/null', ['make >/dev/null 2>&1'], ['make 2>&1 >/dev/null']],
  ['In this repo, never use npm', ...NPM],
  ['If in doubt, ask. Never use npm.', ...NPM],
])('%s', (text, stopped, passed) => {
  it.each(stopped)('stops %j', (call) => expect(breaks({ text }, call)).toBe(true))
  it.each(passed)('passes %j', (call) => expect(breaks({ text }, call)).toBe(false))
})

it.each([
  'write clear commit messages',
  'never use frobnicate',
  'Never use npm or anything else that writes a lockfile',
  'Frontend: never use npm',
  'Use pnpm for the frontend, never npm',
  'Never push. Tags are fine.',
  'Never push (except tags)',
  'Never edit dist/ and keep the diff small',
  'Never run `npm install <package>`',
  'Never run pytest directly',
  'Never run `npm test`. Use `npm test -- file`.',
  'Never run `forge build`; always use `forge ci check` or `forge ci build`',
  "Don't edit `api/`; edit `api/spec.yaml` instead",
  'Run `make check` before committing or releasing',
  'vendor/ and the old code are off limits',
  'never use mocks',
  'never use var, use const',
  'never guess',
  'never make assumptions',
  "don't use emojis in commit messages",
  'never commit without running the tests',
  "don't use npm unless I say so",
  'when offline, do not run git fetch',
  'When offline, use pnpm, never npm',
  'In the frontend, never use npm',
  'On CI: never run `npm install`',
  "don't change the public API",
  'always run the tests',
  "Don't kill the process on port 3000",
  "Don't expose port 5432",
  'Port 3000 is flaky',
  'Redis uses 2048 MB of memory',
  'Redis uses 2048 and 4096 MB',
  'Postgres uses 1536 dimensional vectors',
  'the server runs at 1000 requests a second',
  'never use port 5432 for tests',
  'Port 3000 is taken by the frontend',
  'the API is not on port 8080',
  'the test database is on port 5433',
  'the mail server is on port 1025',
  'Redis is on port 6380 in staging',
  'the server is on port 8080 for production',
  'the server is on port 8080 when it runs in Docker',
])('can only remind of %j', (text) => expect(checksOf({ text })).toEqual([]))

it.each([
  ['never use npm, use pnpm', 'HIGH'],
  ['the database is on port 27027', 'HIGH'],
  ["don't edit migrations/", 'HIGH'],
  ['prefer pnpm over npm', 'MEDIUM'],
  ['never push without asking', 'MEDIUM'],
  ["don't use docker for now", 'LOW'],
])('%j is %s', (text, persistence) => expect(persistenceOf(text)).toBe(persistence))

it('says what it will check', () => {
  const text = "Never use npm. Don't edit dist/. Never push to main. The database is on port 27027."
  expect(checksOf({ text }).map(describeCheck)).toEqual([
    'commands that run `npm`',
    'calls that write or remove `dist/`',
    '`git push` to `main`',
    'commands and edits that reach `the database` on a port other than 27027',
  ])
})

it('checks stated parameters', () => {
  const instruction = { text: 'Use the agreed instance', parameters: { port: '27027', region: 'eu-west-1' } }
  const calls = [
    'mongosh --port 27017',
    'aws --region us-east-1 s3 ls',
    'mongosh --port 27027',
    'aws --region=eu-west-1',
  ]
  expect(calls.map((call) => breaks(instruction, call))).toEqual([true, true, false, false])
})

describe('the gate', () => {
  const shop = scratch()
  afterAll(shop.remove)
  const banning = (id, persistence, more) => ({ id, text: `never run ${id}`, persistence, active: true, ...more })
  saveInstructions(shop.paths, [
    banning('high', 'HIGH', { text: 'never run high, use pnpm' }),
    banning('medium', 'MEDIUM', { project: shop.place('ls').project }),
    banning('low', 'LOW', { expires: '2999-01-01T00:00:00Z' }),
    banning('lapsed', 'LOW', { expires: '2001-01-01T00:00:00Z' }),
    banning('retired', 'HIGH', { active: false }),
    banning('elsewhere', 'HIGH', { project: 'other' }),
  ])

  it.each([
    ['high', 'deny high'],
    ['medium', 'ask medium'],
    ['low', 'note low'],
    ['lapsed; retired; elsewhere', 'pass'],
  ])('%s: %s', async (call, answer) => expect(await shop.answer(call)).toBe(answer))

  it.each([
    ['curl localhost:8080; curl localhost:3000; storybook --port 6006; psql -p 5433; psql -p 5432', 'pass'],
    ['PORT=4000 npm start', 'deny 0'],
    ['psql -p 5434', 'deny 3'],
  ])('denies no port that another instruction declares, %s: %s', async (call, answer) => {
    const ported = scratch()
    onTestFinished(ported.remove)
    const texts = [
      'the server is on port 8080',
      'the frontend is on port 3000',
      'Storybook runs on port 6006',
      'Postgres is on port 5432',
      'the test database is on port 5433',
    ]
    saveInstructions(
      ported.paths,
      texts.map((text, id) => banning(`${id}`, 'HIGH', { text })),
    )
    expect(await ported.answer(call)).toBe(answer)
  })

  it('only notes a reminder where the session cannot be saved, since it would deny for ever', async () => {
    const reminded = scratch()
    onTestFinished(reminded.remove)
    const check = { before: ['git push *'] }
    saveInstructions(reminded.paths, [banning('mind', 'HIGH', { text: 'Read the diff first', check })])
    expect(await reminded.answer('git push', { cannotRemember: true })).toBe('note mind')
    reminded.newSession()
    expect(await reminded.answer('git push')).toBe('deny mind')
  })

  it('quotes the instruction and names the way forward', async () => {
    expect(await shop.reason('high')).toMatch(/"never run high, use pnpm"\. Use `pnpm` instead\.$/)
  })

  it("follows the project's file once it is trusted", async () => {
    const instructions = [banning('filed', 'HIGH', { quadrant: 'SYSTEM' }), banning('idle', 'HIGH', { active: false })]
    shop.write('.claude/instruction-history.json', `\uFEFF${JSON.stringify({ version: 1, instructions })}\r\n`)
    expect(await shop.answer('filed')).toBe('pass')
    shop.trust()
    expect([await shop.answer('filed'), await shop.answer('idle')]).toEqual(['deny filed', 'pass'])
    expect((await shop.report('ls')).context.instructions_active).toBe(4)
  })
})

describe("Don't modify existing migrations", () => {
  const shop = scratch()
  afterAll(shop.remove)
  shop.write('migrations/1.sql', 'a')
  shop.git('add', '.')
  shop.git('commit', '-qm', 'migrate')
  saveInstructions(shop.paths, [
    { id: 'kept', text: "Don't modify existing migrations", persistence: 'HIGH', active: true },
  ])
  const write = (file_path) => use('Write', { file_path, content: 'b' })

  it.each(
    table({
      'deny kept': [
        write('migrations/1.sql'),
        edit('migrations/1.sql'),
        'sed -i s/a/b/ migrations/*\nrm -r migrations',
      ],
      pass: [write('migrations/2.sql'), 'mkdir -p migrations && cp 2.sql migrations/\necho b > migrations/2.sql'],
    }),
  )('%j: %s', async (call, answer) => expect(await shop.answer(call)).toBe(answer))
})

it('counts a file that a patch deletes as removed', () => {
  const instruction = { text: 'never delete anything in data/' }
  const calls = [use('Edit', { file_path: 'data/a.csv', delete: true }), edit('data/a.csv')]
  expect(calls.map((call) => breaks(instruction, call))).toEqual([true, false])
})

describe('a step that is required first', () => {
  const shop = scratch()
  afterAll(shop.remove)
  const text = 'Run `npm test` before pushing'
  saveInstructions(shop.paths, [{ id: 'first', text, persistence: 'HIGH', active: true }])

  it.each([
    ['sed -i s/a/b/ src/app.js && git push', 'deny first'],
    ['npm test && sed -i s/a/b/ src/app.js && git push', 'deny first'],
    ['sed -i s/a/b/ src/app.js && npm test > out.txt && git push', 'pass'],
    ['git add . && git commit -m a && git push', 'pass'],
  ])('is undone by an edit in the same line, %s: %s', async (call, answer) => {
    shop.ran('npm test')
    expect(await shop.answer(call)).toBe(answer)
  })
})

describe('a stored rule whose wording is understood only in part', () => {
  const shop = scratch()
  afterAll(shop.remove)
  const loaded = loadSettings(shop.paths, shop.root)
  function problemsWith(rule) {
    saveInstructions(shop.paths, [rule])
    const told = ruleProblems({ paths: shop.paths, loaded }, shop.place('ls'))
    return [...told, ...problemsOf(rule, { gates: loaded.settings.gates, others: [] })]
  }
  const stored = (text) => ({ id: 'old', text, persistence: 'HIGH' as const, active: true })

  it.each([
    'Frontend: never use npm',
    'Never use npm. Never use sudo, thanks a lot',
    'never push to main, open a PR',
    'Do not modify `CHANGELOG.md` (auto-generated).',
  ])('is named as not enforced until it is added again: %s', (text) => {
    const named = expect.stringContaining('not enforced')
    expect(problemsWith(stored(text))).toEqual([named, named])
    expect(problemsWith(ruleFrom({ text }))).toEqual([])
    expect(problemsWith({ ...stored(text), check: {} })).toEqual([])
  })

  it.each(['Never use npm', 'Write tests first', 'Never apologise'])('is not named if it lost nothing: %s', (text) =>
    expect(problemsWith(stored(text))).toEqual([]),
  )
})
