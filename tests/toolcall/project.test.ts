import { join } from 'node:path'
import { expect, test } from 'vitest'
import { normaliseRemote, placeCall, projectOf } from '../../toolcall/project.js'
import { bash } from '../support/calls.js'
import { sandbox } from '../support/sandbox.js'

test.each([
  'git@example.com:Acme/shop.git',
  'https://example.com/acme/shop',
  'https://me:hunter2@example.com/acme/shop.git/',
  'ssh://git@example.com:2222/acme/shop.git',
])('%s is example.com/acme/shop', (url) => expect(normaliseRemote(url)).toBe('example.com/acme/shop'))

test('a subfolder and a worktree are in the project of their repository, and a stranger of the same name is not', () => {
  const [box, stranger] = [sandbox(), sandbox()]
  box.write('src/cart.js', '')
  box.git('commit', '--allow-empty', '-m', 'start')
  box.git('worktree', 'add', '-b', 'topic', '../tree')
  const { id } = projectOf(box.project)
  expect(projectOf(join(box.project, 'src'))).toMatchObject({ id, root: box.project, branch: 'main' })
  expect(projectOf(join(box.root, 'tree'))).toMatchObject({ id, root: join(box.root, 'tree'), branch: 'topic' })
  expect(projectOf(stranger.project).id).not.toBe(id)
})

test('clones share the project of their origin, whatever other remotes they have', () => {
  const box = sandbox()
  box.git('remote', 'add', 'fork', 'git@example.com:me/shop.git')
  box.git('remote', 'add', 'origin', 'git@example.com:acme/shop.git')
  expect(projectOf(box.project).id).toBe('example.com/acme/shop')
})

test.each(['/no/such/folder', 'C:\\Users\\dev\\shop'])('%s, which does not exist here, is its own project', (cwd) => {
  expect(placeCall(bash('ls', { cwd }))).toMatchObject({ project: cwd, root: undefined })
})

test("a caller's project is taken as given", () => {
  expect(placeCall(bash('ls', { cwd: sandbox().project, project: 'mine' })).project).toBe('mine')
})
