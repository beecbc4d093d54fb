// A step in words that another session can use.
import { posix } from 'node:path'
import { type Check, filterOptionsOf } from '../../commands/checks.js'
import { taskOf } from '../../commands/declared-scripts.js'
import { incidentalWords, isIncidentalVariable, isSwitch, LEAVE_TESTS_OUT, picksPackage } from '../../commands/jobs.js'
import { unlaunched } from '../../commands/launchers.js'
import { withVariable } from '../../commands/parse.js'
import { isScratch } from '../../commands/places.js'
import { hasTrait } from '../../commands/programs.js'
import { scriptOf } from '../../commands/scripts.js'
import type { ShellCommand, ShellWord } from '../../commands/shell/command.js'
import { literal } from '../../commands/shell/words.js'
import type { Step } from '../../observer/steps/index.js'
import { locate } from '../../toolcall/locate.js'
import type { Spelling, Way } from './state.js'
import type { Tree } from './tree.js'

const MAX_LENGTH = 300
export const FILE = 'FILE'
export const TEMPORARY = 'TEMP_PATH'
/** Variables that mean the same in any session. */
const STABLE = /\$\{?(?:PWD|HOME|\w*PATH)\b\}?/g
const SOURCE_FILE = /::|\*|\/test_\w+$|\.(?!(?:cs|fs|vb)proj$|slnx?$|json$|toml$|ya?ml$)[a-z]{1,6}(?::\d+)?$/i

