// What the default gates cost, and how often they stop real work.
//   npm run bench -- gates                      time per ordinary call
//   npm run bench -- gates HISTORIES [--list]   also the stop rate over a folder of *.jsonl.gz histories
// Commands are only read, never run.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { gunzipSync } from 'node:zlib'
import { runGates } from '../gates/run.js'
import { saveInstructions } from '../rules/index.js'
import { loadSettings } from '../settings/load.js'
import { pathsFor } from '../settings/paths.js'
import { placeCall } from '../toolcall/project.js'
import { machine, round, summarise } from './support/measure.js'

const LIMIT_MS = 2
const LIMIT_STOP_RATE = 0.003
const ROUNDS = 1000
const RULES = Array.from({ length: 25 }, (_, n) => [
  { text: `never run make target${n}` },
  { text: `don't edit migrations${n}/` },
  { text: `the service${n} is on port ${27_000 + n}` },
  { text: 'A command', check: { forbid_command: [`npm install pkg${n} *`] } },
  { text: 'A path', check: { forbid_path: [`src/**/legacy${n}*.ts`] } },
  { text: 'Some text', check: { forbid_text: [`\\bold${n}\\(`], in: ['*.ts'] } },
  { text: 'A message', check: { forbid_message: [`(?i)wip${n}`] } },
  { text: 'A step', check: { before: [`make release${n}`], require: ['make test'] } },
]).flat()

const { values, positionals } = parseArgs({ options: { list: { type: 'boolean' } }, allowPositionals: true })
const scratch = mkdtempSync(join(tmpdir(), 'advisor-bench-'))
process.on('exit', () => rmSync(scratch, { recursive: true }))

async function judge(proposal, paths, env, place) {
  const call = placeCall(proposal)
  const began = performance.now()
  const loaded = loadSettings(paths, call.root)
  const { verdicts } = await runGates(call, { loaded, paths, env, place, deadline: Infinity, contextUse: () => 0.2 })
  return { verdicts, ms: performance.now() - began }
}

async function timeOrdinaryCalls() {
  const paths = pathsFor({ ADVISOR_HOME: join(scratch, 'with-instructions') })
  const cwd = join(scratch, 'shop')
  mkdirSync(join(cwd, '.git'), { recursive: true })
  saveInstructions(
    paths,
    RULES.map((rule, id) => ({ id: `${id}`, ...rule, persistence: 'HIGH', active: true })),
  )
  const times = []
  const cpuBefore = process.cpuUsage()
  for (let n = 0; n < ROUNDS; n++) {
    // Each text is new, so that no cache of parsed commands flatters the figure.
    for (const [tool, parameters] of [
      ['Bash', { command: `cd packages/p${n} && npm test 2>&1 | tail -20` }],
      ['Bash', { command: `git status && git log --oneline -${n}` }],
      ['Bash', { command: `grep -rn "total${n}" src | head; cat src/cart.ts > /tmp/out` }],
      ['Read', { file_path: join(cwd, `src/f${n}.ts`) }],
      ['Edit', { file_path: join(cwd, `src/f${n}.ts`), old_string: 'a', new_string: 'const b = 1\n'.repeat(40) }],
    ]) {
      times.push((await judge({ tool, parameters, cwd, session_id: 's' }, paths, { HOME: scratch }, 'daemon')).ms)
    }
  }
  const { user, system } = process.cpuUsage(cpuBefore)
  const cpu = round((user + system) / 1000 / times.length)
  console.log(`Ordinary calls, ${RULES.length} rules: ms ${JSON.stringify({ ...summarise(times), cpu })}`)
  return summarise(times).p50 < LIMIT_MS
}

/** `C:\\src` as Git Bash spells it. */
const posixFolder = (cwd) => cwd.replace(/^([A-Z]):/i, (_, drive) => `/${drive.toLowerCase()}`).replaceAll('\\', '/')

async function countStops(folder) {
  const paths = pathsFor({ ADVISOR_HOME: join(scratch, 'defaults') })
  const [times, rules, histories] = [[], {}, {}]
  const started = new Map()
  const calls = readdirSync(folder)
    .filter((name) => name.endsWith('.jsonl.gz'))
    .flatMap((name) =>
      gunzipSync(readFileSync(join(folder, name)))
        .toString()
        .trimEnd()
        .split('\n')
        .map((line) => ({ ...JSON.parse(line), history: name.replace('.jsonl.gz', '') })),
    )
  for (const call of calls.filter(({ tool }) => tool === 'Bash' || tool === 'PowerShell')) {
    const { id, tool, input: parameters, session: session_id } = call
    const cwd = posixFolder(call.cwd ?? '/unknown')
    if (!started.has(session_id)) started.set(session_id, cwd)
    const HOME = /^.*?\/(Users|home)\/[^/]+/.exec(cwd)?.[0] ?? '/home/dev'
    const env = { HOME, PATH: process.env.PATH, CLAUDE_PROJECT_DIR: started.get(session_id) }
    const { verdicts, ms } = await judge(
      { tool, parameters, cwd, branch: call.branch ?? undefined },
      paths,
      env,
      'check',
    )
    times.push(ms)
    const stop = verdicts.find(({ action }) => action !== 'note')
    histories[call.history] ??= { calls: 0, stops: 0 }
    histories[call.history].calls++
    if (!stop) continue
    histories[call.history].stops++
    rules[stop.rule] = (rules[stop.rule] ?? 0) + 1
    if (values.list) console.log(JSON.stringify({ id, tool, cwd, command: parameters.command, ...stop }))
  }
  const stops = Object.values(rules).reduce((sum, count) => sum + count, 0)
  console.log(`${times.length} shell calls: ms ${JSON.stringify(summarise(times))}`)
  console.log(`${stops} stopped (${((100 * stops) / times.length).toFixed(2)}%): ${JSON.stringify(rules)}`)
  console.table(histories)
  return stops / times.length < LIMIT_STOP_RATE
}

console.log(machine())
const met = [await timeOrdinaryCalls(), ...(positionals[0] ? [await countStops(positionals[0])] : [])]
process.exitCode = met.every(Boolean) ? 0 : 1
