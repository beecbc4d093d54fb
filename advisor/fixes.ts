import { fingerprint } from '../toolcall/bounded.js'
import { liesIn } from '../toolcall/locate.js'
import { isEdit, textOf } from '../toolcall/parameters.js'
import { oneLine } from '../toolcall/quote.js'
import { onlyViews } from '../toolcall/shell/roles.js'
import type { Lesson, OpenFailure, Remedy } from './knowledge.js'
import type { Anatomy, FoundPart } from './parts.js'
import { type Step, stepText } from './steps.js'
import { baseName, likeness, spellingLikeness, tokensOf } from './wording.js'

export type Fix = Pick<Remedy, 'text' | 'portable'>

const REMEDY_LENGTH = 200
const ALIKE = 0.5
const SPELT_ALIKE = 0.6

const isOperand = (word: string) => !word.startsWith('-')
const asksForHelp = ({ words, head }: Step) =>
  head[1] === 'help' || words.some((word) => /^(?:--help|--version|-V)$/.test(word))

/** A step as it could be typed again. */
export function typed(step: Step): string {
  const { text, directories } = step.command
  const whole = text.length > REMEDY_LENGTH * 4 || text.includes('<<') ? stepText(step) : text.replace(/ 2>&1$/, '')
  const folder = directories.at(-1)
  return oneLine(folder && !/^[/~$]|^\w:/.test(folder) ? `cd ${folder} && ${whole}` : whole, REMEDY_LENGTH)
}

export const parameterPrints = (parameters: Record<string, unknown>): Record<string, number> =>
  Object.fromEntries(
    Object.entries(parameters)
      .slice(0, 20)
      .map(([name, value]) => [name, fingerprint(JSON.stringify(value) ?? '')]),
  )

export const parameterWords = (parameters: Record<string, unknown>): string[] =>
  tokensOf(
    Object.values(parameters)
      .map((value) => JSON.stringify(value)?.slice(0, 200))
      .join(' '),
  ).slice(0, 40)

/** Whether a step sets out to do what the failed one did, in another way. */
function retries(failed: OpenFailure, { kind, part, message }: Lesson, step: Step): boolean {
  const { head, words, command, prefix } = step
  const all = [...prefix, ...head, ...words]
  const sameHead = head.join(' ') === failed.head.join(' ')
  const [operands, asked] = [words.filter(isOperand), failed.words.filter(isOperand)]
  const sameTarget = asked.some((word) => !/^\d$/.test(word) && all.includes(word))
  const blamed = part.value.slice(part.value.lastIndexOf(' ') + 1)

  if (kind === 'refusal')
    return !sameHead && head.every((word) => tokensOf(message).includes(word)) && (!onlyViews(command) || sameTarget)
  if (part.type === 'program') {
    const related = head.some((word) => word === blamed || word.replace(/^g|[\d.]+$/, '') === blamed)
    const rest = [...failed.head.slice(1), ...asked]
    const standsIn = rest.length > 0 && likeness(rest, [...head.slice(1), ...operands]) >= ALIKE
    const looks = onlyViews(command) && !/^(?:tree|rg|fd|bat|ag|jq)$/.test(blamed)
    return !looks && (related || standsIn)
  }
  if (kind === 'unknown-command' && part.type === 'command') {
    const respelt = head.some(
      (word) => spellingLikeness(word, blamed) >= SPELT_ALIKE || word.split(':').includes(blamed),
    )
    return respelt || (head[0] === failed.head[0] && sameTarget && !onlyViews(command))
  }
  if (kind === 'unmatched-glob')
    return (
      (sameHead || head[0] === 'find') && likeness(tokensOf(failed.words.join(' ')), tokensOf(words.join(' '))) >= ALIKE
    )
  if (kind === 'ignored-path') return sameHead && sameTarget
  if (part.type === 'option') return sameHead && (sameTarget || !asked.length || !operands.length)
  if (kind === 'finding' || kind === 'conflict' || failed.steps.some(({ text }) => text === undefined)) return false
  const extended =
    failed.words.every((word) => all.includes(word)) && all.length > failed.head.length + failed.words.length
  const wrapped = failed.head.every((word) => all.includes(word)) && extended
  const named = part.type !== 'step' && part.type !== 'call'
  const alike = likeness(tokensOf(failed.words.join(' ')), tokensOf(words.join(' ')))
  const trimmed = words.length < failed.words.length && asked.every((word) => words.includes(word))
  return wrapped || (sameHead && (trimmed || alike >= (named ? ALIKE : 0.7)))
}

