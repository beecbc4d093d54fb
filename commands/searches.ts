// What a search of whole folders would show: `grep -r`, `rg`, `git grep` and the Grep tool.

import { type ToolUse, textOf } from '../toolcall/parameters.js'
import { escapeRegExp } from '../toolcall/text.js'
import { DROPS_VALUES, stagesAfter } from './effects/shown-variables.js'
import { foundBy, SOME_FILES } from './found-files.js'
import type { GitCall } from './git.js'
import { type Options, readOptions, valuesOf } from './options.js'
import type { Places } from './places.js'
import { spelled } from './programs.js'
import type { ShellCommand } from './shell/command.js'

export interface Search {
  /** Absolute. */
  folders: string[]
  /** As JavaScript writes them. */
  patterns: string[]
  ignoresCase: boolean
  inverted: boolean
  /** How many lines it shows around a match. */
  before: number
  after: number
  /** Globs for names. With none in `include`, all files are searched. */
  include: string[]
  exclude: string[]
  skips: { hidden?: boolean; ignored?: boolean; untracked?: boolean }
  command?: ShellCommand
}

const VALUED =
  '-e -f -m -A -B -C -d -g -t -T -j -M --regexp --file --include --exclude --exclude-dir --glob --iglob --type --type-not ' +
  '--max-count --max-depth --context --after-context --before-context --directories'
const SHOWS_NO_LINE = [
  '-q',
  '-c',
  '-l',
  '--quiet',
  '--count',
  '--files',
  '--files-with-matches',
  '--files-without-match',
]

const CLASSES: Record<string, string> = {
  space: '\\s',
  blank: ' \\t',
  digit: '\\d',
  upper: 'A-Z',
  lower: 'a-z',
  alpha: 'A-Za-z',
}

/** In plain `grep`, `a\|b` is a choice and `a|b` is not. */
function translated(pattern: string, syntax: 'fixed' | 'basic' | 'extended'): string {
  if (syntax === 'fixed') return escapeRegExp(pattern)
  const common = pattern
    .replace(/\[:(\w+):\]/g, (_, name) => CLASSES[name] ?? '\\w')
    .replace(/\\[<>]/g, '\\b')
    .replace(/^\(\?i\)/, '')
  if (syntax === 'extended') return common
  return common.replace(/\\.|[|(){}+?]/g, (sign) =>
    sign.length === 1 ? `\\${sign}` : sign.replace(/^\\(?=[|(){}+?])/, ''),
  )
}

const globsOf = (globs: string[]) => ({
  include: globs.filter((glob) => !glob.startsWith('!')),
  exclude: globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)),
})

function searchWith(options: Options, isGrep: boolean, program: string, folderOf: (path: string) => string) {
  const given = (...names: string[]) => valuesOf(options.values(...names))
  const operands = valuesOf(options.operands)
  const stated = given('-e', '--regexp')
  const [patterns, paths] = stated.length ? [stated, operands] : [operands.slice(0, 1), operands.slice(1)]
  const isBasic = isGrep && program !== 'egrep' && !options.has('-E', '-P', '--extended-regexp', '--perl-regexp')
  const syntax = program === 'fgrep' || options.has('-F', '--fixed-strings') ? 'fixed' : isBasic ? 'basic' : 'extended'
  const lines = (...names: string[]) => Number(given(...names, '-C', '--context')[0]) || 0
  const globs = globsOf(given('-g', '--glob', '--iglob'))
  return {
    folders: (paths.length ? paths : ['.']).map(folderOf),
    patterns: patterns
      .map((pattern) => translated(pattern, syntax))
      .map((one) => (options.has('-w') ? `\\b(?:${one})\\b` : one)),
    ignoresCase:
      options.has('-i', '-S', '--ignore-case', '--smart-case') || patterns.some((one) => one.startsWith('(?i)')),
    inverted: options.has('-v', '--invert-match'),
    before: lines('-B', '--before-context'),
    after: lines('-A', '--after-context'),
    include: [...given('--include'), ...globs.include, ...given('-t', '--type').map((type) => `*.${type}`)],
    exclude: [...given('--exclude', '--exclude-dir'), ...globs.exclude],
  }
}