export function quote(value: string): string {
  if (/^[\w@%+=:,./~-]+$/.test(value)) return value
  return /["`\\!]/.test(value) ? `'${value.replaceAll("'", `'\\''`)}'` : `"${value}"`
}

/** The same text with its paths as seen from `folder`. Nothing if it holds a value that only that run knew. */
function portable(text: string, folder: string, tree: Tree, start = ''): string | undefined {
  const moved = text
    .replace(/\$\{GIT_TOPLEVEL\}/g, () => posix.join(start || '.', posix.relative(`/${folder}`, '/')))
    .replace(/(?<=^|[=:]|:\/\/)(?:\/(?!\/)|\$\{?TMPDIR\}?|\$\(mktemp)[^:]*/g, (path) => {
      const inside = path[0] === '/' ? tree(locate(path)) : undefined
      if (inside === undefined) return path[0] === '$' || isScratch(path) ? TEMPORARY : path
      const relative = posix.relative(`/${folder}`, `/${inside}`)
      return start && relative ? `${start}/${relative}` : relative || start || '.'
    })
  return /[$`\n]/.test(moved.replace(STABLE, '')) ? undefined : moved.replace(/\$\{(PWD|HOME)\}(?!\w)/g, '$$$1')
}

function spellWords(words: ShellWord[], folder: string, tree: Tree): string[] | undefined {
  const spelt = words.map(({ value, glob, dynamic }) => {
    if (!dynamic && value.includes('$')) return `'${value.replaceAll("'", `'\\''`)}'`
    const word = portable(value, folder, tree)?.replace(/^\$HOME(?=\/[\w./-]*$)/, '~')
    return word === undefined || glob ? word : quote(word)
  })
  return spelt.every((word) => word !== undefined) ? spelt : undefined
}

const programWord = ({ path }: ShellCommand): ShellWord => ({ ...literal(path), dynamic: path.includes('$') })

/** The files in the project that a command starts or sources. */
function needsOf(command: ShellCommand, place: string, tree: Tree): string[] {
  const script = scriptOf(command)
  const named = [command.path, unlaunched(command).path].filter((path) => path.includes('/'))
  return [...named, ...(script && /[./]/.test(script) ? [script] : [])].flatMap(
    (path) => (!path.includes('$') && tree(locate(path, place))) || [],
  )
}

/** The project's paths, and the shell that a step was written for. */
export interface Site {
  tree: Tree
  tool: string
}

/** `words` are the arguments that stay. `container` is the command that runs the step in one. */
export function spell(step: Step, words: ShellWord[], { tree, tool }: Site, container?: Step): Spelling | undefined {
  const { command } = step
  const outer = container ?? step
  const folder = tree(outer.folder)
  if (folder === undefined || folder.includes('$') || (command.remote && !container)) return undefined
  if (command.wrappers.some((name) => name === 'xargs' || hasTrait(name, 'escalates'))) return undefined

  const entry = container && [
    programWord(container.command),
    ...container.command.argv.slice(0, -command.argv.length - 1),
  ]
  const line = spellWords([...(entry ?? []), programWord(command), ...words], folder, tree)
  if (!line || line[0]?.includes(TEMPORARY)) return undefined
  if (command.path.includes('/') && !container && !line[0]?.includes('/')) line[0] = `./${line[0]}`
  if (scriptOf(command) && line[1]?.includes(TEMPORARY)) return undefined

  const variables: [name: string, value: string][] = []
  for (const [name, stated] of Object.entries(outer.variables)) {
    const value = portable(stated, folder, tree, '$PWD')
    if (isIncidentalVariable(name) || (value?.includes(TEMPORARY) && /CACHE|TMP|TARGET_DIR/.test(name))) continue
    if (value === undefined) return undefined
    variables.push([name, value && quote(value)])
  }

  const needs = container ? [] : needsOf(command, step.folder, tree)
  const activations: string[] = []
  for (const activation of outer.activations) {
    const sourced = needsOf(activation.command, activation.folder, tree)
    const path = sourced[0] && posix.relative(`/${folder}`, `/${sourced[0]}`)
    const text = path
      ? `${activation.command.program} ${quote(path.includes('/') ? path : `./${path}`)}`
      : activation.command.text
    if (!path && isScratch(activation.command.argv[0]?.value ?? '')) return undefined
    needs.push(...sourced)
    activations.push(text.replace(/ [12&]?>.*/s, ''))
  }
  const written = (shell: string, joiner: string) =>
    [
      ...new Set(activations),
      variables.map(([name, value]) => withVariable(name, value, shell)).join('') + line.join(' '),
    ].join(joiner)
  const text = written('Bash', ' && ')
  const powerShell = tool === 'PowerShell' ? written(tool, '; ') : undefined
  const task = container ? undefined : taskOf(command)
  return text.length > MAX_LENGTH ? undefined : { folder, text, powerShell, needs, task }
}

export function withoutIncidentals(command: ShellCommand): ShellWord[] {
  const inner = unlaunched(command)
  const own = command.argv.length - inner.argv.length
  const kept: ShellWord[] = []
  for (let at = 0; at < command.argv.length; at++) {
    const word = command.argv[at] as ShellWord
    const skipped = incidentalWords(at < own ? command.program : inner.program, word.value, command.argv[at + 1]?.value)
    if (skipped) at += skipped - 1
    else kept.push(word)
  }
  return kept
}

export interface Narrowed {
  words: ShellWord[]
  reach: Way['reach']
  /** A filter or a test's name was taken out, so these very words did not run. */
  filtered: boolean
  package?: string
}

/** A check's arguments without the tests that one run picked. */
export function widened(command: ShellCommand, checks: Check[]): Narrowed {
  const inner = unlaunched(command)
  const only = new Set(checks.flatMap((check) => check.only))
  const named = new Set([...checks.flatMap(({ name }) => name.split(' ')), inner.path])
  const testing = checks.some(({ kind }) => kind === 'tests')
  const filters = testing ? [...filterOptionsOf(inner.program), ...LEAVE_TESTS_OUT] : []
  const given = command.argv
  const ownFrom = given.findIndex(({ value }) => inner !== command && value === inner.path)
  const result: Narrowed = { words: [], reach: 'all', filtered: false }
  for (let at = 0; at < given.length; at++) {
    const word = given[at] as ShellWord
    const [option = '', attached] = word.value.split(/=(.*)/s)
    const taken = given.slice(at, at + (attached === undefined ? 2 : 1))
    const previous = given[at - 1]?.value ?? ''
    const isHandedOn = given.slice(0, at).some(({ value }) => value === '--') && at > ownFrom + 1
    if (!isHandedOn && picksPackage(at < ownFrom ? command.program : inner.program, option)) {
      result.package ??= attached ?? given[at + 1]?.value
      result.words.push(...taken)
      at += taken.length - 1
    } else if (at > ownFrom && filters.includes(option) && !(option === '-m' && at === 0)) {
      result.filtered = true
      at += taken.length - 1
    } else if (at <= ownFrom || !only.has(word.value) || named.has(word.value) || word.value.startsWith('-')) {
      result.words.push(word)
    } else if (word.value === scriptOf(command) && !/^test_|[._](test|spec)\./.test(posix.basename(word.value))) {
      result.words.push(word)
    } else if (
      /^-/.test(previous) &&
      !previous.includes('=') &&
      !isSwitch(previous) &&
      !/test|spec|::/i.test(word.value)
    ) {
      result.words.push(word)
    } else if (/^--(settings|config\S*|rootdir|preset|profile|env)$/.test(previous)) {
      result.words.push(word)
    } else if (
      (SOURCE_FILE.test(word.value) && /[./]/.test(word.value)) ||
      (word.dynamic && !word.value.includes('TMPDIR'))
    ) {
      if (result.reach !== 'file') result.words.push(literal(FILE))
      result.reach = 'file'
    } else if (testing && !/\/|\.\w+$|^tests?$/.test(word.value)) result.filtered = true
    else if (result.reach !== 'file') {
      result.words.push(word)
      if (testing) result.reach = 'part'
    }
  }
  if (result.words.at(-1)?.value === '--') result.words.pop()
  return result
}
