import { type Assessment, type Pattern, RISK_LEVELS } from '../toolcall/assessment.js'
import type { Call } from '../toolcall/call.js'
import type { Observation } from '../toolcall/observation.js'
import { type Anatomy, dissect } from './anatomy.js'
import { type Match, matchesOf, wouldMeet } from './bearing.js'
import { rejectionParts } from './blame.js'
import { counted, describe, patternOf } from './describe.js'
import { momentOf } from './grounds.js'
import { type Knowledge, type Lesson, MACHINE, type Probes } from './knowledge.js'
import { isMuted, lastAt, lessonAt } from './lessons.js'
import { type Judgement, judge } from './levels.js'
import { remedyOf } from './remedies.js'
import { twinsOf } from './twins.js'
import { partPrint } from './worked.js'

const MAX_PATTERNS = 3

type Judged = Judgement & { lesson: Lesson }

/** Whether this machine shows that the cause is gone. */
function isCured({ lesson, found }: Match, { pathExists, hasProgram }: Probes): boolean {
  if (lesson.scope === MACHINE && lesson.kind === 'missing-program') return hasProgram?.(lesson.part.value) ?? false
  return (
    lesson.kind === 'missing-path' &&
    found.place?.startsWith('/') === true &&
    lesson.part.type !== 'call' &&
    (pathExists?.(found.place) ?? false)
  )
}

/** Strongest first, and without a lesson that only retells the failure of a stronger one. */
function strongest(knowledge: Knowledge, judged: Judged[]): Judged[] {
  const rank = ({ level }: Judged) => RISK_LEVELS.indexOf(level)
  const helps = ({ lesson }: Judged) => Number(remedyOf(knowledge, lesson) !== undefined)
  const told = new Set<string | undefined>()
  return judged
    .toSorted(
      (a, b) => rank(b) - rank(a) || b.lesson.streak - a.lesson.streak || helps(b) - helps(a) || b.chance - a.chance,
    )
    .filter(({ lesson }) => !told.has(lesson.evidence[0]?.id) && told.add(lesson.evidence[0]?.id))
}

function whySilent(knowledge: Knowledge, matches: Match[], probes: Probes): string {
  const match = matches.toSorted((a, b) => lastAt(b.lesson) - lastAt(a.lesson))[0]
  if (!match) return 'No earlier failure bears on this call.'
  const { lesson } = match
  const reasons: [boolean, string][] = [
    [isMuted(knowledge, lesson), 'That lesson is muted.'],
    [lesson.retiredBy !== undefined, 'It has worked since.'],
    [isCured(match, probes), 'What was missing is there now.'],
    [lesson.kind === 'finding', 'A check that reports faults is doing its job.'],
  ]
  const reason =
    reasons.find(([holds]) => holds)?.[1] ?? 'That is too little, too old or too different to expect it again.'
  return `${describe(knowledge, lesson)} ${reason}`
}

const WHY_SPOKEN = {
  MEDIUM: 'This call is likely to go the same way.',
  HIGH: 'That is costly enough for a person to look first.',
  CRITICAL: 'A person has ruled this out.',
}

function approvalsOf(knowledge: Knowledge, { call, whole }: Anatomy): string {
  const count = knowledge.approvals.get(partPrint(call.project, whole.key))
  return count ? ` This needed approval before, and was approved ${counted(count, 'time')}.` : ''
}

/** Judges a sanitised call by history alone, as of its timestamp, and changes nothing. */
export async function assess(knowledge: Knowledge, call: Call, probes: Probes): Promise<Assessment> {
  const anatomy = dissect(knowledge, call)
  const moment = momentOf(anatomy)
  const speaking = (matches: Match[]) =>
    matches
      .map(({ lesson }) => ({ lesson, ...judge(knowledge, lesson, moment) }))
      .filter(({ level }) => level !== 'LOW')
  const matches = matchesOf(knowledge, anatomy)
  const flagged = ({ lesson }: Match) => knowledge.flagged.has(lesson.id)
  const direct = speaking(
    matches.filter((match) => flagged(match) || (wouldMeet(match, anatomy) && !isCured(match, probes))),
  )
  const settled = direct.some(({ level }) => level === 'CRITICAL')
  const twins = speaking(await twinsOf(knowledge, anatomy, settled ? {} : probes))
  const judged = strongest(knowledge, [...direct, ...twins]).slice(0, MAX_PATTERNS)
  const patterns = judged.map((one) => patternOf(knowledge, one.lesson, one, call.project))

  const [top] = judged
  const approvals = approvalsOf(knowledge, anatomy)
  if (!top || top.level === 'LOW') {
    const historical_context = whySilent(knowledge, matches, probes) + approvals
    return { riskLevel: 'LOW', confidence: 0, recommendation: 'PROCEED', historical_context, patterns }
  }
  const twin = twins.includes(top) ? ' This call is the same thing in other words.' : ''
  return {
    riskLevel: top.level,
    confidence: Number(top.chance.toFixed(2)),
    recommendation: top.level === 'MEDIUM' ? 'PROCEED_WITH_CAUTION' : 'REVIEW_REQUIRED',
    historical_context: `${patterns[0]?.description}${twin} ${WHY_SPOKEN[top.level]}${approvals}`,
    patterns,
  }
}

/** The lesson that an observation already learned is evidence for, with its remedy if one is known. */
export function lessonOf(knowledge: Knowledge, observation: Observation): Pattern | undefined {
  const { id, project, cause, outcome } = observation
  if (outcome === 'SUCCESS' || outcome === 'UNKNOWN' || outcome === 'CANCELLED') return undefined
  const anatomy = dissect(knowledge, observation)
  const rejected = cause?.kind === 'invalid-input' ? rejectionParts(anatomy, cause.message) : []
  const lessons = [
    ...rejected.flatMap(({ key }) => lessonAt(knowledge, project, key) ?? []),
    ...matchesOf(knowledge, anatomy).map(({ lesson }) => lesson),
  ].filter((lesson) => lesson.evidence.some((evidence) => evidence.id === id))
  if (lessons.some((lesson) => isMuted(knowledge, lesson))) return undefined
  const lesson = lessons.find((one) => remedyOf(knowledge, one, project)) ?? lessons[0]
  return lesson && patternOf(knowledge, lesson, judge(knowledge, lesson, momentOf(anatomy)), project)
}
