import { mkdirSync, symlinkSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { bash } from '../support/calls.js'
import { sandbox } from '../support/sandbox.js'
import { transcriptOf } from '../support/transcripts.js'

const ownFile = (box) => box.write('.advisor/config.json', { record: false })
const listed = (entry) => (box) => box.configure({ ignoreProjects: [resolve(box.project, entry)] })

/** By session, the folder of each call. A session begins where its first call is made. */
const SESSIONS = {
  moving: { 'private-top': '.', 'private-moved': '../other' },
  sibling: { 'private-sibling': '../wt', 'private-sibling-moved': '../other' },
  nested: { 'private-nested': '.claude/worktrees/x' },
  linked: { 'private-linked': '../link' },
  visiting: { before: '../other', 'private-visit': '../wt', after: '../other' },
}

function withWorktrees() {
  const box = sandbox()
  box.git('commit', '-q', '--allow-empty', '-m', 'First')
  for (const tree of ['../wt', '.claude/worktrees/x']) box.git('worktree', 'add', '-q', tree)
  mkdirSync(join(box.root, 'other'))
  symlinkSync(box.project, join(box.root, 'link'))
  return box
}

const ids = async (box) => (await box.exported()).map(({ id }) => id).sort()

test.each([
  ['an uncommitted file', ownFile],
  ['its folder', listed('.')],
  ['a symlink to its folder', listed('../link')],
  ['its id', listed('.git')],
])('hooks and import leave out the same calls of a repository that opts out by %s', async (_, optOut) => {
  const box = withWorktrees()
  optOut(box)
  await box.start()
  for (const [session_id, folders] of Object.entries(SESSIONS)) {
    const calls = Object.entries(folders).map(([id, folder]) => ({ id, cwd: resolve(box.project, folder) }))
    const env = { CLAUDE_PROJECT_DIR: calls[0].cwd }
    for (const { id, cwd } of calls) {
      const call = { session_id, cwd, tool_name: 'Bash', tool_input: { command: `echo ${id}` }, tool_use_id: id }
      await box.hook('PreToolUse', call, { env })
      await box.hook('PostToolUse', { ...call, tool_response: { stdout: 'ok' } }, { env })
    }
    box.write(`../history/${session_id}.jsonl`, transcriptOf(session_id, calls))
  }
  expect(await ids(box)).toEqual(['after', 'before'])
  expect(await box.json(['import', '../history'])).toMatchObject({ added: 0, known: 2, skipped: 7 })
  expect(box.filesHolding('private-')).toEqual([])
})

test("a subagent's transcript follows the opt-out of the session that began it", async () => {
  const box = withWorktrees()
  ownFile(box)
  const call = (id, cwd, minute) => [{ id, cwd, timestamp: `2026-03-02T10:0${minute}:00Z` }]
  box.write('../history/s.jsonl', transcriptOf('s', call('parent', box.project, 1)))
  box.write('../history/s/subagents/agent-a.jsonl', transcriptOf('s', call('child', join(box.root, 'other'), 2)))
  expect(await box.json(['import', '../history'])).toMatchObject({ added: 0, skipped: 2 })
})

test('outside git, an opt-out covers the folders below it', async () => {
  const box = sandbox()
  box.write('../notes/.advisor/config.json', { record: false })
  box.write('../notes/web/index.html', '')
  const file = box.write('s.jsonl', transcriptOf('s', [{ id: 'private', cwd: join(box.root, 'notes/web') }]))
  expect(await box.json(['import', file])).toMatchObject({ added: 0, skipped: 1 })
})

test('ignoring one folder of a repository covers it in each worktree, and leaves the rest recorded', async () => {
  const box = withWorktrees()
  listed('secret')(box)
  await box.start()
  for (const folder of ['.', 'secret', 'secrets', '../wt', '../wt/secret'])
    await box.observe(bash('ls', { id: folder, cwd: resolve(box.project, folder) }))
  expect(await ids(box)).toEqual(['.', '../wt', 'secrets'])
})

test('an opt-out by remote outlasts a change of that remote, until its entry is removed', async () => {
  const box = sandbox({ config: { ignoreProjects: ['example.com/acme/private-shop'] } })
  box.git('remote', 'add', 'origin', 'git@example.com:acme/private-shop.git')
  const finish = (id) =>
    box.hook('PostToolUse', {
      tool_name: 'Bash',
      tool_input: { command: `echo ${id}` },
      tool_use_id: id,
      tool_response: { stdout: '' },
    })
  await box.start()
  await finish('hidden-before')
  box.git('remote', 'set-url', 'origin', 'git@example.com:acme/renamed.git')
  // A folder's project is cached for a moment.
  await sleep(300)
  await finish('hidden-after')
  await box.observe(bash('echo hidden-reported'))
  expect(box.filesHolding('hidden-')).toEqual([])
  box.configure({})
  await finish('shown')
  expect(await ids(box)).toEqual(['shown'])
})
