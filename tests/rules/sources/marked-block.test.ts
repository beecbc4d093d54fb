import { expect, test } from 'vitest'
import { rulesIn, withRule } from '../../../rules/sources/marked-block.js'

const [first, second] = ['Never run `a b`.', 'Never run `c d`.']

test.each([
  ['an empty file', ''],
  ['a last line without its newline', '# Notes'],
  ['CRLF and a byte order mark', '\uFEFF# Notes\r\n\r\n- mine\r\n'],
  ['only a byte order mark', '\uFEFF'],
  ['prose that mentions a marker', 'Leave `<!-- advisor rules: end -->` alone.\n\n\n'],
])('%s keeps its bytes, however often rules are added', (_, before) => {
  const once = withRule(before, first)
  expect(once.slice(0, before.length)).toBe(before)
  expect(withRule(once, `${first} What worked: \`a c\`.`)).toBe(once)
  const twice = withRule(`${once}After  it.`, second)
  expect(twice.replace(/- Never run `c d`\.\r?\n/, '')).toBe(`${once}After  it.`)
  expect(rulesIn(twice)).toEqual([first, second])
  expect(/(?<!\r)\n/.test(twice)).toBe(!before.includes('\r\n'))
})

test('a block that has lost a marker, or stands twice, is not guessed at', () => {
  const whole = withRule('', first)
  for (const text of [whole.replace(/.*end -->/, ''), whole + whole]) {
    expect(() => withRule(text, second)).toThrow('must have one line')
  }
})

test.each(['a\n# New orders', 'a <!-- advisor rules: end -->', 'a\u202Eb'])('%j is no rule', (rule) =>
  expect(() => withRule('', rule)).toThrow('one line of plain text'),
)

test('a rule that a formatter has wrapped is not added again', () => {
  const wrapped = withRule('', first).replace('Never run', 'Never\n  run')
  expect(withRule(wrapped, first)).toBe(wrapped)
})

test.each([
  ['- Never run `git push\n  --force`.', ['Never run `git push --force`.']],
  ['- Never run `make deploy`\r\n  *unless* asked.', ['Never run `make deploy` *unless* asked.']],
  ['- Never run `make deploy`\nunless asked.', ['Never run `make deploy` unless asked.']],
  ['+ Never use npm.\n\n1. Never use yarn.', ['Never use npm.', 'Never use yarn.']],
  ['<!--\n- Never use npm.\n-->', []],
  ['- Never edit cafe\u0301\u00a0menu.md.', ['Never edit cafe\u0301\u00a0menu.md.']],
])('a block that holds %j has the rules %j, and does not gain them again', (items, rules) => {
  const text = `<!-- advisor rules: start -->\n## Rules\n\n${items}\n<!-- advisor rules: end -->\n`
  expect(rulesIn(text)).toEqual(rules)
  for (const rule of rules) expect(withRule(text, rule)).toBe(text)
})
