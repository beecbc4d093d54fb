import { runsAScript } from '../../commands/head.js'
import { hasTag, signatureOf } from '../../observer/errors/index.js'
import { fingerprint, remember } from '../../toolcall/bounded.js'
import type { Observation } from '../../toolcall/observation.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { FoundPart, Part } from '../parts/part.js'
import type { Step } from '../parts/steps.js'
import { isBypass } from '../remedies/bypass.js'
import type { OpenFailure } from '../remedies/remedy.js'
import { group } from './groups.js'
import type { LearnedState } from './learned-state.js'
import { openLesson } from './lesson.js'
import { type Evidence, type Lesson, runOf } from './lesson-fields.js'
import { workedAt } from './successes.js'
import { addEvidence } from './tally.js'

const MAX_CLUSTERS = 2000
const MAX_PARTS = 40
const MAX_EVIDENCE = 4
const MAX_ALSO = 6

/** The narrower first: it is blamed until a failure without it shows that it was a bystander. */
const NARROW_TO_WIDE: Part['type'][] = ['host', 'argument', 'parameter', 'folder', 'option', 'command', 'tool']

/** Blamed only when nothing that the calls say is. */
const CIRCUMSTANCES: Part['type'][] = ['form', 'setting']

export interface Shared {
  part: FoundPart
  alsoNeeds: number[]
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
  return part && { part, alsoNeeds: also.map(({ key }) => fingerprint(key)), evidence: all }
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
  if (!step && hasTag(message, 'not-found')) {
    const targets = partsOf(['host', 'parameter', 'folder']).filter(({ value }) => !value.startsWith('prompt='))
    return among(head, targets)
  }

  // "not removing 'docs' recursively" is about `docs`, and not about `git rm` as such.
  const ofOperand =
    step && (speaksOf(output, step.words) || (hasTag(message, 'not-found') && partsOf(['host']).length > 0))
  if (step && hasTag(message, 'no-project')) return among(`${step.head[0]} *`, partsOf(['setting']))
  const wide = ofOperand || kind === 'refusal' || hasTag(message, 'passing-state') ? [] : partsOf(CIRCUMSTANCES)
  const said = partsOf(NARROW_TO_WIDE).filter(({ type, value }) => type !== 'command' || (value === head && !ofOperand))
  const narrow = among(head, [...said, ...wide])
  if (!step || !wide.length) return narrow

  const wrapper = step.command.wrappers.find((name) => message.startsWith(`${name}: `))
  // Two scripts that both throw KeyError say nothing against `python3`, nor two timeouts against `npm`.
  const ofTheJob =
    kind === 'timeout' ||
    (kind === 'blocked' ? isBypass(parsed) : runsAScript(step.head) && hasTag(message, 'exception'))
  if (ofTheJob && !wrapper) return narrow
  const program = partsOf([wrapper ? 'program' : 'command']).filter(({ value }) => value === (wrapper ?? step.head[0]))
  const broad = among(`${wrapper ?? step.head[0]} *`, [...program, ...partsOf(['setting'])])
  return broad && broad.evidence.length > (narrow?.evidence.length ?? 0) ? broad : narrow
}

/** Whether what a fix added is likely to be missed by the next call too, whatever that is aimed at. */
function lackLasts({ words, steps: between }: OpenFailure, { message }: Lesson, steps: Step[]): boolean {
  // `git push -u` gives a branch its upstream for good.
  if (between.length || hasTag(message, 'no-upstream', 'passing-state')) return false
  // BSD `sed -i s/a/b/ f.ts` lacks a `''`, takes `f.ts` for its script, and so names a file that is not at fault.
  return !steps.length || !speaksOf(message, words) || steps.some((step) => step.words.includes(''))
}

/**
 * `frob sync a --turbo` fails and `frob sync a` works: `--turbo` is to blame wherever it stands.
 * `gh pr view 1` fails and `gh pr view 1 --json title` works: having no options is.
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
  for (const evidence of runOf(vague).toReversed()) addEvidence(lesson, evidence, vague.origins)
  lesson.remedy = remedy
  group(learned, [lesson, vague])
}
