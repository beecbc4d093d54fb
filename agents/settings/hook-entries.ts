import { getNodeValue } from 'jsonc-parser'
import { HOOK_TIMEOUT_SECONDS } from '../../settings/schema.js'
import { isRecord } from '../../toolcall/json.js'
import type { Entry, HookCommands, HookLayout, HookOptions } from '../agent.js'
import { type Fields, fields } from '../fields.js'
import { append, type JsonPath, remove, replace, treeOf } from './json-edit.js'

/** A hook's entry, with the `matcher` that goes beside it. */
export type Handler = Fields & { command: string; matcher?: string }

/** Recording takes milliseconds. This only bounds the wait if something is badly wrong. */
const RECORDING_TIMEOUT_SECONDS = 10

export type CommandsAt = (options: HookOptions) => HookCommands

export function handlersFor(events: Record<string, HookOptions>, layout: HookLayout, commandsAt: CommandsAt) {
  const handlerFor = ({ decides, ...options }: HookOptions): Handler => ({
    type: 'command',
    ...commandsAt(options),
    ...layout.timeout(decides ? HOOK_TIMEOUT_SECONDS : RECORDING_TIMEOUT_SECONDS),
    ...options,
  })
  return Object.fromEntries(Object.entries(events).map(([event, options]) => [event, handlerFor(options)]))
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
const pathOf = ({ event, group, index }: Entry): JsonPath =>
  index === undefined ? ['hooks', event, group] : ['hooks', event, group, 'hooks', index]

export function entriesIn(json: string, isOurs: IsOurs): (Entry & { handler: Fields })[] {
  const ours = (handler: Fields, place: Omit<Entry, 'command'>) =>
    typeof handler.command === 'string' && isOurs(handler.command)
      ? [{ ...place, command: handler.command, handler }]
      : []
  return Object.entries(hooksIn(json)).flatMap(([event, groups]) =>
    elements(groups).flatMap((members, group) => [
      ...ours(fields(members), { event, group }),
      ...elements(fields(members).hooks).flatMap((handler, index) => ours(fields(handler), { event, group, index })),
    ]),
  )
}

/** The places for hooks that exist but are empty: `hooks` itself, or events. Removing ours must leave them there. */
export function emptyPlacesIn(json: string): string[] {
  const { hooks } = settingsIn(json)
  const events = Object.entries(fields(hooks))
  if (hooks && events.length === 0) return ['hooks']
  return events.flatMap(([event, groups]) => (elements(groups).length === 0 ? event : []))
}

/** An entry is mended where it stands, so that the user's matcher and longer timeout survive. */
function mended(json: string, entry: Entry & { handler: Fields }, wanted: Fields): string {
  const [path, found] = [pathOf(entry), entry.handler]
  let text = json
  for (const [key, value] of Object.entries(wanted)) {
    const isOutdated = typeof value === 'number' ? Number(found[key]) < value : found[key] !== value
    if (key === 'type' || key === 'async' || !isOutdated) continue
    text = key in found ? replace(text, [...path, key], value) : append(text, path, value, key)
  }
  if ('async' in found && found.async !== wanted.async) text = remove(text, [...path, 'async'])
  return wanted.async && found.async !== true ? append(text, path, true, 'async') : text
}

function withHook(json: string, event: string, wanted: Handler, isOurs: IsOurs, flat?: boolean): string {
  const { matcher, ...handler } = wanted
  const present = entriesIn(json, isOurs).filter((entry) => entry.event === event)
  if (present.length > 0) return present.reduce((text, entry) => mended(text, entry, handler), json)
  // Always last: Codex trusts hooks by their position, so the user's own must not move.
  const [group, { hooks }] = [flat ? wanted : { matcher, hooks: [handler] }, settingsIn(json)]
  if (!isRecord(hooks)) return append(json, [], { [event]: [group] }, 'hooks')
  if (!(event in hooks)) return append(json, ['hooks'], [group], event)
  if (!Array.isArray(hooks[event])) throw new Error(`its "hooks.${event}" is not a list`)
  return append(json, ['hooks', event], group)
}

export const withHooks = (json: string, handlers: Record<string, Handler>, isOurs: IsOurs, flat?: boolean): string =>
  Object.entries(handlers).reduce((text, [event, handler]) => withHook(text, event, handler, isOurs, flat), json)

/** The largest part that holds nothing but this entry, and was not there before it. */
function partFor(json: string, entry: Entry, emptyBefore: string[]): JsonPath {
  const hooks = hooksIn(json)
  const groups = elements(hooks[entry.event])
  if (elements(fields(groups[entry.group]).hooks).length > 1) return pathOf(entry)
  if (groups.length > 1 || emptyBefore.includes(entry.event)) return ['hooks', entry.event, entry.group]
  return Object.keys(hooks).length > 1 || emptyBefore.includes('hooks') ? ['hooks', entry.event] : ['hooks']
}

/** Removes advisor's entries, except those for the `kept` events. */
export function withoutHooks(json: string, isOurs: IsOurs, emptyBefore: string[] = [], kept: string[] = []): string {
  const entry = entriesIn(json, isOurs).findLast(({ event }) => !kept.includes(event))
  return entry ? withoutHooks(remove(json, partFor(json, entry, emptyBefore)), isOurs, emptyBefore, kept) : json
}
