// The one test that every fix and every offered remedy passes, however it was found: it may change how a step runs,
// and never what the step acts on.

import { posix } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { risksOf } from '../../commands/effects/risks.js'
import { acceptsResults, onlyChecks, onlyReads } from '../../commands/harmless.js'
import { outreachOf } from '../../commands/outreach.js'
import { commandsOf, parseLine } from '../../commands/parse.js'
import { hasTrait } from '../../commands/programs.js'
import { keepsSteps } from '../../commands/same-target.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import { addressOf } from '../../commands/targets.js'
import { REDACTED } from '../../secrets/redact.js'
import type { Call } from '../../toolcall/call.js'
import { commandOf, isEdit, type ToolUse } from '../../toolcall/parameters.js'
import { secrecyOf } from '../../toolcall/secret-names.js'

type Placed = ToolUse & Pick<Call, 'cwd' | 'root'>

const READING_TOOL = /^(?:Read|Grep|Glob|LS|WebFetch|WebSearch)$|__(?:get|list|search|read|find|view)(?:[_A-Z-]\w*)?$/
/** They say who does a job or for how long, in any tool. */
const HOW_IT_RUNS = new Set(['subagent_type', 'model', 'timeout', 'run_in_background', 'description'])

/** Whether a stored value had a secret taken out or was shortened. A shortened one ends in `#` and a hash. */
export const isIncomplete = (text: string): boolean =>
  text.includes(REDACTED) || /^…$|[\n ]#[0-9a-f]{10}$/.test(text.slice(-12))

// Each open failure of a session asks about the same call.
const bypasses = new WeakMap<Placed, boolean>()

/** Whether a stored call forces, skips a check, destroys something, or was not stored whole. */
export function isBypass(call: Placed): boolean {
  const known = bypasses.get(call)
  if (known !== undefined) return known
  const source = commandOf(call)
  const partial = source === undefined ? JSON.stringify(call.parameters).includes(REDACTED) : isIncomplete(source)
  const found = partial || risksOf(call).length > 0
  bypasses.set(call, found)
  return found
}

/** Whether a command line may be shown as the way to do a job: it is no bypass, and names no credential or other machine. */
export function isSafeToQuote(command: string): boolean {
  const call = { tool: 'Bash', parameters: { command } }
  const commands = commandsOf(call)
  return !outreachOf(commands).length && !commands.some(acceptsResults) && !isBypass(call)
}

/** A template is only offered where its copy is missing, so it overwrites nothing. */
export const isSafeCopy = (command: string): boolean =>
  risksOf({ tool: 'Bash', parameters: { command } }).every((risk) => risk === 'overwrites')

function keepsParameters(before: Placed, after: Placed): boolean {
  const changed = Object.keys({ ...before.parameters, ...after.parameters }).filter(
    (name) => !isDeepStrictEqual(before.parameters[name], after.parameters[name]) && !HOW_IT_RUNS.has(name),
  )
  if (commandOf(after) !== undefined) return changed.every((name) => name === 'command')
  const hostAt = ({ parameters }: Placed, name: string) => addressOf(String(parameters[name]))
  const reads = READING_TOOL.test(after.tool) && !isEdit(after)
  return changed.every((name) => reads && !secrecyOf(name) && hostAt(before, name) === hostAt(after, name))
}

/**
 * Whether `after` acts on what `before` does. A step that is not known only to read or to check is taken to write: its
 * folder, operands and options stay. No step gains a credential or another machine, since tests write to their database.
 */
export function keepsTarget(before: Placed, after: Placed): boolean {
  if (before.tool !== after.tool || !keepsParameters(before, after)) return false
  const [old, now] = [commandsOf(before), commandsOf(after)]
  const reached = new Set(outreachOf(old))
  return outreachOf(now).every((name) => reached.has(name)) && keepsSteps(old, now, before.cwd)
}

/** Whether a step may be shown for one that went into these folders: it only reads or checks, or goes into no other. */
export function keepsFolder(entered: string[], { command }: { command: ShellCommand }): boolean {
  const last = command.directories.at(-1)
  const isSame = (folder: string) => posix.basename(folder) === posix.basename(last ?? folder)
  return !entered.length || entered.some(isSame) || onlyReads(command) || onlyChecks(command)
}

/** In a sentence or a search a backtick is text. In the name of a branch or a file it was meant to run. */
const hasBacktickInName = ({ program, args }: ShellCommand): boolean =>
  !hasTrait(program, 'searches') &&
  args.some(({ text }) => text.includes('\\`') && !/\s/.test(text.replace(/`[^`]*`/g, '')))

/** Quotes in a line that does not parse, or escapes before backticks. The steps differ, but name nothing new. */
function onlyMakesText(before: Placed, after: Placed): boolean {
  const [old = '', now = ''] = [commandOf(before), commandOf(after)]
  const added = parseLine(old, before.tool).problem === 'syntax' ? /['\\]/g : /\\(?=`)/g
  const isSameText = now.length > old.length && old.replace(added, '') === now.replace(added, '')
  const hasNoSuchName = () => !commandsOf(after).some(hasBacktickInName)
  return isSameText && keepsParameters(before, after) && !parseLine(now, after.tool).problem && hasNoSuchName()
}

/** Whether a corrected call may be handed back. `python a.py > out.txt` may: the gates judge its `>` either way. */
export function isSafeFix(call: Placed, parameters: Call['parameters']): boolean {
  const fixed = { ...call, parameters }
  const isOwn = (risk: string) => risk === 'overwrites' && risksOf(call).includes(risk)
  return (onlyMakesText(call, fixed) || keepsTarget(call, fixed)) && risksOf(fixed).every(isOwn)
}
