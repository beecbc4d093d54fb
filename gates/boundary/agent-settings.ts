import { isDeepStrictEqual } from 'node:util'
import { type ParseError, parse } from 'jsonc-parser'
import { HOOK_KEYS } from '../../agents/index.js'
import { isRecord } from '../../toolcall/json.js'
import { type ToolUse, textOf } from '../../toolcall/parameters.js'
import type { Disk } from '../gate.js'

function hookSettings(text: string): unknown[] | undefined {
  const errors: ParseError[] = []
  const settings: unknown = parse(text, errors)
  if (errors.length || !isRecord(settings)) return undefined
  const env = Object.entries(isRecord(settings.env) ? settings.env : {}).filter(([name]) =>
    /^(ADVISOR_|PATH$|HOME$)/.test(name),
  )
  return [...HOOK_KEYS.map((key) => settings[key]), env]
}

/** The text that an Edit, MultiEdit or Write would leave, where that can be worked out. */
function textAfter({ parameters }: ToolUse, before: string): string | undefined {
  const edits: unknown[] = Array.isArray(parameters.edits) ? parameters.edits : [parameters]
  const apply = (text: string | undefined, edit: unknown) => {
    const { old_string: from, new_string: to, replace_all: all } = isRecord(edit) ? edit : {}
    if (typeof from !== 'string' || typeof to !== 'string' || !text?.includes(from)) return undefined
    return all ? text.split(from).join(to) : text.replace(from, () => to)
  }
  return textOf(parameters.content) ?? edits.reduce(apply, before)
}

/** Whether an edit of an agent's settings file is certain to leave its hooks as they are. */
export function keepsHooks(use: ToolUse, path: string, disk: Disk): boolean {
  // A file that is not there yet has no hooks.
  const { fault, text: before = fault ? undefined : path.endsWith('.toml') ? '' : '{}' } = disk.read(path)
  const after = before === undefined ? undefined : textAfter(use, before)
  if (before === undefined || after === undefined) return false
  if (path.endsWith('.toml')) {
    const fromHooks = (text: string) => text.slice(Math.max(0, text.search(/hooks|$/)))
    return fromHooks(before) === fromHooks(after)
  }
  const kept = hookSettings(after)
  return kept !== undefined && isDeepStrictEqual(kept, hookSettings(before))
}
