import { expect, test } from 'vitest'
import { PURPOSES, purposesOf } from '../../commands/purposes.js'

test.each(PURPOSES)('no earlier row hides %s', (commands, purpose) => {
  for (const command of commands.split('|')) expect(purposesOf(`${command} a.txt`), command).toEqual([purpose])
})

test.each([
  ['cd api && uv run pytest -q | tail -5', ['run tests']],
  ['git -C sub --no-pager log -3', ['recent commits history']],
  ['pnpm add zod && npx tsc --noEmit', ['install dependencies', 'type check']],
  ['ls src | wc -l', ['list files in directory', 'count lines size']],
  ['./frobnicate', []],
])('%s', (line, purposes) => expect(purposesOf(line)).toEqual(purposes))