/** Where `find … | xargs grep` and `find … -exec grep` search, as far as the names of files decide it. */
function reachOfFind(find: ShellCommand, places: Places): Pick<Search, 'folders' | 'include' | 'exclude'> {
  const found = foundBy(find)
    .filter(({ deep, onlyFolders, value }) => deep && !onlyFolders && !value.endsWith(SOME_FILES))
    .map(({ value }) => value.split('/**/'))
  const words = valuesOf(find.argv)
  return {
    folders: [...new Set(found.map(([start = '.']) => places.pathOf(start, find.workdir)))],
    include: found.flatMap(([, name]) => name ?? []),
    exclude: words
      .filter((_, at) => /^(?:!|-not)$/.test(words[at - 2] ?? ''))
      .map((glob) => glob.replace(/^[.*]\/|\/\*$/g, '')),
  }
}

export function searchBy(command: ShellCommand, places: Places): Search | undefined {
  const { program, argv, workdir } = command
  if (!/^(?:[ef]?grep|rg|ag)$/.test(program) || command.remote) return undefined
  const options = readOptions(argv, { valued: VALUED })
  const isGrep = program.endsWith('grep')
  const find = isGrep && command.fedBy?.program === 'find' ? command.fedBy : undefined
  const recurses = find || options.has('-r', '-R', '--recursive') || valuesOf(options.values('-d')).includes('recurse')
  const readsPipe = command.pipedFrom && options.operands.length < 2
  if ((isGrep ? !recurses || options.has('-L') : readsPipe) || options.has(...SHOWS_NO_LINE)) return undefined
  // Each `-u` lifts one of ripgrep's filters: first ignore files, then hidden files.
  const lifted = valuesOf(argv).reduce(
    (sum, word) => sum + (/^-[a-z]+$/i.test(word) ? word.split('u').length - 1 : 0),
    0,
  )
  const skips = {
    hidden: !isGrep && lifted < (program === 'ag' ? 1 : 2) && !options.has('--hidden', '-.'),
    ignored: !isGrep && !lifted && !options.has('--no-ignore', '--no-ignore-vcs'),
  }
  const search = searchWith(options, isGrep, program, (path) => places.pathOf(path, workdir))
  return { ...search, ...(find && reachOfFind(find, places)), skips, command }
}

export function searchByGit({ verb, command, folder }: GitCall, places: Places): Search | undefined {
  if (verb !== 'grep' || command.remote) return undefined
  const options = readOptions(command.argv.slice(valuesOf(command.argv).indexOf('grep') + 1), { valued: VALUED })
  if (options.has(...SHOWS_NO_LINE, '-L', '--name-only')) return undefined
  const skips = { ignored: options.has('--untracked'), untracked: !options.has('--untracked', '--no-index') }
  return { ...searchWith(options, true, 'grep', (path) => places.pathOf(path, folder)), skips, command }
}

/** The agents' own search runs ripgrep with `--hidden`. */
export function searchByTool({ tool, parameters }: ToolUse, places: Places): Search | undefined {
  if (tool !== 'Grep' || parameters.output_mode !== 'content') return undefined
  const lines = (name: string) => Number(parameters[name] ?? parameters['-C'] ?? parameters.context) || 0
  const globs = globsOf(textOf(parameters.glob)?.split(/\s+|,(?![^{]*\})/) ?? [])
  return {
    folders: [places.pathOf(textOf(parameters.path) ?? '.')],
    patterns: [translated(textOf(parameters.pattern) ?? '', 'extended')],
    ignoresCase: parameters['-i'] === true,
    inverted: false,
    before: lines('-B'),
    after: lines('-A'),
    include: [...globs.include, ...(parameters.type ? [`*.${parameters.type}`] : [])],
    exclude: globs.exclude,
    skips: { ignored: true },
  }
}

/** Whether a later stage of the pipe drops a file's lines or their values: `| wc -l`, `| cut -d: -f1`, `| grep -v .env`. */
export const hidesLinesOf = (name: string, { command }: Search, commands: ShellCommand[]): boolean =>
  (command ? stagesAfter(command, commands) : []).some((stage) => {
    const line = spelled(stage)
    const dropsFile = /^(?:e?grep|rg) -\w*v/.test(line) && line.includes(/env/.test(name) ? '.env' : name)
    return dropsFile || DROPS_VALUES.test(line) || /^cut -d ?: -f ?1(?:[,-]2)?$/.test(line)
  })
