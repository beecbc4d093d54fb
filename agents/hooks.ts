import type { HookEnv, HookEvent, HookOrigin, Reply } from '../toolcall/hook-event.js'
import type { Abilities } from './agent.js'
import { type Fields, text } from './fields.js'
import { SIGNATURE } from './payload.js'
import { AGENTS, agentNamed } from './registry.js'

const OUTLINE_LENGTH = 8192

/** The names of the variables that this folder reads from a hook's environment. */
export const AGENT_VARIABLES = AGENTS.flatMap(({ variables }) => variables)

/** Nothing if the payload is from no agent that advisor knows. */
export const readEvent = (payload: Fields, env: HookEnv): HookEvent | undefined =>
  AGENTS.findLast(({ hooks }) => hooks.recognises(payload))?.hooks.read(payload, env)

/** Of a payload that is too large to parse, the short fields at either end, which name its agent and event. */
export function outlineOf(json: string): Fields {
  const ends = json.slice(0, OUTLINE_LENGTH) + json.slice(-OUTLINE_LENGTH)
  const found = [...ends.matchAll(/[{,]\s*"(\w+)"\s*:\s*"([^"\\]{0,1000})"/g)].map((match) => match.slice(1))
  return Object.fromEntries(found.reverse())
}

export const abilitiesOf = ({ agent }: Pick<HookOrigin, 'agent'>): Abilities =>
  agentNamed(agent)?.abilities ?? { ask: false, rewrite: false, sendBack: false, async: false, context: [] }

/** Whether context in a reply to this event reaches the model. If not, hold it for the next event that carries it. */
export const carriesContext = (event: HookEvent): boolean =>
  abilitiesOf(event).context.includes(event.kind) && !agentNamed(event.agent)?.hooks.losesContext?.(event)

/** Agents replace the whole input: a reply with only `command` would lose the call's `timeout`. */
function rewritten(event: HookEvent, changes: Fields): Fields | undefined {
  if (event.kind !== 'before-call' || event.calls.length > 1 || !event.native || !abilitiesOf(event).rewrite) return
  const { input } = event.native
  const inputFor = agentNamed(event.agent)?.hooks.inputFor
  const changed = inputFor ? inputFor(changes, input) : changes
  return changed && { ...input, ...changed }
}

/** Whether the agent would run the call with these parameters changed. If not, pause the call instead. */
export const canRewrite = (event: HookEvent, changes: Fields): boolean => rewritten(event, changes) !== undefined

/** The hook's stdout: as much of the reply as this agent takes at this event. */
export function writeReply(event: HookEvent, reply: Reply): string {
  const { ask, sendBack } = abilitiesOf(event)
  const stop = event.kind === 'before-call' ? reply.stop : undefined
  const action = ask && stop?.action === 'ask' ? 'ask' : 'deny'
  const reason = sendBack && event.kind === 'turn-end' ? text(reply.sendBack) : undefined
  const taken: Reply = {
    stop: stop && { action, reason: stop.reason || 'Stopped by advisor.' },
    rewrite: reply.rewrite && !(stop && action === 'deny') ? rewritten(event, reply.rewrite) : undefined,
    sendBack: reason && (reason.startsWith(SIGNATURE) ? reason : SIGNATURE + reason),
    context: carriesContext(event) || stop ? text(reply.context) : undefined,
    notice: text(reply.notice),
  }
  return agentNamed(event.agent)?.hooks.write(event, taken) ?? ''
}

/** @deprecated Call the functions above. */
export const adapterFor = (payload: Fields) =>
  readEvent(payload, {}) && {
    read: async (given: Fields, env: HookEnv) => readEvent(given, env) as HookEvent,
    write: writeReply,
    carriesContext,
  }
