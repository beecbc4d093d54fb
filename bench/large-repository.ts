// The end of a turn in a repository of many files, where a red test was skipped.
// npm run bench -- large-repository [--files N]
import { execFileSync, spawnSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { machine, round, summarise } from './support/measure.js'
import { rig } from './support/rig.js'

const TURNS = 7
const FILES_IN_A_FOLDER = 100
/** About what a model takes to write its next call or its message. */
const THINKING_MS = 1000
const TEST = 'def test_total():\n    assert total([1, 2]) == 3\n'

const { values } = parseArgs({ options: { files: { type: 'string', default: '100000' } } })
const advisor = rig()
const cwd = join(advisor.root, 'shop')
for (let file = 0; file < Number(values.files); file++) {
  const folder = join(cwd, `src/${Math.floor(file / FILES_IN_A_FOLDER)}`)
  if (file % FILES_IN_A_FOLDER === 0) mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, `${file}.py`), 'pass\n')
}
writeFileSync(join(cwd, 'test_cart.py'), TEST)
const git = (...args) => execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd })
git('init', '-q')
// Git reads a file again if it is as new as the index.
await sleep(THINKING_MS)
git('add', '.')
git('commit', '-qm', 'Start')
advisor.cli('init', '--yes', '--no-import', '--agent', 'claude')
advisor.start()

function hook(session_id, hook_event_name, fields) {
  const input = JSON.stringify({ session_id, cwd, transcript_path: join(cwd, 'none'), hook_event_name, ...fields })
  const began = performance.now()
  const { stdout } = spawnSync('/bin/sh', [advisor.paths.launcher], { cwd, env: advisor.env, input, encoding: 'utf8' })
  return { ms: performance.now() - began, sentBack: stdout.includes('[weakened]') }
}

async function turn(session, thinkingMs) {
  const ran = (id, stdout) =>
    hook(session, 'PostToolUse', {
      tool_name: 'Bash',
      tool_input: { command: 'pytest | tail' },
      tool_use_id: `${session}-${id}`,
      tool_response: { stdout },
    })
  writeFileSync(join(cwd, 'test_cart.py'), TEST)
  ran('red', 'FAILED test_cart.py::test_total\n=== 1 failed, 1 passed in 0.1s ===')
  await sleep(THINKING_MS)
  writeFileSync(join(cwd, 'test_cart.py'), `@pytest.mark.skip\n${TEST}`)
  ran('green', '=== 1 passed, 1 skipped in 0.1s ===')
  await sleep(thinkingMs)
  return hook(session, 'Stop', { last_assistant_message: 'All tests pass.' })
}

const rows = {}
for (const thinkingMs of [THINKING_MS, 0]) {
  const ends = []
  for (let count = 0; count < TURNS; count++) ends.push(await turn(`${thinkingMs}-${count}`, thinkingMs))
  rows[`${thinkingMs} ms after the green run`] = {
    'median ms': summarise(ends.map(({ ms }) => ms)).p50,
    'most ms': round(Math.max(...ends.map(({ ms }) => ms))),
    'sent back': `${ends.filter(({ sentBack }) => sentBack).length} of ${TURNS}`,
  }
}
advisor.stop()
console.log(`${values.files} files; ${machine()}`)
console.table(rows)
