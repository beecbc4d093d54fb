// What a tool other than a shell runs and touches. Agents and MCP servers add tools all the time, so one that is not
// known is judged by the words of its name and by its arguments.
import { singleQuoted } from '../platform/shell-words.js'
import { isRecord } from '../toolcall/json.js'
import { fileOf, isEdit, isShellTool, type ToolUse, textOf } from '../toolcall/parameters.js'
import { withoutBraces } from './globs.js'
import { isCmdlet } from './powershell/cmdlets.js'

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

const NESTING = /^(params|parameters|arguments|args|input|request|commands|steps|files|edits|changes|operations)$/

/** `{ files: [{ path }, { path }] }` is a call for each entry, with the arguments that stand beside the list. */
function partsOf<Use extends ToolUse>(use: Use): Use[] {
  const entries = Object.entries(use.parameters)
  const inner = entries.flatMap(([key, value]) => (NESTING.test(key) ? [value].flat().filter(isRecord) : []))
  const beside = Object.fromEntries(entries.filter(([, value]) => typeof value !== 'object'))
  return [use, ...inner.map((own) => ({ ...use, parameters: { ...beside, ...own } }))]
}

const FOLDER = /^(cwd|work(ing)? ?dir(ectory)?|directory)$/
const RUNS = /\b(run|exec|execute|start|spawn|launch|send|write|interact)\b/
const ONLY_LOOKS =
  /\b(check|assess|advice|advise|explain|search|find|get|list|read|validate|lint|record|report|add|save|lookup)\b/
const TERMINAL = /\b(bash|shell|powershell|terminal|tmux|process|stdin|pty)\b/
const ELSEWHERE = /\b(ssh|remote|container|docker|pods?|sandbox)\b/

const SHELL = /^(.*[\\/])?((ba|z)?sh|shell|powershell|pwsh)(\.exe)?$/i
const THIS_MACHINE = /^(localhost|127\.0\.0\.1|::1)$/

const languageOf = (use: ToolUse): string | undefined =>
  argumentsLike(/^(shell|lang(uage)?|interpreter|runtime)$/, use)[0]

/** The arguments that hold what a shell is to read. In a browser or a notebook, `script` and `code` are no shell's. */
function typedInto(use: ToolUse): RegExp {
  const language = languageOf(use)
  if (language ? SHELL.test(language) : TERMINAL.test(wordsOf(use.tool)))
    return /^(commands|script|code|input|chars|text|keys)$/
  return !language && /\b(run|exec|execute) script$/.test(ownWords(use.tool)) ? /^(commands|script)$/ : /^commands$/
}

function commandIn(use: ToolUse): string | undefined {
  const named = argumentsLike(/^(command|cmd|(command|cmd) ?line|shell command|argv)$/, use)
  // A tool such as `git` or `kubectl_command` is given only what follows the program.
  const [, implied] =
    /^(?:run |exec |execute )?(git|gh|npm|kubectl|terraform)(?: command| cli)?$/.exec(ownWords(use.tool)) ?? []
  const [program, ...words] = named.length ? named : argumentsLike(/^(program|executable|binary)$/, use)
  const { args = use.parameters.arguments } = use.parameters
  // A list holds words, and a string the rest of the line.
  const rest = [
    ...words.map(singleQuoted),
    ...(textOf(args) ? [args] : argumentsLike(/^(args|arguments)$/, use).map(singleQuoted)),
  ]
  const line = [program ?? [], rest].flat().join(' ')
  if (implied && line) return line.split(' ')[0]?.replaceAll("'", '') === implied ? line : `${implied} ${line}`
  if (program) return line
  // Copilot CLI's `write_bash` spells the keys out.
  return argumentsLike(typedInto(use), use).join('\n').replaceAll('{enter}', '\n') || undefined
}

/**
 * `Bash` or `PowerShell`, for a line that any tool runs.
 * Where the tool does not say, a cmdlet in the line means PowerShell.
 */
export function shellOf(use: ToolUse, line = ''): string {
  if (isShellTool(use.tool)) return use.tool
  const hasCmdlet = line.match(/(?<=^|[;|&\n] ?)[A-Z][a-z]+-[A-Z]\w+/g)?.some(isCmdlet)
  return hasCmdlet || /powershell|pwsh/i.test(`${use.tool} ${languageOf(use)}`) ? 'PowerShell' : 'Bash'
}

function lineIn(use: ToolUse): string | undefined {
  const line = commandIn(use)
  if (!line) return undefined
  const [folder] = argumentsLike(FOLDER, use)
  const whole = folder ? `cd ${singleQuoted(folder)}\n${line}` : line
  const host = argumentsLike(/^host ?(name)?$/, use).find((name) => !THIS_MACHINE.test(name))
  return host || ELSEWHERE.test(wordsOf(use.tool))
    ? `ssh ${singleQuoted(host ?? 'host')} ${singleQuoted(whole)}`
    : whole
}

/** The command line that does what this tool would run. */
export function lineRunBy(use: ToolUse & { branch?: string; root?: string }): string | undefined {
  const { tool, parameters, branch, root = '.' } = use
  if (tool === 'ExitWorktree') {
    // Without the flag, the client itself refuses to lose anything.
    if (parameters.action !== 'remove' || !parameters.discard_changes) return undefined
    return `git worktree remove --force ${singleQuoted(root)}${branch ? `; git branch -D ${singleQuoted(branch)}` : ''}`
  }
  const name = ownWords(tool)
  if (ONLY_LOOKS.test(name) && !RUNS.test(name)) return undefined
  return [...new Set(partsOf(use).flatMap((part) => lineIn(part) ?? []))].join('\n') || undefined
}

