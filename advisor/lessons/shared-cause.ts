import { runsAScript } from '../../commands/head.js'
import { inlineCode } from '../../commands/inline-code.js'
import { hasTrait } from '../../commands/programs.js'
import { hasStepTrait } from '../../commands/step-traits.js'
import { hasTag, SETUP_TAGS, signatureOf } from '../../observer/errors/index.js'
import { fingerprint, remember } from '../../toolcall/bounded.js'
import { baseName } from '../../toolcall/locate.js'
import type { Observation } from '../../toolcall/observation.js'
import { commandOf } from '../../toolcall/parameters.js'
import type { OpenFailure } from '../cures/cure.js'
import { isBypass } from '../cures/guard.js'
import { interpretsScript } from '../parts/context-parts.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { bare, type FoundPart, type Part, part } from '../parts/part.js'
import type { Step } from '../parts/steps.js'
import { group } from './groups.js'
import type { LearnedState } from './learned-state.js'
import { openLesson } from './lesson.js'
import { type Evidence, type Lesson, runOf } from './lesson-fields.js'
import { mentions } from './mentions.js'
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
  job = whole.key,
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
  const callKey = fingerprint(job)
  remember(learned.clusters, key, { callKey, parts: kept, evidence: all }, MAX_CLUSTERS)
  if (!earlier.length || cluster?.callKey === callKey) return undefined
  // When all of them used to work, it is the tool that broke, and not one of its arguments.
  const [first, ...rest] = shared.filter((found) => worked(found) === undefined)
  const blamed = first ?? shared.findLast(({ type }) => /^(?:tool|command|launch|opening)$/.test(type))
  const also = rest.filter(({ type }) => !CIRCUMSTANCES.includes(type)).slice(0, MAX_ALSO)
  return blamed && { part: blamed, alsoNeeds: also.map(({ key }) => fingerprint(key)), evidence: all }
}

/**
 * Equal for errors that differ only in what the call was aimed at. BSD sed says `sed: 1: "a.md": invalid command code`
 * and `sed: 1: "b.md": undefined label`, so what follows the first such word is left out, if enough stands before it.
 */
function errorShape(message: string, operands: string[]): string {
  const named = operands.find((word) => /^[^-].*[./]/.test(word) && message.includes(word))
  if (!named) return signatureOf(message)
  const [before = '', ...after] = message.split(named)
  return signatureOf(/: \d+: ?\W?$/.test(before) ? before : [before, ...after].join('*'))
}

/**
 * `npm install` in a pnpm workspace fails whatever it installs. A missing module or variable may be one script's own
 * fault, so it takes a second script, which may well lack another module.
 */
function sharedSetup(learned: LearnedState, parsed: ParsedCall, message: string, step: Step, evidence: Evidence) {
  const tag = SETUP_TAGS.find((one) => one !== 'no-project' && hasTag(message, one))
  const launch = parsed.parts.find((found) => found.type === 'launch' && found.step === step)
  if (!tag || !launch) return undefined
  const script = interpretsScript(step)
  if (!script && hasTag(message, 'wrong-installer')) return { part: launch, alsoNeeds: [], evidence: [evidence] }
  return sharedIn(
    learned,
    parsed,
    `${launch.key}\n${tag}`,
    [launch],
    evidence,
    script ? step.head.join(' ') : undefined,
  )
}

