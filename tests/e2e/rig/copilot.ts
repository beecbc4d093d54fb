import { join } from 'node:path'
import { startChatApi } from './chat-api.js'
import { runClient } from './client.js'

export const shell = (command, more = {}) => ({ name: 'bash', input: { command, description: 'Run it', ...more } })

export function copilotEnv(box, url) {
  box.write(join(box.env.HOME, '.copilot/config.json'), { trustedFolders: [box.project] })
  return {
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_MODEL: 'gpt-4.1',
  }
}

/** One headless Copilot CLI session in a sandbox. See `startChatApi` for the script and the result. */
export async function runCopilot(box, script, { prompt = 'Go.', flags = ['--allow-all-tools'], env = {} } = {}) {
  const api = await startChatApi(script)
  try {
    const args = ['-p', prompt, ...flags]
    const { exitCode, stdout, stderr } = await runClient('copilot', args, box, { ...copilotEnv(box, api.url), ...env })
    if (exitCode !== 0) throw new Error(`copilot exited with ${exitCode}: ${stderr}`)
    return { ...api.played, stdout, requests: api.requests }
  } finally {
    api.close()
  }
}
