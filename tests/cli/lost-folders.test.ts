import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { lostFolderPlacer } from '../../cli/setup/lost-folders.js'
import { projectOf } from '../../toolcall/project.js'
import { jsonLines } from '../agents/scratch.js'
import { sandbox } from '../support/sandbox.js'

function repository() {
  const box = sandbox()
  box.git('commit', '--allow-empty', '-m', 'Start')
  return box
}

const placed = (cwd, branch) => lostFolderPlacer([])([{ id: '1', cwd, branch }])[0].project

it('finds the repository of a worktree that is gone, by what git or its name still tells', () => {
  const box = repository()
  const [{ id }, at] = [projectOf(box.project), (path) => join(box.root, path)]
  box.git('worktree', 'add', '--detach', at('deleted'))
  rmSync(at('deleted'), { recursive: true })
  box.git('branch', 'fix-cart')
  expect(placed(at('deleted/src'))).toBe(id)
  expect(placed(at('trees/a1'), 'fix-cart')).toBe(id)
  expect(placed(at('shop-login'), 'login')).toBe(id)
  expect(placed(at('worktrees/shop/a2'))).toBe(id)
  expect(placed(at('shop-admin'), 'main')).toBe(at('shop-admin'))
  expect(placed(at('blog'), 'drafts')).toBe(at('blog'))
})

it("imports removed worktrees' lessons into the main checkout", async () => {
  const box = repository()
  const command = 'gh pr diff 7 --stat'
  const files = ['login', 'cart'].map((name) => {
    const cwd = join(box.root, `shop-${name}`)
    box.git('worktree', 'add', '-b', name, cwd)
    box.git('worktree', 'remove', cwd)
    const line = (type, block) => ({ type, sessionId: name, cwd, gitBranch: name, message: { content: [block] } })
    const lines = [
      line('assistant', { type: 'tool_use', id: name, name: 'Bash', input: { command } }),
      line('user', {
        type: 'tool_result',
        tool_use_id: name,
        is_error: true,
        content: 'Exit code 1\nunknown flag: --stat',
      }),
    ]
    return box.write(join(box.root, `${name}.jsonl`), jsonLines(lines))
  })
  await box.json(['import', ...files], { cwd: box.userHome })
  expect((await box.exported()).map(({ project }) => project)).toEqual(files.map(() => projectOf(box.project).id))
  const { patterns } = await box.client.post('/assess', { tool: 'Bash', parameters: { command }, cwd: box.project })
  expect(patterns).toMatchObject([{ occurrences: 2 }])
})
