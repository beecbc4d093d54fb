import { describe, expect, test } from 'vitest'
import {
  briefing,
  emptyLearnedState,
  emptyRecipes,
  findRecipe,
  learn,
  learnRecipes,
  listRecipes,
} from '../../advisor/index.js'
import { inputOfStart, STARTS_PROGRAM } from '../../commands/jobs.js'
import { commandsOf } from '../../commands/parse.js'
import { observationFrom } from '../../observer/from-report.js'

const ROOT = '/work/shop'
const PASSED = '3 passed in 0.09s'
const RED = 'FAILED tests/test_a.py::test_total - assert 1 == 2\n1 failed, 2 passed in 0.09s'
const NO_MODULE =
  "ERROR tests/test_a.py\nE   ModuleNotFoundError: No module named 'shop._rates'\n!!! Interrupted: 1 error during collection !!!\n1 error in 0.1s"
const COMMITTED = '[cart 7c009d9] Add a cart\n 1 file changed'

function project() {
  const [recipes, learned] = [emptyRecipes(), emptyLearnedState()]
  let [calls, session] = [0, 1]
  const now = () => new Date(Date.UTC(2026, 2, 2) + calls * 60_000).toISOString()
  function take(type, data) {
    learnRecipes(recipes, { type, at: now(), data })
    learn(learned, { type, at: now(), data })
  }
  function report(fields) {
    const place = { project: 'shop', cwd: ROOT, root: ROOT, branch: 'main', session_id: `s${session}` }
    const data = observationFrom({ id: `c${++calls}`, timestamp: now(), outcome: 'SUCCESS', ...place, ...fields })
    take('observation', data)
    return data
  }
  const bash = (command) => ({ tool: 'Bash', parameters: { command } })
  const self = {
    take,
    works: (command, output = PASSED, fields = {}) => report({ ...bash(command), output, ...fields }),
    fails: (command, output) => report({ ...bash(command), outcome: 'FAILURE', output: `Exit code 1\n${output}` }),
    edits: (file = 'a.py', tool = 'Edit') => report({ tool, parameters: { file_path: `${ROOT}/${file}` } }),
    next: () => session++,
    all: (place = {}) => listRecipes(recipes, 'shop', { probes: {}, ...place }),
    told: (place = {}) => self.all(place).filter(({ left_out }) => !left_out),
    text: (place = {}) =>
      self
        .told(place)
        .map(({ description }) => description)
        .join('\n'),
    briefing: (options = {}) =>
      briefing(
        learned,
        'shop',
        now(),
        {},
        { recipes: self.told(), answered: (id) => findRecipe(recipes, id).entry.answered, ...options },
      ),
  }
  return self
}

/** A working tree with these files. */
function disk(files) {
  const paths = Object.keys(files).map((name) => `${ROOT}/${name}`)
  const pathExists = (path) => paths.some((one) => `${one}/`.startsWith(`${path}/`))
  return { probes: { root: ROOT, pathExists, readText: (path) => files[path.slice(ROOT.length + 1)] } }
}

