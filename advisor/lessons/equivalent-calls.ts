import type { ParsedCall } from '../parts/parsed-call.js'
import { type LearnedState, type Lesson, type Probes, scopesOf } from './learned-state.js'
import { isMuted, lessonAt } from './lesson.js'
import type { Match } from './lesson-match.js'
import { isRewording } from './rewording.js'
import { workedSince } from './successes.js'

const MAX_WATCHED = 40
const MAX_EMBEDDED = 3
/** A cosine of all-MiniLM-L6-v2. tests/advisor/twins.test.ts has the pairs on either side of it. */
const SAME_MEANING = 0.8

export function watchForTwins({ forbidden, lessons }: LearnedState, { scope, part }: Lesson): void {
  const others = (forbidden.get(scope) ?? []).filter((key) => key !== part.key && lessons.get(scope)?.has(key))
  forbidden.set(scope, [...others.slice(1 - MAX_WATCHED), part.key])
}

type Candidate = Match & { sure: boolean }

/** The forbidden or flagged calls that this one resembles, as far as words tell. */
export function candidateTwins(learned: LearnedState, parsed: ParsedCall): Candidate[] {
  const { call, parts, steps, whole } = parsed
  const candidates: Candidate[] = []
  for (const scope of scopesOf(call.project)) {
    for (const key of learned.forbidden.get(scope) ?? []) {
      const lesson = lessonAt(learned, scope, key)
      if (!lesson || isMuted(learned, lesson) || parts.some((found) => found.key === key)) continue
      const flagged = learned.flagged.has(lesson.id)
      if (!flagged && (lesson.retiredBy !== undefined || !lesson.forbiddenIn.length)) continue
      for (const found of steps.length ? parts.filter(({ type }) => type === 'step') : [whole]) {
        const verdict = isRewording(lesson, found, parsed)
        // Similarity proposes, evidence decides: this very call has been let through since.
        const cleared = verdict && !flagged && workedSince(learned, call.project, found.key, lesson)
        if (verdict && !cleared) candidates.push({ lesson, found, sure: verdict === true })
      }
    }
  }
  return candidates
}

/** What a person forbade or flagged, where this call is the same thing in other words. */
export async function twinsOf(learned: LearnedState, parsed: ParsedCall, { embed }: Probes): Promise<Match[]> {
  const candidates = candidateTwins(learned, parsed)
  const sure = candidates.filter((candidate) => candidate.sure)
  if (sure.length || !candidates.length) return sure
  const asked = candidates.slice(-MAX_EMBEDDED)
  const vectors = await embed?.(asked.flatMap(({ lesson, found }) => [lesson.example, found.value]))
  return asked.filter((_, index) => {
    const [a, b] = [vectors?.[2 * index], vectors?.[2 * index + 1]]
    const cosine = a && b ? a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0) : 0
    return cosine >= SAME_MEANING
  })
}