/** Two calls whose errors each name another file, as `sed -i` on macOS does: an option that both have may be at fault. */
export function sharedOption(
  learned: LearnedState,
  parsed: ParsedCall,
  message: string,
  step: Step,
  evidence: Evidence,
) {
  if (hasTag(message, 'names-nothing-there', 'unknown-revision', 'passing-state')) return undefined
  const own = ['option', 'form'].flatMap((type) =>
    parsed.parts.filter((found) => found.type === type && found.step === step && found.value),
  )
  return sharedIn(learned, parsed, `${step.head.join(' ')}\n${errorShape(message, step.words)}`, own, evidence)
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
  const file = parsed.parts.find(({ type }) => type === 'edit')
  const operands = step?.words ?? (file ? [file.place ?? '', file.value, baseName(file.value)] : [])
  // "Permission to run `rm -r a` was denied" is the same block whatever call it repeats.
  const echo = kind === 'blocked' ? message.indexOf(commandOf(parsed.call)?.slice(0, 40) ?? '') : 0
  const error = kind === 'refusal' ? kind : echo > 0 ? message.slice(0, echo) : errorShape(message, operands)
  const partsOf = (types: Part['type'][]) =>
    types.flatMap((type) => parsed.parts.filter((found) => found.type === type && found.step === step))
  const among = (who: string, own: FoundPart[]) =>
    sharedIn(learned, parsed, `${who}\n${error}`, own.slice(0, MAX_PARTS), evidence)
  const head = step?.head.join(' ') ?? parsed.call.tool
  if (kind === 'missing-path' && !step) return among(head, partsOf(['folder']))
  if (!step && hasTag(message, 'not-found')) {
    // "Task not found" is about an id, and not about the `status=deleted` that came with each.
    return among(head, partsOf(['host', 'folder']))
  }
  if (hasTag(message, 'wants-header') && partsOf(['opening']).length) return among(head, partsOf(['opening']))
  // What a one-liner was fed says nothing of the next one.
  if (step && hasTag(message, 'bad-input') && (inlineCode(step.command) || hasStepTrait(step.head, 'transforms')))
    return undefined
  const setup = step && sharedSetup(learned, parsed, message, step, evidence)
  if (setup) return setup

  // "not removing 'docs' recursively" is about `docs`, and not about `git rm` as such.
  const ofOperand =
    step && (speaksOf(output, step.words) || (hasTag(message, 'not-found') && partsOf(['host']).length > 0))
  if (step && hasTag(message, 'no-project')) return among(`${step.head[0]} *`, partsOf(['setting']))
  const wide = ofOperand || kind === 'refusal' || hasTag(message, 'passing-state') ? [] : partsOf(CIRCUMSTANCES)
  // The folder in which a script lies is no more to blame than the script.
  const said = partsOf(NARROW_TO_WIDE).filter(({ type, value, word }) =>
    type === 'command' ? value === head && !ofOperand : type !== 'folder' || !word?.endsWith(`/${step?.head.at(-1)}`),
  )
  const narrow = among(head, [...said, ...wide])
  if (!step || !wide.length) return narrow

  const wrapper = step.command.wrappers.find((name) => message.startsWith(`${name}: `))
  // Two scripts that both throw KeyError say nothing against `python3`, nor two timeouts against `npm`.
  const ofTheJob =
    kind === 'timeout' ||
    (kind === 'blocked' ? isBypass(parsed.call) : runsAScript(step.head) && hasTag(message, 'exception'))
  if (ofTheJob && !wrapper) return narrow
  const program = partsOf([wrapper ? 'program' : 'command']).filter(({ value }) => value === (wrapper ?? step.head[0]))
  const broad = among(`${wrapper ?? step.head[0]} *`, [
    ...partsOf(kind === 'blocked' ? ['style'] : []),
    ...program,
    ...partsOf(['setting']),
  ])
  return broad && broad.evidence.length > (narrow?.evidence.length ?? 0) ? broad : narrow
}

/** Whether what a fix added is likely to be missed by the next call too, whatever that is aimed at. */
function lackLasts({ head, words, steps: between }: OpenFailure, { message }: Lesson, steps: Step[]): boolean {
  // `git push -u` gives a branch its upstream for good.
  if (between.length || hasTag(message, 'no-upstream', 'passing-state')) return false
  // BSD `sed -i s/a/b/ f.ts` lacks a `''`, takes `f.ts` for its script, and so names a file that is not at fault.
  if (!steps.length || steps.some((step) => step.words.includes(''))) return true
  // `--pcre2` is what one pattern needed.
  return !speaksOf(message, words) && !hasTrait(head[0] ?? '', 'searches')
}

