import { expect, test } from 'vitest'
import { contradict, covers } from '../../../rules/checks/overlap.js'
import { review } from '../../../rules/proposals/review.js'
import { onTrial } from '../../../rules/proposals/trial.js'

const rule = (text, fields = {}) => ({ id: text, text, persistence: 'HIGH', active: true, ...fields })

test.each([
  ['Never use yarn', "Don't run `yarn`.", true],
  ['Never use yarn', 'Never run `yarn add`', true],
  ['Never run `yarn add`', 'Never use yarn', false],
  ['Never edit db/', 'Do not delete db/migrations/', true],
  ['Never edit db/', 'Never edit dbt/', false],
  ['Never edit db/', "Don't modify existing files in db/", true],
  ["Don't modify existing migrations", 'Never delete migrations/', true],
  ["Don't modify existing migrations", 'Never edit migrations/', false],
  ['Never force push', 'Never force push to main', true],
  ['Always write tests first.', 'write tests first', true],
  ['Always write tests first.', 'Never write tests first.', false],
])('%s covers %s: %s', (wide, narrow, expected) => expect(covers(rule(wide), rule(narrow))).toBe(expected))

test.each([
  ['Always use pnpm', 'Always use npm', true],
  ['Never use yarn, use npm', 'Never run npm', true],
  ['The database is on port 27027', 'The database is on port 5432', true],
  ['The database is on port 27027', 'Never use port 27027', true],
  ['Always write tests first', 'Never write tests first', true],
  ['Always use pnpm', 'Never use yarn', false],
  ['Redis is on port 6380', 'Postgres is on port 5433', false],
])('%s against %s: %s', (a, b, expected) => expect(contradict(rule(a), rule(b))).toBe(expected))

test("one project's instruction neither covers nor contradicts another's", () => {
  const here = rule('Always use pnpm', { project: 'shop' })
  expect(contradict(here, rule('Always use npm', { project: 'blog' }))).toBe(false)
  expect(covers(here, rule('Always use pnpm'))).toBe(false)
})

test('the duplicate is the one whose retiring loosens nothing', () => {
  const all = [rule('Avoid yarn', { persistence: 'MEDIUM' }), rule('Never use yarn'), rule('Never run yarn')]
  const triggered = new Set(all.map(({ id }) => id))
  const findings = all.flatMap((one) => review(onTrial(one), all, triggered))
  expect(findings.map(({ instruction }) => instruction.text)).toEqual(['Avoid yarn', 'Never run yarn'])
})
