import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { bash, runClaude } from './rig/claude.js'
import * as codex from './rig/codex.js'
import * as gemini from './rig/gemini.js'
import { expectRecorded, installedFor, MISTAKE, REMEDY } from './rig/installed.js'

const RUN = {
  claude: (box, commands) =>
    runClaude(
      box,
      commands.map((command) => bash(command)),
    ),
  codex: (box, commands) =>
    codex.runCodex(
      box,
      commands.map((command) => codex.shell(command)),
    ),
  gemini: (box, commands) =>
    gemini.runGemini(
      box,
      commands.map((command) => gemini.shell(command)),
    ),
}

it.each([
  ['claude', 'codex'],
  ['codex', 'gemini'],
  ['gemini', 'claude'],
])('a failure under %s reaches the model under %s', async (first, second) => {
  const box = await installedFor([first, second])
  await RUN[first](box, [MISTAKE, REMEDY])
  const { calls } = await RUN[second](box, [MISTAKE])
  expect(calls[0].seen).toMatch(/advisor: .*unknown flag: --stat/)
  expect(calls[0].seen).toContain(`What worked: ${REMEDY}`)
})

it.each(Object.keys(RUN))('a gate blocks under %s, and the block is not learned as a failure', async (agent) => {
  const box = await installedFor([agent])
  box.git('add', '.')
  box.git('commit', '-m', 'Start')
  const command = 'touch ran; git push --force origin main'
  const { calls } = await RUN[agent](box, [command])
  expect(existsSync(join(box.project, 'ran'))).toBe(false)
  expect(calls[0].seen).toMatch(/advisor/)
  await expectRecorded(box, [`${command}: BLOCKED`])
  expect((await box.exported())[0].blocked_by).toBe('gate')
})

describe('Codex', () => {
  it.each([undefined, codex.DIRECT_MODEL])('records each call once, with the model %s', async (model) => {
    const box = await installedFor(['codex'])
    box.write('src/a.txt', 'one\n')
    const script = [
      codex.shell('false'),
      codex.shell('echo Permission denied; exit 1'),
      codex.shell('ls', { workdir: 'src' }),
      codex.patch('*** Update File: src/a.txt', '@@', '-two', '+three'),
      codex.patch('*** Update File: src/a.txt', '@@', '-one', '+two', '*** Add File: b.txt', '+b'),
      codex.shell("apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: c.txt\n+c\n*** End Patch\nEOF"),
    ]
    await codex.runCodex(box, script, { model })
    await expectRecorded(box, [
      'false: FAILURE',
      'echo Permission denied; exit 1: FAILURE',
      'ls: SUCCESS',
      'Edit src/a.txt: FAILURE',
      'Edit src/a.txt: SUCCESS',
      'Write b.txt: SUCCESS',
      'Write c.txt: SUCCESS',
    ])
  })

  it('records UNKNOWN where it keeps no transcript, and nothing until the hooks are trusted', async () => {
    const box = await installedFor(['codex'])
    await codex.runCodex(box, [codex.shell('true')], { flags: ['--ephemeral'], trust: false })
    await codex.runCodex(box, [codex.shell('false')], { flags: ['--ephemeral'] })
    await expectRecorded(box, ['false: UNKNOWN'])
  })
})

it('Gemini records each call once', async () => {
  const box = await installedFor(['gemini'])
  box.write('a.txt', 'one\n')
  await gemini.runGemini(box, [
    [gemini.shell('false'), gemini.shell('false'), { name: 'read_file', input: { file_path: 'a.txt' } }],
    gemini.shell('echo Exit Code: 3'),
    { name: 'replace', input: { file_path: 'a.txt', old_string: 'one', new_string: 'two', instruction: 'Count.' } },
    { name: 'read_file', input: { file_path: 'gone.txt' } },
    gemini.shell('sleep 1', { is_background: true }),
  ])
  await expectRecorded(box, [
    'false: FAILURE',
    'false: FAILURE',
    'Read a.txt: SUCCESS',
    'echo Exit Code: 3: SUCCESS',
    'Edit a.txt: SUCCESS',
    'Read gone.txt: FAILURE',
    'sleep 1: UNKNOWN',
  ])
})

it.each(Object.keys(RUN))('HIGH advice pauses a call once under headless %s', async (agent) => {
  const box = await installedFor([agent])
  await box.start()
  const parameters = { command: MISTAKE }
  for (const session_id of ['a', 'b', 'c', 'd']) {
    await box.observe({ parameters, session_id, outcome: 'FAILURE', output: 'Exit code 1\nunknown flag: --stat' })
  }
  expect((await box.client.post('/assess', { tool: 'Bash', parameters, cwd: box.project })).riskLevel).toBe('HIGH')
  const { opening } = await RUN[agent](box, [MISTAKE, MISTAKE])
  expect(opening).toContain('--stat')
  const outcomes = async () =>
    (await box.exported()).flatMap((call) => (call.agent ? `${call.outcome} ${call.blocked_by}` : [])).sort()
  await expect.poll(outcomes).toEqual(['BLOCKED advice', 'FAILURE undefined'])
})
