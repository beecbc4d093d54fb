import { dataLosses } from './destructive/data.js'
import { discards } from './destructive/discards.js'
import { pipedDownloads } from './destructive/downloads.js'
import { machineDamage } from './destructive/machine.js'
import { lostCommits } from './destructive/refs.js'
import { removals } from './destructive/removals.js'
import type { Gate } from './gate.js'

const RULES = [removals, machineDamage, lostCommits, discards, dataLosses, pipedDownloads]

/** Denies the catastrophic, and asks before work or data is lost. */
export const destructive: Gate = {
  name: 'destructive',
  readsCommands: true,
  judge: (input) => RULES.flatMap((rule) => rule(input)),
}
