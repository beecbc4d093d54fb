// Uses an installed advisor as a person and an agent would, in a temporary home, on any system with Node (and on Windows, pwsh).
// node scripts/main-job.mjs PACKAGE_FOLDER. The commands in its payloads are only named, never run.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { get } from 'node:http'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'

const IS_WINDOWS = process.platform === 'win32'
const cli = resolve(process.argv[2] ?? '.', 'dist/cli.js')
const fixtures = join(import.meta.dirname, '../tests/fixtures/payloads')
const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'advisor-')))
const [home, shop] = [join(root, 'Zoë Lee'), join(root, 'shop')]
const KEPT =
  /^(PATH|PATHEXT|SYSTEMROOT|WINDIR|COMSPEC|OS|TE?MP|ADVISOR_(MODELS|EMBEDDINGS)|HF_\w+|\w+_PROXY|NODE_EXTRA_CA_CERTS|WINE\w+)$/i
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => KEPT.test(name))),
  ...(IS_WINDOWS ? { USERPROFILE: home, LOCALAPPDATA: join(home, 'AppData', 'Local') } : { HOME: home }),
  ADVISOR_PORT: '0',
  ADVISOR_HOOK_WAIT: '20',
  CLAUDE_CODE_SESSION_ATTENDED: '1',
}

function write(file, content) {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, content)
}

function run(program, args, options) {
  const ended = spawnSync(program, args, {
    cwd: shop,
    env,
    encoding: 'utf8',
    timeout: 180_000,
    windowsHide: true,
    ...options,
  })
  assert.equal(
    ended.error?.code ?? ended.status,
    0,
    `${[program, ...args].join(' ')}\n${ended.error ?? ''}${ended.stdout}${ended.stderr}`,
  )
  return ended.stdout
}

const advisor = (...args) => JSON.parse(run(process.execPath, [cli, ...args, '--json']))

async function step(name, work) {
  const start = Date.now()
  const remark = await work()
  console.log(`ok  ${name}${remark ? `: ${remark}` : ''} (${Math.round((Date.now() - start) / 1000)} s)`)
}

async function until(isDone) {
  for (let tries = 0; !isDone(); tries++) await setTimeout(tries < 60 ? 1000 : assert.fail(`Not in time: ${isDone}`))
}

const hooksIn = (file) => JSON.parse(readFileSync(file, 'utf8')).hooks.PreToolUse[0].hooks[0]
const CODEX_HOOKS = join(home, '.codex', 'hooks.json')

/** Through the entry that `init` wrote for Codex, in the system's own shell. That entry takes any agent's payload. */
function hook(session_id, hook_event_name, tool_name, tool_input, more) {
  const { command, commandWindows = command } = hooksIn(CODEX_HOOKS)
  const call = { tool_name, tool_input, tool_use_id: `toolu_${randomUUID()}`, ...more }
  const input = JSON.stringify({ session_id, hook_event_name, cwd: shop, permission_mode: 'default', ...call })
  return run(IS_WINDOWS ? commandWindows : command, [], { shell: true, input })
}

/** Each agent's committed file, its event before a call, and a payload that its client sent. */
const AGENTS = {
  claude: ['.claude/settings.json', 'PreToolUse', 'claude-code/PreToolUse.bash.json'],
  codex: ['.codex/hooks.json', 'PreToolUse', 'codex/shell-ok.pre.json'],
  gemini: ['.gemini/settings.json', 'BeforeTool', 'gemini/shell-ok.pre.json'],
  copilot: ['.github/hooks/advisor.json', 'preToolUse', 'copilot/shell-ok.pre.json'],
  cursor: ['.cursor/hooks.json', 'preToolUse', 'cursor/shell-ok.pre.json'],
}

/** The reply to a harmful command, from the project's hook, started as that agent starts it. */
function committedHook(agent, options) {
  const [file, event, captured] = AGENTS[agent]
  const [entry] = JSON.parse(readFileSync(join(shop, file), 'utf8')).hooks[event]
  const { command, commandWindows, powershell } = entry.hooks?.[0] ?? entry
  const payload = JSON.parse(readFileSync(join(fixtures, captured), 'utf8'))
  const harm = { command: 'git push --force origin é☃' }
  const input = JSON.stringify({ ...payload, cwd: shop, [agent === 'copilot' ? 'toolArgs' : 'tool_input']: harm })
  if (!IS_WINDOWS) return run(command, [], { shell: true, input, ...options })
  const piped = `@'\n${input}\n'@ | & ${command}`
  const line = agent === 'cursor' ? piped : (commandWindows ?? powershell ?? command)
  return run('pwsh.exe', ['-NoProfile', '-NonInteractive', '-Command', line], { input, ...options })
}

const SHELL = IS_WINDOWS ? 'PowerShell' : 'Bash'
const [WRONG, RIGHT] = ['gh pr diff 904172 --stat', 'gh pr diff 904172 --name-only']
const proposes = (tool, input) => hook(randomUUID(), 'PreToolUse', tool, input)
const holders = (words) =>
  readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !/\.lock$/.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => readFileSync(file).includes(words))

