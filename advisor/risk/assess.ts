import { isEveryday } from '../../commands/needs.js'
import { sanitiseCall } from '../../secrets/sanitise.js'
import { type Assessment, type Fix, RISK_LEVELS } from '../../toolcall/assessment.js'
import type { Call } from '../../toolcall/call.js'
import { commandOf } from '../../toolcall/parameters.js'
import { plural } from '../../toolcall/text.js'
import { donorsFor } from '../cures/borrow.js'
import { hasEdit, onlyAdds } from '../cures/edits.js'
import { evidentMending, fixFor, type Mending } from '../cures/fix.js'
import { isSafeFix } from '../cures/guard.js'
import { needsCure } from '../cures/need.js'
import { correctionOf, remedyOf } from '../cures/remedy.js'
import { carriesOver, type Respelling, respellings, spelledBack } from '../cures/respell.js'
import { hasDoneWithout, isCured } from '../lessons/cured.js'
import { equivalentsOf } from '../lessons/equivalent-calls.js'
import { isFlagged, isMuted } from '../lessons/groups.js'
import type { LearnedState, Probes } from '../lessons/learned-state.js'
import { editsOf, type Lesson, lastAt } from '../lessons/lesson-fields.js'
import { type Match, matchesOf, wouldMeet } from '../lessons/lesson-match.js'
import { partPrint } from '../lessons/successes.js'
import { borrowedRemedy } from '../messages/after-failure.js'
import { describe, patternOf } from '../messages/describe.js'
import { placeOf } from '../parts/context-parts.js'
import { type ParsedCall, parseCall } from '../parts/parsed-call.js'
import { type Judgement, judge, NEAR_CERTAIN } from './levels.js'
import { momentOf } from './reasons.js'

const MAX_PATTERNS = 3

type Judged = Judgement & Match

/** Strongest first, and without a lesson that only retells the failure of a stronger one. */
function strongest(learned: LearnedState, judged: Judged[]): Judged[] {
  const rank = ({ level }: Judged) => RISK_LEVELS.indexOf(level)
  const helps = ({ lesson }: Judged) => Number(remedyOf(learned, lesson) !== undefined)
  const told = new Set<string | undefined>()
  return judged
    .toSorted(
      (a, b) =>
        rank(b) - rank(a) ||
        helps(b) * Number(b.reason === 'cured') - helps(a) * Number(a.reason === 'cured') ||
        b.lesson.streak - a.lesson.streak ||
        helps(b) - helps(a) ||
        b.probability - a.probability,
    )
    .filter(({ lesson }) => !told.has(lesson.evidence[0]?.id) && told.add(lesson.evidence[0]?.id))
}

function whySilent(learned: LearnedState, matches: Match[], probes: Probes): string {
  const match = matches.toSorted((a, b) => lastAt(b.lesson) - lastAt(a.lesson))[0]
  if (!match) return 'No earlier failure bears on this call.'
  const { lesson } = match
  const reasons: [boolean, string][] = [
    [isMuted(learned, lesson), 'That lesson is muted.'],
    [lesson.retiredBy !== undefined, 'It has worked since.'],
    [isCured(match.lesson, probes, match.found.place), 'What was missing is there now.'],
    [lesson.kind === 'finding', 'A check that reports faults is doing its job.'],
  ]
  const reason =
    reasons.find(([holds]) => holds)?.[1] ?? 'That is too little, too old or too different to expect it again.'
  return `${describe(learned, lesson)} ${reason}`
}

const WHY_SPOKEN = {
  MEDIUM: 'This call is likely to go the same way.',
  HIGH: 'That is costly enough for a person to look first.',
  CRITICAL: 'A person has ruled this out.',
}

function approvalsOf(learned: LearnedState, { call, whole }: ParsedCall): string {
  const count = learned.approvals.get(partPrint(call.project, whole.key))
  return count ? ` This needed approval before, and was approved ${plural(count, 'time')}.` : ''
}

