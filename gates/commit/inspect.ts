import { join } from 'node:path'
import { matchesPath } from '../../commands/patterns.js'
import { topFolderOf } from '../../commands/repository/files.js'
import { type GateInput, type Objection, shown, type Views } from '../gate.js'
import { runUserCommand } from '../user-command.js'
import { modeOf } from '../verdicts.js'
import { commitOf } from './added-lines.js'
import { secretsIn } from './secrets.js'
import type { Selection } from './selection.js'

type Inspector = Views & Pick<GateInput, 'settings' | 'places' | 'place'>

/** Scans what a commit from this folder would add, then runs the user's linters and coverage command over it. */
export async function inspectCommit(folder: string, selection: Selection, inspector: Inspector): Promise<Objection[]> {
  const { settings, places, place } = inspector
  const { linters, coverage } = settings['pre-commit']
  const top = topFolderOf(inspector.git(folder))
  const git = top ? inspector.git(top) : undefined
  if (!top || !git) return []
  const commit = commitOf(git, top, selection, inspector)
  // Allow lists are read from the project's root, which may be a link to `top`.
  const objections = secretsIn({ ...commit, top: places.root })
  if (place !== 'client' || !commit.files.length) return objections

  const named = (pattern: string) =>
    commit.files.filter((file) => matchesPath(pattern, join(places.root, file), places))
  const runs = [
    ...linters
      .map(({ files, command }) => ({ rule: 'lint', command, files: named(files) }))
      .filter(({ files }) => files.length),
    ...(coverage ? [{ rule: 'coverage', command: coverage, files: [] }] : []),
  ]
  for (const { rule, command, files } of runs) {
    if (modeOf(settings, 'pre-commit', rule) === 'off') continue
    const { passed, account } = await runUserCommand(command, files, top, inspector)
    if (passed) continue
    objections.push({
      rule,
      action: 'deny',
      reason: `${shown(command)} ${account}`,
      way: 'Fix that and commit again.',
      command,
    })
  }
  return objections
}
