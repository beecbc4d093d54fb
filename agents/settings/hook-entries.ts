import { getNodeValue } from 'jsonc-parser'
import { isRecord } from '../../toolcall/json.js'
import type { Agent, Entry } from '../agent.js'
import { type Fields, fields } from '../fields.js'
import { append, type JsonPath, remove, replace, treeOf } from './json-edit.js'

// All three agents keep hooks as {"hooks": {"<event>": [{"hooks": [<handler>]}]}}.

export interface Handler {
  type: 'command'
  command: string
  timeout: number
}

/** Recording takes milliseconds. This only bounds the wait if something is badly wrong. */
const RECORDING_TIMEOUT_SECONDS = 10

/** The entry for each event that advisor needs from this agent. */
export function handlersFor({ setup }: Agent, command: string, decidingSeconds: number): Record<string, Handler> {
  const entries = (events: string[], seconds: number) =>
    events.map((event) => [event, { type: 'command', command, timeout: seconds * setup.timeoutUnitsPerSecond }])
  return Object.fromEntries([
    ...entries(setup.decidingEvents, decidingSeconds),
    ...entries(setup.recordingEvents, RECORDING_TIMEOUT_SECONDS),
  ])
}

export type IsOurs = (command: string) => boolean

export function settingsIn(json: string): Fields {
  const settings: unknown = getNodeValue(treeOf(json))
  if (!isRecord(settings)) throw new Error('it holds no JSON object')
  if ('hooks' in settings && !isRecord(settings.hooks)) throw new Error('its "hooks" is not an object')
  return settings
}

const hooksIn = (json: string) => fields(settingsIn(json).hooks)
const elements = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
const pathOf = ({ event, group, index }: Entry): JsonPath => ['hooks', event, group, 'hooks', index]

export const entriesIn = (json: string, isOurs: IsOurs): Entry[] =>
  Object.entries(hooksIn(json)).flatMap(([event, groups]) =>
    elements(groups).flatMap((members, group) =>
      elements(fields(members).hooks).flatMap((handler, index) => {
        const { command, timeout } = fields(handler)
        return typeof command === 'string' && isOurs(command) ? { event, group, index, command, timeout } : []
      }),
    ),
  )

/** The places for hooks that exist but are empty: `hooks` itself, or events. Removing ours must leave them there. */
export function emptyPlacesIn(json: string): string[] {
  const { hooks } = settingsIn(json)
  const events = Object.entries(fields(hooks))
  if (hooks && events.length === 0) return ['hooks']
  return events.flatMap(([event, groups]) => (elements(groups).length === 0 ? event : []))
}

function withHook(json: string, event: string, handler: Handler, isOurs: IsOurs): string {
  const present = entriesIn(json, isOurs).filter((entry) => entry.event === event)
  // An entry is mended where it stands, so that the user's matcher and longer timeout survive.
  if (present.length > 0) {
    return present.reduce((text, entry) => {
      const mended =
        entry.command === handler.command ? text : replace(text, [...pathOf(entry), 'command'], handler.command)
      if (entry.timeout === undefined) return mended
      return Number(entry.timeout) >= handler.timeout
        ? mended
        : replace(mended, [...pathOf(entry), 'timeout'], handler.timeout)
    }, json)
  }
  // Always last: Codex trusts hooks by their position, so the user's own must not move.
  const [group, { hooks }] = [{ hooks: [handler] }, settingsIn(json)]
  if (!isRecord(hooks)) return append(json, [], { [event]: [group] }, 'hooks')
  if (!(event in hooks)) return append(json, ['hooks'], [group], event)
  if (!Array.isArray(hooks[event])) throw new Error(`its "hooks.${event}" is not a list`)
  return append(json, ['hooks', event], group)
}

export const withHooks = (json: string, handlers: Record<string, Handler>, isOurs: IsOurs): string =>
  Object.entries(handlers).reduce((text, [event, handler]) => withHook(text, event, handler, isOurs), json)

/** The largest part that holds nothing but this entry, and was not there before it. */
function partFor(json: string, entry: Entry, emptyBefore: string[]): JsonPath {
  const hooks = hooksIn(json)
  const groups = elements(hooks[entry.event])
  if (elements(fields(groups[entry.group]).hooks).length > 1) return pathOf(entry)
  if (groups.length > 1 || emptyBefore.includes(entry.event)) return ['hooks', entry.event, entry.group]
  return Object.keys(hooks).length > 1 || emptyBefore.includes('hooks') ? ['hooks', entry.event] : ['hooks']
}

export function withoutHooks(json: string, isOurs: IsOurs, emptyBefore: string[] = []): string {
  const entry = entriesIn(json, isOurs).at(-1)
  return entry ? withoutHooks(remove(json, partFor(json, entry, emptyBefore)), isOurs, emptyBefore) : json
}
