import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, it } from 'vitest'
import which from 'which'
import { runClaude, tool } from './rig/claude.js'
import { installedFor } from './rig/installed.js'

const powerShell = (command) => tool('PowerShell', { command })

it("takes Claude Code's PowerShell tool from a failure to its fix, and to a gate's question", async () => {
  const pwsh = process.env.PWSH ?? which.sync('pwsh', { nothrow: true })
  if (!pwsh) throw new Error('pwsh is not installed: put it on the PATH, or name it in PWSH')
  const box = await installedFor(['claude'])
  execFileSync('git', ['init', '-q'], { cwd: box.project })
  const draft = box.write('drafts/plan.md', 'The only copy.\n')
  const env = {
    CLAUDE_CODE_USE_POWERSHELL_TOOL: '1',
    PATH: join(pwsh, '..') + delimiter + box.env.PATH,
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
  }
  const run = async (...lines) => (await runClaude(box, lines.map(powerShell), { allow: 'PowerShell', env })).calls

  const first = await run('Get-ChildItem -la', 'Get-ChildItem -Force')
  expect(first[0].result).toContain("matches parameter name 'la'")
  expect(first[1].isError).toBe(false)

  const line = (option) => `if (Test-Path .\\drafts) { gci ${option} .\\drafts | select -ExpandProperty Name }`
  const [paused, fixed, asked] = await run(line('-la'), line('-Force'), 'gci drafts | ri -r -fo')
  expect(paused.result).toMatch(/advisor: .*parameter name 'la'/)
  expect(paused.result).toContain(line('-Force'))
  expect(fixed.result).toBe('plan.md')
  expect(asked.result).toMatch(/advisor gate destructive: \[remove\] `ri -r -fo`.*drafts\/plan\.md/)
  expect(existsSync(draft)).toBe(true)
})
