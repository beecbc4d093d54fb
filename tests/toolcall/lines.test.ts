import { Readable } from 'node:stream'
import { expect, test } from 'vitest'
import { linesOf } from '../../toolcall/lines.js'

test('only a line feed ends a line, wherever the chunks are cut', async () => {
  const bytes = [...Buffer.from('\uFEFF"a\u2028b\u2029é"\n\n"last"')].map((byte) => Buffer.of(byte))
  const lines = await Readable.from(linesOf(Readable.from(bytes))).toArray()
  expect(lines.flat()).toEqual(['"a\u2028b\u2029é"', '', '"last"'])
})
