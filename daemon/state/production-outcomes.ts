import { readCall } from '../../commands/call.js'
import { dropOutcomes, noteOutcome } from '../../gates/approval/outcomes.js'
import { productionMatches } from '../../gates/approval/production.js'
import { isOn } from '../../gates/verdicts.js'
import type { Projection } from '../../store/projection.js'
import type { Host } from './host.js'

/** How earlier calls on production ended, for the approval gate. What is production depends on the settings of the day. */
export const productionOutcomes = (daemon: Host): Projection<void> => ({
  name: 'production outcomes',
  reads: ['observation'],
  empty() {},
  take(_, { type, data: call }) {
    if (type !== 'observation' || call.imported || call.origin) return
    const { approval } = daemon.settings(call.root).gates
    if (!isOn(approval)) return
    for (const { subject } of productionMatches(readCall(call), approval)) noteOutcome(daemon.paths, call, subject)
  },
  forget: () => dropOutcomes(daemon.paths, (id) => !daemon.store.observation(id)),
})
