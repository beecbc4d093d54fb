import type { Assignment, ParsedScript } from 'unbash'
import { readOptions } from '../options.js'
import { inputOf, outputOf } from '../output.js'
import { mark, type Original, type ShellCommand, type ShellScript, START, UNKNOWN } from './command.js'
import { expandArgument, expandWord, type KnownValues, marked, plain, type Value } from './words.js'

/** Characters read, inner scripts and expansions included, before a line counts as too large. */
const MAX_WORK = 4_000_000
const MAX_FOLDER_CHANGES = 500

export class TooLarge extends Error {}

/** What belongs to the whole line. */
interface Reading {
  script: ShellScript
  work: number
  /** The last command of each substitution, which gives its output. */
  substitutions: Map<ParsedScript, ShellCommand | undefined>
  /** The files that the line writes from text of its own, by the name it gives them. */
  files: Map<string, string | undefined>
  /** The source of the functions and aliases that the line defines. */
  definitions: Map<string, string>
}

/** A subshell sees its parent's variables, and sets only its own. */
interface Variables {
  own?: Map<string, Value[] | undefined>
  parent?: Variables
}

export function setVariable({ variables }: Scope, name: string, values?: Value[]): void {
  variables.own ??= new Map()
  variables.own.set(name, values)
}

const lookUp = ({ own, parent }: Variables, name: string): Value[] | undefined =>
  own?.has(name) ? own.get(name) : parent && lookUp(parent, name)

type Inherited = 'wrappers' | 'remote' | 'directories' | 'workdir' | 'joiner' | 'redirects' | 'stdin'

/** What a command inherits from its place in the script. */
export interface Scope extends Pick<ShellCommand, Inherited | 'pipedFrom' | 'substitutedInto' | 'fedBy'> {
  source: string
  depth: number
  /** Where `source` was translated from another shell's line. */
  originals?: Original[]
  variables: Variables
  /** Where `cd -` and `popd` go back to. */
  previous?: string
  pushed: string[]
  /** Inside a body that runs once for each name: whether it has branched so far. */
  round?: { branched: boolean }
  reading: Reading
}

export const topScope = (source: string): Scope => ({
  source,
  depth: 0,
  wrappers: [],
  remote: false,
  directories: [],
  workdir: START,
  joiner: ';',
  redirects: [],
  variables: { own: new Map([['IFS', [plain(' ')]]]), parent: undefined },
  pushed: [],
  // With every field there from the start, all scopes have one shape, which V8 copies several times faster.
  stdin: undefined,
  pipedFrom: undefined,
  substitutedInto: undefined,
  fedBy: undefined,
  originals: undefined,
  previous: undefined,
  round: undefined,
  reading: { script: { commands: [] }, work: 0, substitutions: new Map(), files: new Map(), definitions: new Map() },
})

export const subshell = (scope: Scope, changes?: Partial<Scope>): Scope =>
  Object.assign({ ...scope, variables: { own: undefined, parent: scope.variables } }, changes)

export function spend({ reading }: Scope, characters: number): void {
  reading.work += characters
  if (reading.work > MAX_WORK) throw new TooLarge()
}

export const knownValuesIn = (scope: Scope): KnownValues => ({
  variable: (name) => (name === 'PWD' ? [marked(scope.workdir)] : lookUp(scope.variables, name)),
  output(script) {
    const last = scope.reading.substitutions.get(script)
    return last && (outputOf(last) ?? { ...marked(UNKNOWN), printedBy: last })
  },
  spend: (characters) => spend(scope, characters),
})

export function assign({ name, value, append }: Assignment, scope: Scope): void {
  const known = knownValuesIn(scope)
  const values =
    value.type === 'Word' ? expandWord(value, known) : value.elements.flatMap((word) => expandArgument(word, known))
  setVariable(scope, name, append ? [marked(UNKNOWN)] : values)
}

/** Follows `read` and `alias`. */
export function define(command: ShellCommand, scope: Scope): void {
  if (command.program === 'read') {
    const names = readOptions(command.argv, { valued: '-d -n -p -t -u' }).operands
    const input = names.length === 1 ? inputOf(command) : undefined
    const lines = input?.value.match(/.+/g)?.map((value) => ({ ...input, value }))
    const printedBy = names.length === 1 ? command.pipedFrom : undefined
    for (const { value: name } of names) setVariable(scope, name, lines ?? [{ ...marked(UNKNOWN), printedBy }])
  } else if (command.program === 'alias') {
    for (const [name = '', body] of command.argv.map(({ value }) => value.split(/=(.*)/s))) {
      if (body) scope.reading.definitions.set(name, `${body} "$@"`)
    }
  }
}

/** Where a path leads from a folder, both written as in `argv`. */
export const within = (workdir: string, path: string): string =>
  /^(\/|\$\{|[A-Za-z]:[\\/])/.test(path) ? path : `${workdir}/${path}`

/** Follows `cd`, `pushd` and `popd`. */
export function changeFolder({ program, args, argv }: ShellCommand, scope: Scope): void {
  const from = scope.workdir
  if (program === 'popd') {
    scope.workdir = scope.pushed.at(-1) ?? UNKNOWN
    scope.pushed = scope.pushed.slice(0, -1)
  } else if (program === 'cd' || program === 'pushd') {
    if (scope.directories.length >= MAX_FOLDER_CHANGES) throw new TooLarge()
    const target = readOptions(argv).operands[0]?.value ?? mark('HOME')
    scope.directories = [...scope.directories, readOptions(args).operands[0]?.value ?? '~']
    scope.workdir = target === '-' ? (scope.previous ?? UNKNOWN) : within(from, target)
    scope.previous = from
    if (program === 'pushd') scope.pushed = [...scope.pushed, from]
  }
}
