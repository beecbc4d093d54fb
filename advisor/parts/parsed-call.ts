import { addressOf } from '../../commands/targets.js'
import { fingerprint } from '../../toolcall/bounded.js'
import type { Call } from '../../toolcall/call.js'
import { liesIn, locate, withoutWorktree } from '../../toolcall/locate.js'
import { commandOf, fileOf, isEdit, summaryOf, textOf } from '../../toolcall/parameters.js'
import type { LearnedState } from '../lessons/learned-state.js'
import { circumstancesOf } from './context-parts.js'
import { doubledPaths, lineParts, styleParts } from './line-parts.js'
import { type FoundPart, identifiersIn, MAX_LABEL, type Part, part, placed, placeParts, termOwner } from './part.js'
import { stepParts, surplusParts } from './step-parts.js'
import { type Namer, type Step, stepLabel, stepsOf } from './steps.js'

/** A call taken apart. */
export interface ParsedCall {
  call: Call
  /** Empty for a tool other than the shell. */
  steps: Step[]
  /** The first is the whole call. */
  parts: FoundPart[]
  whole: FoundPart
  name: Namer
  /** What earlier calls of its session have exported or activated. */
  exported: string[]
}

export const ofType = ({ parts }: ParsedCall, ...types: Part['type'][]) =>
  types.flatMap((type) => parts.filter((found) => found.type === type))

const MAX_PARAMETERS = 12
const SHORT_LINE = 80
export const JSON_AS_TEXT = '=JSON inside a string'

function namer({ sessions }: LearnedState, call: Call): Namer {
  const cwd = locate(call.cwd ?? '.')
  const home = sessions.get(call.session_id ?? '')?.home
  const root = call.root === undefined ? (home && liesIn(cwd, home) ? home : cwd) : locate(call.root)
  const inside = `${root}/`
  return (place) =>
    place === root ? '.' : place.startsWith(inside) ? withoutWorktree(place.slice(inside.length)) || '.' : place
}

const asText = (value: unknown): string => textOf(value) ?? JSON.stringify(value) ?? ''