/** The lessons that this call would put to the test. */
export const candidatesFor = (learned: LearnedState, parsed: ParsedCall, probes: Probes): Match[] =>
  matchesOf(learned, parsed).filter((match) => {
    const { lesson, found } = match
    if (lesson.reach) return !hasDoneWithout(learned, match, parsed) && needsCure(learned, match, parsed, probes)
    return isFlagged(learned, lesson) || (wouldMeet(match, parsed) && !isCured(lesson, probes, found.place))
  })

const speaking = (learned: LearnedState, parsed: ParsedCall, matches: Match[]): Judged[] =>
  matches
    .map(({ lesson, found }) => ({ lesson, found, ...judge(learned, lesson, momentOf(parsed)) }))
    .filter(({ level }) => level !== 'LOW')

/** Every lesson that has something to say about a call. `reworded` are those that people forbade in other words. */
async function judgeCall(learned: LearnedState, parsed: ParsedCall, probes: Probes) {
  const direct = speaking(learned, parsed, candidatesFor(learned, parsed, probes))
  const settled = direct.some(({ level }) => level === 'CRITICAL')
  const reworded = speaking(learned, parsed, await equivalentsOf(learned, parsed, settled ? {} : probes))
  return { all: [...direct, ...reworded], reworded }
}

/** The same for the call as it is written or, if history says nothing of that, for the first other spelling that it knows. */
async function judgeAnySpelling(learned: LearnedState, parsed: ParsedCall, written: Call, probes: Probes) {
  const own = { parsed, other: undefined, ...(await judgeCall(learned, parsed, probes)) }
  // With a secret taken out, its steps are no longer those of the written line.
  const isOpen =
    !own.all.length && learned.lessons.has(parsed.call.project) && commandOf(parsed.call) === commandOf(written)
  for (const other of isOpen ? respellings(written, probes, parsed.steps) : []) {
    const respelt = parseCall(learned, sanitiseCall(other.call))
    const matches = candidatesFor(learned, respelt, probes).filter(
      (match) =>
        match.found.step === respelt.steps[other.at] && carriesOver(learned, match, parsed, parsed.steps[other.at]),
    )
    const all = speaking(learned, respelt, matches)
    if (all.length) return { parsed: respelt, other, all, reworded: all }
  }
  return own
}

/** Puts a fix back into the agent's own spelling. Nothing if the result is unsafe, or would itself be warned about. */
async function asWritten(learned: LearnedState, written: Call, other: Respelling, fix: Fix, probes: Probes) {
  const parameters = spelledBack(other, fix.parameters, probes)
  if (!parameters || !isSafeFix(written, parameters)) return undefined
  const fixed = { ...written, parameters }
  const { all } = await judgeAnySpelling(learned, parseCall(learned, sanitiseCall(fixed)), fixed, probes)
  return all.length ? undefined : { ...fix, parameters }
}

/** The corrected call, if failure is near certain and history has nothing against the correction. */
async function fixOf(
  learned: LearnedState,
  parsed: ParsedCall,
  written: Call['parameters'],
  judged: Judged[],
  probes: Probes,
) {
  const { call } = parsed
  const certain = judged.filter(({ probability, reason }) => probability >= NEAR_CERTAIN || reason === 'forbidden')
  // A step can move to one folder only, and the latest lesson says which.
  const moves = certain.filter(({ lesson }) => hasEdit(editsOf(lesson), 'folder'))
  const isOutdated = (one: Judged) =>
    moves.some(({ found, lesson }) => found.step === one.found.step && lastAt(lesson) > lastAt(one.lesson))
  const sure = certain.filter((one) => !(moves.includes(one) && isOutdated(one)))
  const curesFrom = (owner: (one: Judged) => Lesson) =>
    sure.flatMap((one) => {
      const correction = correctionOf(learned, owner(one), call.project)
      return correction ? [{ correction, found: one.found }] : []
    })
  async function cleared(cures: Mending[]) {
    const fix = cures.length ? fixFor(parsed, written, cures, probes) : undefined
    const fixed = fix && parseCall(learned, sanitiseCall({ ...call, parameters: fix.parameters }))
    return fixed && !(await judgeCall(learned, fixed, probes)).all.length ? fix : undefined
  }
  const own = curesFrom(({ lesson }) => lesson)
  // What has worked here goes first, where it fits this call.
  const evident = sure.flatMap(({ lesson, found }) =>
    lesson.remedy?.correction?.failed ? [] : evidentMending({ lesson, found, learned, parsed, written, probes }),
  )
  const others = (some: Mending[], than: Mending[]) =>
    some.filter((one) => !than.some(({ found }) => found === one.found))
  const mended =
    (await cleared([...own, ...others(evident, own)])) ??
    (own.length && evident.length ? await cleared([...evident, ...others(own, evident)]) : undefined)
  const [first] = sure
  // A lesson whose own correction was withdrawn borrows no other.
  if (mended || own.length || !first || first.lesson.remedy?.correction) return mended
  for (const donor of await donorsFor(learned, first.lesson, call.project, probes)) {
    const fix = await cleared(curesFrom(() => donor))
    if (fix) return fix
  }
  return undefined
}

