import { type GitCall, isCommit } from '../commands/git.js'
import { makesRepository } from '../commands/git-index.js'
import { isKnown } from '../commands/places.js'
import { isRepository } from '../commands/repository/files.js'
import { inspectCommit } from './commit/inspect.js'
import { selectionOf } from './commit/selection.js'
import { secretsWrittenBefore } from './commit/written.js'
import { type Gate, type GateInput, NEEDS_CLIENT, type Objection } from './gate.js'

async function judgeCommit(commit: GitCall, before: GitCall[], input: GateInput): Promise<Objection[]> {
  const { folder } = commit
  const inspect = async (seen: GateInput) => [
    ...(await inspectCommit(folder, selectionOf(commit, before, seen.git), seen)),
    ...secretsWrittenBefore(commit, before, seen),
  ]
  const git = input.git(folder)
  if (!git || !before.some(makesRepository) || isRepository(git)) return inspect(input)

  // For `git init && git add . && git commit`, an empty repository stands in for the one that is not there yet.
  return input.withEmptyRepository(folder, (git) => inspect({ ...input, git }))
}

/** A project's linters are for its own repository: in another they would fail, or run a stranger's scripts. */
function gatesAt(root: string, { call, settings, disk, settingsAt }: GateInput): GateInput['settings'] {
  if (disk.projectOf(root).id === call.project) return settings
  const { linters, coverage } = settingsAt(root).gates['pre-commit']
  return { ...settings, 'pre-commit': { ...settings['pre-commit'], linters, coverage } }
}

/** Looks over what a `git commit` is about to commit. */
export const preCommit: Gate = {
  name: 'pre-commit',
  readsCommands: true,
  async judge(input) {
    const { disk } = input
    // Where the line does not tell the folder, the one it starts in is the best guess.
    const local = input.gitCalls.filter(({ command }) => !command.remote)
    const calls = local.map((call) => (isKnown(call.folder) ? call : { ...call, folder: input.places.cwd }))
    const objections: Objection[] = []
    for (const [index, commit] of calls.entries()) {
      if (!isCommit(commit)) continue
      const { root = commit.folder } = disk.projectOf(commit.folder)
      const before = calls.slice(0, index).filter(({ folder }) => disk.projectOf(folder).root === root)
      const there = { ...input, settings: gatesAt(root, input), places: { ...input.places, root } }
      const { linters, coverage } = there.settings['pre-commit']
      if (input.place === 'daemon' && (linters.length || coverage)) return NEEDS_CLIENT
      objections.push(...(await judgeCommit(commit, before, there)))
    }
    return objections
  },
}
