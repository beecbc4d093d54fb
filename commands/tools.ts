// What a tool other than a shell runs and touches. Agents and MCP servers add tools all the time, so one that is not
// known is judged by the words of its name and by its arguments.
import { fileOf, isEdit, isShellTool, type ToolUse, textOf } from '../toolcall/parameters.js'
import { withoutBraces } from './globs.js'

/** A file that a tool's call names, as it is written there. */
export interface ToolFile {
  kind: 'read' | 'write' | 'remove'
  path: string
  replaces?: boolean
  /** For a removal that only moves the file. */
  moved?: boolean
  recursive?: boolean
}

const MAX_NAME_LENGTH = 200

/** `mcp__ide__runInTerminal` is `mcp ide run in terminal`. */
const wordsOf = (name: string): string =>
  name
    .slice(-MAX_NAME_LENGTH)
    .replace(/(?<=[a-z])(?=[A-Z])|[\W_]+/g, ' ')
    .toLowerCase()

/** Without the name of an MCP server, which may be any word. */
const ownWords = (tool: string): string => wordsOf(tool.replace(/^mcp__.*__/, ''))

/** The arguments whose names fit, where `workingDirectory` is `working directory`. Lists are taken apart. */
const argumentsLike = (name: RegExp, { parameters }: ToolUse): string[] =>
  Object.entries(parameters).flatMap(([key, value]) =>
    name.test(wordsOf(key)) ? [value].flat().flatMap((one) => textOf(one) || []) : [],
  )

