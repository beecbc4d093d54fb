import { randomUUID } from 'node:crypto'
import { startStandIn, stringsIn } from './stand-in.js'

/**
 * Plays a script as a Chat Completions API. A step is a call, an array of calls, or a string, which ends the turn.
 * Each of `played.calls` has `seen`: all that the model was sent after its step. A call with `steps` starts a subagent.
 */
export async function startChatApi(script) {
  const played = { calls: [], opening: '' }
  const main = { steps: [...script] }
  const subagents = []

  function nextStep({ tools, messages }) {
    // A request without tools is the client's own, such as for a session's title.
    if (!tools?.length) return 'ok'
    played.opening ||= stringsIn(messages)
    const fresh = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
    for (const call of played.calls)
      if (fresh.some(({ tool_call_id }) => tool_call_id === call.id)) call.seen = stringsIn(fresh)
    const task = stringsIn(messages.filter(({ role }) => role === 'user'))
    const subagent = subagents.find(({ input }) => task.includes(input.prompt))
    if (subagent) subagent.opening ??= stringsIn(messages)
    return (subagent ?? main).steps.shift() ?? 'done'
  }

  function toolCall(step, index) {
    const call = { ...step, id: `call_${randomUUID()}`, steps: step.steps && [...step.steps] }
    played.calls.push(call)
    if (call.steps) subagents.push(call)
    const text = typeof call.input === 'string' ? call.input : JSON.stringify(call.input)
    return { index, id: call.id, type: 'function', function: { name: call.name, arguments: text } }
  }

  const server = await startStandIn((body, url) => {
    if (url !== '/v1/chat/completions') return undefined
    const step = nextStep(body)
    const said = typeof step === 'string' ? { content: step } : { tool_calls: [step].flat().map(toolCall) }
    const [message, finish_reason] = [{ role: 'assistant', ...said }, said.tool_calls ? 'tool_calls' : 'stop']
    const head = { id: randomUUID(), object: 'chat.completion.chunk', created: 1, model: body.model }
    const usage = { prompt_tokens: 10, completion_tokens: 10, total_tokens: 20 }
    if (!body.stream) return { ...head, choices: [{ index: 0, message, finish_reason }], usage }
    return [
      { ...head, choices: [{ index: 0, delta: message, finish_reason: null }] },
      { ...head, choices: [{ index: 0, delta: {}, finish_reason }], usage },
    ]
  })
  return { ...server, played }
}
