import { hasTrait, type Trait } from '../../commands/programs.js'
import { hasStepTrait } from '../../commands/step-traits.js'
import { hasTag } from '../../observer/errors/index.js'
import { fingerprint } from '../../toolcall/bounded.js'
import type { Call } from '../../toolcall/call.js'
import { isEdit, textOf } from '../../toolcall/parameters.js'
import { oneLine } from '../../toolcall/quote.js'
import type { Lesson } from '../lessons/lesson-fields.js'
import { mentions } from '../lessons/mentions.js'
import { JSON_AS_TEXT, type ParsedCall } from '../parts/parsed-call.js'
import { typed, wholeLine, workOf } from '../parts/steps.js'
import { isAskedFor, likeness, tokensOf } from '../wording.js'
import type { Edit, OpenFailure, Recovery } from './cure.js'
import { plainerThan } from './example.js'
import { pathRemedy } from './paths.js'

type Parameters = Call['parameters']

const MAX_PARAMETERS = 20
const MAX_WORDS = 60
const ALIKE = 0.6
const SHELL_SEARCHES = new Map<string, Trait>([
  ['Grep', 'searches'],
  ['Glob', 'listsFiles'],
])

export const parameterPrints = (parameters: Parameters): Record<string, number> =>
  Object.fromEntries(
    Object.entries(parameters)
      .slice(0, MAX_PARAMETERS)
      .map(([name, value]) => [name, fingerprint(JSON.stringify(value) ?? '')]),
  )

export const parameterWords = (parameters: Parameters): string[] =>
  tokensOf(
    Object.values(parameters)
      .map((value) => JSON.stringify(value)?.slice(0, 300))
      .join(' '),
  ).slice(0, MAX_WORDS)

/** The parameters that a call set differently from a failed one, and those it left out. */
function changesFrom(failed: OpenFailure, parameters: Parameters) {
  const now = parameterPrints(parameters)
  return {
    set: Object.keys(now).filter((name) => now[name] !== failed.parameters[name]),
    kept: Object.keys(now).filter((name) => now[name] === failed.parameters[name]),
    dropped: Object.keys(failed.parameters).filter((name) => !(name in now)),
  }
}

const shown = (parameters: Parameters, name: string) =>
  `${name}: ${oneLine(textOf(parameters[name]) ?? JSON.stringify(parameters[name]), 100)}`

function editRemedy(failed: OpenFailure, { part, kind }: Lesson, { call, parts }: ParsedCall): Recovery | undefined {
  const edited = parts.find(({ type }) => type === 'edit')
  if (!edited || edited.place !== failed.place || kind === 'refusal' || kind === 'blocked') return undefined
  const { set } = changesFrom(failed, call.parameters)
  // The text that matched is of use only to the very edit that failed.
  const exact = part.type === 'call' || (part.type === 'error' && part.value !== '')
  const changes = [
    set.includes('replace_all') && call.parameters.replace_all === true ? 'replace_all: true' : '',
    set.includes('old_string') ? (exact ? shown(call.parameters, 'old_string') : 'a corrected old_string') : '',
  ].filter(Boolean)
  if (!failed.reread && !changes.length && call.tool === failed.tool) return undefined
  const again = `${call.tool} ${exact ? edited.value : 'the file'}${changes.length ? ` with ${changes.join(', ')}` : ''}`
  return { text: failed.reread ? `Read the file first, then ${again}` : again }
}

/** A switch, a count or a word from a list, unlike a query or an id, which belongs to its own call. */
const isChoice = (value: unknown): value is string | number | boolean =>
  typeof value === 'string'
    ? /^[A-Za-z][A-Za-z_:-]{0,40}$/.test(value)
    : typeof value === 'number' || typeof value === 'boolean'