const quote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`

const RUNS = /\b(run|exec|execute|start|spawn|launch|send|write|interact)\b/
const ONLY_LOOKS = /\b(check|assess|advice|advise|explain|search|find|get|list|read|validate|lint|record|report|add)\b/
const TERMINAL = /\b(bash|shell|powershell|terminal|tmux|process|stdin|pty)\b/
const ELSEWHERE = /\b(ssh|remote|container|docker|pods?|sandbox)\b/

function commandIn(use: ToolUse): string | undefined {
  const [program, ...words] = argumentsLike(/^(command|cmd|(command|cmd) ?line|shell command)$/, use)
  if (program) return [program, ...[...words, ...argumentsLike(/^(args|arguments)$/, use)].map(quote)].join(' ')
  const typed = TERMINAL.test(wordsOf(use.tool)) ? /^(commands|script|input|chars|text|keys)$/ : /^commands$/
  // Copilot CLI's `write_bash` spells the keys out.
  return argumentsLike(typed, use).join('\n').replaceAll('{enter}', '\n') || undefined
}

/** The tool in whose language that line is. */
export const shellOf = ({ tool }: ToolUse): string => (/powershell|pwsh/i.test(tool) ? 'PowerShell' : 'Bash')

/** The command line that does what this tool would run. */
export function lineRunBy(use: ToolUse & { branch?: string; root?: string }): string | undefined {
  const { tool, parameters, branch, root = '.' } = use
  if (tool === 'ExitWorktree') {
    // Without the flag, the client itself refuses to lose anything.
    if (parameters.action !== 'remove' || !parameters.discard_changes) return undefined
    return `git worktree remove --force ${quote(root)}${branch ? `; git branch -D ${quote(branch)}` : ''}`
  }
  const name = ownWords(tool)
  const line = ONLY_LOOKS.test(name) && !RUNS.test(name) ? undefined : commandIn(use)
  if (!line) return undefined
  const [folder] = argumentsLike(/^(cwd|work(ing)? ?dir(ectory)?|directory)$/, use)
  const whole = folder ? `cd ${quote(folder)}\n${line}` : line
  const [host] = argumentsLike(/^host ?(name)?$/, use)
  return host || ELSEWHERE.test(wordsOf(tool)) ? `ssh ${quote(host ?? 'host')} ${quote(whole)}` : whole
}

const PATH =
  /^((file|relative|absolute|notebook|dir|directory) ?)?paths?$|^(target )?files?$|^file ?name$|^path in project$/
const SOURCE = /^(source|src|from|old)( (path|file))?$/
const DESTINATION = /^(destination|dest|to|new|target)( (path|file))?$/
/** These name a file to be written, whatever the tool is for. */
const OUTPUT = /^(download|output|out|save( as| to)?) (file ?)?(path|file|name)$/
const CONTENT = /^(contents?|file text|new (string|text|str|content))$/
/** The path is one in a repository or a bucket on a server. */
const ON_SERVER = /^(owner|bucket( name)?|project id)$/

const REPLACES = /\b(write|create|save|overwrite|download)\b/
const CHANGES = /\b(edit|append|replace|insert|patch|update|modify|delete|remove)\b/
const REMOVES = /\b(delete|remove|unlink|rm)\b(?! (lines?|text|symbol|range))/
const SHOWS = /\b(read|view|cat)\b|\bget file (contents?|text)/
/** A header of an agent's patch, or of a unified diff. */
const PATCHED_FILE = /^[ \t]*\*\*\* (?:(Delete)|Add|Update|Move)(?: File| to): (.+)|^\+\+\+ (?:b\/)?([^\t\r\n]+)/gm

const patchedBy = (use: ToolUse): ToolFile[] =>
  argumentsLike(/^(patch( text)?|diff|input)$/, use)
    .flatMap((patch) => [...patch.matchAll(PATCHED_FILE)])
    .map(
      ([, deleted, named, path = named ?? '']): ToolFile => ({ kind: deleted ? 'remove' : 'write', path: path.trim() }),
    )
    .filter(({ path }) => path !== '/dev/null')

function filesByArguments(use: ToolUse): ToolFile[] {
  const name = ownWords(use.tool)
  const as = (key: RegExp, manner: Omit<ToolFile, 'path'>) =>
    argumentsLike(key, use).map((path) => ({ ...manner, path }))
  const outputs = as(OUTPUT, { kind: 'write', replaces: true })
  if (Object.keys(use.parameters).some((key) => ON_SERVER.test(wordsOf(key)))) return outputs
  if (/\b(move|rename|copy)\b.*\b(files?|directory|folder|path)\b/.test(name)) {
    const moved = { kind: 'remove', moved: true, recursive: true } as const
    const left = name.includes('copy') ? [] : [...as(SOURCE, moved), ...as(PATH, moved)]
    return [...left, ...as(DESTINATION, { kind: 'write' })]
  }
  if (REMOVES.test(name))
    return as(PATH, { kind: 'remove', recursive: use.parameters.recursive === true || /dir|folder/.test(name) })
  if (SHOWS.test(name) && !CHANGES.test(name))
    return [...outputs, ...as(PATH, { kind: 'read' }), ...as(/^include$/, { kind: 'read' })]
  const hasContent = argumentsLike(CONTENT, use).length > 0 && !ONLY_LOOKS.test(name)
  if (!hasContent && !REPLACES.test(name) && !CHANGES.test(name)) return outputs
  const replaces = REPLACES.test(name) && !/dir|folder/.test(name) && use.parameters.mode !== 'append'
  return [...outputs, ...as(PATH, { kind: 'write', replaces }), ...patchedBy(use)]
}

/** `*.js,.env`, `*.js .env` and `{a.js,.env}` each hold two. Those with `!` only leave files out. */
const globsIn = (list: string): string[] =>
  list
    .split(/\s+/)
    .flatMap(withoutBraces)
    .flatMap((globs) => globs.split(','))
    .filter((glob) => glob && !glob.startsWith('!'))

export function filesOfTool(use: ToolUse): ToolFile[] {
  const { tool, parameters } = use
  if (isShellTool(tool)) return []
  const path = fileOf(use) ?? textOf(parameters.path)
  const named = (manner: Omit<ToolFile, 'path'>) => (path ? [{ ...manner, path }] : [])
  if (isEdit(use)) return named({ kind: parameters.delete === true ? 'remove' : 'write', replaces: tool === 'Write' })
  if (tool !== 'Grep') return filesByArguments(use)
  if (parameters.output_mode !== 'content') return []
  // A search's glob is judged by its name alone, as `.env*` is one for credentials and `*` is not.
  const picked = argumentsLike(/^glob$/, use).flatMap(globsIn)
  return [
    ...named({ kind: 'read' }),
    ...picked.map((glob) => ({ kind: 'read' as const, path: `${path ?? '.'}/${glob}` })),
  ]
}
