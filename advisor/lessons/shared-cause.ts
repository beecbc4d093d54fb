import { fingerprint, remember } from '../../toolcall/bounded.js'
import type { Observation } from '../../toolcall/observation.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { FoundPart, Part } from '../parts/part.js'
import { runsAScript, type Step } from '../parts/steps.js'
import { isBypass } from '../remedies/bypass.js'
import { LACKS_A_PROJECT, TELLS_OF_STATE } from '../wording.js'
import type { Evidence, LearnedState, Lesson, OpenFailure } from './learned-state.js'
import { addEvidence, openLesson, relate, runOf, signatureOf } from './lesson.js'
import { workedAt } from './successes.js'

const MAX_CLUSTERS = 2000
const MAX_PARTS = 40
const MAX_EVIDENCE = 4
const MAX_ALSO = 6

/** The narrower first: it is blamed until a failure without it shows that it was a bystander. */
const NARROW_TO_WIDE: Part['type'][] = ['host', 'argument', 'parameter', 'folder', 'option', 'command', 'tool']

/** Blamed only when nothing that the calls say is. */
const CIRCUMSTANCES: Part['type'][] = ['form', 'setting']

/** A tool that says so is in order, and was asked for the wrong thing. */
const FOUND_NOTHING = /\b404\b|^(?:Error: )?\w+ not found\.?$/i
const THROWN = /^[\w.]+(?:Error|Exception)\b/

export interface Shared {
  part: FoundPart
  also: number[]
  evidence: Evidence[]
}

const speaksOf = (error: string, words: string[]): boolean =>
  words.some((word) => word.length > 3 && !word.startsWith('-') && error.includes(word))

/** Adds a failure to those of its group, and gives a part that all of them had and that has not worked since the first. */
function sharedIn(
  learned: LearnedState,
  { call, whole }: ParsedCall,
  group: string,
  own: FoundPart[],
  evidence: Evidence,
): Shared | undefined {
  const key = fingerprint(`${call.project}\n${group}`)
  const cluster = learned.clusters.get(key)
  const since = (cluster?.evidence.at(-1)?.at ?? 0) - 1000
  const worked = (found: FoundPart) => workedAt(learned, call.project, found.key)
  const shared = own.filter(
    (found) => cluster?.parts.includes(fingerprint(found.key)) && (worked(found) ?? since) <= since,
  )

  const earlier = shared.length ? (cluster?.evidence ?? []).filter(({ id }) => id !== evidence.id) : []
  const all = [evidence, ...earlier].slice(0, MAX_EVIDENCE)
  const kept = (shared.length ? shared : own).map((found) => fingerprint(found.key))
  const callKey = fingerprint(whole.key)
  remember(learned.clusters, key, { callKey, parts: kept, evidence: all }, MAX_CLUSTERS)
  if (!earlier.length || cluster?.callKey === callKey) return undefined
  // When all of them used to work, it is the tool that broke, and not one of its arguments.
  const [first, ...rest] = shared.filter((found) => worked(found) === undefined)
  const part = first ?? shared.findLast(({ type }) => type === 'tool' || type === 'command')
  const also = rest.filter(({ type }) => !CIRCUMSTANCES.includes(type)).slice(0, MAX_ALSO)
  return part && { part, also: also.map(({ key }) => fingerprint(key)), evidence: all }
}

/**
 * What separates failing calls from working ones, for an error that names nothing. Calls of the same subcommand are
 * compared first, and then all calls of the program.
 */
export function sharedPart(
  learned: LearnedState,
  parsed: ParsedCall,
  { cause, output = '' }: Observation,
  step: Step | undefined,
  evidence: Evidence,
): Shared | undefined {
  const { kind, message = '' } = cause ?? {}
  const error = kind === 'refusal' ? kind : signatureOf(message)
  const partsOf = (types: Part['type'][]) =>
    types.flatMap((type) => parsed.parts.filter((found) => found.type === type && found.step === step))
  const among = (who: string, own: FoundPart[]) =>
    sharedIn(learned, parsed, `${who}\n${error}`, own.slice(0, MAX_PARTS), evidence)
  const head = step?.head.join(' ') ?? parsed.call.tool
  if (kind === 'missing-path' && !step) return among(head, partsOf(['folder']))
  if (!step && FOUND_NOTHING.test(message)) {
    const targets = partsOf(['host', 'parameter', 'folder']).filter(({ value }) => !value.startsWith('prompt='))
    return among(head, targets)
  }

  // An error that speaks of an operand is about that operand, and not about the command as such.
  const ofOperand = step && (speaksOf(output, step.words) || (/\b404\b/.test(message) && partsOf(['host']).length > 0))
  if (step && LACKS_A_PROJECT.test(message)) return among(`${step.head[0]} *`, partsOf(['setting']))
  const wide = ofOperand || kind === 'refusal' || TELLS_OF_STATE.test(message) ? [] : partsOf(CIRCUMSTANCES)
  const said = partsOf(NARROW_TO_WIDE).filter(({ type, value }) => type !== 'command' || (value === head && !ofOperand))
  const narrow = among(head, [...said, ...wide])
  if (!step || !wide.length) return narrow

  const wrapper = step.command.wrappers.find((name) => message.startsWith(`${name}: `))
  // These come from what the program was asked to do, however alike they read.
  const ofTheJob =
    kind === 'timeout' || (kind === 'blocked' ? isBypass(parsed) : runsAScript(step) && THROWN.test(message))
  if (ofTheJob && !wrapper) return narrow
  const program = partsOf([wrapper ? 'program' : 'command']).filter(({ value }) => value === (wrapper ?? step.head[0]))
  const broad = among(`${wrapper ?? step.head[0]} *`, [...program, ...partsOf(['setting'])])
  return broad && broad.evidence.length > (narrow?.evidence.length ?? 0) ? broad : narrow
}

/** Whether what a fix added is likely to be missed by the next call too, whatever that is aimed at. */
function lackLasts({ words, steps: between }: OpenFailure, { message }: Lesson, steps: Step[]): boolean {
  // What one branch lacks, such as an upstream, the fix has given it for good.
  if (between.length || /\bbranch\b/.test(message) || TELLS_OF_STATE.test(message)) return false
  // With an argument missing, an operand is taken for it, and so is named through no fault of its own.
  return !steps.length || !speaksOf(message, words) || steps.some((step) => step.words.includes(''))
}

/**
 * When a call works that is the failed one less a single option or parameter, that one is to blame wherever it stands.
 * When it only has more of them, the lack is.
 */
export function blameDifference(
  learned: LearnedState,
  failed: OpenFailure,
  vague: Lesson,
  { parts, steps }: ParsedCall,
): void {
  const isGone = ({ key }: Part) => !parts.some((found) => found.key === key)
  const dropped = failed.suspects.filter(isGone)
  const part = dropped[0] ?? failed.circumstances.find(isGone)
  if (!part || dropped.length > 1 || vague.basis !== 'whole' || vague.kind !== 'other') return
  if (!/^(?:option|parameter|form)$/.test(part.type) || part.owner !== vague.by) return
  const reformed = parts.some(({ type, owner }) => type === 'form' && owner === part.owner)
  if (part.type === 'form' && !(reformed && lackLasts(failed, vague, steps))) return
  const { kind, message, example, by, scope, remedy } = vague
  const lesson = openLesson(learned, scope, part, { kind, message, example, by, basis: 'shared' })
  for (const evidence of runOf(vague).toReversed()) addEvidence(lesson, evidence)
  Object.assign(lesson, { remedy, origins: vague.origins })
  relate([lesson, vague])
}
