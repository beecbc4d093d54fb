import type { Proposal } from '../../toolcall/call.js'
import type { ToolUse } from '../../toolcall/parameters.js'
import { amount, type Fields, list, text } from '../fields.js'
import { pathFrom, toolUse } from '../payload.js'

function lineRange({ start_line, end_line, offset, limit }: Fields) {
  const [start, end] = [amount(start_line), amount(end_line)]
  return { offset: start ?? offset, limit: end === undefined ? limit : end - (start ?? 1) + 1 }
}

function useOf(name: string, args: Fields, root?: string): ToolUse {
  const absolute = (path: unknown) => (typeof path === 'string' && path ? pathFrom(root, path) : undefined)
  const [file_path, path] = [absolute(args.file_path ?? args.absolute_path), absolute(args.dir_path ?? args.path)]
  const { command, description, old_string, new_string, content, pattern } = args
  switch (name) {
    case 'run_shell_command':
      return { tool: 'Bash', parameters: { command, description, run_in_background: args.is_background } }
    case 'replace':
      return {
        tool: 'Edit',
        parameters: { file_path, old_string, new_string, replace_all: args.allow_multiple === true },
      }
    case 'write_file':
      return { tool: 'Write', parameters: { file_path, content } }
    case 'read_file':
      return { tool: 'Read', parameters: { file_path, ...lineRange(args) } }
    case 'glob':
      return { tool: 'Glob', parameters: { pattern, path } }
    case 'grep_search':
    case 'search_file_content':
      return {
        tool: 'Grep',
        parameters: {
          pattern,
          path,
          glob: args.include_pattern ?? args.include,
          output_mode: args.names_only ? undefined : 'content',
        },
      }
    case 'write_todos': {
      const todos = list(args.todos).map(({ description, status }) => ({ content: description, status }))
      return { tool: 'TodoWrite', parameters: { todos } }
    }
    case 'web_fetch':
      return { tool: 'WebFetch', parameters: { url: /https?:\/\/\S+/.exec(text(args.prompt) ?? '')?.[0], ...args } }
    case 'google_web_search':
      return { tool: 'WebSearch', parameters: args }
    default:
      return { tool: name, parameters: args }
  }
}

/** One of Gemini's tool uses in the common vocabulary. `root` is the session's folder, which its paths start from. */
export function callOf(name: string, args: Fields, root?: string): Proposal {
  const { tool, parameters } = useOf(name, args, root)
  const folder = tool === 'Bash' ? text(args.dir_path ?? args.directory) : undefined
  return { ...toolUse(tool, parameters), cwd: folder && root ? pathFrom(root, folder) : root }
}

/** The way back: `{ limit: 100 }` for a read from line 21 is `{ start_line: 21, end_line: 120 }`. */
export function inputFor({ offset, limit, ...rest }: Fields, input: Fields): Fields | undefined {
  if (Object.keys(rest).some((name) => name !== 'command')) return undefined
  if (offset === undefined && limit === undefined) return rest
  const [start_line, lines] = [amount(offset ?? input.start_line) || 1, amount(limit ?? lineRange(input).limit)]
  return { start_line, end_line: lines && start_line + lines - 1 }
}

/** Gemini numbers its calls by the clock, so two sessions can share an id. */
export const idOf = (session: string | undefined, callId: string): string => `${session}:${callId}`
