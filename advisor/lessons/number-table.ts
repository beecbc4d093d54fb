/** A hash table from fingerprints to whole numbers. Unlike a Map it is one typed array, so 100,000 entries load at once. */
export interface NumberTable {
  /** Pairs of a key plus one, which is zero in a free slot, and its value. */
  slots: Int32Array
  size: number
}

export const emptyTable = (): NumberTable => ({ slots: new Int32Array(64), size: 0 })

function slotOf({ slots }: NumberTable, key: number): number {
  const mask = slots.length - 1
  let slot = (key * 2) & mask
  while (slots[slot] && slots[slot] !== key + 1) slot = (slot + 2) & mask
  return slot
}

export function valueIn(table: NumberTable, key: number): number | undefined {
  const slot = slotOf(table, key)
  return table.slots[slot] ? table.slots[slot + 1] : undefined
}

export function* entriesOf({ slots }: NumberTable): Generator<[key: number, value: number]> {
  for (let slot = 0; slot < slots.length; slot += 2)
    if (slots[slot]) yield [(slots[slot] ?? 0) - 1, slots[slot + 1] ?? 0]
}

/** Starts the table again with these entries. */
export function refill(table: NumberTable, entries: [number, number][], length = table.slots.length): void {
  Object.assign(table, { slots: new Int32Array(length), size: 0 })
  for (const [key, value] of entries) put(table, key, value)
}

export function put(table: NumberTable, key: number, value: number): void {
  const slot = slotOf(table, key)
  if (!table.slots[slot]) table.size++
  table.slots[slot] = key + 1
  table.slots[slot + 1] = value
  // A slot is two numbers, so this keeps a third of them free.
  if (table.size * 3 > table.slots.length) refill(table, [...entriesOf(table)], table.slots.length * 2)
}
