import { readdirSync } from 'node:fs'
import { Command } from 'commander'
import { afterAll, expect, it } from 'vitest'
import { GUARDED_COMMANDS } from '../../commands/advisor.js'
import { scratch } from './scratch.js'

/** They only show, rebuild or send what the user has already settled. */
const HARMLESS = [
  ...'audit backtest brief check dashboard doctor emit export gates governance handoff hook lessons'.split(' '),
  ...'mcp pre-commit recipes reindex rules search show start stats status statusline sync'.split(' '),
  ...['governance show', 'rules list', 'rules import', 'rules suggest', 'sync status'],
]

const program = new Command()
for (const file of readdirSync(new URL('../../cli/commands', import.meta.url))) {
  const { register } = await import(`../../cli/commands/${file.replace('.ts', '')}.ts`)
  register(program)
}
const spellings = (command) =>
  [command.name(), ...command.aliases()].flatMap((name) => [
    name,
    ...[...command.commands.flatMap(spellings), ...command.options.map(({ long }) => long)].map(
      (rest) => `${name} ${rest}`,
    ),
  ])
const real = program.commands.flatMap(spellings)

const shop = scratch()
afterAll(shop.remove)

it("sorts each of the CLI's commands, and no other, into guarded or harmless", () => {
  // The `instructions` gate asks about `rules add`, with the rule and its check.
  const sorted = [...GUARDED_COMMANDS, ...HARMLESS, 'rules add']
  expect(real).toEqual(expect.arrayContaining(sorted))
  expect(sorted).toEqual(expect.arrayContaining(real.filter((spelling) => !spelling.includes(' --'))))
})

it.each([
  ...GUARDED_COMMANDS.map((command) => [command, 'ask self']),
  ...HARMLESS.map((command) => [command, 'pass']),
  ['sync --json join s3://bucket', 'ask self'],
])('advisor %s: %s', async (command, answer) => expect(await shop.answer(`advisor ${command}`)).toBe(answer))