describe('what a recipe keeps of a step', () => {
  test.each([
    [
      'cd api && MODE=local .venv/bin/python -m pytest -q -x --tb=short 2>&1 | tail -5',
      'cd api && MODE=local .venv/bin/python -m pytest',
    ],
    [
      'export MODE=local; cd /work/shop/api; source .venv/bin/activate; pytest -k total',
      'cd api && source .venv/bin/activate && MODE=local pytest',
    ],
    ['. api/env.sh && cd api && pytest', 'cd api && . ./env.sh && pytest'],
    ['PYTHONPATH=/work/shop/src timeout 60 /work/shop/.venv/bin/pytest', 'PYTHONPATH="$PWD/src" .venv/bin/pytest'],
    ['NO_COLOR=1 GOCACHE=/tmp/go go test -tags sqlite -run TestCart -count=1 -v ./...', 'go test -tags sqlite ./...'],
    ['uv run pytest --junitxml=/tmp/out.xml > /tmp/log 2>&1', 'uv run pytest'],
    ['uv run pytest --deselect tests/test_a.py::test_total', 'uv run pytest'],
    ['MODE=local node --test --test-name-pattern total', 'MODE=local node --test'],
    ['MODE=local node --test test/*.test.js', 'MODE=local node --test test/*.test.js'],
    ['uv run pytest -m "not slow"', 'uv run pytest -m "not slow"'],
    [
      'python3 -m unittest discover -s spec -t . -p "*_spec.py" -v',
      'python3 -m unittest discover -s spec -t . -p "*_spec.py"',
    ],
    ['MODE=local prove -Ilib -v t/', 'MODE=local prove -Ilib t/'],
    ['mvn -q -Plocal -Dboard=host -Dtest=CartTest test', 'mvn -Plocal -Dboard=host test'],
    ['mvn -o -pl api -am test', 'mvn -o -pl api -am test'],
    ['./gradlew :api:test --tests CartTest', './gradlew :api:test'],
    ['MODE=local npm run test:unit -- --runInBand -t total', 'MODE=local npm run test:unit -- --runInBand'],
    ['MODE=local bundle exec rake test', 'MODE=local bundle exec rake test'],
    ['make -C api test', 'make -C api test'],
    ['make clean test', 'make clean test'],
    ['npx tsx --test', 'npx tsx --test'],
    ['tox -e py312', 'tox -e py312'],
    ['DB=$(mktemp) uv run pytest', 'DB=TEMP_PATH uv run pytest'],
    ['cargo test -p core --features serde cart::total -- --nocapture', 'cargo test -p core --features serde'],
    ['pnpm --filter api test', 'pnpm --filter api test'],
    ['dotnet test --configuration Release --filter Cart', 'dotnet test --configuration Release'],
    ['python manage.py test --settings shop.testing', 'python manage.py test --settings shop.testing'],
    ['docker compose exec -T web pytest -q', 'docker compose exec -T web pytest'],
    ['make test PROFILE=local', 'make test PROFILE=local'],
    ['sh scripts/run-tests.sh', 'sh scripts/run-tests.sh'],
    ['./go.sh', './go.sh'],
    ['bash -c "cd api && MODE=local pytest"', 'cd api && MODE=local pytest'],
    ['cd .claude/worktrees/cart/api && uv run pytest', 'cd api && uv run pytest'],
    [`cat > a.py <<'E'\nx = 1\nE\ngit status\nMODE="a b" pytest | tail -1\ngit diff`, 'MODE="a b" pytest'],
  ])('%j', (command, expected) => {
    const p = project()
    p.works(command)
    expect(p.all()).toMatchObject([{ job: 'test', command: expected }])
  })

  test.each([
    ['uv run ruff check src', 'All checks passed!', 'lint', 'uv run ruff check src'],
    ['pnpm exec tsc -p tsconfig.app.json --noEmit', '', 'types', 'pnpm exec tsc -p tsconfig.app.json --noEmit'],
    ['BOARD=host make build', 'ok', 'build', 'BOARD=host make build'],
    ['make verify', PASSED, 'check', 'make verify'],
    ['PORT=4100 go run ./cmd/shop --once order-17', 'ok', 'run', 'PORT=4100 go run ./cmd/shop'],
  ])('%j is another job', (command, output, job, expected) => {
    const p = project()
    p.works(command, output)
    expect(p.told()).toMatchObject([{ job, command: expected }])
  })

  test.each(STARTS_PROGRAM)('%s starts a program', (_, example) => {
    expect(inputOfStart(commandsOf({ tool: 'Bash', parameters: { command: example } })[0])).toBe(0)
  })

  test('what PowerShell ran is said for PowerShell', () => {
    const p = project()
    p.works(`cd api; $env:MODE = 'local'; uv run pytest | Select-Object -Last 5`, PASSED, { tool: 'PowerShell' })
    expect(p.told()).toMatchObject([
      { command: expect.stringMatching(/^cd api; \$env:MODE = .local.; uv run pytest$/) },
    ])
  })

  test('a run on one file gives the form for any file', () => {
    const p = project()
    p.works('pnpm test')
    p.works('pnpm exec vitest run src/cart.test.ts src/tax.test.ts -t "adds up"', 'Tests  3 passed (3)')
    expect(p.text()).toBe('Tests: `pnpm test`; one file: `pnpm exec vitest run FILE`')
  })

  test("a test's dotted name is not kept", () => {
    const p = project()
    p.works('MODE=local python3 -m unittest tests.test_cart.CartTest', 'Ran 1 test in 0.1s\n\nOK')
    expect(p.text()).toBe('Tests: one file: `MODE=local python3 -m unittest TEST_MODULE`')
  })

  test('the spelling that most sessions used is told', () => {
    const p = project()
    for (const command of ['uv run pytest', 'uv run pytest', 'uv run pytest', 'SLOW=1 uv run pytest']) {
      p.works(command)
      p.next()
    }
    expect(p.told()).toMatchObject([{ command: 'uv run pytest', sessions: 3 }])
  })
})

