import { SCRIPT } from '../../commands/head.js'
import { hasTag } from '../../observer/errors/index.js'
import { fingerprint } from '../../toolcall/bounded.js'
import { isEdit } from '../../toolcall/parameters.js'
import { DAY_MS, HOUR_MS } from '../../toolcall/time.js'
import { remedyOf } from '../cures/remedy.js'
import { type LearnedState, MACHINE } from '../lessons/learned-state.js'
import { type Lesson, lastAt, runOf } from '../lessons/lesson-fields.js'
import { isAboutName, isProgramWide } from '../lessons/lesson-match.js'
import { mentions } from '../lessons/mentions.js'
import { passesByItself } from '../lessons/passing.js'
import { workedAt, workedSince } from '../lessons/successes.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { ANY_EDIT, part } from '../parts/part.js'

/** The reasons for expecting a call to go wrong, and for how many days one failure stays evidence of each. */
const DAYS = {
  program: 45,
  usage: 60,
  file: 30,
  path: 30,
  named: 30,
  shared: 20,
  outage: 1,
  loop: 1,
  retry: 1,
  repeated: 20,
  untried: 20,
  edit: 30,
  cured: 60,
  refused: 20,
  forbidden: 365,
  rollbacks: 20,
}

/** docs/reference/lessons.md says what each takes. */
export type Reason = keyof typeof DAYS

/** More failures keep a lesson longer, up to this many times as long. */
const MAX_STRETCH = 3

export const lifeOf = ({ streak }: Lesson, reason: Reason): number =>
  DAYS[reason] * DAY_MS * (reason === 'forbidden' ? 1 : Math.min(Math.max(streak, 1), MAX_STRETCH))

/** Whether a lesson's last failure is too old to count, for this reason or for any. */
export const hasFaded = (lesson: Lesson, now: number, reason: Reason = 'usage'): boolean =>
  now - lastAt(lesson) > lifeOf(lesson, reason)

/** Too soon for a person to have put anything right in between. */
const AT_ONCE_MS = 15_000

/** When and where a lesson is judged. Without a call, the question is what a new session should expect. */
export interface Moment {
  project: string
  now: number
  call?: { session?: string; branch?: string; print: number }
}

export const momentOf = ({ call, whole }: ParsedCall): Moment => ({
  project: call.project,
  now: Date.parse(call.timestamp),
  call: { session: call.session_id, branch: call.branch, print: fingerprint(whole.key) },
})

export const inSameSession = ({ evidence }: Lesson, { call }: Moment): boolean =>
  call !== undefined && evidence[0]?.session === call.session

const spansSessions = (lesson: Lesson): boolean => new Set(runOf(lesson).map(({ session }) => session)).size > 1

const hasChangedSince = ({ changes }: LearnedState, lesson: Lesson, moment: Moment): boolean =>
  inSameSession(lesson, moment) && lesson.changeCount !== (changes.get(moment.project) ?? 0)

