import { isRecord } from '../toolcall/json.js'
import { type CheckedJson, checkJson, NOT_RECORDING, type Stated, valueAt } from './checked-json.js'
import type { FileText } from './read-text.js'
import { settingsSchema, USER_ONLY_KEYS } from './schema.js'

/** One settings file, cut down to what it may set. */
export type Layer = Omit<CheckedJson, 'broken' | 'rejected'>

const mapValues = (stated: unknown, change: (value: unknown) => unknown): Stated =>
  Object.fromEntries(Object.entries(isRecord(stated) ? stated : {}).map(([key, value]) => [key, change(value)]))

const inFull = (gate: unknown): Stated => (isRecord(gate) ? gate : { mode: gate })

/** What is guessed from a broken file may tighten a gate, but not loosen one, open the port, or erase or share history. */
function withoutLoosening({ http: _http, retentionDays: _retention, team: _team, ...stated }: Stated): Stated {
  const gates = mapValues(stated.gates, (gate) => {
    const { mode, allow: _allow, rules: _rules, ...options } = inFull(gate)
    return mode === 'enforce' ? { ...options, mode } : options
  })
  return { ...stated, gates }
}

export function userLayer(file: string, content: FileText): Layer {
  const { stated, broken, rejected = [], problems: faults, where } = checkJson(file, content, settingsSchema)
  const mayOptOut = broken || rejected.some((key) => key === 'record' || key === 'ignoreProjects')
  const kept: Stated = { ...(broken ? withoutLoosening(stated) : stated), ...(mayOptOut && { record: false }) }
  const problems = mayOptOut ? [...faults.slice(0, -1), `${faults.at(-1)} ${NOT_RECORDING}`] : faults
  return { stated: kept.gates ? { ...kept, gates: mapValues(kept.gates, inFull) } : kept, problems, where }
}

export function projectLayer(file: string, content: FileText): Layer {
  const { stated, problems, where } = userLayer(file, content)
  const refused = USER_ONLY_KEYS.filter((key) => key in stated)
  // A project may opt out of recording, but not back in.
  const kept = Object.entries(stated).filter(([key, value]) => !refused.includes(key) && !(key === 'record' && value))
  return {
    stated: Object.fromEntries(kept),
    problems: [...problems, ...refused.map((key) => `${where([key])}: ${key}: only the user's settings may set this.`)],
    where,
  }
}

/** What a project may set before it is trusted. */
export function harmlessPart(stated: Stated): Stated {
  const protectedPaths = valueAt(stated, ['gates', 'boundary', 'protectedPaths'])
  return {
    ...(protectedPaths ? { gates: { boundary: { protectedPaths } } } : {}),
    ...(stated.record === false ? { record: false } : {}),
  }
}

/** Lists add up, so that a project never takes away the user's delegates or protected paths. */
export function merge(below: unknown, above: unknown): unknown {
  if (Array.isArray(below) && Array.isArray(above)) return [...below, ...above]
  if (!isRecord(below) || !isRecord(above)) return above ?? below
  const keys = Object.keys({ ...below, ...above })
  return Object.fromEntries(keys.map((key) => [key, merge(below[key], above[key])]))
}

/** How many single values are stated. */
export const countValues = (stated: unknown): number =>
  typeof stated === 'object' && stated !== null
    ? Object.values(stated).reduce((sum: number, inner) => sum + countValues(inner), 0)
    : 1
