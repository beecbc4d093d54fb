import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { runClient } from './client.js'
import { startMessagesApi } from './messages-api.js'

export const tool = (name, input) => ({ name, input })
export const bash = (command, more = {}) => tool('Bash', { command, ...more })

/** A call of the Agent tool, whose subagent plays a script of its own. */
export const subagent = (prompt, steps) => ({
  ...tool('Agent', { description: prompt, prompt, subagent_type: 'general-purpose', run_in_background: false }),
  steps,
})

export function claudeEnv(box, url) {
  const scratch = join(box.env.HOME, 'claude-tmp')
  mkdirSync(scratch, { recursive: true })
  return {
    CLAUDE_CONFIG_DIR: join(box.env.HOME, '.claude'),
    CLAUDE_CODE_TMPDIR: scratch,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_ERROR_REPORTING: '1',
    DISABLE_AUTOUPDATER: '1',
  }
}

/**
 * One headless session of the real Claude Code in a sandbox, with a scripted model.
 *
 * Each step of the script is one reply: a call, an array of calls, or a string, which ends the turn.
 * Each of the returned `calls` has `id`, `result`, `isError`, `context` (text sent along with the result) and `seen`
 * (both). `opening` is what the model was sent before its first reply. `events` is the client's stream of JSON.
 */
export async function runClaude(box, script, options = {}) {
  const { allow = 'Bash,Edit,Write', mode = 'manual', flags = [], env = {}, prompt = 'Go.', inputTokens } = options
  const client = options.version ? `claude-${options.version}` : 'claude'
  const api = await startMessagesApi(script, inputTokens)
  try {
    const permissions = ['--permission-mode', mode, ...(allow ? ['--allowedTools', allow] : [])]
    const args = ['-p', prompt, '--output-format', 'stream-json', '--verbose', ...permissions, ...flags]
    const { exitCode, stdout, stderr } = await runClient(client, args, box, { ...claudeEnv(box, api.url), ...env })
    if (exitCode !== 0) throw new Error(`claude exited with ${exitCode}: ${stderr || stdout.slice(-2000)}`)
    const events = stdout.split('\n').flatMap((line) => (line.startsWith('{') ? JSON.parse(line) : []))
    return { ...api.played, events, sessionId: events.at(-1).session_id, requests: api.requests }
  } finally {
    api.close()
  }
}

/** A subcommand, such as `plugin validate`. Nothing listens on its API's port. */
export const claudeCommand = (box, ...args) => runClient('claude', args, box, claudeEnv(box, 'http://127.0.0.1:1'))
