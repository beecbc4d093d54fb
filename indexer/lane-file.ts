import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { replaceFile } from '../settings/files.js'
import type { Journal } from '../store/journal.js'
import { DOCUMENT_FORMAT } from './documents.js'
import type { Lane, LaneKind } from './lane.js'

const FILE = 'tables.json'

/** The tables in use. Any other in the folder is left over from an interrupted rebuild. */
export type Lanes = Partial<Record<LaneKind, Lane>>

const laneSchema = z.object({
  kind: z.enum(['keywords', 'vectors']),
  table: z.string().regex(/^[a-z]+-[0-9a-f]+$/),
  format: z.number(),
  model: z.object({ fingerprint: z.string(), dimensions: z.number() }).optional(),
  mark: z.object({ offset: z.number().int().nonnegative(), digest: z.string() }),
  rows: z.number(),
  commits: z.number(),
  unindexed: z.number(),
  trainedRows: z.number(),
})

/** What cannot be read is left out, and so rebuilt. */
export function loadLanes(folder: string, journal: Journal): Lanes {
  const lanes: Lanes = {}
  try {
    for (const lane of z.array(laneSchema).parse(JSON.parse(readFileSync(join(folder, FILE), 'utf8')))) {
      if (lane.format !== DOCUMENT_FORMAT[lane.kind]) continue
      // If the journal was rewritten, the table keeps its rows, and the journal is read again from the start.
      lanes[lane.kind] = journal.holds(lane.mark) ? lane : { ...lane, mark: journal.markAt(0) }
    }
  } catch {}
  return lanes
}

export const saveLanes = (folder: string, lanes: Lanes): void =>
  replaceFile(join(folder, FILE), JSON.stringify(Object.values(lanes).filter(Boolean)))

export const tableExists = (folder: string, lane: Lane): boolean => existsSync(join(folder, `${lane.table}.lance`))

/** Deletes the tables of one kind that are not in use, and names them. */
export function sweep(folder: string, kind: LaneKind, inUse?: Lane): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : []
  const unused = names.filter((name) => name.startsWith(kind) && name !== `${inUse?.table}.lance`)
  for (const name of unused) rmSync(join(folder, name), { recursive: true, force: true })
  return unused.map((name) => name.replace(/\.lance$/, ''))
}
