import { commandOf } from '../../toolcall/parameters.js'
import type { Access } from '../accesses.js'
import type { ReadCall } from '../call.js'
import type { GitCall } from '../git.js'
import { inProject } from '../places.js'
import { databaseHarms, queryHarms } from './databases.js'
import { deviceHarms } from './devices.js'
import { downloadHarms } from './downloads.js'
import { type Discard, discardOf, rewriteOf } from './git-losses.js'
import type { Harm } from './harm.js'
import { infrastructureHarms } from './infrastructure.js'
import { diskWrites, machineHarms } from './machine.js'
import { processHarms } from './processes.js'

/**
 * All that a call may destroy. The destructive gate looks at these and nothing else, and a call that has any is
 * never offered as a remedy. Except for `harms`, the disk or the repository decides whether anything is lost.
 */
export interface Destruction {
  harms: Harm[]
  removals: Access[]
  /** By Write, `>`, `cp` or `mv`. */
  overwrites: Access[]
  /** By `chmod -R` or `chown -R`. */
  reowned: Access[]
  discards: { git: GitCall; discard: Discard }[]
  rewrites: GitCall[]
}

export function destructionOf(read: ReadCall): Destruction {
  const { call, commands, accesses, gitCalls } = read
  const source = commandOf(call) ?? ''
  return {
    harms: [
      ...diskWrites(accesses),
      ...machineHarms(commands, source),
      ...queryHarms(call),
      ...commands.flatMap((command) => [
        ...databaseHarms(command),
        ...infrastructureHarms(command),
        ...deviceHarms(command),
        ...processHarms(command),
      ]),
      ...downloadHarms(read),
    ],
    removals: accesses
      .filter(({ kind, command }) => kind === 'remove' && command?.program !== 'rmdir')
      .filter(({ moved, path }) => !(moved && inProject(path, read.places))),
    overwrites: accesses.filter(({ replaces, command }) => replaces && !command?.remote),
    reowned: accesses.filter(({ recursive, command }) => recursive && /^ch(mod|own|grp)$/.test(command?.program ?? '')),
    discards: gitCalls.flatMap((git) => {
      const discard = discardOf(git)
      return discard ? { git, discard } : []
    }),
    rewrites: gitCalls.filter(rewriteOf),
  }
}
