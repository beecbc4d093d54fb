// The only file through which a decision reaches the world. Nothing is looked at or run until a gate asks.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { makeEmptyRepository } from '../commands/repository/files.js'
import { gitIn } from '../commands/repository/run.js'
import { instructionsInForce } from '../rules/index.js'
import { DISK } from '../settings/disk.js'
import { loadSettings } from '../settings/load.js'
import { callsBetweenIn } from '../store/calls-between.js'
import { Store } from '../store/store.js'
import { runCommand } from '../toolcall/run-command.js'
import type { GateSurroundings, Views } from './gate.js'

export function viewsOf({
  paths,
  env,
  place,
  deadline,
}: Pick<GateSurroundings, 'paths' | 'env' | 'place' | 'deadline'>): Views {
  const runner = { env, place, deadline, gitBudget: { spent: false, answers: new Map() } }
  return {
    disk: DISK,
    git: (folder) => gitIn(folder, runner),
    gitBudget: runner.gitBudget,
    settingsAt: (root) => loadSettings(paths, root).settings,
    rulesFor: (call, loaded) => instructionsInForce({ paths, loaded }, call),
    run: (line, { timeoutMs = Number.POSITIVE_INFINITY, ...options }) =>
      runCommand(line, { ...options, timeoutMs: Math.min(timeoutMs, deadline - Date.now()) }),

    async withJournal(use) {
      if (!DISK.exists(paths.journal)) return undefined
      const store = await Store.open(paths, 'read')
      try {
        return use(callsBetweenIn(store))
      } finally {
        store.journal.close()
      }
    },

    async withEmptyRepository(tree, use) {
      const standIn = mkdtempSync(join(tmpdir(), 'advisor-git-'))
      try {
        const git = gitIn(tree, runner)
        if (git) makeEmptyRepository(git, standIn)
        const there = { ...runner, env: { ...env, GIT_DIR: join(standIn, '.git'), GIT_WORK_TREE: tree } }
        return await use((folder) => gitIn(folder, there))
      } finally {
        rmSync(standIn, { recursive: true })
      }
    },
  }
}
