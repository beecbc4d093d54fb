import { posix } from 'node:path'
import { hasTrait, onlyViews } from '../../commands/programs.js'
import { hasStepTrait } from '../../commands/step-traits.js'
import { baseName } from '../../toolcall/locate.js'
import { isEdit, textOf } from '../../toolcall/parameters.js'
import { oneLine } from '../../toolcall/quote.js'
import type { Lesson } from '../lessons/lesson-fields.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { FoundPart } from '../parts/part.js'
import { typed } from '../parts/steps.js'
import { likeness, spellingLikeness } from '../wording.js'
import type { OpenFailure, Recovery } from './cure.js'
import { differsInNumber } from './word-changes.js'

const SPELT_ALIKE = 0.7
const MISSPELT = 0.85
/** Fewer were a look at one place, and no way to read the file. */
const USEFUL_LINES = 50
/** Names that many folders have, each for a file of its own. */
const COMMON_NAME = /^(?:index|main|mod|lib|types|config|README|CLAUDE|AGENTS|SKILL|package|__init__)\./

const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')))
const stemOf = (path: string): string => baseName(path).replace(/(?<=.)\.\w+$/, '')

/** Whether a call searches for a path that is missing, or lists the folder it was thought to be in. */
export function looksFor(missing: string, { call, steps }: ParsedCall): boolean {
  const searches = steps.filter(({ command }) => hasTrait(command.program, 'listsFiles'))
  const texts =
    call.tool === 'Glob'
      ? [call.parameters.path, call.parameters.pattern].map(textOf)
      : searches.flatMap(({ words }) => words)
  const text = texts.join('/')
  return [stemOf(missing), baseName(parentOf(missing))].some((name) => name.length > 2 && text.includes(name))
}

function wasMeant({ place: missing = '', searched }: OpenFailure, place: string): boolean {
  if (place === missing) return false
  const sameFolder = parentOf(place) === parentOf(missing)
  const folders = likeness(missing.split('/').slice(-4, -1), place.split('/').slice(-4, -1))
  if (baseName(place) === baseName(missing))
    return searched === 'just' || folders >= 0.6 || !COMMON_NAME.test(baseName(place))
  const spelling = spellingLikeness(stemOf(missing), stemOf(place))
  // The first file opened after looking for the missing one is the one that was found.
  if (searched === 'just' && (sameFolder ? spelling >= 0.3 : spelling >= SPELT_ALIKE)) return true
  return sameFolder && spelling >= SPELT_ALIKE
}

/** The correction from the failed call to this one, where both use the file in the same way. */
function correctionBy(
  failed: OpenFailure,
  { kind }: Lesson,
  { call }: ParsedCall,
  found: FoundPart,
): Recovery['correction'] {
  const { place: missing = '' } = failed
  const { limit } = call.parameters
  const program = found.step?.command.program ?? call.tool
  if (call.tool !== failed.tool || kind === 'directory') return undefined
  if (kind === 'too-large')
    return typeof limit === 'number' && limit >= USEFUL_LINES
      ? { edits: [{ type: 'parameter', name: 'limit', value: limit }], program, added: [] }
      : undefined
  // `notes-2.md` is worth a mention when `notes-1.md` is missing, but it may well be another file.
  const [old, now] = [baseName(missing), baseName(found.place ?? '')]
  const isSameFile =
    stemOf(old) === stemOf(now) || (spellingLikeness(old, now) >= MISSPELT && !differsInNumber(old, now))
  const route = posix.relative(`/${missing}`, `/${found.place}`)
  return {
    edits: [{ type: 'path', route, name: found.value }],
    program,
    added: [found.word ?? ''],
    tentative: !isSameFile,
  }
}

/** How a call got at what a missing, too large or unreadable path was wanted for. */
export function pathRemedy(failed: OpenFailure, lesson: Lesson, parsed: ParsedCall): Recovery | undefined {
  const { kind } = lesson
  const { call, parts } = parsed
  const { place = '' } = failed
  const serves = ({ place: found = '', step }: FoundPart) => {
    const program = step?.command.program ?? ''
    if (kind === 'directory') return found === place || (!step && parentOf(found) === place)
    if (kind === 'too-large') return found === place && !hasTrait(program, 'measuresFiles')
    const sameUse = step
      ? step.head.join(' ') === failed.head.join(' ') ||
        (!failed.head.length && onlyViews(step.command) && !hasStepTrait(step.head, 'onlyNames'))
      : !hasStepTrait(failed.head, 'changesFolder')
    return sameUse && wasMeant(failed, found)
  }
  const found = isEdit(call)
    ? undefined
    : parts.find((part) => part.type === 'path' && part.word !== undefined && !part.step?.guarded && serves(part))
  if (!found) return undefined
  const correction = correctionBy(failed, lesson, parsed, found)
  if (found.step) return { text: typed(found.step, failed.folder), correction }
  const options = ['offset', 'limit', 'pattern'].filter((name) => call.parameters[name] !== undefined)
  const how = options.map((name) => `${name}: ${call.parameters[name]}`).join(', ')
  const partial = how && (kind === 'too-large' || call.tool !== 'Read')
  return { text: oneLine(`${call.tool} ${found.value}${partial ? ` with ${how}` : ''}`, 300), correction }
}
