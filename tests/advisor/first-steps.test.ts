import { expect, test } from 'vitest'
import { history } from './history.js'

/** Two sessions in which a call fails, and passes after these steps. */
function taught(call, error, ...steps) {
  const past = history({ root: '/work/shop' })
  for (const _ of [1, 2]) {
    past.fails(call, `Exit code 1\n${error}`)
    for (const step of steps) past.works(step)
    past.works(call, { output: call.includes('commit') ? '[main 1a2b3c4] Add tax' : '5 passed' })
    past.nextSession()
  }
  return past
}

const COPY = '(test -e app.yml || cp app.example.yml app.yml)'

test.each([
  ['npm test', ['cp app.example.yml app.yml'], COPY],
  ['cd web && npm test', ['cd web && cp app.example.yml app.yml'], `cd web && ${COPY}`],
  ['npm test', ['npm run gen', 'cp app.example.yml app.yml'], `npm run gen && ${COPY}`],
])('before `%s`, %j is offered in a form that cannot overwrite', async (call, steps, offered) => {
  const past = taught(call, "Error: ENOENT: no such file or directory, open 'app.yml'", ...steps)
  expect((await past.pattern(call)).remedy).toBe(`${offered} (then the same call again)`)
})

test.each([
  [['cp .env.example .env'], '(test -e .env || cp .env.example .env) (then the same call again)'],
  [['cp settings.example.json .claude/settings.json'], undefined],
  [['cp app.example.yml app.yml > notes.md'], undefined],
  [['sudo cp app.example.yml app.yml'], undefined],
  [['rm -rf gen', 'cp app.example.yml app.yml'], undefined],
  [['cp app.example.yml app.yml', 'cp a.yml b.yml'], undefined],
])('after %j the remedy is %s', async (steps, remedy) => {
  const past = taught('npm test', "Error: ENOENT: no such file or directory, open 'app.yml'", ...steps)
  expect((await past.pattern('npm test'))?.remedy).toBe(remedy)
})

test("a commit hook's formatter runs before the files are staged, and in this repository only", async () => {
  const past = taught('git commit -m "Add tax"', 'pre-commit: the code is not formatted', 'cargo fmt')
  const fixed = async (call) => (await past.fix(call))?.parameters.command
  expect(await fixed('git add a.rs && git commit -m a')).toBe('cargo fmt && git add a.rs && git commit -m a')
  expect(await fixed('git commit -am a')).toBe('cargo fmt && git commit -am a')
  expect(await fixed('git commit -m a')).toBeUndefined()
  expect(await past.level('cd ../other && git commit -am a')).toBe('LOW')
})

test('a call looks at each folder and file once, and at a bounded number, however many steps it has', async () => {
  const past = taught('pytest test_a.py', "ModuleNotFoundError: No module named 'shop.gen'", 'make gen')
  const looks = []
  const names = Array.from({ length: 20_000 }, (_, at) => (at % 2 ? `test_${at}.py` : `d${at}`))
  const probes = {
    listFolder: (path) => looks.push(`list ${path}`) && names,
    readText: (path) => looks.push(`read ${path}`) && (path.endsWith('ignore') ? 'gen' : 'import test_1'),
  }
  await past.assess('pytest -k cart; '.repeat(30), {}, probes)
  expect(looks.length).toBeGreaterThan(0)
  expect(looks.length).toBeLessThan(200)
})

test('no migration is put in front once the session has exported a database', async () => {
  const past = taught('pytest', 'OperationalError: no such table: users', 'alembic upgrade head')
  past.works('export TZ=UTC')
  expect((await past.fix('pytest'))?.parameters.command).toBe('alembic upgrade head && pytest')
  past.works('export DATABASE_URL=postgres://localhost/other')
  expect(await past.fix('pytest')).toBeUndefined()
})
