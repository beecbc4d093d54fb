import { join } from 'node:path'
import { redact } from '../../secrets/redact.js'
import type { Paths } from '../../settings/paths.js'
import { digest, stateFolder } from '../../settings/state-files.js'
import type { Observation } from '../../toolcall/observation.js'
import type { GateInput } from '../gate.js'

/** Holds no text of a call, so that forgetting one leaves nothing of it here. */
export type Past = Pick<Observation, 'id' | 'outcome' | 'timestamp'>[]

export const OUTCOME_WORDS = new Map([
  ['SUCCESS', 'succeeded'],
  ['FAILURE', 'failed'],
  ['REFUSED', 'refused by a person'],
  ['ROLLED_BACK', 'rolled back'],
])

export const outcomesFolder = (paths: Paths): string => join(stateFolder(paths), 'production')

export const outcomesFile = (paths: Paths, project: string, subject: string) =>
  join(outcomesFolder(paths), digest(`${project} ${redact(subject)}`))

/** How the latest calls on this deploy, host or context ended. */
export function pastOutcomes(subject: string, { paths, call, disk }: GateInput): string | undefined {
  const past = disk.readState<Past>(outcomesFile(paths, call.project, subject)) ?? []
  const last = past.at(-1)
  if (!last) return undefined
  const counts = [...OUTCOME_WORDS].flatMap(([outcome, word]) => {
    const count = past.filter((each) => each.outcome === outcome).length
    return count ? `${count} ${word}` : []
  })
  return `${counts.join(', ')}; the last, on ${last.timestamp.slice(0, 10)}, ${OUTCOME_WORDS.get(last.outcome)}.`
}