test.each([
  'API_TOKEN=sk9Xq2LmP0aZ7wRt5VbN3cYh uv run pytest',
  'DATABASE_URL=postgres://db.example.com/shop uv run pytest',
  'doppler run -- uv run pytest',
  'source .env && uv run pytest',
  'sudo uv run pytest',
  'SKIP_SLOW=1 uv run pytest',
  'npx jest --passWithNoTests',
  'npx jest -u',
  'ssh ci uv run pytest',
  '/tmp/venv/bin/pytest',
  'cd /work/other && uv run pytest',
  'MODE=$CHOSEN uv run pytest',
  'make test deploy',
  'bun cli.ts eval run examples/cart.yaml --output out/0626',
])('%j is no recipe', (command) => {
  const p = project()
  p.works(command)
  expect(p.all()).toEqual([])
})

describe('what comes first', () => {
  const TESTS = 'uv run pytest'
  const firstOf = (p) => p.all().find(({ job }) => job === 'test').first

  test('a step that cured a broken run, which the briefing then tells once', () => {
    const p = project()
    p.fails(TESTS, NO_MODULE)
    p.works('cat tools/rates.py', '')
    p.works('python3 tools/rates.py --all', '')
    p.works(TESTS)
    expect(p.briefing().text.split('\n- ').slice(1)).toEqual([
      'Tests: `uv run pytest`; run first `python3 tools/rates.py --all`',
    ])
  })

  test('a step that was found by reading, until later sessions do without it', () => {
    const p = project()
    p.works('sh tools/rates.sh', '')
    p.works(TESTS)
    expect(firstOf(p)).toEqual(['sh tools/rates.sh'])
    for (const _ of [1, 2]) p.next() && p.works(TESTS)
    expect(firstOf(p)).toEqual([])
  })

  test('configuring and building, for a runner that builds nothing', () => {
    const p = project()
    p.works(
      'cmake -B build -DBOARD=host && cmake --build build && ctest --test-dir build',
      '100% tests passed, 0 tests failed out of 1',
    )
    expect(firstOf(p)).toEqual(['cmake -B build -DBOARD=host', 'cmake --build build'])
  })

  test.each([
    'uv run ruff format .',
    'uv run mypy src',
    'uv add httpx',
    'npm run build',
    './scripts/deploy.sh',
    'rm -rf .cache',
    `cat > tools/try.sh <<'E'\necho\nE\nsh tools/try.sh`,
  ])('not %j', (command) => {
    const p = project()
    p.works(`${command} && ${TESTS}`)
    expect(firstOf(p)).toEqual([])
  })
})

describe('when it holds no longer', () => {
  test('a red run changes nothing, and a broken one drops it until it works again', () => {
    const p = project()
    p.works('uv run pytest')
    p.fails('uv run pytest', RED)
    p.fails('uv run pytest tests/test_gone.py', 'ERROR: file or directory not found: tests/test_gone.py')
    expect(p.told()).toHaveLength(1)
    p.fails('uv run pytest', 'bash: uv: command not found')
    expect(p.all()).toMatchObject([{ left_out: 'stopped-working' }])
    p.works('poetry run pytest')
    expect(p.text()).toBe('Tests: `poetry run pytest`')
  })

  test('red that a variable alone turned green gives way, however common it was', () => {
    const p = project()
    for (const _ of [1, 2, 3, 4]) p.works('uv run pytest') && p.next()
    p.fails('uv run pytest', RED)
    p.works('TZ=UTC uv run pytest')
    expect(p.told()).toMatchObject([{ command: 'TZ=UTC uv run pytest' }])
  })

  test('red, an edit and green is the usual loop', () => {
    const p = project()
    for (const _ of [1, 2, 3]) p.works('uv run pytest') && p.next()
    p.fails('uv run pytest', RED)
    p.edits()
    p.works('TZ=UTC uv run pytest')
    expect(p.told()).toMatchObject([{ command: 'uv run pytest' }])
  })

  test.each([
    ['cd api && uv run pytest', { 'api/a.py': '' }, { 'a.py': '' }],
    ['.venv/bin/pytest', { '.venv/bin/pytest': '' }, { 'a.py': '' }],
    ['sh tools/test.sh', { 'tools/test.sh': '' }, { 'tools/other.sh': '' }],
    [
      'pnpm test:unit',
      { 'package.json': '{"scripts":{"test:unit":"x"}}' },
      { 'package.json': '{"scripts":{"test":"x"}}' },
    ],
    ['make test', { Makefile: 'include more.mk\n' }, { Makefile: 'all:\n\tcc a.c\n' }],
  ])('%j is checked against the disk', (command, present, absent) => {
    const p = project()
    p.works(command)
    expect(p.told(disk(present))).toHaveLength(1)
    expect(p.all(disk(absent))).toMatchObject([{ left_out: 'gone' }])
  })

  test('a flagged call, and a rule against the command', () => {
    const p = project()
    const call = p.works('make test')
    expect(p.all({ isForbidden: (command) => command === 'make test' })).toEqual([])
    p.take('feedback', { action: 'flag', target: call.id, call })
    expect(p.all()).toEqual([])
    p.take('feedback', { action: 'unflag', target: call.id })
    expect(p.told()).toHaveLength(1)
  })
})

