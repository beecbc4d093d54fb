import { expect, test } from 'vitest'
import { statementsIn } from '../../../rules/sources/markdown.js'

// A pattern that is quadratic would not finish with a line of this size.
test.each(['x', '*a ', '_a ', '[a](', '[', '<!--'])('the rules around a huge line of %j are read', (piece) => {
  const line = piece.repeat(1_500_000 / piece.length)
  expect(statementsIn(`- **Never** use npm.\n\n${line}\n\n- Read [the guide](a.md). <!-- why -->\n`)).toEqual([
    'Never use npm.',
    'Read the guide.',
  ])
})

test("a link's target may hold brackets", () =>
  expect(statementsIn('- Never edit [the page](app/[id]/page.tsx).')).toEqual(['Never edit the page.']))