/** Whether a path is the one that was meant by a path that is missing. */
function wasMeant(missing: string, { place = '' }: FoundPart): boolean {
  const [a, b] = [baseName(missing), baseName(place)]
  const folders = likeness(missing.split('/').slice(-4, -1), place.split('/').slice(-4, -1))
  if (a === b)
    return (
      place !== missing && (folders >= 0.3 || !/^(?:index|main|mod|README|SKILL|CLAUDE|package|__init__)\./.test(a))
    )
  const stem = (name: string) => name.replace(/(?<=.)\.\w+$/, '')
  return folders >= SPELT_ALIKE && spellingLikeness(stem(a), stem(b)) >= SPELT_ALIKE
}

function pathFix({ place = '' }: OpenFailure, { kind }: Lesson, { call, parts }: Anatomy): Fix | undefined {
  const paths = parts.filter(({ type, word, step }) => type === 'path' && word !== undefined && !step?.guarded)
  const found = paths.find((path) => {
    if (kind === 'missing-path') return wasMeant(place, path)
    if (kind === 'directory') return liesIn(path.place ?? '', place)
    return (
      path.place === place && !isEdit(call) && !/^(?:wc|ls|stat|file|du|git)$/.test(path.step?.command.program ?? '')
    )
  })
  if (!found) return undefined
  if (found.step) return { text: typed(found.step) }
  const options = ['offset', 'limit', 'pattern'].filter(
    (name) => call.parameters[name] !== undefined && kind !== 'missing-path',
  )
  const how = options.map((name) => `${name}: ${call.parameters[name]}`).join(', ')
  return { text: oneLine(`${isEdit(call) ? 'Read' : call.tool} ${found.value}${how && ` with ${how}`}`, REMEDY_LENGTH) }
}

function changedParameters(
  failed: OpenFailure,
  { parameters }: Anatomy['call'],
  show: (name: string) => boolean,
): string {
  const now = parameterPrints(parameters)
  const set = Object.keys(now).filter((name) => now[name] !== failed.parameters[name] && show(name))
  const dropped = Object.keys(failed.parameters).filter((name) => !(name in now) && show(name))
  const shown = (name: string) =>
    `${name}: ${oneLine(textOf(parameters[name]) ?? JSON.stringify(parameters[name]), 80)}`
  return [set.length ? `with ${set.map(shown).join(', ')}` : '', dropped.length ? `without ${dropped.join(', ')}` : '']
    .filter(Boolean)
    .join(' and ')
}

function editFix(failed: OpenFailure, { part, kind }: Lesson, { call, parts }: Anatomy): Fix | undefined {
  const edited = parts.find(({ type }) => type === 'edit')
  if (!edited || edited.place !== failed.place || kind === 'refusal' || kind === 'blocked') return undefined
  const anyFile = part.type === 'error' && part.value === ''
  const changes = changedParameters(failed, call, (name) =>
    name === 'replace_all' ? call.parameters[name] === true : name === 'old_string' && !anyFile,
  )
  if (!failed.reread && !changes && call.tool === failed.tool) return undefined
  const again = [call.tool, anyFile ? 'it' : edited.value, changes].filter(Boolean).join(' ')
  return { text: failed.reread ? `Read the file first, then ${again}` : again }
}

/** How a call that worked, and has nothing of the blamed part, got past a failure shortly before it. */
export function fixFor(failed: OpenFailure, lesson: Lesson, anatomy: Anatomy): Fix | undefined {
  const { call, steps } = anatomy
  if (isEdit({ tool: failed.tool, parameters: {} })) return editFix(failed, lesson, anatomy)
  if (failed.place && /^(?:missing-path|directory|too-large)$/.test(lesson.kind))
    return pathFix(failed, lesson, anatomy)
  if (failed.head.length) {
    const step = steps.find(
      (step) => step.command.program !== 'echo' && !step.guarded && !asksForHelp(step) && retries(failed, lesson, step),
    )
    if (!step) return undefined
    const program = step.head.slice(0, step.head.indexOf(lesson.part.value) + 1 || 1).join(' ')
    const portable =
      lesson.part.type === 'glob'
        ? 'putting the pattern in quotes'
        : step.command.path.includes('/')
          ? undefined
          : program
    return { text: typed(step), portable }
  }
  if (steps.length || call.tool !== failed.tool || lesson.kind === 'refusal') return undefined
  const changes = changedParameters(failed, call, (name) => name !== 'description' && name !== 'prompt')
  const alike =
    likeness(failed.words, parameterWords(call.parameters)) >= (lesson.basis === 'named' ? 0.4 : SPELT_ALIKE)
  return changes && alike ? { text: oneLine(`${call.tool} ${changes}`, REMEDY_LENGTH) } : undefined
}
