import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { BUILT_IN_GOVERNANCE } from '../../gates/session/governance-text.js'
import { saveInstructions } from '../../rules/index.js'
import { scratch } from './scratch.js'

function governed(enabled = true) {
  const shop = scratch()
  onTestFinished(shop.remove)
  shop.settings({ governance: { enabled } })
  return shop
}

it('says nothing unless it is switched on', async () => {
  expect(await governed(false).start()).toEqual({})
})

it('gives the trusted file without its front matter, and the built-in text until then', async () => {
  const shop = governed()
  expect((await shop.start()).context).toContain(BUILT_IN_GOVERNANCE)
  shop.write('.advisor/governance.md', '\uFEFF---\r\ntitle: Hidden\r\n---\r\n\r\nShip small.\r\n---\r\nOften.\r\n')
  expect((await shop.start()).context).not.toContain('Ship small.')
  shop.trust()
  expect((await shop.start()).context).toMatch(/^Ship small\.\n---\nOften\.\n\nBefore acting/)
})

it('lists instructions, skills and subagents', async () => {
  const shop = governed()
  saveInstructions(shop.paths, [{ id: 'a', text: 'Write tests first', persistence: 'HIGH', active: true }])
  shop.write('.claude/skills/pdf/SKILL.md', '---\ndescription: >\n  Fills in\n  forms\n---\nThe body.')
  shop.write(join(shop.home, '.claude/agents/r.md'), '---\nname: reviewer\ndescription: Use when: code changed\n---\n')
  shop.write(join(shop.home, '.claude/plugins/installed_plugins.json'), {
    plugins: { a: [{ installPath: join(shop.home, 'p') }] },
  })
  shop.write(join(shop.home, 'p/skills/sql/SKILL.md'), '---\nname: sql\ndescription: Tunes queries\n---\n')
  expect((await shop.start()).context.split('\n').filter((line) => line.startsWith('- '))).toEqual([
    '- (HIGH) Write tests first',
    '- pdf (skill): Fills in forms',
    '- reviewer (subagent): Use when: code changed',
    '- sql (skill): Tunes queries',
  ])
})

it('stays within what an agent passes on whole', async () => {
  const shop = governed()
  shop.write('.advisor/governance.md', 'A rule.\n'.repeat(5000))
  for (let index = 0; index < 100; index++)
    shop.write(`.claude/agents/a${index}.md`, `---\ndescription: ${'x'.repeat(500)}\n---\n`)
  shop.trust()
  const { context } = await shop.start()
  expect(context.length).toBeLessThan(8000)
  expect(context).toContain('The rest is in .advisor/governance.md')
})
