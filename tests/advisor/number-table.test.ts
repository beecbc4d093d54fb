import fc from 'fast-check'
import { expect, test } from 'vitest'
import { emptyTable, entriesOf, put, valueIn } from '../../advisor/lessons/number-table.js'

test('holds what a Map would', () => {
  // Multiples of 1,024 all fall into one slot.
  const key = fc.oneof(
    fc.nat(2 ** 30 - 1),
    fc.nat(40).map((n) => n * 1024),
  )
  fc.assert(
    fc.property(fc.array(fc.tuple(key, fc.integer()), { maxLength: 400, size: 'max' }), key, (entries, asked) => {
      const [table, map] = [emptyTable(), new Map(entries)]
      for (const [key, value] of entries) put(table, key, value)
      expect(new Map(entriesOf(table))).toEqual(map)
      expect([table.size, valueIn(table, asked)]).toEqual([map.size, map.get(asked)])
    }),
  )
})