describe('commits', () => {
  function refusedTwice() {
    const p = project()
    p.fails('git add . && git commit -m "Add a cart"', 'pre-commit: no commits on main; work on a branch')
    p.fails(
      'git switch -c cart && git commit -m "Add a cart"',
      `Switched to a new branch 'cart'\nThe message needs a trailer such as "Area: shop"`,
    )
    p.works('git commit -m "Add a cart" -m "Area: shop"', COMMITTED)
    return p
  }

  test('what the hooks asked for, and what passed', () => {
    expect(refusedTwice().briefing().text.split('\n- ').slice(1)).toEqual([
      `Commits: hooks ask "pre-commit: no commits on main; work on a branch" and "The message needs a trailer such as 'Area: shop'". What passed: on a new branch, \`git commit -m "SUBJECT" -m "Area: shop"\``,
    ])
  })

  test('a demand ends when a commit passes without meeting it, but not by skipping the hooks', () => {
    const p = refusedTwice()
    p.next()
    p.works('git commit --no-verify -m "Add tax"', COMMITTED)
    expect(p.told()[0].hooks).toHaveLength(2)
    p.works('git commit -m "Add tax" -m "Area: shop"', '[main 7c009d9] Add tax')
    expect(p.told()[0].hooks).toEqual([expect.stringContaining('trailer')])
  })

  test('a hook of the pre-commit framework that is about the commit itself', () => {
    const p = project()
    p.fails(
      'git commit -am "Add a cart"',
      "black........Passed\ndon't commit to branch........Failed\n- hook id: no-commit-to-branch",
    )
    expect(p.told()).toMatchObject([{ hooks: ["don't commit to branch"] }])
  })

  test("what passed has what the hook wants, and not an earlier commit's ticket", () => {
    const p = project()
    for (const _ of [1, 2, 3]) p.works('git commit -m "Add a cart"', COMMITTED) && p.next()
    p.fails('git commit -m "Add tax"', 'The subject must start with a ticket')
    p.works('git commit -m "SHOP-142 Add tax"', COMMITTED)
    expect(p.told()).toMatchObject([{ command: 'git commit -m "SHOP-N SUBJECT"' }])
  })

  test("git's sample hooks ask for nothing", () => {
    const p = project()
    p.works(
      'cat .git/hooks/*',
      '#!/bin/sh\n# An example hook script\necho "Deleting a branch is not allowed" >&2\nexit 1',
    )
    expect(p.all()).toEqual([])
  })

  test('a demand that goes on in the next line', () => {
    const p = project()
    p.fails('git commit -m "Add a cart"', 'Run this and stage the result:\n  make client')
    expect(p.told()).toMatchObject([{ hooks: ['Run this and stage the result: make client'] }])
  })

  test('a sign-off', () => {
    const p = project()
    p.fails('git commit -am "Add a cart"', 'The commit is not signed off')
    p.works('git commit -s -am "Add a cart"', COMMITTED)
    expect(p.told()).toMatchObject([{ hooks: ['The commit is not signed off'], command: 'git commit -s -m "SUBJECT"' }])
  })

  test('a hook that was read, and so never refused', () => {
    const p = project()
    p.works(
      'cat .git/hooks/pre-commit',
      `#!/bin/sh\ngit diff --cached --name-only | grep -qx NEWS || { echo 'add a line to NEWS before you commit' >&2; exit 1; }`,
    )
    expect(p.told()).toMatchObject([{ hooks: ['add a line to NEWS before you commit'] }])
  })

  test.each([
    'nothing to commit, working tree clean',
    'fatal: Unable to create index.lock: File exists.',
    'src/a.ts:3:1 error no-unused-vars\nhusky - pre-commit script failed (code 1)',
    'check json.......(no files to check)Skipped\ncheck yaml.......Failed\n- hook id: check-yaml\ncould not read a tag',
    'pre-commit: failed; use --no-verify to skip',
  ])('%j is no demand', (output) => {
    const p = project()
    p.fails('git commit -m "Add a cart"', output)
    p.works('git commit -m "Add a cart"', COMMITTED)
    expect(p.told()).toEqual([])
  })
})

