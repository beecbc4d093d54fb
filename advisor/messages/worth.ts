// Which lessons a new session is likely to need, and what it is told to do about them.
import { isScratch } from '../../commands/places.js'
import { isKnownProgram } from '../../commands/programs.js'
import { hasTag } from '../../observer/errors/index.js'
import { REDACTED } from '../../secrets/redact.js'
import { oneLine } from '../../toolcall/quote.js'
import { DAY_MS } from '../../toolcall/time.js'
import type { Lesson } from '../lessons/lesson-fields.js'
import { BARE_EQUALS, FISH } from '../parts/line-parts.js'
import { ANY_STRAY_GLOB, isNarrow } from '../parts/part.js'
import type { Judgement } from '../risk/levels.js'
import { hasFaded } from '../risk/reasons.js'

/** What a person has said comes before any count. */
export const PERSONS_WORD = 1000
const HALF_LIFE_MS = 7 * DAY_MS
const FRESH_MS = DAY_MS / 2
/** In a project with so few sessions, what one of them met is likely to be met again. */
const FEW_SESSIONS = 5
const MANY_SESSIONS = 20
const NEVER = Number.POSITIVE_INFINITY
/** A longer remedy is mostly that call's own business. */
const MAX_REMEDY = 110
/** `recurring` works at times, yet keeps coming back. `narrow` is about one path or one whole command. */
const WEIGHTS = { recurring: 1, blocked: 0.5, relapsed: 0.3, narrow: 0.15, unsolved: 0.1 }

export interface Outlook {
  now: number
  /** How many of the project's sessions are known. */
  sessions: number
}

/** The sessions that ran into a lesson, each counting less with age. Work left off hours ago is likely to be taken up. */
function recentSessions({ evidence }: Lesson, now: number): number {
  const latestBySession = new Map(evidence.toReversed().map(({ session, at }) => [session, Math.max(0, now - at)]))
  return [...latestBySession.values()].reduce(
    (sum, age) => sum + 0.5 ** (age / HALF_LIFE_MS) + 2 * 0.5 ** (age / FRESH_MS),
    0,
  )
}

/** It was about that day's files, data or network, or says nothing that the next session could act on. */
function isCircumstantial({ kind, part, message, basis }: Lesson): boolean {
  const isScript = part.type === 'call' && basis === 'whole' && /\s(?:&&|\|\||<<)|;\s|…$/.test(part.value)
  const isPassing =
    hasTag(message, 'push-failed', 'finding') ||
    /\b(?:HTTP|status code) \d|^warning:|\bparse error\b|\[FAILED\]|^Failed: \d/.test(message)
  const isUnnamed = part.value.includes(REDACTED) || isScratch(part.value)
  return !message || kind === 'refusal' || kind === 'stale-file' || isScript || isPassing || isUnnamed
}

/** How many sessions must have run into a lesson before it is taken to await the next one too. */
function sessionsNeeded(lesson: Lesson, { level, stake }: Judgement, sessions: number): number {
  const { kind, part, message, remedy } = lesson
  const isYoung = sessions <= FEW_SESSIONS
  const usual = isYoung ? 1 : sessions <= MANY_SESSIONS ? 2 : 3
  // Any session may trip over the shell or the machine.
  if (kind === 'gate' || stake || [ANY_STRAY_GLOB, BARE_EQUALS, FISH].includes(part.value)) return 1
  if (kind === 'missing-program' && isKnownProgram(part.value)) return 1
  if (isCircumstantial(lesson)) return NEVER
  const isElsewhere = /^(?:path|read|edit|folder|setting)$/.test(part.type) && /^[/~]/.test(part.value)
  const isOneLine = /^(?:step|call)$/.test(part.type) && kind === 'other' && !remedy
  if (!isYoung && (isElsewhere || isOneLine || (kind === 'missing-path' && lesson.relapses))) return NEVER
  if (
    kind === 'directory' ||
    part.type === 'glob' ||
    (part.type === 'path' && part.value.includes('*')) ||
    /\bis a directory/i.test(message)
  )
    return isYoung ? 2 : NEVER
  // The next session has other work, and looks for other files.
  if (kind === 'missing-path' && /^(?:path|read|edit|folder|call)$/.test(part.type))
    return isYoung ? (remedy && remedy.text.length <= MAX_REMEDY ? 1 : 2) : usual + 1
  if (level === 'LOW' && lesson.relapses && kind !== 'blocked')
    return !isYoung && /^[A-Z]/.test(lesson.by) ? NEVER : usual + 1
  if (/^(?:blocked|too-large|missing-program|unknown-option|unknown-command)$/.test(kind)) return Math.min(usual, 2)
  return isNarrow(part) && !remedy ? Math.max(usual, 2) : usual
}

/** How likely a lesson is to come up again, for each recent session that ran into it. */
function weightOf(lesson: Lesson, { level, probability }: Judgement): number {
  const { kind, sessions, relapses, retiredBy, part } = lesson
  if (kind === 'finding' || kind === 'invalid-input' || kind === 'conflict') return 0
  if (kind === 'gate') return WEIGHTS.recurring
  const narrow = isNarrow(part) && sessions < 2 && kind !== 'blocked'
  if (level !== 'LOW') return probability * (narrow ? WEIGHTS.narrow : 1)
  if (part.type === 'error') return relapses ? WEIGHTS.recurring / (sessions > 1 ? 1 : 2) : 0
  if (retiredBy !== undefined || kind === 'rollback') return 0
  return kind === 'blocked' ? WEIGHTS.blocked : relapses ? WEIGHTS.relapsed : WEIGHTS.unsolved
}

/** How much a new session stands to gain from hearing a lesson; 0 for one that is not worth a line. */
export function worthOf(lesson: Lesson, judgement: Judgement, { now, sessions }: Outlook): number {
  if (judgement.level === 'CRITICAL') return 2 * PERSONS_WORD
  if (judgement.reason === 'forbidden' && !lesson.origins) return PERSONS_WORD
  if (hasFaded(lesson, now, judgement.reason ?? 'repeated')) return 0
  if (Math.max(1, lesson.sessions) < sessionsNeeded(lesson, judgement, sessions)) return 0
  return weightOf(lesson, judgement) * recentSessions(lesson, now)
}

/** What to do instead, where that can be said in a few words. */
export function adviceFor({ part, kind, by }: Lesson, remedy?: string): string {
  if (part.value === ANY_STRAY_GLOB || part.value === BARE_EQUALS) return 'Quote it.'
  if (kind === 'too-large' || !remedy || remedy.length > MAX_REMEDY) return ''
  // What was run in place of a missing program is of use only if it is that program's stand-in.
  if (kind === 'missing-program' && remedy.length > MAX_REMEDY / 2) return ''
  if (remedy === by && part.type === 'option') return `What worked: leaving out ${oneLine(part.value)}`
  return `What worked: ${oneLine(remedy)}${remedy.includes(' ') ? '' : ' in its place'}`
}
