import { hash } from 'node:crypto'
import type { Outcome } from '../../toolcall/observation.js'
import { isShellTool, type ToolUse } from '../../toolcall/parameters.js'
import { amount, type Fields, parseFields, text } from '../fields.js'
import { patchToolUses } from '../patch.js'
import { exited, type Result, showsFiles, toolPath, toolUse } from '../payload.js'

/** Older versions send the arguments as a string of JSON, and a patch is a plain string. */
export const argsOf = (given: unknown): Fields =>
  typeof given === 'string' ? (parseFields(given) ?? { input: given }) : { ...(given as Fields) }

/** One of Copilot's tool uses in the common vocabulary. A patch gives one for each file, and a search for each path. */
export function usesOf(name: string, args: Fields, cwd?: string): ToolUse[] {
  const file_path = toolPath(cwd, args.path)
  const [path, ...otherPaths] = [args.paths ?? args.path].flat().map((one) => toolPath(cwd, one))
  const { command, description, pattern, glob, output_mode } = args
  switch (name) {
    case 'bash':
    case 'powershell': {
      const run_in_background = args.mode === 'async' || undefined
      return [toolUse(name === 'bash' ? 'Bash' : 'PowerShell', { command, description, run_in_background })]
    }
    case 'view': {
      const [first, last] = [args.view_range].flat().map(amount)
      return [toolUse('Read', { file_path, offset: first, limit: first && last && last - first + 1 })]
    }
    case 'create':
      return [toolUse('Write', { file_path, content: args.file_text })]
    case 'edit':
      return [toolUse('Edit', { file_path, old_string: args.old_str, new_string: args.new_str, replace_all: false })]
    // Older versions have one tool for those three, and say which in `command`.
    case 'str_replace_editor':
      return usesOf(command === 'view' || command === 'create' ? command : 'edit', args, cwd)
    case 'apply_patch':
      return patchToolUses(args.input ?? args.patch, cwd)
    case 'grep':
    case 'rg':
      return [path, ...otherPaths].map((one) => toolUse('Grep', { pattern, path: one, glob, output_mode }))
    case 'glob':
      return [toolUse('Glob', { pattern, path })]
    case 'web_fetch':
      return [toolUse('WebFetch', args)]
    case 'task':
      return [toolUse('Task', { description, prompt: args.prompt, subagent_type: args.agent_type })]
    default:
      return [toolUse(name, args)]
  }
}

/** The way back: `{ limit: 100 }` for a view from line 21 is `{ view_range: [21, 120] }`. */
export function inputFor({ offset, limit, ...rest }: Fields, input: Fields): Fields | undefined {
  if (Object.keys(rest).some((name) => name !== 'command')) return undefined
  if (offset === undefined && limit === undefined) return rest
  const [first, lines] = [amount(offset ?? [input.view_range].flat()[0]) || 1, amount(limit)]
  return { view_range: [first, lines ? first + lines - 1 : -1] }
}

/** Hooks get no call id. The time of the hook before a call is in the transcript too, and one reply's calls share it. */
export function idOf(session: string | undefined, time: unknown, args: Fields): string {
  const sorted = JSON.stringify(Object.entries(args).sort())
  return `${session}:${time}:${hash('sha1', sorted).slice(0, 8)}`
}

/** On a busy machine the transcript's time is a millisecond or two later than the hook's. No model answers this fast. */
const MAX_LAG_MS = 40

export function earlierIds(id: string): string[] {
  const [, session, time, rest] = /^(.*):(\d{13}):([^:]+)$/.exec(id) ?? []
  return time ? Array.from({ length: MAX_LAG_MS }, (_, at) => `${session}:${Number(time) - at - 1}:${rest}`) : []
}

const EXIT_LINE = /\n?<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>\s*$/

/** Copilot calls a command a success whatever its exit code, which stands on the result's last line. */
export function returnedResult(tool: string, told: string): Result {
  if (!isShellTool(tool)) return { outcome: 'SUCCESS', output: showsFiles(tool) ? '' : told }
  const [line, code] = EXIT_LINE.exec(told.slice(-200)) ?? []
  return line ? exited(Number(code), told.slice(0, -line.length)) : { outcome: 'UNKNOWN', output: told }
}

const NOT_RUN: Record<string, Outcome> = { denied: 'BLOCKED', rejected: 'REFUSED', aborted: 'CANCELLED' }

export const failedResult = (message: unknown, code?: unknown): Result => ({
  outcome: (Object.hasOwn(NOT_RUN, String(code)) && NOT_RUN[String(code)]) || 'FAILURE',
  output: text(message) ?? 'Failed',
})
