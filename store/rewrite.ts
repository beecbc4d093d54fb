import { closeSync, fdatasync, fdatasyncSync, openSync, rmSync, writeFileSync } from 'node:fs'
import { promisify } from 'node:util'
import type { Journal, Span } from './journal.js'
import { paced } from './pace.js'

const CHUNK_BYTES = 1 << 20

export const rewritePath = (journal: Journal): string => `${journal.path}.new`

function* spansBetween(gaps: Span[], start: number, end: number): Generator<Span> {
  let offset = start
  for (const gap of [...gaps, { offset: end, length: 0 }]) {
    for (; offset < gap.offset; offset += CHUNK_BYTES)
      yield { offset, length: Math.min(CHUNK_BYTES, gap.offset - offset) }
    offset = gap.offset + gap.length
  }
}

/**
 * Replaces the journal's file with a copy that lacks these spans, while appends go on.
 * `replaced` runs in the same tick as the rename, so that no append can fall between the two files.
 */
export async function rewriteWithout(journal: Journal, gaps: Span[], replaced: () => void): Promise<void> {
  const copy = openSync(rewritePath(journal), 'w', 0o600)
  const keep = (span: Span) => writeFileSync(copy, journal.bytes(span))
  try {
    const copied = journal.size
    await paced(spansBetween(gaps, 0, copied), keep)
    await promisify(fdatasync)(copy)
    for (const span of spansBetween([], copied, journal.size)) keep(span)
    fdatasyncSync(copy)
    journal.replaceWith(rewritePath(journal))
    replaced()
  } finally {
    closeSync(copy)
    rmSync(rewritePath(journal), { force: true })
  }
}
