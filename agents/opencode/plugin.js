// Written by `advisor init`. Passes OpenCode's events to advisor's hook, and acts on its replies.
import { spawn } from 'node:child_process'

const COMMAND = 'advisor hook'
const WINDOWS_COMMAND = 'advisor hook'

const PATIENCE_MS = 120_000
/** `opencode run` exits when its turn ends. */
const unattended = process.argv.includes('run')

/** Whatever goes wrong, the reply is empty and OpenCode carries on. */
function ask(payload) {
  return new Promise((resolve) => {
    const options = { shell: true, stdio: ['pipe', 'pipe', 'ignore'], timeout: PATIENCE_MS, windowsHide: true }
    const child = spawn(process.platform === 'win32' ? WINDOWS_COMMAND : COMMAND, options)
    const chunks = []
    child.on('error', () => resolve('{}')).on('close', () => resolve(Buffer.concat(chunks).toString()))
    child.stdout.on('data', (chunk) => chunks.push(chunk))
    child.stdin.on('error', () => {}).end(JSON.stringify(payload))
  })
    .then(JSON.parse)
    .catch(() => ({}))
}

export async function Advisor({ client, directory }) {
  // The user's plugin and a project's are both loaded.
  globalThis.advisorPlugins ??= new WeakSet()
  if (globalThis.advisorPlugins.has(client)) return {}
  globalThis.advisorPlugins.add(client)

  const sessions = new Map()
  /** OpenCode does not wait for its events' handlers, but the next call should be judged with their news. */
  let reporting = Promise.resolve()

  async function sessionOf(id) {
    if (!sessions.has(id)) {
      const found = await client.session.get({ path: { id } }).catch(() => undefined)
      const parent = found?.data?.parentID && (await sessionOf(found.data.parentID))
      const ids = parent ? { session_id: parent.ids.session_id, agent_id: id } : { session_id: id }
      if (!sessions.has(id)) sessions.set(id, { ids, held: [] })
    }
    return sessions.get(id)
  }

  async function send(session, opencode_event, fields) {
    const reply = await ask({ opencode_event, ...session.ids, cwd: directory, unattended, ...fields })
    if (reply.context) session.held.push(reply.context)
    if (reply.notice) client.tui.showToast({ body: { message: reply.notice, variant: 'info' } }).catch(() => {})
    return reply
  }

  /** Context can only go with a message or a result, so it waits for the next one. */
  const release = (session) => session.held.splice(0).join('\n\n')

  async function report({ type, properties: { sessionID, part } }) {
    const session = await sessionOf(part?.sessionID ?? sessionID)
    if (type === 'session.compacted') return send(session, 'session-start', { source: 'compact' })
    if (part) return send(session, 'failed', { tool: part.tool, callID: part.callID, state: part.state })
    const { said: message, turn } = session
    session.said = undefined
    const { sendBack } = await send(session, 'idle', { message })
    if (sendBack)
      await client.session.promptAsync({
        path: { id: sessionID },
        body: { ...turn, parts: [{ type: 'text', text: sendBack }] },
      })
  }

  return {
    async 'chat.message'({ sessionID }, { message, parts }) {
      const session = await sessionOf(sessionID)
      const { agent_id } = session.ids
      if (!session.turn) await send(session, agent_id ? 'subagent-start' : 'session-start')
      session.turn = { agent: message.agent, model: message.model }
      const prompt = parts.flatMap((part) => (part.type === 'text' && !part.synthetic ? part.text : [])).join('\n')
      if (!agent_id) await send(session, 'prompt', { prompt })
      const [text, id] = [release(session), `prt_${message.id.slice('msg_'.length)}advisor`]
      if (text) parts.push({ id, sessionID, messageID: message.id, type: 'text', text, synthetic: true })
    },

    async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
      await reporting
      const session = await sessionOf(sessionID)
      const reply = await send(session, 'before', { tool, callID, args })
      if (reply.deny) throw new Error(reply.deny)
      Object.assign(args, reply.args)
    },

    async 'tool.execute.after'({ tool, sessionID, callID, args }, result) {
      const session = await sessionOf(sessionID)
      // An MCP tool answers with blocks.
      const blocks = Array.isArray(result?.content) ? result.content : undefined
      const state = { input: args, output: blocks ?? result?.output, metadata: { exit: result?.metadata?.exit } }
      await send(session, 'after', { tool, callID, state: { ...state, error: result?.isError ? blocks : undefined } })
      const text = result && release(session)
      if (text && blocks) blocks.push({ type: 'text', text })
      else if (text) result.output = `${result.output}\n\n<hook_context>\n${text}\n</hook_context>`
    },

    async 'experimental.text.complete'({ sessionID }, { text }) {
      const session = await sessionOf(sessionID)
      session.said = text
    },

    async event({ event }) {
      const hasFailed = event.type === 'message.part.updated' && event.properties.part.state?.status === 'error'
      if (!hasFailed && event.type !== 'session.idle' && event.type !== 'session.compacted') return
      reporting = reporting.then(() => report(event)).catch(() => {})
      await reporting
    },
  }
}