/** The cure takes judgement, or would change what the step acts on. The model gets the error and the example instead. */
function isWorthAPause(
  learned: LearnedState,
  { reason, probability, lesson, found }: Judged,
  parsed: ParsedCall,
): boolean {
  if (probability < NEAR_CERTAIN || lesson.origins) return false
  const correction = correctionOf(learned, lesson, parsed.call.project)
  // An option that leads to another folder is of no use from there.
  const isHere = !found.step || lesson.folder === undefined || lesson.folder === parsed.name(placeOf(found.step))
  const isUsage = lesson.kind.startsWith('unknown-') || lesson.part.type === 'command' || lesson.part.type === 'program'
  const isOfOwnOption = lesson.kind === 'unknown-option' && found.step && !isEveryday(found.step.command)
  const hasExample = lesson.remedy !== undefined && (lesson.kind === 'blocked' || isOfOwnOption)
  const adds = correction && isHere && (correction.edits.every(onlyAdds) || isUsage)
  return (
    reason === 'cured' ||
    lesson.part.type === 'syntax' ||
    (lesson.basis === 'named' && (adds || hasExample || (lesson.kind === 'blocked' && lesson.streak > 1)))
  )
}

const featuresIn = ({ terms = {} }: Judged): Assessment['features'] =>
  Object.entries(terms)
    .map(([name, weight]) => ({ name, weight: Number(weight.toFixed(2)) }))
    .filter(({ weight }) => weight !== 0)
    .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight))

/**
 * Judges a call by history alone, as of its timestamp, and changes nothing. Secrets are taken out before it is compared
 * with anything, and stay in its fix.
 */
export async function assess(learned: LearnedState, written: Call, probes: Probes): Promise<Assessment> {
  const call = sanitiseCall(written)
  const { parsed, other, all, reworded } = await judgeAnySpelling(learned, parseCall(learned, call), written, probes)
  const judged = strongest(learned, all).slice(0, MAX_PATTERNS)
  const patterns = judged.map((one) => patternOf(learned, one.lesson, one, call.project))

  const [top] = judged
  const [first] = patterns
  const approvals = approvalsOf(learned, parsed)
  if (!top || !first || top.level === 'LOW') {
    const historical_context = whySilent(learned, matchesOf(learned, parsed), probes) + approvals
    return { riskLevel: 'LOW', confidence: 0, recommendation: 'PROCEED', historical_context, patterns }
  }
  const made = await fixOf(learned, parsed, (other?.call ?? written).parameters, all, probes)
  const fix = made && other ? await asWritten(learned, written, other, made, probes) : made
  if (!first.remedy) Object.assign(first, await borrowedRemedy(learned, top.lesson, call.project, probes))
  const likeness = reworded.includes(top) ? ' This call is the same thing in other words.' : ''
  return {
    riskLevel: top.level,
    confidence: Number(top.probability.toFixed(2)),
    recommendation: top.level === 'MEDIUM' ? 'PROCEED_WITH_CAUTION' : 'REVIEW_REQUIRED',
    historical_context: `${first.description}${likeness} ${WHY_SPOKEN[top.level]}${approvals}`,
    patterns,
    features: featuresIn(top),
    ...(fix ? { fix } : all.some((one) => isWorthAPause(learned, one, parsed)) && { pause: true }),
  }
}
