import { expect, test } from 'vitest'
import { headOf } from '../../commands/head.js'
import { LAUNCHERS, unlaunched, withoutLauncher } from '../../commands/launchers.js'
import { spelled } from '../../commands/programs.js'
import { WRAPPERS } from '../../commands/wrappers.js'
import { last, lines } from './read.js'

test.each(LAUNCHERS)('%s, as in `%s`', (_, example) => {
  const started = example.split(' ').at(-1)
  expect(spelled(unlaunched(last(`${example} a --b`)))).toBe(`${started} a --b`)
  expect(withoutLauncher(`${example} a --b`)).toBe(`${started} a --b`)
})

test.each(WRAPPERS)('%s is peeled off', (_names, _syntax, example) => expect(last(example).program).toBe('make'))

test('launchers and wrappers nest', () => {
  const command = unlaunched(last('sudo doppler run -- uv run timeout 9 env A=1 python -m pytest -q'))
  expect(spelled(command)).toBe('pytest -q')
  expect(withoutLauncher('poetry run python manage.py flush')).toBe('manage.py flush')
})

test.each(
  lines(`pnpm add prisma
    pnpm db:seed
    npm run prisma
    python a.py -m x
    poetry add alembic
    npx`),
)('`%s` launches nothing', (line) => expect(spelled(unlaunched(last(line)))).toBe(line))

// Lesson ids hash these.
test.each([
  ['gh pr diff 7 --stat', 'gh pr diff'],
  ['uv run pytest -q', 'uv run pytest'],
  ['pnpm --filter api dlx prisma migrate', 'pnpm dlx prisma'],
  ['python -m pip install x', 'python pip install'],
  ['node scripts/a.js b', 'node a.js'],
  ['docker compose -f a.yml up', 'docker compose up'],
  ['git -C sub stash pop', 'git stash pop'],
  ['git --no-pager -C sub log', 'git log'],
  ['grep foo a', 'grep'],
])('the head of `%s` is `%s`', (line, head) => expect(headOf(last(line)).join(' ')).toBe(head))

test('a scoped package named test keeps its name', () =>
  expect(unlaunched(last('npx @playwright/test')).program).toBe('@playwright/test'))
