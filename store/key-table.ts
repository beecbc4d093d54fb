/**
 * A hash table from a key to a row, whose keys stay in a column of the catalog.
 * Unlike a Map it is one typed array, so a million entries load in milliseconds.
 */
export interface KeyTable {
  /** A row's number plus one; zero is free. */
  slots: Int32Array
  used: number
}

export const emptyKeyTable = (): KeyTable => ({ slots: new Int32Array(1024), used: 0 })

function slotOf(slots: Int32Array, keys: Float64Array, key: number): number {
  const mask = slots.length - 1
  for (let slot = key & mask; ; slot = (slot + 1) & mask) {
    const entry = slots[slot]
    if (!entry || keys[entry - 1] === key) return slot
  }
}

/** The row last put under this key, or -1. */
export const findRow = ({ slots }: KeyTable, keys: Float64Array, key: number): number =>
  (slots[slotOf(slots, keys, key)] ?? 0) - 1

/** Puts a row under its key, and gives the row that it replaces, or -1. */
export function putRow(table: KeyTable, keys: Float64Array, row: number): number {
  if (table.used * 2 > table.slots.length) {
    const larger = new Int32Array(table.slots.length * 2)
    for (const entry of table.slots) if (entry) larger[slotOf(larger, keys, keys[entry - 1] ?? 0)] = entry
    table.slots = larger
  }
  const slot = slotOf(table.slots, keys, keys[row] ?? 0)
  const replaced = (table.slots[slot] ?? 0) - 1
  table.slots[slot] = row + 1
  if (replaced < 0) table.used++
  return replaced
}
