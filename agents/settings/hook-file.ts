import { readFileSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { distFile } from '../../settings/package.js'
import type { HookEnv } from '../../toolcall/hook-event.js'
import type { Agent, HookLayout, HookOptions, Scope, Settings } from '../agent.js'
import { parseFields } from '../fields.js'
import type { Receipt } from './change.js'
import {
  type CommandsAt,
  emptyPlacesIn,
  entriesIn,
  handlersFor,
  type IsOurs,
  settingsIn,
  withHooks,
  withoutHooks,
} from './hook-entries.js'
import { versionOf } from './version.js'

type Events = Record<string, HookOptions>

/** Edits of the text of the file that holds an agent's hooks. No text means no file. */
export interface HookFile {
  read(text: string): Pick<Settings, 'values' | 'entries'>
  /** Leaves the file with advisor's hooks for exactly these events. */
  add(text: string | undefined, commands: CommandsAt, events: Events, receipt?: Receipt): string
  /** Removes those for any other event. */
  prune(text: string, events: Events, receipt?: Receipt): string
  remove(text: string, receipt?: Receipt): string | undefined
  /** What `remove` will need to know of the text before `add`. A file that had our hooks keeps its `earlier` receipt. */
  receipt(text: string | undefined, earlier?: Receipt): Receipt
}

/** A project's file is shared with colleagues, whose versions are unknown. */
export const eventsFor = (agent: Agent, scope: Scope, env: HookEnv): Events =>
  agent.setup.events(scope === 'project' || !agent.setup.versionIn ? undefined : versionOf(agent, env))

function jsonFile(layout: HookLayout, isOurs: IsOurs): HookFile {
  const header = layout.header ?? {}
  const prune: HookFile['prune'] = (text, events, receipt) =>
    withoutHooks(text, isOurs, receipt?.emptyPlaces, Object.keys(events))
  return {
    read: (text) => ({ values: settingsIn(text), entries: entriesIn(text, isOurs) }),
    add(text, commands, events, receipt) {
      const start = text?.trim() ? text : `${JSON.stringify(header, null, 2)}\n`
      return prune(withHooks(start, handlersFor(events, layout, commands), isOurs, layout.flat), events, receipt)
    },
    prune,
    remove(text, receipt) {
      const after = text.trim() ? prune(text, {}, receipt) : text
      const isAsFound = after !== text && receipt?.blank !== undefined && isDeepStrictEqual(parseFields(after), header)
      return isAsFound ? (receipt.blank ?? undefined) : after
    },
    receipt(text, earlier) {
      if (!text?.trim()) return { emptyPlaces: [], blank: text ?? null }
      return (entriesIn(text, isOurs).length > 0 && earlier) || { emptyPlaces: emptyPlacesIn(text) }
    },
  }
}

const COMMAND_LINE = /^const COMMAND = (.*)$/m
const WINDOWS_LINE = /^const WINDOWS_COMMAND = .*$/m

/** A plugin of advisor's own, with the hook's command filled in. */
function scriptFile(script: string, events: Events, isOurs: IsOurs): HookFile {
  function read(text: string) {
    const command = String(parseFields(`{"command": ${COMMAND_LINE.exec(text)?.[1]}}`)?.command)
    const entries = isOurs(command) ? Object.keys(events).map((event) => ({ event, group: 0, command })) : []
    return { values: {}, entries }
  }
  return {
    read,
    add(text, commands) {
      if (text?.trim() && read(text).entries.length === 0) throw new Error("it is not advisor's plugin")
      const { command, windows } = commands({})
      return readFileSync(distFile(script), 'utf8')
        .replace(COMMAND_LINE, () => `const COMMAND = ${JSON.stringify(command)}`)
        .replace(WINDOWS_LINE, () => `const WINDOWS_COMMAND = ${JSON.stringify(windows ?? command)}`)
    },
    prune: (text) => text,
    remove: (text) => (read(text).entries.length > 0 ? undefined : text),
    receipt: (_, earlier) => earlier ?? { emptyPlaces: [] },
  }
}

export const hookFileOf = ({ setup: { layout, events } }: Agent, isOurs: IsOurs): HookFile =>
  'script' in layout ? scriptFile(layout.script, events(), isOurs) : jsonFile(layout, isOurs)
