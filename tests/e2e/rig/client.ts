import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'

const RUN_TIMEOUT_MS = 240_000

/** The clients that have no entry of their own in `.bin`. */
const PROGRAMS = {
  'claude-2.1.100': 'claude-code-2.1.100/cli.js',
  'claude-2.1.240': 'claude-code-2.1.240/bin/claude.exe',
  claude: '@anthropic-ai/claude-code/bin/claude.exe',
  opencode: 'opencode-linux-x64/bin/opencode',
}

export function clientPath(name) {
  const path = join(import.meta.dirname, '../clients/node_modules', PROGRAMS[name] ?? `.bin/${name}`)
  if (!existsSync(path)) throw new Error(`${name} is not installed: run \`npm ci --prefix tests/e2e/clients\``)
  return path
}

/** Runs a pinned client in the sandbox's project. It inherits nothing but the sandbox's environment. */
export async function runClient(name, args, box, env = {}) {
  const child = spawn(clientPath(name), args, {
    cwd: box.project,
    env: { ...box.env, SHELL: '/bin/bash', ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: RUN_TIMEOUT_MS,
  })
  const [stdout, stderr, [exitCode]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
  return { exitCode, stdout, stderr }
}