/** Frontmatter, a shebang or a comment, such as a licence. */
const HEADER = /^(?:---|\+\+\+|#!|\/\/|\/\*|<!--|<\?)/

/** A hook may want every new file in a folder to start with a header: `notes/*.md` written without one. */
function openingOf({ parameters: { content } }: Call, file: string): FoundPart[] {
  if (typeof content !== 'string' || HEADER.test(content)) return []
  return [part('opening', 'Write', file.replace(/[^/]*?(\.\w+)?$/, '*$1'))]
}

function toolParts(call: Call, name: Namer): FoundPart[] {
  const { tool, parameters, cwd, branch } = call
  const file = fileOf(call) ?? (/^(?:Grep|Glob|LS|Read|Edit|Write)$/.test(tool) ? textOf(parameters.path) : undefined)
  const place = file === undefined ? undefined : locate(file.slice(0, 1000), cwd)
  const extension = /\.\w{1,12}$/.exec(place ?? '')?.[0]
  const kind = part('parameter', tool, `file_path=*${extension ?? ''}`, extension)
  if (place !== undefined && isEdit(call)) {
    const named = name(place)
    return [
      placed('edit', '', named, place),
      part('rollback', '', named),
      ...placeParts(place, 'Edit', name, file),
      ...openingOf(call, named),
      ...(tool === 'Write' ? [kind] : []),
      ...(branch && !named.startsWith('/') ? [part('branch', 'Edit', branch, branch)] : []),
    ]
  }
  const parts = place === undefined ? [] : placeParts(place, tool, name, file)
  if (place !== undefined && tool === 'Read') return [placed('read', '', name(place), place), ...parts, kind]
  parts.push(
    part('tool', '', tool),
    part('form', tool, Object.keys(parameters).slice(0, MAX_PARAMETERS).sort().join(' ')),
  )
  for (const [parameter, value] of Object.entries(parameters).slice(0, MAX_PARAMETERS)) {
    const text = asText(value)
    const host = addressOf(text)
    if (host) parts.push(part('host', tool, host, host))
    // A model that has not seen a tool's schema sends its lists, objects and numbers as strings.
    const shown = typeof value === 'string' && /^(?:\[\s*["{]|\{\s*")/.test(value) ? JSON_AS_TEXT : `=${text}`
    if (parameter !== 'description') parts.push(part('parameter', tool, parameter + shown, text.slice(0, 1000)))
    if (value === text && /^(?:\d{1,9}|true|false)$/.test(text))
      parts.push(part('parameter', tool, parameter + JSON_AS_TEXT))
  }
  return parts
}

/** The words inside arguments, such as a table in a query. There are many, so only where one has been blamed. */
function termParts({ termOwners }: LearnedState, parts: FoundPart[]): FoundPart[] {
  return parts
    .filter((found) => (found.type === 'argument' || found.type === 'parameter') && termOwners.has(termOwner(found)))
    .flatMap((found) =>
      identifiersIn(found.word ?? '').map((term) => ({ ...part('term', termOwner(found), term), step: found.step })),
    )
}

/** What makes two calls the same one, apart from the worktree, a `| tail` or the wording of a description. */
function identityOf(call: Call, steps: Step[], parts: FoundPart[]): string {
  const working = parts.filter(({ type }) => type === 'step')
  if (working.length) {
    const texts = steps.flatMap(({ works, command }) =>
      works ? [command.stdin, ...command.args.map(({ value }) => value)] : [],
    )
    return `${working.map(({ key }) => key).join('; ')} ${fingerprint(texts.join(' '))}`
  }
  const file = parts.find(({ type }) => type === 'edit' || type === 'read')?.value
  const incidental = (parameter: string) =>
    parameter === 'description' ||
    (file && /^(?:file|file_path|path)$/.test(parameter)) ||
    (parameter === 'prompt' && call.parameters.url)
  const names = Object.keys(call.parameters).filter(
    (parameter) => !incidental(parameter) && call.parameters[parameter] !== false,
  )
  const print = names
    .sort()
    .reduce((seed, parameter) => fingerprint(asText(call.parameters[parameter]), fingerprint(parameter, seed)), 1)
  return `${call.tool} ${file ?? ''} ${print}`
}

/** A short line is named as it stands, and a script by the steps that do its work. */
function labelOf(call: Call, steps: Step[]): string {
  const source = commandOf(call) ?? ''
  const working = steps.filter(({ works }) => works)
  if (!working.length || (source.length <= SHORT_LINE && !source.includes('\n')))
    return summaryOf(call).slice(0, MAX_LABEL)
  const [only, other] = working
  return only && !other ? stepLabel(only) : [...new Set(working.map(({ head }) => head.join(' ')))].join(' … ')
}

export function parseCall(learned: LearnedState, call: Call, readSteps?: Step[]): ParsedCall {
  const name = namer(learned, call)
  const source = commandOf(call)
  const steps = readSteps ?? stepsOf(call)
  const parts = source === undefined ? toolParts(call, name) : []
  for (const step of steps) parts.push(...stepParts(step, name), ...circumstancesOf(call, steps, step, name))
  const session = learned.sessions.get(call.session_id ?? '')
  // A transcript may give the folder in which a call ended. One in which the call before it was is beyond doubt.
  const isPlaced = ({ step }: FoundPart) =>
    step?.command.directories.some((folder) => folder.startsWith('/')) ||
    liesIn(session?.folder ?? '', locate(call.cwd ?? '.'))
  if (source !== undefined)
    parts.push(...lineParts(call, steps), ...styleParts(steps), ...doubledPaths(parts, name).filter(isPlaced))
  const file = parts.find(({ type }) => type === 'edit' || type === 'read')
  const label = file ? `${call.tool} ${file.value}` : labelOf(call, steps)
  const whole = part('call', '', label, undefined, identityOf(call, steps, parts))
  const exported = session?.exported ?? []
  return {
    call,
    steps,
    whole,
    name,
    exported,
    parts: [whole, ...parts, ...termParts(learned, parts), ...surplusParts(learned.termOwners, steps)],
  }
}
