import type { FinishedCall, ProposedCall } from '../../toolcall/hook-event.js'
import type { Outcome } from '../../toolcall/observation.js'
import type { ToolUse } from '../../toolcall/parameters.js'
import { amount, contentText, type Fields, fields, list, text } from '../fields.js'
import { patchToolUses } from '../patch.js'
import {
  callsOf,
  exited,
  type Place,
  pathFrom,
  type Result,
  showsFiles,
  toolPath,
  toolUse,
  withoutHookContext,
} from '../payload.js'

/** Starts the error that the plugin throws, by which an import knows that the call never ran. */
export const STOPPED = 'Stopped by a hook: '

const NOT_RUN: [RegExp, Outcome][] = [
  [new RegExp(`^${STOPPED}|^The user has specified a rule which prevents`), 'BLOCKED'],
  [/^Tool execution aborted|User aborted the command/, 'CANCELLED'],
]

const RENAMED: Record<string, string> = {
  todowrite: 'TodoWrite',
  webfetch: 'WebFetch',
  websearch: 'WebSearch',
  task: 'Task',
}

const editOf = ({ oldString, newString, replaceAll }: Fields): Fields => ({
  old_string: oldString,
  new_string: newString,
  replace_all: replaceAll === true,
})

function usesOf(name: string, args: Fields, cwd?: string): ToolUse[] {
  const [file_path, path] = [toolPath(cwd, args.filePath), toolPath(cwd, args.path)]
  const { command, description, timeout, offset, limit, content, pattern } = args
  switch (name) {
    case 'bash':
      return [toolUse('Bash', { command, description, timeout })]
    case 'read':
      return [toolUse('Read', { file_path, offset, limit })]
    case 'write':
      return [toolUse('Write', { file_path, content })]
    case 'edit':
      return [toolUse('Edit', { file_path, ...editOf(args) })]
    case 'multiedit':
      return [toolUse('MultiEdit', { file_path, edits: list(args.edits).map(editOf) })]
    case 'patch':
    case 'apply_patch':
      return patchToolUses(args.patchText, cwd)
    case 'grep':
      return [toolUse('Grep', { pattern, path, glob: args.include, output_mode: 'content' })]
    case 'glob':
      return [toolUse('Glob', { pattern, path })]
    case 'skill':
      return [toolUse('Skill', { skill: args.name })]
    default:
      return [toolUse((Object.hasOwn(RENAMED, name) && RENAMED[name]) || name, args)]
  }
}

/** One of OpenCode's tool uses in the common vocabulary. A patch gives one call for each file. */
export function proposed({ tool, callID }: Fields, args: Fields, place: Place): ProposedCall[] {
  const [name, workdir] = [text(tool), text(args.workdir)]
  const cwd = workdir && name === 'bash' ? pathFrom(place.cwd, workdir) : place.cwd
  // Some model providers number their calls from 1 in every session.
  const id = `${place.agent_id ?? place.session_id}:${text(callID)}`
  return name ? callsOf(id, usesOf(name, args, place.cwd), { ...place, cwd }) : []
}

const REFUSAL = /^(?:Error: )?The user rejected permission to use this specific tool call(\.$)?/
const OWN_TOOL = /^(?:Bash|Read|Write|Edit|MultiEdit|Grep|Glob|Skill|TodoWrite|WebFetch|WebSearch|Task)$/

/** An MCP server's error is stored in the same field as OpenCode's, so words after the sentence may be the server's. */
function isRefusal(tool: string, error: unknown): boolean {
  const sentence = REFUSAL.exec(text(error) ?? '')
  return Boolean(sentence && (sentence[1] || OWN_TOOL.test(tool)))
}

function resultOf(tool: string, { output, error, metadata }: Fields): Result {
  const told = withoutHookContext(error ?? output)
  const code = amount(fields(metadata).exit)
  const notRun = (error || code === undefined) && NOT_RUN.find(([wording]) => wording.test(told))?.[1]
  if (isRefusal(tool, error)) return { outcome: 'REFUSED', output: told }
  if (error) return { outcome: notRun || 'FAILURE', output: told }
  if (tool !== 'Bash') return { outcome: 'SUCCESS', output: showsFiles(tool) ? '' : contentText(told) }
  const printed = told.replace(/^\(no output\)/, '')
  if (code !== undefined) return exited(code, printed)
  const limit = /terminated command after exceeding timeout (\d+ ms)/.exec(printed)?.[1]
  const before = printed.replace(/\s*<(shell|bash)_metadata>.*/s, '')
  if (limit) return { outcome: 'FAILURE', output: `Command timed out after ${limit}\n${before}`.trimEnd() }
  return { outcome: notRun || 'UNKNOWN', output: before }
}

/** A tool part, as the plugin reports it and as the database holds it. */
export function finished(part: Fields, place: Place): FinishedCall[] {
  const state = fields(part.state)
  const { start, end } = fields(state.time)
  const duration_ms = amount(Number(end) - Number(start))
  return proposed(part, fields(state.input), place).map((call) => ({
    ...call,
    ...resultOf(call.tool, state),
    agent: 'opencode',
    duration_ms,
  }))
}

/** These have the same names in OpenCode's tools. */
export const inputFor = (changes: Fields): Fields | undefined =>
  Object.keys(changes).every((name) => /^(command|timeout|offset|limit)$/.test(name)) ? changes : undefined