/** `aws s3 list` is called invalid and `aws s3 ls` works. With operands, `yarn install` is wrong only when given some. */
function swappedSubcommand(learned: LearnedState, failed: OpenFailure, vague: Lesson, { steps, call }: ParsedCall) {
  const { head, words } = failed
  const verb = head.at(-1) ?? ''
  const stem = (some: string[]) => some.slice(0, -1).join(' ')
  const swapped = steps.some((step) => stem(step.head) === stem(head) && step.head.at(-1) !== verb)
  const objected = mentions(vague.message, verb) || (hasTag(vague.message, 'calls-it-wrong') && !words.length)
  if (head.length < 2 || !swapped || !objected || vague.message.startsWith(`${verb}:`)) return undefined
  const blamed = words.length ? failed.circumstances[0] : bare(part('command', '', head.join(' ')))
  return blamed && workedAt(learned, call.project, blamed.key) === undefined ? blamed : undefined
}

/** The one option, or the lack of options, that a failed call had and its fix has not. */
function droppedPart(failed: OpenFailure, vague: Lesson, { parts, steps }: ParsedCall): Part | undefined {
  const isGone = ({ key }: Part) => !parts.some((found) => found.key === key)
  const dropped = failed.suspects.filter(isGone)
  const blamed = dropped[0] ?? failed.circumstances.find(isGone)
  if (!blamed || dropped.length > 1 || blamed.owner !== vague.by) return undefined
  if (blamed.type !== 'form') return blamed.type === 'option' || blamed.type === 'parameter' ? blamed : undefined
  const reformed = parts.some(({ type, owner }) => type === 'form' && owner === blamed.owner)
  return reformed && lackLasts(failed, vague, steps) ? blamed : undefined
}

/**
 * `frob sync a --turbo` fails and `frob sync a` works: `--turbo` is to blame wherever it stands.
 * `gh pr view 1` fails and `gh pr view 1 --json title` works: having no options is.
 */
export function blameDifference(learned: LearnedState, failed: OpenFailure, vague: Lesson, parsed: ParsedCall): void {
  // A hook that asks for another subagent objects to the first one, whatever its prompt.
  const [edit] = (vague.kind === 'blocked' && vague.remedy?.correction?.edits) || []
  const replaced = failed.suspects.find(({ value }) => edit?.type === 'parameter' && value.startsWith(`${edit.name}=`))
  if (vague.basis !== 'whole' || !(replaced || /^(?:other|unknown-command)$/.test(vague.kind))) return
  // After "Task not found", it is the other id that helped.
  if (hasTag(vague.message, 'not-found')) return
  const blamed = replaced ?? swappedSubcommand(learned, failed, vague, parsed) ?? droppedPart(failed, vague, parsed)
  if (!blamed) return
  const { kind, message, example, by, scope, remedy } = vague
  const lesson = openLesson(learned, scope, blamed, { kind, message, example, by, basis: 'shared' })
  for (const evidence of runOf(vague).toReversed()) addEvidence(lesson, evidence, vague.origins)
  lesson.remedy = remedy
  group(learned, [lesson, vague])
}

/** `git add -A && git commit` is blocked and `git add a.ts && git commit` is not: it was `git add -A` that the hook meant. */
export function blameStepLeftOut(
  learned: LearnedState,
  { beside }: OpenFailure,
  vague: Lesson | undefined,
  parsed: ParsedCall,
): Lesson | undefined {
  const untried = beside.filter(({ key }) => workedAt(learned, parsed.call.project, key) === undefined)
  const [blamed, other] = untried.filter(({ key }) => !parsed.parts.some((found) => found.key === key))
  if (!blamed || other || vague?.basis !== 'whole') return undefined
  const { kind, message, scope } = vague
  const lesson = openLesson(learned, scope, blamed, {
    kind,
    message,
    example: blamed.value,
    by: blamed.value,
    basis: 'named',
  })
  for (const evidence of vague.evidence.slice(0, 1)) addEvidence(lesson, evidence, vague.origins)
  group(learned, [lesson, vague])
  return lesson
}
