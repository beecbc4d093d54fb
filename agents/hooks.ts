import type { HookEnv, HookEvent, HookEventOf, HookOrigin, Reply } from '../toolcall/hook-event.js'
import type { Abilities } from './agent.js'
import { type Fields, text } from './fields.js'
import { ASYNC_VARIABLE, SIGNATURE, VIA_VARIABLE } from './payload.js'
import { AGENTS, agentNamed, withRealShell } from './registry.js'

const OUTLINE_LENGTH = 8192

/** The names of the variables that this folder reads from a hook's environment. */
export const AGENT_VARIABLES = [VIA_VARIABLE, ASYNC_VARIABLE, ...AGENTS.flatMap(({ variables }) => variables)]

/** Whose shell tool this process runs in. Where one agent has started another, the later in the registry is named. */
export function shellOwner(env: HookEnv): { agent: string; session_id?: string } | undefined {
  const owner = AGENTS.findLast(({ shell }) => env[shell.marker])
  return owner && { agent: owner.name, session_id: text(owner.shell.session && env[owner.shell.session]) }
}

/** Nothing if the payload is from no agent that advisor knows, or from one that has borrowed another's hooks. */
export function readEvent(payload: Fields, env: HookEnv): HookEvent | undefined {
  const agent = AGENTS.findLast(({ hooks }) => hooks.recognises(payload))
  const isBorrowed = env[VIA_VARIABLE] && env[VIA_VARIABLE] !== agent?.name
  const event = isBorrowed ? undefined : agent?.hooks.read(payload, env)
  if (event?.kind === 'before-call') event.calls = withRealShell(event.agent, event.calls)
  if (event?.kind === 'after-call') event.calls = withRealShell(event.agent, event.calls)
  if (event?.kind === 'permission-request') event.call = withRealShell(event.agent, [event.call])[0] ?? event.call
  return event && env[ASYNC_VARIABLE] ? { ...event, async: true } : event
}

/** What the model said last, at the end of a turn. */
export const lastMessage = async (event: HookEventOf<'turn-end'>): Promise<string> =>
  event.message || (event.agent_id ? '' : ((await agentNamed(event.agent)?.hooks.lastMessage?.(event)) ?? ''))

/** Of a payload that is too large to parse, the short fields at either end, which name its agent and event. */
export function outlineOf(json: string): Fields {
  const ends = json.slice(0, OUTLINE_LENGTH) + json.slice(-OUTLINE_LENGTH)
  const found = [...ends.matchAll(/[{,]\s*"(\w+)"\s*:\s*"([^"\\]{0,1000})"/g)].map((match) => match.slice(1))
  return Object.fromEntries(found.reverse())
}

export const abilitiesOf = ({ agent }: Pick<HookOrigin, 'agent'>): Abilities =>
  agentNamed(agent)?.abilities ?? {
    ask: false,
    rewrite: false,
    sendBack: false,
    notice: false,
    async: false,
    context: [],
  }

/** Whether this agent can type into a running command without a hook being told what. */
export const hidesTyping = ({ agent }: HookOrigin): boolean => agentNamed(agent)?.shell.hidesTyping === true

/** Whether context in a reply to this event reaches the model. If not, hold it for the next event that carries it. */
export const carriesContext = (event: HookEvent): boolean =>
  !event.async &&
  abilitiesOf(event).context.includes(event.kind) &&
  !agentNamed(event.agent)?.hooks.losesContext?.(event)

/** Agents replace the whole input: a reply with only `command` would lose the call's `timeout`. */
function changedInput(event: HookEvent, changes: Fields): Fields | undefined {
  if (event.kind !== 'before-call' || event.calls.length > 1) return
  const { input } = event.native
  const inputFor = agentNamed(event.agent)?.hooks.inputFor
  const changed = inputFor ? inputFor(changes, input) : changes
  return changed && { ...input, ...changed }
}

const rewritten = (event: HookEvent, changes: Fields) =>
  abilitiesOf(event).rewrite ? changedInput(event, changes) : undefined

/** Whether the agent would run the call with these parameters changed. If not, pause the call instead. */
export const canRewrite = (event: HookEvent, changes: Fields): boolean => rewritten(event, changes) !== undefined

/** The payload that the agent would have sent with these parameters changed, whether or not it can rewrite. */
export function payloadWith(event: HookEvent, payload: Fields, changes: Fields): Fields | undefined {
  const input = changedInput(event, changes)
  return input && { ...payload, [agentNamed(event.agent)?.hooks.inputField ?? 'tool_input']: input }
}

/** The hook's stdout: as much of the reply as this agent takes at this event. */
export function writeReply(event: HookEvent, reply: Reply): string {
  const { ask, sendBack } = abilitiesOf(event)
  const stop = event.kind === 'before-call' ? reply.stop : undefined
  const action = ask && stop?.action === 'ask' ? 'ask' : 'deny'
  const reason = sendBack && event.kind === 'turn-end' ? text(reply.sendBack) : undefined
  const taken: Reply = {
    stop: stop && { action, reason: stop.reason || 'Stopped by advisor.' },
    rewrite: reply.rewrite && !(stop && action === 'deny') ? rewritten(event, reply.rewrite) : undefined,
    sendBack: reason && SIGNATURE + reason.replace(/^advisor:? /, ''),
    context: carriesContext(event) || stop ? text(reply.context) : undefined,
    notice: text(reply.notice),
  }
  return agentNamed(event.agent)?.hooks.write(event, taken) ?? ''
}
