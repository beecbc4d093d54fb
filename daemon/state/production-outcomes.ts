import { join } from 'node:path'
import { readCall } from '../../commands/call.js'
import { OUTCOME_WORDS, outcomesFile, outcomesFolder, type Past } from '../../gates/approval/outcomes.js'
import { productionMatches } from '../../gates/approval/production.js'
import { isOn } from '../../gates/verdicts.js'
import { namesIn } from '../../platform/disk.js'
import { DISK, type Disk } from '../../settings/disk.js'
import { replaceFile } from '../../settings/files.js'
import type { Paths } from '../../settings/paths.js'
import { readState } from '../../settings/state-files.js'
import { paced } from '../../store/pace.js'
import type { Projection } from '../../store/projection.js'
import type { RecordOf } from '../../store/records.js'
import { cached } from '../../toolcall/cache.js'
import type { Observation } from '../../toolcall/observation.js'
import type { Host } from './host.js'

const KEPT_OUTCOMES = 20
const MAX_ROOTS = 1000

export function noteOutcome(paths: Paths, { id, outcome, timestamp, project }: Observation, subject: string): void {
  if (!OUTCOME_WORDS.has(outcome)) return
  const file = outcomesFile(paths, project, subject)
  const others = (readState<Past>(file) ?? []).filter((past) => past.id !== id)
  const all = [...others, { id, outcome, timestamp }].sort((a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp))
  replaceFile(file, JSON.stringify(all.slice(-KEPT_OUTCOMES)))
}

function dropOutcomes(paths: Paths, isGone: (id: string) => boolean): void {
  const folder = outcomesFolder(paths)
  for (const file of namesIn(folder).map((name) => join(folder, name))) {
    replaceFile(file, JSON.stringify((readState<Past>(file) ?? []).filter(({ id }) => !isGone(id))))
  }
}

function noteCall(paths: Paths, call: Observation, settingsAt: Host['settings'], disk: Disk): void {
  if (call.imported || call.origin) return
  const { approval } = settingsAt(call.root).gates
  if (!isOn(approval)) return
  for (const { subject } of productionMatches(readCall(call), approval, disk)) noteOutcome(paths, call, subject)
}

/** Today's kubeconfig does not say which context an earlier call ran in. */
const WITHOUT_FILES: Disk = { ...DISK, read: () => ({}) }

/** Adds the stored calls that the files lack: those under a project's former id, or from before the gate was on. */
export function recountOutcomes(daemon: Host, project?: string, signal?: AbortSignal): Promise<void> {
  const settingsAt = cached(MAX_ROOTS, (root) => daemon.settings(root || undefined))
  const note = ({ data }: RecordOf<'observation'>) =>
    noteCall(daemon.paths, data, (root = '') => settingsAt(root), WITHOUT_FILES)
  return paced(daemon.store.select({ type: 'observation', project }), note, signal)
}

/** How earlier calls on production ended, for the approval gate. What is production depends on the settings of the day. */
export const productionOutcomes = (daemon: Host): Projection<void> => ({
  name: 'production outcomes',
  reads: ['observation', 'moved'],
  empty() {},
  take(_, { type, data }) {
    if (type === 'observation') noteCall(daemon.paths, data, (root) => daemon.settings(root), DISK)
    if (type === 'moved') daemon.guarded('Moving production outcomes', () => recountOutcomes(daemon, data.to))
  },
  forget: () => dropOutcomes(daemon.paths, (id) => !daemon.store.observation(id)),
})
