import { expect, test } from 'vitest'
import { proseIn } from '../../../rules/sources/statements.js'

const textsIn = (markdown) => proseIn(markdown).map(({ text }) => text)

// A pattern that is quadratic would not finish with a line of this size.
test.each(['x', '*a ', '_a ', '[a](', '[', '<!--'])('the rules around a huge line of %j are read', (piece) => {
  const line = piece.repeat(1_500_000 / piece.length)
  const texts = textsIn(`- **Never** use npm.\n\n${line}\n\n- Read [the guide](a.md). <!-- why -->\n`)
  expect(texts.filter(({ length }) => length < 100)).toEqual(['Never use npm.', 'Read the guide.'])
})

test.each([
  ['- Never edit [the page](app/[id]/page.tsx).', ['Never edit the page.']],
  ['- Never run `make`\nUnless asked to', ['Never run `make` Unless asked to']],
  ['Never use npm in\n`docs/`.', ['Never use npm in `docs/`.']],
  ['Never use npm\nNever use yarn', ['Never use npm\nNever use yarn']],
  ['- Never use npm\n  - only in CI\n- Be brief', ['Never use npm\nonly in CI', 'only in CI', 'Be brief']],
  ['Never\n=====\n\n* **Edit** a/**/b/**/c or __init__.py', ['Never edit a/**/b/**/c or __init__.py']],
  ['````md\n```\n- Never use npm\n```\n````\n\n    Never use yarn', []],
  ['\uFEFF<important>\r\n- Never use npm\r\n</important>', ['Never use npm']],
])('%j is read as %j', (markdown, texts) => expect(textsIn(markdown)).toEqual(texts))
