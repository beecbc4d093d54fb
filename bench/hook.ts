// Times the installed hooks as whole processes, in turns with `node -e 0`, a peer and an earlier build.
// npm run bench -- hook [--histories DIR] [--rounds N] [--size N] [--peer 'COMMAND'] [--release BUILT_CHECKOUT]
import { fork, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { distFile } from '../settings/package.js'
import { DEFAULT_HISTORIES, readHistories, sample, stretched } from './support/histories.js'
import { machine, round, summarise, timed } from './support/measure.js'
import { rig } from './support/rig.js'

/** After about this many, the hung daemon has been replaced. */
const HUNG_CALLS = 4
const RULES = 20

const { values } = parseArgs({
  options: {
    histories: { type: 'string', default: DEFAULT_HISTORIES },
    rounds: { type: 'string', default: '300' },
    size: { type: 'string', default: '10000' },
    peer: { type: 'string' },
    release: { type: 'string' },
  },
})
const timer = fork('bench/support/shell-timer.mjs')
const size = Number(values.size)
const history = readHistories(values.histories)
const calls = sample(
  history.filter(({ tool, parameters }) => tool === 'Bash' && parameters.description),
  Number(values.rounds),
)

/** One build, installed for a current Claude Code, with a history. Commands from the histories are only text in a payload. */
async function install(program) {
  const advisor = rig({ program })
  const [cwd, bin] = [join(advisor.root, 'shop'), join(advisor.root, 'bin')]
  for (const folder of [cwd, bin]) mkdirSync(folder)
  spawnSync('git', ['init', '-q'], { cwd })
  writeFileSync(join(bin, 'claude'), '#!/bin/sh\necho 2.1.358\n', { mode: 0o755 })
  advisor.env.PATH += `:${bin}`
  advisor.cli('init', '--yes', '--no-import', '--agent', 'claude')
  const { hooks } = JSON.parse(readFileSync(join(advisor.env.HOME, '.claude/settings.json'), 'utf8'))
  advisor.start()
  advisor.import([...stretched(history, size)].map((report) => ({ ...report, project: join(cwd, '.git') })))
  for (let rule = 0; rule < RULES; rule++) advisor.cli('rules', 'add', `Never edit files in legacy${rule}/`, '--global')
  await advisor.indexed()

  const common = { session_id: 'bench', transcript_path: join(cwd, 'none.jsonl'), cwd, permission_mode: 'default' }
  const stepOf = ([hook_event_name, fields, handler = hooks[hook_event_name][0].hooks[0]]) => ({
    ...handler,
    input: JSON.stringify({ ...common, hook_event_name, ...fields }),
  })
  /** The milliseconds that the agent waits for each of these events. */
  async function timeAll(...events) {
    timer.send({ steps: events.map(stepOf), cwd, env: advisor.env })
    return (await once(timer, 'message'))[0]
  }
  const time = async (...event) => (await timeAll(event))[0]

  async function timeCall(use, output) {
    const [before, after, batch] = await timeAll(
      ['PreToolUse', use],
      ['PostToolUse', { ...use, tool_response: { stdout: output } }],
      ['PostToolBatch', { tool_calls: [{ ...use, tool_response: output }] }],
    )
    return { before, all: before + after + batch }
  }
  return { advisor, time, timeCall }
}

const { advisor, time, timeCall } = await install(distFile('cli.js'))
const release = values.release && (await install(join(values.release, 'dist/cli.js')))

const times = {}
const useOf = ({ parameters }, tool_use_id) => ({ tool_name: 'Bash', tool_input: parameters, tool_use_id })
for (const [index, call] of calls.entries()) {
  const other = (command) => time('PreToolUse', useOf(call, `other-${index}`), { command })
  const own = await timeCall(useOf(call, `call-${index}`), call.output)
  const bare = await other('node -e 0')
  const earlier = release && (await release.timeCall(useOf(call, `call-${index}`), call.output))
  const measured = {
    'node -e 0': bare,
    ...(values.peer && { peer: await other(values.peer) }),
    'before a call': own.before,
    'all of a call': own.all,
    'on a prompt': await time('UserPromptSubmit', { prompt: call.parameters.description }),
    "at a turn's end": await time('Stop', { last_assistant_message: 'All tests pass, and the change is committed.' }),
    ...(earlier && { 'release, before a call': earlier.before, 'release, all of a call': earlier.all }),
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
const searches = { '/search': advisor, ...(release && { 'release, /search': release.advisor }) }
const searchTimes = Object.entries(searches).map(([name, build]) => ({ name, build, each: [] }))
for (const { parameters } of calls)
  for (const { build, each } of searchTimes)
    each.push(await timed(() => build.send('POST', '/search', { query: parameters.description })))
rows.push(...searchTimes.map(({ name, each }) => [name, summarise(each)]))
process.kill(advisor.status.pid, 'SIGSTOP')
const hung = []
for (const [index, call] of calls.slice(0, HUNG_CALLS).entries())
  hung.push(await time('PreToolUse', useOf(call, `hung-${index}`)))
console.log(`${size} observations, in ms; ${machine()}`)
console.table({ ...Object.fromEntries(rows), 'before a call, daemon hung': summarise(hung) })
process.exit()
