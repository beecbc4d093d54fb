import { randomUUID } from 'node:crypto'
import { runClient } from './client.js'
import { startStandIn, stringsIn } from './stand-in.js'

export const shell = (cmd, more = {}) => ({ name: 'exec_command', input: { cmd, ...more } })
export const patch = (...lines) => ({
  name: 'apply_patch',
  input: `*** Begin Patch\n${lines.join('\n')}\n*** End Patch\n`,
})

/** Most models write JavaScript that calls the tools. This one calls them directly. */
export const DIRECT_MODEL = 'gpt-5.5'

function itemFor({ name, input }, call_id, model) {
  if (model !== DIRECT_MODEL) {
    return {
      type: 'custom_tool_call',
      call_id,
      name: 'exec',
      input: `text(await tools.${name}(${JSON.stringify(input)}))`,
    }
  }
  return typeof input === 'string'
    ? { type: 'custom_tool_call', call_id, name, input }
    : { type: 'function_call', call_id, name, arguments: JSON.stringify(input) }
}

export const codexSettings = (url, model) =>
  [
    `model="${model}"`,
    'model_provider="mock"',
    `model_providers.mock={name="mock",base_url="${url}/v1",env_key="MOCK_KEY",wire_api="responses"}`,
    'check_for_update_on_startup=false',
    'analytics.enabled=false',
    'feedback.enabled=false',
    'features.plugins=false',
    'features.apps=false',
  ].flatMap((setting) => ['-c', setting])

/**
 * One `codex exec` session in a sandbox, with a scripted model that makes one call a reply.
 * Each of the returned `calls` has `seen`: all that the model was sent after it.
 */
export async function runCodex(
  box,
  script,
  { model = 'gpt-6.3-astra', trust = true, flags = [], prompt = 'Go.' } = {},
) {
  const played = { calls: [], opening: '' }
  const steps = [...script]
  const api = await startStandIn(({ input }, url) => {
    if (url !== '/v1/responses') return undefined
    const last = played.calls.at(-1)
    if (last) last.seen = stringsIn(input.slice(input.findIndex(({ call_id }) => call_id === last.id) + 1))
    else played.opening ||= stringsIn(input)
    const [next = 'done', id] = [steps.shift(), `call_${randomUUID()}`]
    const step = next.name && next
    if (step) played.calls.push({ id, ...step })
    const done = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: next }] }
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: step ? itemFor(step, id, model) : done },
      {
        type: 'response.completed',
        response: { id, usage: { input_tokens: 10, output_tokens: 10, total_tokens: 20 } },
      },
    ]
  })
  try {
    const hooks = trust ? ['--dangerously-bypass-hook-trust'] : []
    const args = ['exec', ...codexSettings(api.url, model), ...hooks, '-s', 'workspace-write', ...flags, prompt]
    const { exitCode, stderr } = await runClient('codex', args, box, { MOCK_KEY: 'dummy' })
    if (exitCode !== 0) throw new Error(`codex exited with ${exitCode}: ${stderr}`)
    return { ...played, stderr, requests: api.requests }
  } finally {
    api.close()
  }
}