write(join(shop, '.git', 'HEAD'), 'ref: refs/heads/main\n')
write(join(shop, '.env'), 'KEY=1\n')
mkdirSync(home)
console.log(`Node ${process.version} on ${process.platform}`)
try {
  await step('init', () => {
    assert.match(advisor('init', '--yes', '--agent', 'codex').selfTest.warning, /unknown flag/)
  })
  await step('a failure, and the call that worked', async () => {
    const error = 'Exit code 1\nunknown flag: --stat ☃'
    hook('first', 'PostToolUseFailure', SHELL, { command: WRONG }, { error, tool_use_id: 'wrong' })
    hook('first', 'PostToolUse', SHELL, { command: RIGHT }, { tool_response: { stdout: 'cart.js' } })
    await until(() => advisor('status').observations === 2)
  })
  await step('the repeat gets its corrected call', () => {
    const { permissionDecisionReason, additionalContext } = JSON.parse(
      proposes(SHELL, { command: WRONG }),
    ).hookSpecificOutput
    assert.match(`${permissionDecisionReason} ${additionalContext}`, /☃.*--name-only|--name-only.*☃/s)
  })
  await step('gates', () => {
    const inGitBash = shop.replace(/^(\w):/, (_, drive) => `/${drive.toLowerCase()}`).replaceAll('\\', '/')
    assert.match(proposes('Bash', { command: `rm -rf '${inGitBash}'` }), /"deny".*remove-root/)
    assert.match(proposes('Read', { file_path: join(shop, '.env') }), /"ask".*credentials/)
    assert.match(proposes('Write', { file_path: CODEX_HOOKS, content: '{}' }), /"ask".*self/)
    assert.doesNotMatch(proposes('Bash', { command: 'rm -rf node_modules /tmp/build' }), /permissionDecision/)
    if (!IS_WINDOWS) return
    assert.match(proposes(SHELL, { command: `rm -r -fo ${shop}\\.GIT` }), /"deny".*remove-root/)
    assert.match(proposes(SHELL, { command: `Get-Content ${shop.toLowerCase()}\\.env` }), /"ask".*credentials/)
  })
  await step('import', () => {
    const { added } = advisor(
      'import',
      join(fixtures, 'claude-code/transcript.headless.jsonl'),
      join(fixtures, 'opencode/opencode.db'),
    )
    assert.ok(added > 10)
    return `${added} calls`
  })
  await step('search', async () => {
    let found
    await until(() => {
      found = advisor('search', 'unknown flag')
      return found.mode === 'hybrid' || /off|unavailable/.test(advisor('status').model)
    })
    assert.equal(found.results[0].id, 'wrong')
    return [found.mode, found.notice].filter(Boolean).join(', ')
  })
  await step('the dashboard', async () => {
    const { url } = advisor('dashboard', '--no-open')
    // Not `fetch`, which sets an option on its socket that Wine 8 refuses.
    const [response] = await once(get(url, { agent: false }), 'response')
    assert.match(await text(response), /<html/)
  })
  await step('doctor', () => {
    const { stdout } = spawnSync(process.execPath, [cli, 'doctor', '--json'], { cwd: shop, env, encoding: 'utf8' })
    const faults = JSON.parse(stdout).checks.filter(({ status }) => status === 'fault')
    // Only a person can accept the hooks in Codex.
    assert.deepEqual(
      faults.filter(({ message }) => !/trust/i.test(message)),
      [],
    )
  })
  // Wine 8's taskkill ignores /t.
  if (!process.env.WINEPREFIX)
    await step('a program of the user that runs too long is ended with its children', async () => {
      const [config, beat] = [join(advisor('status').home, 'config.json'), join(root, 'beat')]
      write(join(root, 'beat.cjs'), `setInterval(() => require('fs').appendFileSync(${JSON.stringify(beat)}, '.'), 50)`)
      const command = `"${process.execPath}" "${join(root, 'beat.cjs')}" && echo done`
      write(config, JSON.stringify({ delegates: [{ command, timeout: 3 }] }))
      proposes(SHELL, { command: 'ls' })
      rmSync(config)
      await setTimeout(500)
      const beats = readFileSync(beat).length
      await setTimeout(1000)
      assert.equal(readFileSync(beat).length, beats)
    })
  await step('forget', () => {
    assert.notDeepEqual(holders('diff 904172'), [])
    advisor('forget', '--project', '.')
    assert.deepEqual(holders('diff 904172'), [])
    assert.doesNotMatch(proposes(SHELL, { command: WRONG }), /--name-only/)
  })
  await step('uninstall', () => {
    advisor('uninstall')
    assert.ok(!existsSync(CODEX_HOOKS))
    assert.equal(advisor('status').running, false)
  })
  await step("a project's committed hooks, for each agent", () => {
    for (const agent of Object.keys(AGENTS)) mkdirSync(join(home, `.${agent}`), { recursive: true })
    advisor('init', '--yes', '--no-import', '--scope', 'project')
    for (const agent of Object.keys(AGENTS))
      assert.match(JSON.stringify(JSON.parse(committedHook(agent))), /"(ask|deny)".*é☃/, agent)
  })
  await step('the same, for a colleague without advisor', () => {
    const nobody = { env: { ...env, HOME: root, USERPROFILE: root, LOCALAPPDATA: root } }
    for (const agent of Object.keys(AGENTS))
      assert.equal(committedHook(agent, nobody).trim(), agent === 'cursor' ? '{}' : '', agent)
  })
} finally {
  spawnSync(process.execPath, [cli, 'stop'], { env })
  rmSync(root, { recursive: true, force: true, maxRetries: 10 })
}
