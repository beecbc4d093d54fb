import { expect, test } from 'vitest'
import { ERROR_TAGS, subjectIn, tagsOf } from '../../observer/errors/index.js'
import { patternsOf, WORDINGS } from '../../observer/errors/tags.js'

test.each(ERROR_TAGS)('each wording of %s matches its samples', (tag) => {
  for (const [index, [, ...samples]] of WORDINGS[tag].entries())
    for (const sample of samples) expect(sample).toMatch(patternsOf(tag)[index])
})

test('a line has all of its tags, and names its subject', () => {
  expect(tagsOf('npm error Missing script: "test"')).toEqual(['unknown-command', 'missing-script', 'crash'])
  expect(tagsOf('Switched to branch cart')).toEqual([])
  expect(subjectIn('zsh:1: read-only variable: status', 'reserved-variable')).toBe('status')
})
