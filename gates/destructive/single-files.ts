// Removing or overwriting a named file is ordinary, unless nothing could bring that file back.

import { existsSync, lstatSync } from 'node:fs'
import { dirname, relative } from 'node:path'
import type { Access } from '../../commands/accesses.js'
import { isDataFile, isDisposable, isLockFile, isThrowaway } from '../../commands/disposable.js'
import { stagesAfter } from '../../commands/effects/shown-variables.js'
import { isKnown, isTemporary, shortPath } from '../../commands/places.js'
import { projectOf } from '../../toolcall/project.js'
import { type GateInput, type Objection, shown } from '../gate.js'
import { gitIn, literally, uncommitted } from '../git.js'
import { isChangedBy, isMadeBy } from './own-files.js'

/** In `sed s/a/b/ f > t && mv t f` and `cp f f.old && rm f`, an earlier step has kept the content. */
const isKeptByLine = ({ path, command }: Access, { accesses, commands }: GateInput): boolean =>
  accesses.some(
    (other) =>
      other.path === path &&
      (other.kind === 'read' ? other.command?.program !== 'git' : other.moved && other.kind === 'remove') &&
      other.command !== undefined &&
      command !== undefined &&
      commands.indexOf(other.command) < commands.indexOf(command) &&
      // `cat f | sort > f` empties the file before it is read.
      !(command.pipedFrom && stagesAfter(other.command, commands).includes(command)),
  )

/** `[ -f .env ] || cp .env.example .env` */
const isOnlyIfMissing = ({ command, path }: Access, { commands, places }: GateInput): boolean =>
  commands
    .slice(0, command && commands.indexOf(command))
    .some(
      ({ program, argv, workdir }) =>
        /^(test|\[|ls)$/.test(program) && argv.some(({ value }) => places.pathOf(value, workdir) === path),
    )

function isAtStake(access: Access, input: GateInput): boolean {
  const { path, glob, command, kind, moved } = access
  const { places, session } = input
  if (glob || !isKnown(path) || command?.remote || (moved && kind === 'remove') || !existsSync(path)) return false
  if (isLockFile(path)) return false
  const stats = lstatSync(path)
  if (!stats.isFile() || !stats.size || isTemporary(path, places) || isDisposable(shortPath(path, places))) return false
  if (isDataFile(path) ? isThrowaway(path) || isMadeBy(session, path) : isChangedBy(session, path)) return false
  return !isKeptByLine(access, input) && !(kind === 'write' && isOnlyIfMissing(access, input))
}

/** Git's two letters for each file that it does not have as it is. Outside a repository, a file counts as ignored. */
function statesOf(paths: string[], input: GateInput): Map<string, string> {
  const topOf = (path: string) => {
    const { root, gitFolder } = projectOf(dirname(path))
    return gitFolder && root
  }
  const states = new Map<string, string>(paths.flatMap((path) => (topOf(path) ? [] : [[path, '!!'] as const])))
  for (const top of new Set(paths.flatMap((path) => topOf(path) || []))) {
    const files = paths.filter((path) => topOf(path) === top).map((path) => relative(top, path))
    for (const { state, file } of uncommitted(gitIn(top, input), literally(files), '--ignored') ?? [])
      states.set(`${top}/${file}`, state)
  }
  return states
}

export function singleFileObjections(accesses: Access[], input: GateInput): Objection[] {
  const atStake = accesses.filter((access) => isAtStake(access, input))
  const states = statesOf(
    atStake.map(({ path }) => path),
    input,
  )
  return atStake.flatMap(({ path, kind, command: { text: command = '' } = {} }) => {
    const state = states.get(path) ?? ''
    const loss = isDataFile(path) ? state && 'git keeps no copy of it' : /M/.test(state) && 'it has uncommitted edits'
    if (!loss) return []
    const [rule, verb] = kind === 'remove' ? ['remove', 'removes'] : ['overwrite', 'overwrites']
    const reason = `${shown(command)} ${verb} ${shown(shortPath(path, input.places))}, and ${loss}.`
    return { rule, action: 'ask', reason, way: 'Copy it aside first, or change only a part of it.', command, path }
  })
}
