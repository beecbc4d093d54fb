import { mkdirSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bash } from '../support/calls.js'
import { sandbox } from '../support/sandbox.js'
import { transcriptOf } from '../support/transcripts.js'

const timestamp = '2026-03-02T10:00:00Z'
const ids = async (box) => (await box.exported()).map(({ id }) => id).sort()
const addRemote = (box) => box.git('remote', 'add', 'origin', 'https://example.com/acme/shop.git')

function withWorktree() {
  const box = sandbox()
  box.git('commit', '-q', '--allow-empty', '-m', 'First')
  box.git('worktree', 'add', '-q', '../wt')
  return box
}

/** A daemon remembers a folder's project for a moment, and tombstones have to outlast it. */
async function restarted(box, change) {
  await box.stop()
  change(box)
  await box.start()
}

test.each([
  ['a remote is added', addRemote],
  ['a worktree is removed', (box) => box.git('worktree', 'remove', '../wt')],
  [
    'the folder is moved away',
    (box) => {
      renameSync(box.project, join(box.root, 'old'))
      mkdirSync(box.project)
    },
  ],
])('no import brings a forgotten project back after %s', async (_, change) => {
  const box = withWorktree()
  const calls = [
    { id: 'private-top', cwd: box.project, timestamp },
    { id: 'private-tree', cwd: join(box.root, 'wt'), timestamp },
  ]
  await box.json(['import', box.write('../s.jsonl', transcriptOf('s', calls))])
  expect(await box.json(['forget', '--project', '.'])).toEqual({ forgotten: 2 })
  await restarted(box, change)
  box.write('../unseen.jsonl', transcriptOf('t', [{ id: 'private-unseen', cwd: join(box.project, 'web'), timestamp }]))
  expect(await box.json(['import', '../s.jsonl', '../unseen.jsonl'])).toMatchObject({ added: 0, skipped: 3 })
  expect(box.filesHolding('private-')).toEqual([])
  await box.observe(bash('ls', { id: 'later' }))
  expect(await ids(box)).toEqual(['later'])
})

test.each(['.', '../wt', '../link'])('forgetting %s erases calls under every id that it has had', async (folder) => {
  const box = withWorktree()
  symlinkSync(box.project, join(box.root, 'link'))
  box.git('worktree', 'add', '-q', '../gone')
  await box.start()
  const work = async (name, folders) => {
    await box.before(`echo private-${name}-denied`)
    for (const each of folders)
      await box.observe(bash(`echo private-${name}`, { session_id: 's1', cwd: join(box.root, each) }))
  }
  await work('local', ['shop', 'wt', 'gone'])
  await restarted(box, addRemote)
  await work('first', ['shop', 'wt', 'link'])
  await restarted(box, () => {
    box.git('remote', 'set-url', 'origin', 'https://example.com/acme/store.git')
    box.git('worktree', 'remove', '../gone')
  })
  await box.observe(bash('ls', { id: 'neighbour', session_id: 's1', cwd: `${box.project}-2` }))
  // Six that ended, and two without a result.
  expect(await box.json(['forget', '--project', folder])).toEqual({ forgotten: 8 })
  expect(await ids(box)).toEqual(['neighbour'])
  expect(box.filesHolding('private-')).toEqual([])
})

test('outside git it erases the folders below, and names the repositories among them that it keeps', async () => {
  const box = sandbox()
  const [web, library] = [join(box.project, 'web'), join(box.project, 'library')]
  rmSync(join(box.project, '.git'), { recursive: true })
  mkdirSync(web)
  box.git('init', '-q', library)
  await box.start()
  await box.before('echo private-denied', { cwd: web })
  await box.observe(bash('echo private-web', { cwd: web }))
  await box.observe(bash('ls', { id: 'library', cwd: library }))
  expect((await box.cli(['forget', '--project', '.'])).stdout).toBe(
    `Erased 2 calls.\nKept the calls of ${library}, which is a repository of its own.\n`,
  )
  expect(await ids(box)).toEqual(['library'])
  expect(box.filesHolding('private-')).toEqual([])
})

test('a folder that is gone can be forgotten, and a mistyped one does not stand for the repository around it', async () => {
  const box = sandbox()
  await box.start()
  await box.observe(bash('ls', { id: 'here' }))
  await box.observe(bash('ls', { id: 'gone', project: 'example.com/acme/gone', cwd: join(box.root, 'gone/web') }))
  expect((await box.cli(['forget', '--project', './mistyped'])).code).toBe(1)
  expect(await box.json(['forget', '--project', '../gone'])).toEqual({ forgotten: 1 })
  expect(await ids(box)).toEqual(['here'])
})

test('with an age, a folder keeps its newer calls', async () => {
  const box = sandbox()
  await box.start()
  await box.observe(bash('ls', { id: 'old', timestamp }))
  await box.observe(bash('ls', { id: 'new' }))
  await restarted(box, addRemote)
  expect(await box.json(['forget', '--project', '.', '--older-than', '1d'])).toEqual({ forgotten: 1 })
  expect(await ids(box)).toEqual(['new'])
})

test('a forgotten call leaves about 12 bytes', async () => {
  const box = sandbox()
  const calls = Array.from({ length: 5000 }, (_, index) => ({ id: `call-${index}`, cwd: box.project, timestamp }))
  const file = box.write('s.jsonl', transcriptOf('s', calls))
  await box.json(['import', file])
  await box.json(['forget', '--project', '.'])
  expect(statSync(box.paths.journal).size).toBeLessThan(13 * calls.length)

  const moved = sandbox()
  await moved.json(['import', box.write('all.jsonl', (await box.cli(['export', '--all'])).stdout)])
  expect(await moved.json(['import', file])).toMatchObject({ added: 0, skipped: calls.length })
})
