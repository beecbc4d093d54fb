import { readCall } from '../../commands/call.js'
import { dropOutcomes, noteOutcome } from '../../gates/approval/outcomes.js'
import { productionMatches } from '../../gates/approval/production.js'
import { isOn } from '../../gates/verdicts.js'
import { saveInstructions } from '../../rules/index.js'
import type { RecordOf } from '../../store/records.js'
import { journaledInstructions } from '../data/rules/journal.js'
import type { Daemon } from './daemon.js'

/** Keeps the small files that gates read while the daemon is down. */
export function startGovernance(daemon: Daemon): void {
  const { paths, store } = daemon

  function observe({ data: call }: RecordOf<'observation'>): void {
    const approval = call.imported || call.origin ? undefined : daemon.settings(call.root).gates.approval
    if (!approval || !isOn(approval)) return
    for (const { subject } of productionMatches(readCall(call), approval)) noteOutcome(paths, call, subject)
  }

  const keepInstructions = () => saveInstructions(paths, journaledInstructions(daemon))
  daemon.on('record', (record) => {
    if (record.type === 'instruction') keepInstructions()
    else if (record.type === 'observation') observe(record)
  })
  daemon.on('rebuilt', () => {
    keepInstructions()
    dropOutcomes(paths, (id) => !store.observation(id))
  })
  daemon.guarded('Saving instructions', keepInstructions)
}
