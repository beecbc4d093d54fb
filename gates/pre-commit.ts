import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type GitCall, isCommit } from '../commands/git.js'
import { makesRepository } from '../commands/git-index.js'
import { isKnown } from '../commands/places.js'
import { isRepository, makeEmptyRepository } from '../commands/repository/files.js'
import { gitIn } from '../commands/repository/run.js'
import { loadSettings } from '../settings/load.js'
import { projectOf } from '../toolcall/project.js'
import { inspectCommit } from './commit/inspect.js'
import { selectionOf } from './commit/selection.js'
import { secretsWrittenBefore } from './commit/written.js'
import { type Gate, type GateInput, NEEDS_CLIENT, type Objection } from './gate.js'

async function judgeCommit(commit: GitCall, before: GitCall[], input: GateInput): Promise<Objection[]> {
  const { folder } = commit
  const inspect = async (seen: GateInput) => [
    ...(await inspectCommit(folder, selectionOf(commit, before, seen), seen)),
    ...secretsWrittenBefore(commit, before, seen),
  ]
  const git = gitIn(folder, input)
  if (!git || !before.some(makesRepository) || isRepository(git)) return inspect(input)

  // For `git init && git add . && git commit`, an empty repository stands in for the one that is not there yet.
  const standIn = mkdtempSync(join(tmpdir(), 'advisor-git-'))
  try {
    makeEmptyRepository(git, standIn)
    return await inspect({ ...input, env: { ...input.env, GIT_DIR: join(standIn, '.git'), GIT_WORK_TREE: folder } })
  } finally {
    rmSync(standIn, { recursive: true })
  }
}

/** A project's linters are for its own repository: in another they would fail, or run a stranger's scripts. */
function settingsAt(root: string, { call, settings, paths }: GateInput): GateInput['settings'] {
  if (projectOf(root).id === call.project) return settings
  const { linters, coverage } = loadSettings(paths, root).settings.gates['pre-commit']
  return { ...settings, 'pre-commit': { ...settings['pre-commit'], linters, coverage } }
}

/** Looks over what a `git commit` is about to commit. */
export const preCommit: Gate = {
  name: 'pre-commit',
  readsCommands: true,
  async judge(input) {
    // Where the line does not tell the folder, the one it starts in is the best guess.
    const local = input.gitCalls.filter(({ command }) => !command.remote)
    const calls = local.map((call) => (isKnown(call.folder) ? call : { ...call, folder: input.places.cwd }))
    const objections: Objection[] = []
    for (const [index, commit] of calls.entries()) {
      if (!isCommit(commit)) continue
      const { root = commit.folder } = projectOf(commit.folder)
      const before = calls.slice(0, index).filter(({ folder }) => projectOf(folder).root === root)
      const there = { ...input, settings: settingsAt(root, input), places: { ...input.places, root } }
      const { linters, coverage } = there.settings['pre-commit']
      if (input.place === 'daemon' && (linters.length || coverage)) return NEEDS_CLIENT
      objections.push(...(await judgeCommit(commit, before, there)))
    }
    return objections
  },
}