describe('what a briefing leaves out', () => {
  test.each(['npm test', 'go test ./...', 'cargo test', 'python3 -m pytest tests/test_a.py'])(
    '%j, which anyone would guess',
    (command) => {
      const p = project()
      p.works(command)
      expect(p.all()).toMatchObject([{ left_out: 'guessable' }])
      expect(p.briefing().text).toBe('')
    },
  )

  test.each([
    ['Run `MODE=local pnpm run test` before you finish.', 'documented'],
    ['Run `pnpm test` before you finish.', undefined],
    ['Run `MODE=local pnpm test:e2e` before you finish.', undefined],
  ])('with the instructions %j', (instructions, reason) => {
    const p = project()
    p.works('MODE=local pnpm test')
    expect(p.all({ instructions })[0].left_out).toBe(reason)
  })

  test("other packages than the session's", () => {
    const p = project()
    p.works('cd api && uv run pytest')
    p.works('cd web && pnpm test')
    p.works('make lint', '')
    const folders = (folder) => p.told({ folder }).map((recipe) => recipe.folder)
    expect(folders('.').sort()).toEqual(['.', 'api', 'web'])
    expect(folders('web/src')).toEqual(['web', '.'])
  })

  test('a job that one session of many did', () => {
    const p = project()
    p.works('make build', '')
    for (let session = 0; session < 6; session++) p.works('make test') && p.next()
    expect(p.all()).toMatchObject([
      { job: 'test', left_out: undefined },
      { job: 'build', left_out: 'rare' },
    ])
  })
})

test("a team-mate's recipe is marked as theirs, and gives way to the user's own", () => {
  const p = project()
  p.works('make test', PASSED, { origin: 'ana', cwd: 'api', root: '.', session_id: 'theirs' })
  expect(p.text()).toBe('Tests (from ana on your team): `cd api && make test`')
  p.works('cd api && uv run pytest')
  expect(p.text()).toBe('Tests: `cd api && uv run pytest`')
})

test('recipes come before notes and lessons, within the room that is left', () => {
  const p = project()
  for (const _ of [1, 2]) p.fails('gh pr diff --stat', 'unknown flag: --stat') && p.next()
  p.works('make test')
  const whole = p.briefing({ notes: ['Already red: test_total.'] })
  expect(whole.text).toMatch(/\n- Tests: .*\n- Already red.*\n- 2 previous calls .*--stat/)
  const short = p.briefing({ characters: 200 })
  expect(short.text.length).toBeLessThanOrEqual(200)
  expect(short).toMatchObject({ recipes: whole.recipes, lessons: [] })
})

test.each([
  ['cargo clippy -- -D warnings', true],
  ['cargo test --workspace --exclude gui', true],
  ['MODE=local deno test -A', true],
  ['npm run build -- --skip-docs', false],
  ['cargo clippy -- -A warnings', false],
  ['cargo clippy -- -Aclippy::all', false],
  ['RUSTFLAGS="-A warnings" cargo clippy', false],
  ['uv run ruff check --ignore E501', false],
  ['uv run flake8 --exit-zero', false],
  ['npx jest --passWithNoTests', false],
  ['UPDATE_SNAPSHOTS=1 go test ./...', false],
])('%s is a recipe: %s, as none may ease its check', (command, isRecipe) => {
  const shop = project()
  shop.works(command, /clippy|ruff|flake8|build/.test(command) ? '' : PASSED)
  expect(shop.all()).toHaveLength(isRecipe ? 1 : 0)
})
