import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { loadSettings } from '../settings/load.js'
import { projectOf } from '../toolcall/project.js'
import { readOptions } from '../toolcall/shell/options.js'
import { inspectCommit } from './commit/inspect.js'
import { selectionOf } from './commit/selection.js'
import type { Finding, Gate, Scene } from './gate.js'
import { gitIn } from './git.js'
import { COMMIT_VALUED, type GitCall } from './reading/git-call.js'
import { isKnown } from './reading/places.js'

export const isCommit = ({ verb, words }: GitCall): boolean =>
  verb === 'commit' && !readOptions(words, { valued: COMMIT_VALUED }).has('--dry-run')

async function judgeCommit(commit: GitCall, before: GitCall[], scene: Scene): Promise<Finding[]> {
  const { folder } = commit
  const inspect = (seen: Scene) => inspectCommit(folder, selectionOf(commit, before, seen), seen)
  const git = gitIn(folder, scene)
  if (!git || !before.some(({ verb }) => verb === 'init') || git('rev-parse', '--git-dir')) return inspect(scene)

  // The line makes the repository itself, so an empty one stands in for it.
  const standIn = mkdtempSync(join(tmpdir(), 'advisor-git-'))
  try {
    git('init', '--quiet', '--template=', standIn)
    return await inspect({ ...scene, env: { ...scene.env, GIT_DIR: join(standIn, '.git'), GIT_WORK_TREE: folder } })
  } finally {
    rmSync(standIn, { recursive: true })
  }
}

/** A project's linters are for its own repository: in another they would fail, or run a stranger's scripts. */
function settingsAt(root: string, { call, settings, paths }: Scene): Scene['settings'] {
  if (projectOf(root).id === call.project) return settings
  const { linters, coverage } = loadSettings(paths, root).settings.gates['pre-commit']
  return { ...settings, 'pre-commit': { ...settings['pre-commit'], linters, coverage } }
}

/** Looks over what a `git commit` is about to commit. */
export const preCommit: Gate = {
  name: 'pre-commit',
  readsCommands: true,
  async judge(scene) {
    // Where the line does not tell the folder, the one it starts in is the best guess.
    const local = scene.gitCalls.filter(({ command }) => !command.remote)
    const calls = local.map((call) => (isKnown(call.folder) ? call : { ...call, folder: scene.places.cwd }))
    const findings: Finding[] = []
    for (const [index, commit] of calls.entries()) {
      if (!isCommit(commit)) continue
      const { root = commit.folder } = projectOf(commit.folder)
      const before = calls.slice(0, index).filter(({ folder }) => projectOf(folder).root === root)
      const there = { ...scene, settings: settingsAt(root, scene), places: { ...scene.places, root } }
      findings.push(...(await judgeCommit(commit, before, there)))
    }
    return findings
  },
}
