import { fingerprint, remember } from '../toolcall/bounded.js'
import type { Cause } from '../toolcall/observation.js'
import type { Evidence, Knowledge } from './knowledge.js'
import { signatureOf, workedAt } from './lessons.js'
import type { Anatomy, FoundPart, Part } from './parts.js'
import type { Step } from './steps.js'

const MAX_CLUSTERS = 2000
const MAX_PARTS = 40
const MAX_EVIDENCE = 4

/** The narrower first: it is blamed until a failure without it shows that it was a bystander. */
const NARROW_TO_WIDE: Part['type'][] = ['host', 'argument', 'parameter', 'folder', 'option', 'command', 'tool']

/**
 * What separates failing calls from working ones, for an error that names nothing: a part that different calls with
 * this error all had, and that has not worked since the first of them.
 */
export function sharedPart(
  knowledge: Knowledge,
  { call, parts, whole }: Anatomy,
  { kind, message }: Cause,
  step: Step | undefined,
  evidence: Evidence,
): { part: FoundPart; evidence: Evidence[] } | undefined {
  const types = kind === 'missing-path' ? ['folder'] : NARROW_TO_WIDE
  const head = step?.head.join(' ')
  const own = types
    .flatMap((type) => parts.filter((found) => found.type === type && found.step === step))
    // Parameters' names are shared by all of a tool's calls, and `git` by all of git's.
    .filter(({ type, value }) => (type === 'option' ? step : type !== 'command' || value === head))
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
  const part =
    shared.find((found) => worked(found) === undefined) ??
    shared.findLast(({ type }) => type === 'tool' || type === 'command')
  return part && { part, evidence: all }
}
