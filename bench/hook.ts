// Times the installed hook as a whole process, interleaved with `node -e 0`.
// npm run bench -- hook [--histories DIR] [--rounds N] [--peer 'COMMAND']
import { spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { distFile } from '../settings/package.js'
import { DEFAULT_HISTORIES, readHistories, sample, stretched } from './support/histories.js'
import { machine, round, summarise, timeEach } from './support/measure.js'
import { rig } from './support/rig.js'

/** After about this many, the hung daemon has been replaced. */
const HUNG_CALLS = 4

const { values } = parseArgs({
  options: {
    histories: { type: 'string', default: DEFAULT_HISTORIES },
    rounds: { type: 'string', default: '300' },
    peer: { type: 'string' },
  },
})
const history = readHistories(values.histories)
const calls = sample(
  history.filter(({ tool, parameters }) => tool === 'Bash' && parameters.description),
  Number(values.rounds),
)

for (const size of [1000, 10_000]) {
  const advisor = rig()
  const cwd = join(advisor.root, 'shop')
  mkdirSync(cwd)
  spawnSync('git', ['init', '-q'], { cwd })
  advisor.cli('init', '--yes', '--no-import', '--agent', 'claude')
  const settings = JSON.parse(readFileSync(join(advisor.env.HOME, '.claude/settings.json'), 'utf8'))
  const installed = settings.hooks.PreToolUse[0].hooks[0].command
  advisor.start()
  advisor.import([...stretched(history, size)].map((report) => ({ ...report, project: join(cwd, '.git') })))
  await advisor.indexed()

  // Every command goes through a shell, as an agent's hooks do. Commands from the histories are only text in a payload.
  function time(command, payload) {
    const began = performance.now()
    const { status } = spawnSync('/bin/sh', ['-c', command], { cwd, env: advisor.env, input: JSON.stringify(payload) })
    if (status !== 0) throw new Error(`${command} exited with ${status}`)
    return performance.now() - began
  }

  const times = {}
  for (const [index, call] of calls.entries()) {
    const common = { session_id: 'bench', transcript_path: join(cwd, 'none.jsonl'), cwd, permission_mode: 'default' }
    const use = (id) => ({ tool_name: 'Bash', tool_input: call.parameters, tool_use_id: `${id}-${index}` })
    const before = (id) => ({ ...common, hook_event_name: 'PreToolUse', ...use(id) })
    const after = { ...common, hook_event_name: 'PostToolUse', ...use('fast'), tool_response: { stdout: call.output } }
    const batch = {
      ...common,
      hook_event_name: 'PostToolBatch',
      tool_calls: [{ ...use('fast'), tool_response: call.output }],
    }
    const fast = time(installed, before('fast'))
    const measured = {
      'PreToolUse, fast client': fast,
      'all hooks of a call': fast + time(installed, after) + time(installed, batch),
      'node -e 0': time('node -e 0', before('bare')),
      'PreToolUse, Node client': time(`node '${distFile('hook.cjs')}'`, before('node')),
      ...(values.peer && { peer: time(values.peer, before('peer')) }),
    }
    for (const [name, ms] of Object.entries(measured)) times[name] = [...(times[name] ?? []), ms]
  }
  const recorded = (await advisor.send('GET', '/status')).observations - size
  if (recorded !== calls.length) throw new Error(`The hooks recorded ${recorded} of ${calls.length} calls.`)

  await advisor.indexed()
  const bare = summarise(times['node -e 0']).p50
  const rows = Object.entries(times).map(([name, each]) => [
    name,
    { ...summarise(each), 'p50 / node': round(summarise(each).p50 / bare) },
  ])
  const search = await timeEach(calls, ({ parameters }) =>
    advisor.send('POST', '/search', { query: parameters.description }),
  )
  process.kill(advisor.status.pid, 'SIGSTOP')
  const hung = calls.slice(0, HUNG_CALLS).map(({ parameters }, index) =>
    time(installed, {
      cwd,
      hook_event_name: 'PreToolUse',
      tool_name: 'Bash',
      tool_input: parameters,
      tool_use_id: `hung-${index}`,
    }),
  )
  console.log(`${size} observations, in ms; ${machine()}`)
  console.table({ ...Object.fromEntries(rows), '/search': search, 'PreToolUse, hung daemon': summarise(hung) })
  advisor.stop()
}
