import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseJson } from '../../toolcall/json.js'

test('ordinary JSON is parsed, however many brackets and escapes its strings hold', () => {
  const awkward = fc.string({ unit: fc.constantFrom('[', '{', '"', '\\', ','), maxLength: 2000, size: 'max' })
  fc.assert(
    fc.property(fc.array(awkward), (value) => void expect(parseJson(JSON.stringify(value))).toEqual(value)),
    { seed: 7 },
  )
})

test.each([
  ['deep nesting', '['.repeat(100_000), 'too_deep'],
  ['a million values', `[${'0,'.repeat(1_000_001)}0]`, 'too_large'],
  ['broken text', '{"a":', 'invalid_json'],
])('%s is refused by name', (_, text, code) => expect(() => parseJson(text)).toThrow(expect.objectContaining({ code })))

test('the error does not repeat the text', () => {
  expect(() => parseJson('hunter2')).toThrow(/^The text is not valid JSON[^h]*$/)
})
