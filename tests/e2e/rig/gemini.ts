import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { runClient } from './client.js'
import { startStandIn, stringsIn } from './stand-in.js'

export const shell = (command, more = {}) => ({ name: 'run_shell_command', input: { command, ...more } })

const OFFLINE = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
}

function keepOffline(box) {
  const file = join(box.env.HOME, '.gemini/settings.json')
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, JSON.stringify({ ...(existsSync(file) && JSON.parse(readFileSync(file, 'utf8'))), ...OFFLINE }))
}

/**
 * One headless Gemini CLI session in a sandbox, with a scripted model. A step is a call, an array of calls, or a string, which ends the turn.
 * Each of the returned `calls` has `seen`: all that the model was sent after its step.
 */
export async function runGemini(box, script, { prompt = 'Go.' } = {}) {
  keepOffline(box)
  const played = { calls: [], opening: '' }
  const steps = [...script]
  let waiting = []
  const api = await startStandIn(({ contents }, url) => {
    if (!url.includes(':streamGenerateContent')) return undefined
    played.opening ||= stringsIn(contents)
    for (const call of waiting) call.seen = stringsIn(contents.at(-1))
    const next = steps.shift() ?? 'done'
    waiting = (typeof next === 'string' ? [] : [next].flat()).map((step) => ({ ...step }))
    played.calls.push(...waiting)
    const calls = waiting.map(({ name, input }) => ({ functionCall: { name, args: input } }))
    const content = { role: 'model', parts: calls.length > 0 ? calls : [{ text: next }] }
    const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 10, totalTokenCount: 20 }
    return [{ candidates: [{ content, finishReason: 'STOP' }], usageMetadata }]
  })
  try {
    const args = ['-m', 'gemini-2.5-flash', '--approval-mode', 'yolo', '-p', prompt]
    const env = { GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: api.url, GEMINI_CLI_TRUST_WORKSPACE: 'true' }
    const { exitCode, stderr } = await runClient('gemini', args, box, env)
    if (exitCode !== 0) throw new Error(`gemini exited with ${exitCode}: ${stderr}`)
    return { ...played, stderr, requests: api.requests }
  } finally {
    api.close()
  }
}
