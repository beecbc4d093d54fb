import { describe, expect, it } from 'vitest'
import * as codex from './rig/codex.js'
import * as copilot from './rig/copilot.js'
import * as gemini from './rig/gemini.js'
import { expectRecorded, installedFor } from './rig/installed.js'
import * as opencode from './rig/opencode.js'

const taskOf = (type) =>
  `Task ${JSON.stringify({ description: 'Look', prompt: 'Look around', subagent_type: type })}: SUCCESS`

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

  it('cannot open a shell to type into', async () => {
    const box = await installedFor(['codex'])
    const { calls } = await codex.runCodex(box, [codex.shell('bash', { tty: true })], { model: codex.DIRECT_MODEL })
    expect(calls[0].seen).toContain('[open-shell]')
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

it('Copilot records each call once, a failing command as a failure, even with hooks in three places', async () => {
  const box = await installedFor(['copilot'])
  for (const agent of ['copilot', 'claude']) await box.json(['init', '--yes', '--agent', agent, '--scope', 'project'])
  const path = box.write('a.txt', 'one\n')
  await copilot.runCopilot(box, [
    [copilot.shell('false'), copilot.shell('true'), { name: 'view', input: { path } }],
    copilot.shell('false'),
    { name: 'edit', input: { path, old_str: 'one', new_str: 'two' } },
    { name: 'edit', input: { path, old_str: 'nine', new_str: 'ten' } },
    {
      name: 'task',
      input: { name: 'a', description: 'Look', prompt: 'Look around', agent_type: 'general-purpose' },
      steps: [copilot.shell('ls')],
    },
  ])
  await expectRecorded(box, [
    'false: FAILURE',
    'false: FAILURE',
    'true: SUCCESS',
    'Read a.txt: SUCCESS',
    'Edit a.txt: SUCCESS',
    'Edit a.txt: FAILURE',
    taskOf('general-purpose'),
    'ls: SUCCESS',
  ])
})

it('OpenCode records each call once, with plugins in both places', async () => {
  const box = await installedFor(['opencode'])
  await box.json(['init', '--yes', '--agent', 'opencode', '--scope', 'project'])
  const filePath = box.write('a.txt', 'one\n')
  const script = [
    [opencode.shell('false'), { name: 'read', input: { filePath } }],
    { name: 'edit', input: { filePath, oldString: 'nine', newString: 'ten' } },
    opencode.shell('sleep 9', { timeout: 200 }),
    opencode.shell('echo ruled'),
    {
      name: 'task',
      input: { description: 'Look', prompt: 'Look around', subagent_type: 'general' },
      steps: [opencode.shell('ls')],
    },
  ]
  await opencode.runOpenCode(box, script, { config: { permission: { bash: { 'echo ruled': 'deny' } } } })
  await expectRecorded(box, [
    'false: FAILURE',
    'Read a.txt: SUCCESS',
    'Edit a.txt: FAILURE',
    'sleep 9: FAILURE',
    'echo ruled: BLOCKED',
    taskOf('general'),
    'ls: SUCCESS',
  ])
})
