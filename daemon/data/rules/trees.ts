import { existsSync } from 'node:fs'
import type { Daemon } from '../../state/daemon.js'

/** A project's latest calls may all be from a worktree that is gone. */
const MAX_LOOKS = 200

/** For each project that is still on this machine, the tree that was last worked in. */
export function knownTrees({ store }: Daemon): Map<string, string> {
  const trees = new Map<string, string>()
  const looks = new Map<number, number>()
  const { rows, columns } = store.catalog
  for (let row = rows - 1; row >= 0; row--) {
    const key = columns.project[row] ?? 0
    const looked = looks.get(key) ?? 0
    const call = columns.outcome[row] && looked < MAX_LOOKS ? store.observationAt(row) : undefined
    if (!call) continue
    const root = !call.origin && call.root && existsSync(call.root) ? call.root : undefined
    if (root) trees.set(call.project, root)
    looks.set(key, root ? MAX_LOOKS : looked + 1)
  }
  return trees
}
