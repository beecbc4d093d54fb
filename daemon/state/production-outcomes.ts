import { join } from 'node:path'
import { readCall } from '../../commands/call.js'
import { OUTCOME_WORDS, outcomesFile, outcomesFolder, type Past } from '../../gates/approval/outcomes.js'
import { productionMatches } from '../../gates/approval/production.js'
import { isOn } from '../../gates/verdicts.js'
import { namesIn } from '../../platform/disk.js'
import { DISK } from '../../settings/disk.js'
import { replaceFile } from '../../settings/files.js'
import type { Paths } from '../../settings/paths.js'
import { readState } from '../../settings/state-files.js'
import type { Projection } from '../../store/projection.js'
import type { Observation } from '../../toolcall/observation.js'
import type { Host } from './host.js'

const KEPT_OUTCOMES = 20

export function noteOutcome(paths: Paths, { id, outcome, timestamp, project }: Observation, subject: string): void {
  if (!OUTCOME_WORDS.has(outcome)) return
  const file = outcomesFile(paths, project, subject)
  const others = (readState<Past>(file) ?? []).filter((past) => past.id !== id)
  replaceFile(file, JSON.stringify([...others, { id, outcome, timestamp }].slice(-KEPT_OUTCOMES)))
}

function dropOutcomes(paths: Paths, isGone: (id: string) => boolean): void {
  const folder = outcomesFolder(paths)
  for (const file of namesIn(folder).map((name) => join(folder, name))) {
    replaceFile(file, JSON.stringify((readState<Past>(file) ?? []).filter(({ id }) => !isGone(id))))
  }
}

/** How earlier calls on production ended, for the approval gate. What is production depends on the settings of the day. */
export const productionOutcomes = (daemon: Host): Projection<void> => ({
  name: 'production outcomes',
  reads: ['observation'],
  empty() {},
  take(_, { type, data: call }) {
    if (type !== 'observation' || call.imported || call.origin) return
    const { approval } = daemon.settings(call.root).gates
    if (!isOn(approval)) return
    for (const { subject } of productionMatches(readCall(call), approval, DISK))
      noteOutcome(daemon.paths, call, subject)
  },
  forget: () => dropOutcomes(daemon.paths, (id) => !daemon.store.observation(id)),
})