/** The one parameter that the error names was set to something else, or left out. */
function parameterCorrection(
  { part, message, kind }: Lesson,
  { call }: ParsedCall,
  changed: string[],
): Recovery['correction'] {
  const [name, ...others] = changed
  if (!name || others.length || !(part.value.startsWith(`${name}=`) || mentions(message, name) || kind === 'blocked'))
    return undefined
  const value = call.parameters[name]
  // `20` for `"20"` says nothing of the number that the next call wants.
  if (/id$/i.test(name) || part.value.endsWith(JSON_AS_TEXT) || (value !== undefined && !isChoice(value)))
    return undefined
  const edit: Edit = { type: 'parameter', name, value }
  return { edits: [edit], program: call.tool, added: value === undefined ? [] : [String(value)] }
}

function toolRemedy(failed: OpenFailure, lesson: Lesson, parsed: ParsedCall): Recovery | undefined {
  const { part, kind, basis } = lesson
  const { call, steps } = parsed
  if (kind === 'refusal') return undefined
  if (part.type === 'tool' && kind !== 'blocked') {
    // The shell can search when the search tools are out of order.
    const search = SHELL_SEARCHES.get(failed.tool)
    const step = steps.find(
      ({ command, works, words }) =>
        works &&
        search &&
        hasTrait(command.program, search) &&
        tokensOf(words.join(' ')).includes(failed.words[0] ?? ''),
    )
    if (step) return { text: typed(step) }
  }
  if (call.tool !== failed.tool || steps.length) return undefined
  const { set, kept, dropped } = changesFrom(failed, call.parameters)
  const telling = (name: string) => name !== 'description' && name !== 'prompt'
  // Anything but what a hook asked for, or the same task for another subagent, would be a way round it.
  const isHandedOn = kind === 'blocked' && set.filter(telling).join() === 'subagent_type' && kept.includes('prompt')
  const asked = set.filter(
    (name) => telling(name) && (isHandedOn || isAskedFor(lesson.message, [String(call.parameters[name])])),
  )
  if (kind === 'blocked' && !asked.length) return undefined
  const onlyBlamed =
    asked.length > 0 ||
    (basis === 'named' && part.type !== 'host' && set.filter(telling).length <= 1 && kept.length > 0)
  if (!onlyBlamed && likeness(failed.words, parameterWords(call.parameters)) < ALIKE) return undefined
  const changes = [
    set.some(telling)
      ? `with ${set
          .filter(telling)
          .map((name) => shown(call.parameters, name))
          .join(', ')}`
      : '',
    dropped.some(telling) ? `without ${dropped.filter(telling).join(', ')}` : '',
  ].filter(Boolean)
  if (!changes.length) return undefined
  const correction = parameterCorrection(lesson, parsed, [...set, ...dropped].filter(telling))
  return { text: oneLine(`${call.tool} ${changes.join(' and ')}`, 300), correction }
}

/** How a call that worked got past a failure that was no step's own: of another tool, or of a path. */
export function remedyIn(failed: OpenFailure, lesson: Lesson, parsed: ParsedCall): Recovery | undefined {
  const aboutPath = /^(?:missing-path|directory|too-large)$/.test(lesson.kind) || hasTag(lesson.message, 'missing-path')
  const editing = isEdit({ tool: failed.tool, parameters: {} })
  // The same work, from a line that gets there by another `cd`.
  const isRerouted = hasStepTrait(failed.head, 'changesFolder') && failed.work === workOf(parsed.steps)
  const line = isRerouted ? wholeLine(parsed.call) : undefined
  if (line) return line
  const plainer = lesson.part.type === 'style' && !failed.attempt ? plainerThan(lesson.example, parsed) : undefined
  if (plainer) return { text: plainer }
  if (failed.head.length && !(aboutPath && failed.place)) return undefined
  // Which path was meant says nothing about the same error on another path.
  if (aboutPath && lesson.part.type === 'error' && !lesson.part.value) return undefined
  return (editing ? editRemedy : aboutPath && failed.place ? pathRemedy : toolRemedy)(failed, lesson, parsed)
}
