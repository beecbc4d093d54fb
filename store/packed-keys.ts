import type { Forgotten } from './records.js'

const RADIX = 36
/** About 24 KB to a line, so that an import's batch of them stays within the limit on bodies. */
const KEYS_PER_RECORD = 2000

/** Tombstones for the calls whose ids have these keys, at 12 bytes a call. */
export function packKeys(keys: number[]): Forgotten[] {
  const words = keys.map((key) => key.toString(RADIX))
  return Array.from({ length: Math.ceil(words.length / KEYS_PER_RECORD) }, (_, index) => ({
    keys: words.slice(index * KEYS_PER_RECORD, (index + 1) * KEYS_PER_RECORD).join(' '),
  }))
}

export const unpackKeys = (packed?: string): number[] =>
  packed ? packed.split(' ').map((word) => Number.parseInt(word, RADIX)) : []
