import { join } from 'node:path'
import { namesIn } from '../../platform/disk.js'
import { redact } from '../../secrets/redact.js'
import { replaceFile } from '../../settings/files.js'
import type { Paths } from '../../settings/paths.js'
import { digest, readState, stateFolder } from '../../settings/state-files.js'
import type { Observation } from '../../toolcall/observation.js'

/** Holds no text of a call, so that forgetting one leaves nothing of it here. */
type Past = Pick<Observation, 'id' | 'outcome' | 'timestamp'>[]

const KEPT_OUTCOMES = 20
const WORDS = new Map([
  ['SUCCESS', 'succeeded'],
  ['FAILURE', 'failed'],
  ['REFUSED', 'refused by a person'],
  ['ROLLED_BACK', 'rolled back'],
])

const outcomesFolder = (paths: Paths): string => join(stateFolder(paths), 'production')

const fileOf = (paths: Paths, project: string, subject: string) =>
  join(outcomesFolder(paths), digest(`${project} ${redact(subject)}`))

export function noteOutcome(paths: Paths, { id, outcome, timestamp, project }: Observation, subject: string): void {
  if (!WORDS.has(outcome)) return
  const file = fileOf(paths, project, subject)
  const others = (readState<Past>(file) ?? []).filter((past) => past.id !== id)
  replaceFile(file, JSON.stringify([...others, { id, outcome, timestamp }].slice(-KEPT_OUTCOMES)))
}

export function dropOutcomes(paths: Paths, isGone: (id: string) => boolean): void {
  const folder = outcomesFolder(paths)
  for (const file of namesIn(folder).map((name) => join(folder, name))) {
    replaceFile(file, JSON.stringify((readState<Past>(file) ?? []).filter(({ id }) => !isGone(id))))
  }
}

/** How the latest calls on this deploy, host or context ended. */
export function pastOutcomes(paths: Paths, project: string, subject: string): string | undefined {
  const past = readState<Past>(fileOf(paths, project, subject)) ?? []
  const last = past.at(-1)
  if (!last) return undefined
  const counts = [...WORDS].flatMap(([outcome, word]) => {
    const count = past.filter((each) => each.outcome === outcome).length
    return count ? `${count} ${word}` : []
  })
  return `${counts.join(', ')}; the last, on ${last.timestamp.slice(0, 10)}, ${WORDS.get(last.outcome)}.`
}
