import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, vi } from 'vitest'
import { clientOf, settledPing } from '../../client/connect.js'
import { spawnDaemon } from '../../client/spawn.js'
import { stopDaemon } from '../../client/stop.js'
import { answers, waitUntil } from '../../client/transport.js'
import { hookCommand } from '../../hook/command.js'
import { installLauncher } from '../../hook/launcher.js'
import { pathsFor } from '../../settings/paths.js'
import { temporaryFolder, userVariables } from './system.js'

export const PACKAGE = resolve(import.meta.dirname, '../..')
export const CLI = join(PACKAGE, 'dist/cli.js')
/** One model cache for all tests, filled by the global setup. */
export const MODELS = pathsFor().models

let calls = 0

/** Runs a program to its end. */
export async function run(program, args, { input = '', ...options } = {}) {
  const child = spawn(program, args, options)
  child.stdin.on('error', () => {}).end(input)
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
  return { code, stdout, stderr }
}

/**
 * A user's machine in a temporary folder: HOME, ADVISOR_HOME and a git repository named `shop`, with the built product.
 * Its daemon is stopped and the folder removed when the test ends; outside a test, pass `keep` and call `dispose`.
 * The model is off unless `embeddings` is set.
 */
export function sandbox({
  embeddings = false,
  env: extra = {},
  config = undefined,
  homeName = 'advisor',
  keep = false,
} = {}) {
  const root = temporaryFolder()
  const [userHome, project] = [join(root, 'home'), join(root, 'shop')]
  const env = {
    ...userVariables(userHome),
    ADVISOR_HOME: join(root, homeName),
    ADVISOR_MODELS: MODELS,
    ADVISOR_PORT: '0',
    // So that no test depends on how busy the machine is.
    ADVISOR_HOOK_WAIT: '20',
    ...(!embeddings && { ADVISOR_EMBEDDINGS: 'off' }),
    ...extra,
  }
  const paths = pathsFor(env)
  for (const folder of [userHome, project]) mkdirSync(folder)
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']

  const box = {
    root,
    userHome,
    project,
    env,
    paths,
    /** The daemon's routes, over its socket. Something has to have started it. */
    client: clientOf(paths),

    git: (...args) =>
      execFileSync('git', [...identity, ...args], { cwd: project, env, encoding: 'utf8', stdio: 'pipe' }),

    /** Writes a file, relative to the project. Anything but text is written as JSON. */
    write(file, content) {
      const path = resolve(project, file)
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content))
      return path
    },

    configure: (settings) => box.write(paths.config, settings),

    /** `advisor …`, in the project unless `cwd` says otherwise. */
    cli: (args, options = {}) =>
      run(process.execPath, [CLI, ...args], { cwd: project, ...options, env: { ...env, ...options.env } }),

    /** `advisor … --json`, which must succeed. */
    async json(args, options = {}) {
      const { code, stdout, stderr } = await box.cli([...args, '--json'], options)
      expect(code, stderr).toBe(0)
      return JSON.parse(stdout)
    },

    /** Starts the daemon with a port, and gives its status: `advisor start`, without a process for the command. */
    async start() {
      if (!(await settledPing(paths))) {
        const daemon = spawnDaemon(paths, env)
        await waitUntil(async () => Boolean(daemon.exitCode) || (await answers(paths, 2000)), 60_000)
      }
      await box.client.post('/listen', { port: Number(env.ADVISOR_PORT), token: env.ADVISOR_TOKEN })
      return box.client.get('/status')
    },

    /** Only a hung daemon needs the `stop` command. */
    async stop() {
      if (await settledPing(paths)) await stopDaemon(paths).catch(() => {})
      else if (existsSync(paths.daemonInfo)) await box.cli(['stop'], { cwd: root })
    },

    /** Runs the installed hook command on raw input. */
    rawHook(input, options = {}) {
      if (!existsSync(paths.launcher)) installLauncher(paths, { env: userVariables(userHome) })
      return run(hookCommand(paths), [], { shell: true, cwd: project, input, env: { ...env, ...options.env } })
    },

    /** Sends a Claude Code event through the installed hook, with a person present. Gives the reply, if there is one. */
    async hook(event, fields = {}, options = {}) {
      const payload = {
        session_id: 's1',
        transcript_path: join(root, 'none.jsonl'),
        cwd: project,
        permission_mode: 'default',
        hook_event_name: event,
        ...fields,
      }
      const { stdout } = await box.rawHook(JSON.stringify(payload), {
        env: { CLAUDE_CODE_SESSION_ATTENDED: '1', ...options.env },
      })
      return stdout ? JSON.parse(stdout) : undefined
    },

    /** PreToolUse of a shell command. */
    before: (command, fields = {}, options = {}) =>
      box.hook(
        'PreToolUse',
        { tool_name: 'Bash', tool_input: { command }, tool_use_id: `toolu_${++calls}`, ...fields },
        options,
      ),

    /** Records a call by `POST /observations`, as a success in the project unless it says otherwise. */
    observe: (report) =>
      box.client.post('/observations', { tool: 'Bash', outcome: 'SUCCESS', cwd: project, ...report }),

    indexed: () =>
      vi.waitUntil(async () => !(await box.client.get('/health')).pending, { timeout: 100_000, interval: 50 }),

    /** All observations, as `advisor export` prints them. */
    async exported(...flags) {
      if (!(await settledPing(paths))) spawnDaemon(paths, env)
      await waitUntil(() => answers(paths, 2000), 60_000)
      await box.client.get('/status')
      const lines = await Readable.from(box.client.lines('GET', '/export', { all: flags.includes('--all') })).toArray()
      return lines.filter(Boolean).map((line) => JSON.parse(line))
    },

    /** The files under ADVISOR_HOME that hold this text. */
    filesHolding: (needle) =>
      readdirSync(paths.home, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name))
        .filter((file) => existsSync(file) && readFileSync(file).includes(needle)),

    async dispose() {
      await box.stop()
      rmSync(root, { recursive: true, force: true, maxRetries: 10 })
    },
  }
  // What `git init` makes, without the cost of a process.
  for (const folder of ['objects', 'refs/heads', 'hooks', 'info'])
    mkdirSync(join(project, '.git', folder), { recursive: true })
  box.write('.git/HEAD', 'ref: refs/heads/main\n')
  box.write('.git/config', '[core]\n\trepositoryformatversion = 0\n')
  if (config) box.configure(config)
  if (!keep) onTestFinished(box.dispose)
  return box
}
