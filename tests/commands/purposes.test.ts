import { expect, test } from 'vitest'
import { PURPOSES, purposesOf } from '../../commands/purposes.js'

const purposes = (command, tool = 'Bash') => purposesOf({ tool, parameters: { command } })

test.each(PURPOSES)('no earlier row hides %s', (commands, purpose) => {
  for (const command of commands.split('|')) expect(purposes(`${command} a.txt`), command).toEqual([purpose])
})

test.each([
  ['cd api && uv run pytest -q | tail -5', ['run tests']],
  ['git -C sub --no-pager log -3', ['recent commits history']],
  ['pnpm add zod && npx tsc --noEmit', ['install dependencies', 'type check']],
  ['ls src | wc -l', ['list files in directory', 'count lines size']],
  ['./frobnicate', []],
])('%s', (line, expected) => expect(purposes(line)).toEqual(expected))

test.each([
  ['ri dist -r; gci', ['remove delete', 'list files in directory']],
  ['$out = npm test | select -Last 5', ['run tests']],
  ['Select-String TODO a.ts', ['search find']],
])('PowerShell: %s', (line, expected) => expect(purposes(line, 'PowerShell')).toEqual(expected))
