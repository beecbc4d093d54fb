import { randomBytes } from 'node:crypto'
import { startStandIn, stringsIn } from './stand-in.js'

const newId = (prefix) => `${prefix}_${randomBytes(12).toString('hex')}`
const blocksOf = ({ content }) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content)
const textOf = (content = '') => (typeof content === 'string' ? content : content.map(({ text }) => text).join('\n'))

function streamOf(message, content, stop_reason) {
  const blocks = content.flatMap((block, index) => {
    const [empty, delta] =
      block.type === 'text'
        ? [{ text: '' }, { type: 'text_delta', text: block.text }]
        : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }]
    return [
      { type: 'content_block_start', index, content_block: { ...block, ...empty } },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]
  })
  return [
    { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
    ...blocks,
    { type: 'message_delta', delta: { stop_reason }, usage: message.usage },
    { type: 'message_stop' },
  ]
}

/** Plays a script as Anthropic's Messages API. See `runClaude` for the script, and for what `calls` holds. */
export async function startMessagesApi(script, inputTokens = 10) {
  const played = { calls: [], opening: '' }
  const main = { steps: [...script] }
  const subagents = []

  function noteResults(messages) {
    const fresh = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1).flatMap(blocksOf)
    const context = textOf(fresh.filter(({ type }) => type === 'text'))
    for (const block of fresh) {
      const call = played.calls.find(({ id }) => id === block.tool_use_id)
      const result = textOf(block.content)
      if (call)
        Object.assign(call, { isError: block.is_error === true, result, context, seen: `${result}\n${context}` })
    }
  }

  function nextContent({ tools, messages }) {
    // A request without tools is the client's own, such as for a session's title.
    if (!tools?.length) return [{ type: 'text', text: 'ok' }]
    played.opening ||= stringsIn(messages)
    noteResults(messages)
    const first = blocksOf(messages[0]).map(({ text }) => text)
    const step = (subagents.find(({ prompt }) => first.includes(prompt)) ?? main).steps.shift() ?? 'done'
    if (typeof step === 'string') return [{ type: 'text', text: step }]
    return [step].flat().map(({ name, input, steps }) => {
      const id = newId('toolu')
      if (steps) subagents.push({ prompt: input.prompt, steps: [...steps] })
      played.calls.push({ id, name, input })
      return { type: 'tool_use', id, name, input }
    })
  }

  const server = await startStandIn((body, url) => {
    if (url.split('?')[0] !== '/v1/messages') return undefined
    const content = nextContent(body)
    const stop_reason = content[0].type === 'tool_use' ? 'tool_use' : 'end_turn'
    const usage = { input_tokens: inputTokens, output_tokens: 10 }
    const message = { id: newId('msg'), type: 'message', role: 'assistant', model: body.model, usage }
    return body.stream ? streamOf(message, content, stop_reason) : { ...message, content, stop_reason }
  })
  return { ...server, played }
}
