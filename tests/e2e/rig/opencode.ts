import { spawn } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'vitest'
import { startChatApi } from './chat-api.js'
import { clientPath, runClient } from './client.js'

export const shell = (command, more = {}) => ({ name: 'bash', input: { command, description: 'Run it', ...more } })

export function opencodeEnv(url, config = {}) {
  const mock = { npm: '@ai-sdk/openai-compatible', options: { baseURL: `${url}/v1` }, models: { scripted: {} } }
  return {
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider: { mock }, model: 'mock/scripted', ...config }),
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    // It would install its plugin types from npm at every first start.
    npm_config_offline: 'true',
  }
}

/** One `opencode run` in a sandbox. See `startChatApi` for the script and the result. */
export async function runOpenCode(box, script, { prompt = 'Go.', config = {} } = {}) {
  const api = await startChatApi(script)
  try {
    const { exitCode, stdout, stderr } = await runClient('opencode', ['run', prompt], box, opencodeEnv(api.url, config))
    if (exitCode !== 0) throw new Error(`opencode exited with ${exitCode}: ${stderr}`)
    return { ...api.played, stdout, stderr, requests: api.requests }
  } finally {
    api.close()
  }
}

/** The same against `opencode serve`, which outlives the turn as the terminal interface does. Ends when the script has one step left. */
export async function serveOpenCode(box, script) {
  const api = await startChatApi(script)
  const options = { cwd: box.project, env: { ...box.env, SHELL: '/bin/bash', ...opencodeEnv(api.url) } }
  const server = spawn(clientPath('opencode'), ['serve', '--port', '0'], options)
  try {
    let said = ''
    server.stdout.on('data', (chunk) => {
      said += chunk
    })
    await expect.poll(() => said).toMatch(/http:\S+\n/)
    await runClient('opencode', ['run', '--attach', /http:\S+/.exec(said)[0], 'Go.'], box, options.env)
    await expect
      .poll(() => api.requests.filter(({ tools }) => tools?.length).length)
      .toBeGreaterThanOrEqual(script.length - 1)
    await sleep(2000)
    return { ...api.played, requests: api.requests }
  } finally {
    server.kill()
    api.close()
  }
}
