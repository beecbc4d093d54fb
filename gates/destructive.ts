import type { Access } from '../commands/accesses.js'
import { destructionOf } from '../commands/effects/destruction.js'
import type { Harm } from '../commands/effects/harm.js'
import { discardObjections } from './destructive/discards.js'
import { openShellObjections } from './destructive/open-shells.js'
import { rewriteObjections } from './destructive/refs.js'
import { removalObjections, vitalLoss } from './destructive/removals.js'
import { singleFileObjections } from './destructive/single-files.js'
import { type Gate, type GateInput, type Objection, shown } from './gate.js'

const FOR_THE_USER = { action: 'deny', way: 'If this is really meant, the user can run it.' } as const
const BACK_UP = {
  action: 'ask',
  way: 'Check which environment this points at and that a backup exists, or narrow it.',
} as const

const ANSWERS: Record<Harm['rule'], Pick<Objection, 'action' | 'way'>> = {
  disk: FOR_THE_USER,
  'fork-bomb': FOR_THE_USER,
  sql: BACK_UP,
  infrastructure: BACK_UP,
  device: { action: 'ask', way: 'Reinstall over the app, which keeps its data, or use a new simulator.' },
  backups: { action: 'ask', way: 'Free space some other way, or let the user pick what can go.' },
  'kill-all': { action: 'ask', way: 'End the one process by its id, its port or its whole command line.' },
  'pipe-to-shell': {
    action: 'ask',
    way: 'Save it to a file, read it, and run it in a later call; or use a package manager.',
  },
}

const harmObjection = ({ rule, command, does, detail }: Harm): Objection => ({
  ...ANSWERS[rule],
  rule,
  reason: `${shown(command)} ${does}${detail ? ` (${shown(detail)})` : ''}.`,
  command,
})

function permissionObjections(access: Access, { places, disk }: GateInput): Objection[] {
  if (!vitalLoss(access, { ...places, projects: [] }, disk)) return []
  const command = access.command?.text ?? access.path
  const reason = `${shown(command)} changes the permissions of a whole system or home folder.`
  return [{ ...FOR_THE_USER, rule: 'permissions', reason, command }]
}

function objectionsTo(input: GateInput): Objection[] {
  const { harms, removals, overwrites, reowned, discards, rewrites } = destructionOf(input)
  return [
    ...removalObjections(removals, input),
    ...singleFileObjections(removals, overwrites, input),
    ...reowned.flatMap((access) => permissionObjections(access, input)),
    ...rewrites.flatMap((git) => rewriteObjections(git, input)),
    ...discards.flatMap(({ git, discard }) => discardObjections(git, discard, input)),
    ...harms.map(harmObjection),
    ...openShellObjections(input),
  ]
}

/** Denies the catastrophic, and asks before work or data is lost. */
export const destructive: Gate = {
  name: 'destructive',
  readsCommands: true,
  async judge(input) {
    if (input.callsBetween) return objectionsTo(input)
    // Outside the daemon the journal is slow to open, so that waits until a file's past is asked for.
    let needsJournal = false
    const objections = objectionsTo({
      ...input,
      callsBetween() {
        needsJournal = true
        return []
      },
    })
    if (!needsJournal || !objections.length) return objections
    return (await input.withJournal((callsBetween) => objectionsTo({ ...input, callsBetween }))) ?? objections
  },
}
