import { mkdirSync, renameSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { assess, listLessons } from '../../advisor/index.js'
import { giveFeedback } from '../../daemon/data/feedback.js'
import { followAllRemotes, followRemote } from '../../daemon/data/follow-remote.js'
import { record } from '../../daemon/data/record.js'
import { addRule } from '../../daemon/data/rules/journal.js'
import { instructionsInForce } from '../../rules/index.js'
import { ruleFrom } from '../../rules/rule.js'
import { loadSettings } from '../../settings/load.js'
import { selectRows } from '../../store/select.js'
import { placeCall, projectOf } from '../../toolcall/project.js'
import { bash, decisionOf, failedBash } from '../support/calls.js'
import { openDaemon } from '../support/daemon.js'
import { sandbox } from '../support/sandbox.js'

const [SHOP, FORK, OTHER] = ['acme/shop', 'me/shop', 'acme/blog'].map((name) => `git@example.com:${name}.git`)
const REFUSED = 'psql -h prod-db -c "delete from orders"'

/** Runs git, and waits until no folder's project is cached any more. */
async function git(box, ...args) {
  box.git(...args)
  await sleep(220)
}

async function protect(daemon, cwd) {
  followRemote(daemon, cwd)
  const did = (call) => record(daemon, { outcome: 'SUCCESS', session_id: 's1', cwd, ...call }).id
  addRule(daemon, ruleFrom({ text: 'Never use npm', project: projectOf(cwd).id }))
  did(bash(REFUSED, { outcome: 'REFUSED', output: 'never touch prod' }))
  giveFeedback(daemon, { action: 'flag', target: did(bash('make reset-db')) })
  giveFeedback(daemon, { action: 'flag', target: did(failedBash('gh pr diff 7 --stat', 'unknown flag: --stat')) })
  did(failedBash('yarn deploy --dry', 'unknown option --dry'))
  const lessons = listLessons(daemon.memory.learned, { now: new Date().toISOString() })
  giveFeedback(daemon, { action: 'mute', target: lessons.find(({ subject }) => subject.includes('--dry')).id })
}

async function protections(daemon, cwd) {
  followRemote(daemon, cwd)
  await daemon.projections.current()
  const { paths, memory } = daemon
  const call = (command) => placeCall(bash(command, { cwd }))
  const level = async (command) => (await assess(memory.learned, call(command), {})).riskLevel
  const lessons = listLessons(memory.learned, { project: projectOf(cwd).id, now: new Date().toISOString() })
  return {
    rules: instructionsInForce({ paths, loaded: loadSettings(paths) }, call('ls')).map(({ text }) => text),
    levels: [await level(REFUSED), await level('make reset-db'), await level('gh pr diff 7 --stat')],
    muted: lessons.filter(({ muted }) => muted).length,
  }
}

const KEPT = { rules: ['Never use npm'], levels: ['HIGH', 'CRITICAL', 'CRITICAL'], muted: 1 }
const NONE = { rules: [], levels: ['LOW', 'LOW', 'LOW'], muted: 0 }

test('rules, refusals, flags and mutes follow a remote that is added, changed, changed back and removed', async () => {
  const box = sandbox()
  const daemon = await openDaemon(box)
  await protect(daemon, box.project)
  for (const change of [
    ['add', 'origin', SHOP],
    ['set-url', 'origin', FORK],
    ['set-url', 'origin', SHOP],
    ['remove', 'origin'],
  ]) {
    await git(box, 'remote', ...change)
    expect(await protections(daemon, box.project), change.join(' ')).toEqual(KEPT)
    expect(selectRows(daemon.store.catalog, { type: 'observation', project: projectOf(box.project).id })).toHaveLength(
      4,
    )
  }
  expect(daemon.logged).toEqual([])
  await daemon.close()
  rmSync(box.paths.derived, { recursive: true })
  const rebuilt = await openDaemon(box)
  expect(await protections(rebuilt, box.project)).toEqual(KEPT)
  expect(rebuilt.store.catalog.moves).toHaveLength(4)
})

test('a store that is split already is joined when the daemon starts', async () => {
  const box = sandbox()
  await git(box, 'remote', 'add', 'origin', SHOP)
  const daemon = await openDaemon(box)
  await protect(daemon, box.project)
  await git(box, 'remote', 'set-url', 'origin', FORK)
  record(daemon, bash('ls', { outcome: 'SUCCESS', cwd: box.project }))
  await followAllRemotes(daemon)
  const projects = [...daemon.store.select({ type: 'observation' })].map(({ data }) => data.project)
  expect(new Set(projects)).toEqual(new Set(['example.com/me/shop']))
  expect(await protections(daemon, box.project)).toEqual(KEPT)
})

test('when one of two clones takes another remote, both keep the past and then go their own ways', async () => {
  const box = sandbox()
  const second = join(box.root, 'second')
  box.git('init', '-q', second)
  for (const clone of [box.project, second]) await git(box, '-C', clone, 'remote', 'add', 'origin', SHOP)
  const daemon = await openDaemon(box)
  await protect(daemon, box.project)
  record(daemon, bash('ls', { outcome: 'SUCCESS', cwd: second }))
  await git(box, '-C', second, 'remote', 'set-url', 'origin', FORK)
  for (const clone of [second, box.project, second]) expect(await protections(daemon, clone)).toEqual(KEPT)
  addRule(daemon, ruleFrom({ text: 'Never use yarn', project: projectOf(box.project).id }))
  expect(await protections(daemon, second)).toEqual(KEPT)
  expect(daemon.store.catalog.moves).toHaveLength(1)
})

test("another repository in the same folder, and a caller's own name, inherit nothing", async () => {
  const box = sandbox()
  await git(box, 'remote', 'add', 'origin', SHOP)
  const daemon = await openDaemon(box)
  await protect(daemon, box.project)
  await sleep(20)
  rmSync(box.project, { recursive: true })
  mkdirSync(box.project)
  await git(box, 'init', '-q')
  await git(box, 'remote', 'add', 'origin', OTHER)
  record(daemon, bash(REFUSED, { outcome: 'REFUSED', output: 'never', cwd: box.project, project: 'shop' }))
  expect(await protections(daemon, box.project)).toEqual(NONE)
})

test.each([
  ['is moved there', (_, other, folder) => renameSync(other, folder)],
  ['adds a worktree there', (box, other, folder) => box.git('-C', other, 'worktree', 'add', '-q', folder)],
])('an older repository that %s inherits nothing', async (how, arrive) => {
  const box = sandbox()
  const [other, folder] = [join(box.root, 'blog'), join(box.root, 'work')]
  for (const [clone, remote] of [
    [other, OTHER],
    [folder, SHOP],
  ]) {
    box.git('init', '-q', clone)
    box.git('-C', clone, 'remote', 'add', 'origin', remote)
  }
  box.git('-C', other, 'commit', '-q', '--allow-empty', '-m', 'First')
  if (how === 'is moved there') utimesSync(join(other, '.git/config'), 1, 1)
  const daemon = await openDaemon(box)
  await protect(daemon, folder)
  await sleep(220)
  rmSync(folder, { recursive: true })
  arrive(box, other, folder)
  expect(await protections(daemon, folder)).toEqual(NONE)
})

test('the very next call is stopped, with the daemon up or down', async () => {
  const box = sandbox()
  box.git('remote', 'add', 'origin', SHOP)
  await box.json(['rules', 'add', 'never use npm'])
  await git(box, 'remote', 'set-url', 'origin', FORK)
  expect(decisionOf(await box.before('npm install ms'))).toBe('deny')
  await box.observe(bash(REFUSED, { outcome: 'REFUSED', output: 'never touch prod' }))
  await git(box, 'remote', 'set-url', 'origin', SHOP)
  expect(decisionOf(await box.before(REFUSED))).toBe('ask')

  await box.client.get('/lessons')
  await box.stop()
  box.git('remote', 'set-url', 'origin', OTHER)
  // As if another hook were starting the daemon, so that it stays down.
  box.write(box.paths.startAttempt, '')
  const replies = await Promise.all(
    ['npm install ms', REFUSED].map((command) => box.before(command, {}, { env: { ADVISOR_HOOK_WAIT: '0.5' } })),
  )
  expect(replies.map(decisionOf)).toEqual(['deny', 'ask'])
  rmSync(box.paths.startAttempt, { force: true })
  expect((await box.json(['search', 'psql', '--project', '.'])).results).not.toEqual([])
})
