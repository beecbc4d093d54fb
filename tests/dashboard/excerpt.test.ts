import { expect, test } from 'vitest'
import { excerptOf } from '../../dashboard/excerpt.js'

const marked = (output, query, shown = 'make') =>
  excerptOf(output, query, shown)
    ?.map((piece, index) => (index % 2 ? `[${piece}]` : piece))
    .join('')

test.each([
  [
    'the whole phrase before its words',
    'port in use\nAddress already in use',
    'already in use',
    'Address [already in use]',
  ],
  ['the line with most of the words', 'disk ok\nfull: the disk', 'disk full', '[full]: the [disk]'],
  ['another form of a word', 'one step failed', 'failing', 'one step [fail]ed'],
  ['punctuation as text', 'a\nstatus was $? (1)', '$?', 'status was [$?] (1)'],
  ['nothing if the command has it all', 'make: done', 'make', undefined],
  ['nothing for a match by meaning', 'EACCES', 'permission denied', undefined],
  ['nothing without words', 'a', '', undefined],
])('it gives %s', (_, output, query, expected) => {
  expect(marked(output, query)).toBe(expected)
})

test('a long line is cut around the match', () => {
  expect(marked(`${'x'.repeat(900)} needle ${'y'.repeat(900)}`, 'needle')).toMatch(/^…x{59} \[needle\] y+…$/)
})
