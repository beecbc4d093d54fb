import { fingerprint } from '../toolcall/bounded.js'
import type { Call } from '../toolcall/call.js'
import { liesIn, locate } from '../toolcall/locate.js'
import { commandOf, fileOf, identityOf, isEdit, summaryOf, textOf } from '../toolcall/parameters.js'
import type { ShellWord } from '../toolcall/shell/command.js'
import type { Knowledge } from './knowledge.js'
import { type Step, stepsOf, stepText } from './steps.js'

export const PART_TYPES = [
  'call',
  'step',
  'program',
  'command',
  'option',
  'argument',
  'path',
  'folder',
  'glob',
  'module',
  'term',
  'host',
  'tool',
  'parameter',
  'read',
  'edit',
  'rollback',
  'error',
  'gate',
] as const

/** Something in a call that can be blamed. Calls that share it have the same `key`. */
export interface Part {
  type: (typeof PART_TYPES)[number]
  key: string
  /** The program with its subcommands, or the tool. Empty for a part that is the same whoever uses it. */
  owner: string
  value: string
}

/** A part where it stands in a call. */
export interface FoundPart extends Part {
  step?: Step
  /** The word it was read from, and the place that word names. */
  word?: string
  place?: string
}

/** A call taken apart. */
export interface Anatomy {
  call: Call
  steps: Step[]
  /** Each step's parts, and the first is the whole call. */
  parts: FoundPart[]
  whole: Part
}