/** Whether a file has been written, since, in the folder that a glob searched. */
function globMayMatch(learned: LearnedState, lesson: Lesson): boolean {
  const folder = /^([^*?[]*)\//.exec(lesson.part.value)?.[1] ?? ''
  return workedSince(learned, lesson.scope, part('folder', 'Edit', folder).key, lesson)
}

function whenNamed(learned: LearnedState, lesson: Lesson, moment: Moment): Reason | undefined {
  const { kind, part, streak, relapses, workedBefore, scope } = lesson
  if (lesson.lacks || part.type === 'syntax') return 'usage'
  if (part.type === 'tool' && kind !== 'blocked') return inSameSession(lesson, moment) ? 'outage' : undefined
  if (kind === 'ignored-path' || (kind === 'unmatched-glob' && scope === MACHINE && !relapses)) return 'usage'
  if (kind === 'directory' || kind === 'too-large') return 'file'
  // What used to work, or keeps coming and going, may have met the wrong folder or a broken PATH just once.
  if (streak < 2 && (relapses > 1 || (workedBefore && !relapses))) return undefined
  if (kind === 'missing-program') return 'program'
  if (kind === 'unmatched-glob' && scope !== MACHINE)
    return workedBefore || globMayMatch(learned, lesson) ? undefined : 'path'
  if (part.type === 'path') return 'path'
  // What was missing may be what the session has gone on to make.
  if (isAboutName(lesson) && !remedyOf(learned, lesson) && hasChangedSince(learned, lesson, moment)) return undefined
  return kind === 'other' || kind === 'blocked' ? 'named' : 'usage'
}

/** People mostly turn a call down to steer, and then let it through. */
function whenRefused(lesson: Lesson): Reason | undefined {
  const { forbiddenIn, occasions, basis, part, workedBefore } = lesson
  if (forbiddenIn.length) return 'forbidden'
  if (basis === 'shared' || part.type === 'edit')
    return occasions >= 3 && spansSessions(lesson) && !(basis === 'shared' && workedBefore) ? 'refused' : undefined
  return occasions >= 3 || (occasions === 2 && spansSessions(lesson) && !workedBefore) ? 'refused' : undefined
}

/** For a failure with nothing to blame but the call itself. */
function whenWhole(learned: LearnedState, lesson: Lesson, moment: Moment): Reason | undefined {
  const { kind, streak, part, by, message } = lesson
  const sameSession = inSameSession(lesson, moment)
  const retry = sameSession && moment.call?.session !== undefined
  if (part.type === 'edit') return streak >= 3 ? 'edit' : undefined
  // Reading the file again is all that a stale edit needs, and many a hook stops an edit only to have its say.
  if (isEdit({ tool: by, parameters: {} }))
    return (kind === 'stale-file' || kind === 'blocked') && retry && streak < 2 ? undefined : 'edit'

  const unchanged = lesson.changeCount === (learned.changes.get(moment.project) ?? 0)
  const looping = unchanged && lesson.unchangedRepeats >= 2 && moment.now - lastAt(lesson) < HOUR_MS
  // A check that stays red is for the gate `loops`, and a new session is no loop.
  if (looping && sameSession && kind !== 'finding') return 'loop'
  const fixable = remedyOf(learned, lesson) !== undefined
  if (kind === 'finding') return fixable && unchanged ? 'untried' : undefined
  // Fail, edit, rerun is the normal loop, also of a program that is not known as a check.
  const edited = workedSince(learned, moment.project, ANY_EDIT.key, lesson)
  if (kind === 'other' && sameSession && edited && !unchanged && !fixable) return undefined
  if (streak >= 3 || (streak === 2 && (unchanged || spansSessions(lesson)))) return 'repeated'
  if (kind === 'blocked') return 'untried'
  // One failure says little, unless this very call has never worked and nobody is at work on it.
  const identical = moment.call === undefined || moment.call.print === lesson.callPrint
  if (!identical || !message) return undefined
  // The fix has given this branch its upstream, and a later session may be on a new one.
  if (fixable && hasTag(message, 'no-upstream'))
    return retry || mentions(message, moment.call?.branch ?? '') ? undefined : 'untried'
  if (!fixable && hasTag(message, 'service-down')) return undefined
  // What has worked before and is retried at once mostly works: a hook has formatted the files, a lock has gone.
  const isAtOnce = unchanged && moment.call && moment.now - lastAt(lesson) < AT_ONCE_MS
  if (isAtOnce && !lesson.workedBefore) return 'retry'
  // Whoever found a way past it may have removed the cause too, unless the way was to correct the call.
  if (fixable) return unchanged || (lesson.remedy?.correction && !lesson.workedBefore) ? 'untried' : undefined
  return retry || lesson.workedBefore ? undefined : 'untried'
}

/** A script that fails whatever it is given, and then a change: that is the same loop as a red test and an edit. */
const isBeingMended = (learned: LearnedState, lesson: Lesson, moment: Moment): boolean =>
  lesson.by.split(' ').some((word) => SCRIPT.test(word)) &&
  /^(?:command|form|setting)$/.test(lesson.part.type) &&
  hasChangedSince(learned, lesson, moment)

/** A hook that has let such calls pass, or that waits for a phase or an approval, blocked them in one earlier session only. */
const wasPassingBlock = (lesson: Lesson, moment: Moment): boolean =>
  lesson.kind === 'blocked' &&
  (lesson.workedBefore || hasTag(lesson.message, 'needs-approval')) &&
  !spansSessions(lesson) &&
  !inSameSession(lesson, moment)

/** Unstaged changes or a held lock, met once, say nothing of another session. */
const wasPassingState = (lesson: Lesson, moment: Moment): boolean =>
  lesson.streak < 2 &&
  !inSameSession(lesson, moment) &&
  hasTag(lesson.message, 'passing-state') &&
  !hasTag(lesson.message, 'no-upstream')

/** Edits that were tried against a check and taken back, as in proving that a test can fail, are no mistakes. */
const isExperimenting = (lesson: Lesson): boolean =>
  runOf(lesson).some(({ trial }) => trial) &&
  new Set(runOf(lesson).flatMap(({ trial, event, id }) => (trial ? [] : (event ?? id)))).size < 3

/** A cure that has since failed, or that the job has twice done without, says nothing of the next call. */
function whenCured({ reach, streak, relapses, remedy }: Lesson): Reason | undefined {
  const needed = 1 + Number(reach?.tentative === true) + relapses
  return streak >= needed && !remedy?.correction?.failed ? 'cured' : undefined
}

/** Why a lesson that is not retired is reason to speak, if it is. */
export function reasonOf(learned: LearnedState, lesson: Lesson, moment: Moment): Reason | undefined {
  const { kind, basis, streak, occasions, editsKept, workedBefore } = lesson
  if (kind === 'gate' || kind === 'conflict' || kind === 'harmful' || !streak) return undefined
  if (lesson.part.type === 'error') return undefined
  if (lesson.origins && (workedAt(learned, moment.project, lesson.part.key) ?? 0) > lastAt(lesson)) return undefined
  if (lesson.reach) return whenCured(lesson)
  // A model that judges each call anew names no rule that the next one could break.
  if (kind === 'blocked' && streak < 3 && hasTag(lesson.message, 'judged-anew')) return undefined
  if (basis !== 'named' && kind !== 'refusal' && passesByItself(learned, moment.project, lesson)) return undefined
  if (kind === 'rollback') return occasions >= 3 && !editsKept && !isExperimenting(lesson) ? 'rollbacks' : undefined
  if (kind === 'refusal') return whenRefused(lesson)
  if (basis === 'named') return whenNamed(learned, lesson, moment)
  if (wasPassingBlock(lesson, moment)) return undefined
  if (wasPassingState(lesson, moment)) return undefined
  if (basis === 'whole') return whenWhole(learned, lesson, moment)
  // A service that was down in one session may well be up in the next.
  if (isProgramWide(lesson) && hasTag(lesson.message, 'service-down') && !spansSessions(lesson))
    return inSameSession(lesson, moment) ? 'outage' : undefined
  if (isBeingMended(learned, lesson, moment)) return undefined
  if (!workedBefore) return 'shared'
  return streak >= (lesson.part.type === 'tool' ? 2 : 3) && inSameSession(lesson, moment) ? 'outage' : undefined
}
