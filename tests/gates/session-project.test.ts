import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { surroundingsOf } from '../../hook/surroundings.js'
import { saveInstructions } from '../../rules/index.js'
import { edit, scratch, use } from './scratch.js'

/** A trusted project with rules of its own, and the gates' answer to a call that its session makes from another folder. */
function governed({ git = true, settings = {} } = {}) {
  const shop = scratch()
  onTestFinished(shop.remove)
  shop.git('init', '-q', 'nested')
  if (!git) rmSync(join(shop.root, '.git'), { recursive: true })
  const gates = { boundary: { protectedPaths: ['db/schema.sql'] }, approval: 'enforce', destructive: 'off' }
  shop.write('.advisor/config.json', { gates, ...settings })
  shop.write('.claude/instruction-history.json', {
    instructions: [{ id: 'filed', text: 'never use yarn', persistence: 'HIGH' }],
  })
  shop.trust()
  const { project } = shop.place('ls')
  saveInstructions(shop.paths, [{ id: 'given', text: 'never use npm', persistence: 'HIGH', active: true, project }])
  const around = (cwd, env = { CLAUDE_PROJECT_DIR: shop.root }) =>
    surroundingsOf(shop.paths, cwd, { ...shop.env, ...env }, 'client')
  const placed = (cwd, call) => ({ ...(typeof call === 'string' ? use('Bash', { command: call }) : call), cwd })
  return {
    ...shop,
    around,
    from: (cwd, call, env) => shop.answer(placed(cwd, call), around(cwd, env)),
    verdictsFrom: async (cwd, call) => (await shop.report(placed(cwd, call), around(cwd))).verdicts,
  }
}

it.each([
  ['a nested repository', true, 'nested', undefined],
  ['a folder outside it', true, '../home', undefined],
  ['a nested repository, under an agent that names no start folder', true, 'nested', {}],
  ['a subfolder, without git', false, 'src', undefined],
  ['a subfolder, without git or a start folder', false, 'src', {}],
])("keeps a project's paths, instructions and approvals in %s", async (_, git, folder, env) => {
  const shop = governed({ git })
  const from = (call) => shop.from(join(shop.root, folder), call, env)
  expect(await from(edit(join(shop.root, 'db/schema.sql')))).toBe('ask protected-path')
  expect(await from('touch db/schema.sql')).toBe('pass')
  expect(await from('npm test')).toBe('deny given')
  expect(await from('yarn test')).toBe('deny filed')
  expect(await from('make deploy')).toBe('ask deploy')
})

it("lends another repository neither a project's commands nor the gates that it has loosened", async () => {
  const shop = governed({ settings: { delegates: [{ command: './policy.sh' }] } })
  expect(await shop.from(shop.root, 'git push -f')).toBe('pass')
  expect(await shop.from(join(shop.root, 'nested'), 'git push -f')).toBe('ask force-push')
  expect(shop.around(join(shop.root, 'nested')).loaded.settings.delegates).toEqual([])
})

it('says once what both projects object to', async () => {
  const shop = governed()
  shop.settings({ gates: { approval: 'enforce' } })
  const verdicts = await shop.verdictsFrom(join(shop.root, 'nested'), 'cat .env; make deploy')
  expect(verdicts.map(({ rule }) => rule)).toEqual(['credentials', 'deploy'])
})

it('records nothing of a session whose project has opted out', () => {
  const shop = governed({ settings: { record: false } })
  expect(shop.around(shop.home).loaded.settings.record).toBe(false)
  expect(shop.around(shop.home, {}).loaded.settings.record).toBe(true)
})

it("confines writes to the session's repository, in any of its working trees", async () => {
  const shop = governed()
  shop.settings({ gates: { boundary: { confineWrites: true } } })
  const [linked, other] = [join(shop.home, 'linked'), join(shop.home, 'other')]
  shop.git('worktree', 'add', '-q', linked)
  shop.git('init', '-q', other)
  // With a start folder in the environment, these would count as scratch folders, since tests run in one.
  const from = (cwd) => shop.answer({ ...edit('a'), cwd }, { ...shop.around(cwd), env: shop.env })
  expect(await from(other)).toBe('ask confine')
  expect(await from(linked)).toBe('pass')
})
