import { fingerprint, remember } from '../toolcall/bounded.js'
import type { Observation } from '../toolcall/observation.js'
import type { Anatomy } from './anatomy.js'
import type { Evidence, Knowledge, Lesson, OpenFailure } from './knowledge.js'
import { addEvidence, openLesson, relate, runOf, signatureOf } from './lessons.js'
import type { FoundPart, Part } from './parts.js'
import type { Step } from './steps.js'
import { workedAt } from './worked.js'

const MAX_CLUSTERS = 2000
const MAX_PARTS = 40
const MAX_EVIDENCE = 4
const MAX_ALSO = 6

/** The narrower first: it is blamed until a failure without it shows that it was a bystander. */
const NARROW_TO_WIDE: Part['type'][] = ['host', 'argument', 'parameter', 'folder', 'option', 'command', 'tool']

/**
 * What separates failing calls from working ones, for an error that names nothing: a part that different calls with
 * this error all had, and that has not worked since the first of them.
 */
export function sharedPart(
  knowledge: Knowledge,
  { call, parts, whole }: Anatomy,
  { cause, output = '' }: Observation,
  step: Step | undefined,
  evidence: Evidence,
): { part: FoundPart; also: number[]; evidence: Evidence[] } | undefined {
  const { kind, message = '' } = cause ?? {}
  // An error that speaks of an operand is about that operand, and not about the command as such.
  const ofOperand = step?.words.some((word) => word.length > 3 && !word.startsWith('-') && output.includes(word))
  const types = kind === 'missing-path' ? ['folder'] : NARROW_TO_WIDE
  const head = step?.head.join(' ')
  const own = types
    .flatMap((type) => parts.filter((found) => found.type === type && found.step === step))
    .filter(({ type, value }) => type !== 'command' || (value === head && !ofOperand))
    .slice(0, MAX_PARTS)
  const error = kind === 'refusal' ? kind : signatureOf(message)
  const key = fingerprint([call.project, head ?? call.tool, error].join('\n'))
  const cluster = knowledge.clusters.get(key)
  const since = (cluster?.evidence.at(-1)?.at ?? 0) - 1000
  const worked = (found: FoundPart) => workedAt(knowledge, call.project, found.key)
  const shared = own.filter(
    (found) => cluster?.parts.includes(fingerprint(found.key)) && (worked(found) ?? since) <= since,
  )

  const earlier = shared.length ? (cluster?.evidence ?? []).filter(({ id }) => id !== evidence.id) : []
  const all = [evidence, ...earlier].slice(0, MAX_EVIDENCE)
  const kept = (shared.length ? shared : own).map((found) => fingerprint(found.key))
  const callKey = fingerprint(whole.key)
  remember(knowledge.clusters, key, { callKey, parts: kept, evidence: all }, MAX_CLUSTERS)
  if (!earlier.length || cluster?.callKey === callKey) return undefined
  // When all of them used to work, it is the tool that broke, and not one of its arguments.
  const untried = shared.filter((found) => worked(found) === undefined)
  const part = untried[0] ?? shared.findLast(({ type }) => type === 'tool' || type === 'command')
  return part && { part, also: untried.slice(1, MAX_ALSO).map(({ key }) => fingerprint(key)), evidence: all }
}

/** When a call works that is the failed one less a single option or parameter, that one is to blame wherever it stands. */
export function blameDifference(knowledge: Knowledge, failed: OpenFailure, vague: Lesson, { parts }: Anatomy): void {
  const dropped = failed.suspects.filter(({ key }) => !parts.some((found) => found.key === key))
  const [part] = dropped
  if (!part || dropped.length > 1 || vague.basis !== 'whole' || vague.kind !== 'other') return
  if ((part.type !== 'option' && part.type !== 'parameter') || part.owner !== vague.by) return
  const { kind, message, example, by, scope, remedy } = vague
  const lesson = openLesson(knowledge, scope, part, { kind, message, example, by, basis: 'shared' })
  for (const evidence of runOf(vague).toReversed()) addEvidence(lesson, evidence)
  Object.assign(lesson, { remedy, origins: vague.origins })
  relate([lesson, vague])
}
