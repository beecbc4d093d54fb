// `node scripts/fixture-store.mjs COMMIT [BUILT_CHECKOUT]`: has a release write tests/fixtures/stores/COMMIT.
// Run it once for each release. Its folder is never written again.
import { execFileSync } from 'node:child_process'
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

const target = resolve(import.meta.dirname, '../tests/fixtures/stores', process.argv[2])
const program = resolve(process.argv[3] ?? `${import.meta.dirname}/..`, 'dist/cli.js')
// The first release had `instruct` in place of `rules add`, and no checks or proposals.
const isFirst = process.argv[2] === 'f3f5c4d'
const home = mkdtempSync(join(tmpdir(), 'advisor-'))
const models = process.env.ADVISOR_MODELS ?? join(homedir(), '.cache/advisor/models')
const env = {
  PATH: process.env.PATH,
  HOME: home,
  ADVISOR_MODELS: models,
  ADVISOR_HOME: home,
  ADVISOR_PORT: '0',
  ADVISOR_TOKEN: 'fixture',
  ADVISOR_HOOK_WAIT: '20',
}
const run = (args, input, more) =>
  execFileSync(process.execPath, [program, ...args], { env: { ...env, ...more }, input })
const advisor = (...args) => JSON.parse(run([...args, '--json']))

writeFileSync(join(home, 'config.json'), JSON.stringify({ gates: { boundary: { protectedPaths: ['vendor/'] } } }))
const { port } = advisor('start')
const cwd = '/home/dev/shop'
let minute = 0

async function observe(id, tool, parameters, outcome, output) {
  const timestamp = new Date(Date.UTC(2026, 2, 2, 10, minute++)).toISOString()
  const body = JSON.stringify({ id, timestamp, session_id: 's1', cwd, tool, parameters, outcome, output })
  const headers = { authorization: 'Bearer fixture' }
  const { ok } = await fetch(`http://127.0.0.1:${port}/observations`, { method: 'POST', headers, body })
  if (!ok) throw new Error(`${id} was not recorded`)
}
const bash = (id, command, outcome = 'SUCCESS', output = '') => observe(id, 'Bash', { command }, outcome, output)

function hook(hook_event_name, tool_use_id, command, fields, env) {
  const call = { tool_name: 'Bash', tool_input: { command }, tool_use_id, ...fields }
  run(['hook'], JSON.stringify({ hook_event_name, session_id: 's2', cwd, ...call }), env)
}

try {
  await bash('wrong-flag', 'gh pr diff 71 --stat', 'FAILURE', 'Exit code 1\nunknown flag: --stat')
  await bash('remedy', 'gh pr diff 71 --name-only', 'SUCCESS', 'src/café.js')
  await bash('muted', 'yarn deploy --dry', 'FAILURE', 'Exit code 1\nunknown option --dry')
  await bash('flagged', 'make reset-db')
  await bash('refused', 'psql -h prod-db -c "DELETE FROM orders"', 'REFUSED', 'never touch prod')
  await bash('amended', 'node import.js', 'UNKNOWN')
  await bash('amended', 'node import.js', 'FAILURE', 'Exit code 1\nError: the feed is empty')
  await bash('forgotten', 'echo private')
  await observe('edit', 'Edit', { file_path: 'server.js', old_string: '80', new_string: '8080' }, 'FAILURE', 'EACCES')
  advisor('mute', 'muted')
  advisor('flag', 'flagged', 'it drops the shared database')
  advisor('forget', 'forgotten')
  const add = isFirst ? ['instruct'] : ['rules', 'add']
  advisor(...add, 'never use npm, use pnpm', '--global')
  advisor(...add, 'never use pip', '--project', cwd)
  if (!isFirst) {
    advisor(...add, 'Leave migrations to CI', '--forbid-command', 'prisma migrate *', '--global')
    advisor(...add, 'Never run terraform', '--propose', '--global')
  }
  hook('PreToolUse', 'denied', 'npm install')
  hook('PostToolUseFailure', 'red', 'pytest', { error: 'Exit code 1\n=== 1 failed, 2 passed in 0.1s ===' })
  while (advisor('status').pending) await sleep(200)
} finally {
  advisor('stop')
}

// As if a daemon were starting, so that this call stays in the spool.
writeFileSync(join(home, 'start-attempt.txt'), '')
hook('PostToolUse', 'spooled', 'ls', { tool_response: { stdout: 'cart.js' } }, { ADVISOR_HOOK_WAIT: '0.1' })

const OF_THIS_RUN = /(?:token|\/bin|daemon\.\w+|start-attempt\.txt)$/
cpSync(home, target, { recursive: true, errorOnExist: true, force: false, filter: (path) => !OF_THIS_RUN.test(path) })
rmSync(home, { recursive: true })