const MAX_LABEL = 160
const MAX_PARAMETERS = 12
const MAX_FOLDERS = 5
const WORKTREE = /^(?:\.claude\/|\.)?worktrees\/[^/]+\//
/** Globs that name no file, and that only some shells pass on: `--include=*.ts`, `api?page=2`, `pkg[extra]`. */
const STRAY_GLOB = /^-.*[*?]|\?\w+=|\w\[[\w,-]+\]$|\/\[[\w.]+\]/
export const ANY_STRAY_GLOB = 'an unquoted glob that names no file'
const TAKES_PATTERN = /^(?:e?grep|rg|ag|sed|awk|jq)$/
const IMPORT = /(?:^|[;\n]) *(?:import|from) +([\w, ]{1,80})|require\(['"]([@\w/-]{1,60})['"]\)/g

export function part(type: Part['type'], owner: string, value: string, identity = value): Part {
  const key = identity.length > MAX_LABEL ? `${identity.slice(0, 40)}#${fingerprint(identity)}` : identity
  return { type, key: `${type} ${owner} ${key}`, owner, value: value.slice(0, MAX_LABEL) }
}

/** Names a place so that it is the same in every worktree and clone. */
function namer(knowledge: Knowledge, call: Call): (place: string) => string {
  const cwd = locate(call.cwd ?? '.')
  const home = knowledge.sessions.get(call.session_id ?? '')?.home
  const root = call.root === undefined ? (home && liesIn(cwd, home) ? home : cwd) : locate(call.root)
  return (place) => {
    if (place === root) return '.'
    return place.startsWith(`${root}/`) ? place.slice(root.length + 1).replace(WORKTREE, '') : place
  }
}

/** Ids and counts differ from call to call without making it another call. */
const shapeOf = (word: string): string => word.replace(/\b[0-9a-f]{7,40}\b|\b\d+\b/g, '0')

const hostOf = (word: string): string | undefined =>
  /^(?:[a-z+]{2,12}:\/\/(?:[^/@]*@)?|\w+@)([\w.-]+(?::\d+)?)/.exec(word)?.[1]

function* placeParts(place: string, owner: string, name: (place: string) => string): Generator<FoundPart> {
  yield { ...part('path', '', name(place)), place }
  let folder = place
  for (let depth = 0; depth < MAX_FOLDERS && folder.lastIndexOf('/') > 0; depth++) {
    folder = folder.slice(0, folder.lastIndexOf('/'))
    if (name(folder) === '.' || /^\/(?:home|Users)\/[^/]+$/.test(folder)) return
    yield { ...part('folder', owner, name(folder)), place: folder }
  }
}

const isStray = ({ glob, value }: ShellWord, before?: ShellWord): boolean =>
  glob && (STRAY_GLOB.test(value) || /^(?:-i?name|--include|--exclude)$/.test(before?.value ?? ''))

function* stepParts(step: Step, name: (place: string) => string): Generator<FoundPart> {
  const { command, head, words, folder } = step
  const where = command.remote ? `${command.wrappers.join(' ')}: ` : ''
  const owner = where + head.join(' ')
  if (step.works)
    yield part(
      'step',
      '',
      where + stepText(step),
      `${name(folder)} ${where}${[...step.prefix, stepText(step)].join(' ')}`,
    )
  if (command.path.includes('/'))
    yield {
      ...part('path', '', name(locate(command.path, folder))),
      word: command.path,
      place: locate(command.path, folder),
    }
  for (const program of [command.path, ...(command.remote ? [] : command.wrappers)]) {
    if (!program.includes('/')) yield { ...part('program', where, program), word: program }
  }
  for (const { operator, target } of command.redirects) {
    if (!/^>>?$/.test(operator) || target.value === '/dev/null') continue
    for (const found of placeParts(locate(target.value, folder), 'Edit', name)) yield found
  }
  if (/^(?:echo|printf|export)$/.test(command.program)) return
  for (const [index, word] of head.entries())
    yield { ...part('command', '', where + head.slice(0, index + 1).join(' ')), word }

  const pattern = TAKES_PATTERN.test(command.program) ? words.find((word) => !/^-|^\d+$/.test(word)) : undefined
  for (const word of words) {
    const [, option, assigned] = /^(--?[A-Za-z][\w-]*)(?:=(.*))?$/s.exec(word) ?? []
    if (option) yield { ...part('option', owner, option), word: option }
    const value = option ? assigned : word
    if (!value || /^-|\n/.test(value)) continue
    const host = hostOf(value)
    if (host) yield { ...part('host', '', host), word: host }
    yield { ...part('argument', owner, value, value.includes('/') ? shapeOf(value) : value), word: value }
    if (host || option || command.remote || /[$|(){}]/.test(value)) continue
    if (value === pattern) continue
    const place = locate(value, folder)
    for (const found of placeParts(place, owner, name)) yield { ...found, word: value }
    if (owner === 'git add') yield { ...part('folder', owner, name(place)), place, word: value }
  }
  for (const [index, word] of command.args.slice(0, 40).entries()) {
    if (isStray(word, command.args[index - 1]) && !command.remote)
      yield { ...part('glob', '', ANY_STRAY_GLOB), word: word.value }
    else if (word.glob) yield { ...part('glob', '', name(locate(word.value, folder))), word: word.value }
  }
  if (!/^(?:python|node)/.test(command.program)) return
  const inline = `${command.stdin ?? ''}\n${command.args[1]?.value ?? ''}`.slice(0, 2000)
  for (const [, list = '', required] of inline.matchAll(IMPORT)) {
    for (const module of required ? [required] : list.split(',').map((item) => item.trim().split(' ', 1)[0] ?? '')) {
      yield { ...part('module', owner, module), word: module }
    }
  }
}

function* toolParts(call: Call, name: (place: string) => string): Generator<FoundPart> {
  const { tool, parameters, cwd } = call
  const file = fileOf(call) ?? (/^(?:Grep|Glob|LS)$/.test(tool) ? textOf(parameters.path) : undefined)
  if (file !== undefined) {
    const place = locate(file.slice(0, 1000), cwd)
    if (isEdit(call) || tool === 'Read') yield { ...part(isEdit(call) ? 'edit' : 'read', '', name(place)), place }
    if (isEdit(call)) yield part('rollback', '', name(place))
    for (const found of placeParts(place, isEdit(call) ? 'Edit' : tool, name)) yield { ...found, word: file }
    if (isEdit(call) || tool === 'Read') return
  }
  yield part('tool', '', tool)
  for (const [parameter, value] of Object.entries(parameters).slice(0, MAX_PARAMETERS)) {
    yield { ...part('option', tool, parameter), word: parameter }
    const text = typeof value === 'object' ? JSON.stringify(value) : String(value)
    const host = hostOf(text)
    if (host) yield { ...part('host', tool, host), word: host }
    if (text.length <= MAX_LABEL) yield { ...part('parameter', tool, `${parameter}=${text}`), word: text }
  }
}

export const termsOf = (text: string): string[] => text.slice(0, 1000).match(/[\w-]{3,60}/g) ?? []

/** The words inside arguments, such as a table in a query. There are many, so only where one has been blamed. */
function termParts({ termOwners }: Knowledge, call: Call, parts: FoundPart[]): FoundPart[] {
  if (termOwners.has(call.tool) && commandOf(call) === undefined) {
    const values = Object.values(call.parameters).map((value) => textOf(value) ?? '')
    return termsOf(values.join(' ')).map((term) => part('term', call.tool, term))
  }
  return parts
    .filter(({ type, owner }) => type === 'argument' && termOwners.has(owner))
    .flatMap(({ owner, word = '', step }) => termsOf(word).map((term) => ({ ...part('term', owner, term), step })))
}

/** What makes two calls the same one, apart from the worktree, a `| tail` or the wording of a prompt. */
function wholeOf(call: Call, steps: Step[], parts: Part[]): Part {
  const label = summaryOf(call).slice(0, MAX_LABEL)
  const working = parts.filter(({ type }) => type === 'step').map(({ key }) => key)
  if (working.length) {
    const scripts = steps.map(({ command }) => (command.substitutedInto ? '' : (command.stdin ?? '')))
    return part('call', '', label, working.join('; ') + scripts.join(''))
  }
  const file = parts.find(({ type }) => type === 'edit' || type === 'read')?.value
  const { prompt, description: _, file: _file, ...rest } = call.parameters
  const parameters = { ...rest, ...(file && { file_path: file }), ...(!rest.url && { prompt }) }
  return part('call', '', label, identityOf({ tool: call.tool, parameters }))
}

export function dissect(knowledge: Knowledge, call: Call): Anatomy {
  const name = namer(knowledge, call)
  const source = commandOf(call)
  const steps = source === undefined ? [] : stepsOf(source, call.cwd)
  const parts: FoundPart[] = source === undefined ? [...toolParts(call, name)] : []
  for (const step of steps) for (const found of stepParts(step, name)) parts.push(Object.assign(found, { step }))
  parts.push(...termParts(knowledge, call, parts))
  const whole = wholeOf(call, steps, parts)
  return { call, steps, whole, parts: [whole, ...parts] }
}
