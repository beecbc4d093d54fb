import { existsSync } from 'node:fs'
import { listFiles } from '../../commands/repository/files.js'
import { literally } from '../../commands/repository/git.js'
import { gitIn } from '../../commands/repository/run.js'
import { type EditTrail, editsDiscardedBy } from '../../observer/rollbacks.js'
import { locate } from '../../toolcall/locate.js'
import type { Observation } from '../../toolcall/observation.js'

const MAX_WAIT_MS = 1000

/** Notes which edits a `git reset --hard` has left alone. Only now can git tell that their files are untracked. */
export function withSpared(call: Observation, trail: EditTrail): Observation {
  const { root, imported, spared: known } = call
  const edits = root && !imported && !known ? editsDiscardedBy(trail, call) : []
  if (!root || !edits.length || !existsSync(root)) return call
  const gitBudget = { spent: false, answers: new Map() }
  const git = gitIn(root, { place: 'daemon', env: process.env, deadline: Date.now() + MAX_WAIT_MS, gitBudget })
  const paths = literally(edits.map(({ file }) => file.slice(locate(root).length + 1)))
  const untracked = listFiles(git, ['untracked'], paths).map((file) => locate(file, root))
  const spared = edits.filter(({ file }) => untracked.includes(file)).map(({ id }) => id)
  return spared.length ? { ...call, spared } : call
}