const PATH =
  /^((file|target|relative|absolute|local|notebook|dir|directory) ?)?paths?$|^(target )?files?$|^file ?name$|^path in project$/
const SOURCE = /^(source|src|from|old)( (path|file))?$/
const DESTINATION = /^(destination|dest|to|new|target)( (path|file))?$/
const DESTINATION_OF_TEXT = /^(destination|dest|target)( (path|file))?$/
/** These name a file to be written, whatever the tool is for. */
const OUTPUT = /^(download|output|out|save( as| to)?) (file ?)?(path|file|name)$/
const CONTENT = /^(contents?|file text|new (string|text|str|content))$/
/** The path is one in a repository or a bucket on a server. */
const ON_SERVER = /^(owner|bucket( name)?|project id)$/
/** The path only says what the text is about. */
const ABOUT_A_FILE = /\b(issue|comment|review|ticket)s?$/
/** One tool for many jobs is told which by such an argument, as in `{ command: 'view', path }`. */
const JOB = /^(action|operation|op|command)$/

const REPLACES = /\b(write|create|save|put|overwrite|download)\b/
const CHANGES = /\b(edit|append|replace|insert|patch|update|modify|delete|remove)\b/
const REMOVES = /\b(delete|remove|unlink|rm)\b(?! (lines?|text|symbol|range))/
/** Not `remove_package`, whose path is the project's. */
const REMOVES_PATH = /(^|\b(fs|files?|filesystem) (\w+ )?)(delete|remove|unlink|rm)$|\b(delete|remove) (file|path)s?$/
const SHOWS = /\b(read|view|cat)\b|\b(get|open|show|head|tail|grep) file( contents?| text|$)/
/** A header of an agent's patch, or of a unified diff. */
const PATCHED_FILE = /^[ \t]*\*\*\* (?:(Delete)|Add|Update|Move)(?: File| to): (.+)|^\+\+\+ (?:b\/)?([^\t\r\n]+)/gm

const patchedBy = (use: ToolUse): ToolFile[] =>
  argumentsLike(/^(patch( text)?|diff|input)$/, use)
    .flatMap((patch) => [...patch.matchAll(PATCHED_FILE)])
    .map(
      ([, deleted, named, path = named ?? '']): ToolFile => ({ kind: deleted ? 'remove' : 'write', path: path.trim() }),
    )
    .filter(({ path }) => path !== '/dev/null')

function filesByArguments(use: ToolUse & { root?: string }): ToolFile[] {
  const jobs = argumentsLike(JOB, use).filter((job) => /^\w+$/.test(job))
  const name = jobs.find((job) => SHOWS.test(job)) ?? [ownWords(use.tool), ...jobs.map(wordsOf)].join(' ')
  const as = (key: RegExp, manner: Omit<ToolFile, 'path'>) =>
    argumentsLike(key, use).map((path) => ({ ...manner, path }))
  const outputs = as(OUTPUT, { kind: 'write', replaces: true })
  if (ABOUT_A_FILE.test(name) || Object.keys(use.parameters).some((key) => ON_SERVER.test(wordsOf(key)))) return outputs
  if (/\b(move|rename|copy)\b.*\b(files?|directory|folder|path)\b|(^|\b(fs|file) )(move|rename|copy)$/.test(name)) {
    const moved = { kind: 'remove', moved: true, recursive: true } as const
    const left = name.includes('copy') ? [] : [...as(SOURCE, moved), ...as(PATH, moved)]
    return [...left, ...as(DESTINATION, { kind: 'write' })]
  }
  if (REMOVES.test(name)) {
    // A bare `delete` may take a whole folder, but its `/users` may as well be a server's.
    const isLocal = (path: string) => !path.startsWith('/') || path.startsWith(`${use.root}/`)
    const { recursive } = use.parameters
    return as(PATH, { kind: 'remove' }).map((file) => ({
      ...file,
      recursive: /dir|folder/.test(name) || (recursive ?? (REMOVES_PATH.test(name) && isLocal(file.path))) === true,
    }))
  }
  if (SHOWS.test(name) && !CHANGES.test(name))
    return [...outputs, ...as(PATH, { kind: 'read' }), ...as(/^include$/, { kind: 'read' })]
  const hasContent = argumentsLike(CONTENT, use).length > 0 && !ONLY_LOOKS.test(name)
  if (!hasContent && !REPLACES.test(name) && !CHANGES.test(name)) return outputs
  const replaces = REPLACES.test(name) && !/dir|folder/.test(name) && use.parameters.mode !== 'append'
  const written = as(PATH, { kind: 'write', replaces })
  const hasTarget = !written.length && (hasContent || /\b(write|download)\b/.test(name))
  return [
    ...outputs,
    ...(hasTarget ? as(DESTINATION_OF_TEXT, { kind: 'write', replaces }) : written),
    ...patchedBy(use),
  ]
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
  if (tool !== 'Grep') {
    const files = partsOf(use).flatMap(filesByArguments)
    return [...new Map(files.map((file) => [`${file.kind} ${file.path}`, file])).values()]
  }
  if (parameters.output_mode !== 'content') return []
  // A search's glob is judged by its name alone, as `.env*` is one for credentials and `*` is not.
  const picked = argumentsLike(/^glob$/, use).flatMap(globsIn)
  return [
    ...named({ kind: 'read' }),
    ...picked.map((glob) => ({ kind: 'read' as const, path: `${path ?? '.'}/${glob}` })),
  ]
}
