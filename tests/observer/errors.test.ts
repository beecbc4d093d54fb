import { expect, test } from 'vitest'
import { ERROR_TAGS, hasTag, subjectIn } from '../../observer/errors/index.js'
import { openingError, showsWaiting } from '../../observer/errors/lacks.js'
import { patternsOf, WORDINGS } from '../../observer/errors/tags.js'

test.each(ERROR_TAGS)('each wording of %s matches its samples', (tag) => {
  for (const [index, [, ...samples]] of WORDINGS[tag].entries())
    for (const sample of samples) expect(sample).toMatch(patternsOf(tag)[index])
})

test('a line has all of its tags, and names its subject', () => {
  const tagsOf = (line) => ERROR_TAGS.filter((tag) => hasTag(line, tag))
  expect(tagsOf('npm error Missing script: "test"')).toEqual(['unknown-command', 'missing-script', 'crash'])
  expect(tagsOf('Switched to branch cart')).toEqual([])
  expect(subjectIn('zsh:1: read-only variable: status', 'reserved-variable')).toBe('status')
})

test('a count of failures is no opening error', () => {
  const outputs = ['failed: no such table', 'Failed: 0', 'Failed: none', 'failed: []']
  expect(outputs.filter(openingError)).toEqual(['failed: no such table'])
})

test('a line that ends in a bracket and a colon is a prompt only if it offers an answer', () => {
  const prompts = ['Port [5432]:', 'Overwrite (y/n/a):', 'Username (leave blank to use root):']
  const others = [
    'Epoch [3/10]:',
    'Running tests (shard 1):',
    'Traceback (most recent call last):',
    'goroutine 1 [running]:',
  ]
  expect([...prompts, ...others].filter(showsWaiting)).toEqual(prompts)
})
