import { type Assessment, type Pattern, RISK_LEVELS } from '../../toolcall/assessment.js'
import type { Call } from '../../toolcall/call.js'
import type { Observation } from '../../toolcall/observation.js'
import { rejectionParts } from '../lessons/blame.js'
import { isCured } from '../lessons/cured.js'
import { equivalentsOf } from '../lessons/equivalent-calls.js'
import { isFlagged, isMuted } from '../lessons/groups.js'
import type { LearnedState, Probes } from '../lessons/learned-state.js'
import { lessonAt } from '../lessons/lesson.js'
import { type Lesson, lastAt } from '../lessons/lesson-fields.js'
import { type Match, matchesOf, wouldMeet } from '../lessons/lesson-match.js'
import { partPrint } from '../lessons/successes.js'
import { counted, describe, patternOf } from '../messages/describe.js'
import { type ParsedCall, parseCall } from '../parts/parsed-call.js'
import { remedyOf } from '../remedies/remedies.js'
import { momentOf } from './features.js'
import { type Judgement, judge } from './levels.js'

const MAX_PATTERNS = 3

type Judged = Judgement & { lesson: Lesson }

/** Strongest first, and without a lesson that only retells the failure of a stronger one. */
function strongest(learned: LearnedState, judged: Judged[]): Judged[] {
  const rank = ({ level }: Judged) => RISK_LEVELS.indexOf(level)
  const helps = ({ lesson }: Judged) => Number(remedyOf(learned, lesson) !== undefined)
  const told = new Set<string | undefined>()
  return judged
    .toSorted(
      (a, b) =>
        rank(b) - rank(a) || b.lesson.streak - a.lesson.streak || helps(b) - helps(a) || b.probability - a.probability,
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
  return count ? ` This needed approval before, and was approved ${counted(count, 'time')}.` : ''
}

/** Judges a sanitised call by history alone, as of its timestamp, and changes nothing. */
export async function assess(learned: LearnedState, call: Call, probes: Probes): Promise<Assessment> {
  const parsed = parseCall(learned, call)
  const moment = momentOf(parsed)
  const speaking = (matches: Match[]) =>
    matches.map(({ lesson }) => ({ lesson, ...judge(learned, lesson, moment) })).filter(({ level }) => level !== 'LOW')
  const matches = matchesOf(learned, parsed)
  const flagged = ({ lesson }: Match) => isFlagged(learned, lesson)
  const direct = speaking(
    matches.filter(
      (match) => flagged(match) || (wouldMeet(match, parsed) && !isCured(match.lesson, probes, match.found.place)),
    ),
  )
  const settled = direct.some(({ level }) => level === 'CRITICAL')
  const equivalents = speaking(await equivalentsOf(learned, parsed, settled ? {} : probes))
  const judged = strongest(learned, [...direct, ...equivalents]).slice(0, MAX_PATTERNS)
  const patterns = judged.map((one) => patternOf(learned, one.lesson, one, call.project))

  const [top] = judged
  const approvals = approvalsOf(learned, parsed)
  if (!top || top.level === 'LOW') {
    const historical_context = whySilent(learned, matches, probes) + approvals
    return { riskLevel: 'LOW', confidence: 0, recommendation: 'PROCEED', historical_context, patterns }
  }
  const reworded = equivalents.includes(top) ? ' This call is the same thing in other words.' : ''
  return {
    riskLevel: top.level,
    confidence: Number(top.probability.toFixed(2)),
    recommendation: top.level === 'MEDIUM' ? 'PROCEED_WITH_CAUTION' : 'REVIEW_REQUIRED',
    historical_context: `${patterns[0]?.description}${reworded} ${WHY_SPOKEN[top.level]}${approvals}`,
    patterns,
  }
}

/** The lesson that an observation already learned is evidence for, with its remedy if one is known. */
export function lessonOf(learned: LearnedState, observation: Observation): Pattern | undefined {
  const { id, project, cause, outcome } = observation
  if (outcome === 'SUCCESS' || outcome === 'UNKNOWN' || outcome === 'CANCELLED') return undefined
  const parsed = parseCall(learned, observation)
  const rejected = cause?.kind === 'invalid-input' ? rejectionParts(parsed, cause.message) : []
  const lessons = [
    ...rejected.flatMap(({ key }) => lessonAt(learned, project, key) ?? []),
    ...matchesOf(learned, parsed).map(({ lesson }) => lesson),
  ].filter((lesson) => lesson.evidence.some((evidence) => evidence.id === id))
  if (lessons.some((lesson) => isMuted(learned, lesson))) return undefined
  const lesson = lessons.find((one) => remedyOf(learned, one, project)) ?? lessons[0]
  return lesson && patternOf(learned, lesson, judge(learned, lesson, momentOf(parsed)), project)
}
