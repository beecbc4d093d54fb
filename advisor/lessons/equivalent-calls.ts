import { SAME_CALL, similarities } from '../meaning.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { flagNote, isFlagged, isMuted } from './groups.js'
import { type LearnedState, type Probes, scopesOf } from './learned-state.js'
import { lessonAt } from './lesson.js'
import { isForbidden, type Lesson } from './lesson-fields.js'
import type { Match } from './lesson-match.js'
import { isRewording } from './rewording.js'
import { workedSince } from './successes.js'

const MAX_WATCHED = 40
const MAX_EMBEDDED = 3

export function watchForEquivalents(learned: LearnedState, { scope, part }: Lesson): void {
  const { forbidden } = learned
  const others = (forbidden.get(scope) ?? []).filter((key) => key !== part.key && lessonAt(learned, scope, key))
  forbidden.set(scope, [...others.slice(1 - MAX_WATCHED), part.key])
}

type Candidate = Match & { sure: boolean }

/** The forbidden or flagged calls that this one resembles, as far as words tell. */
export function candidateEquivalents(learned: LearnedState, parsed: ParsedCall): Candidate[] {
  const { call, parts, steps, whole } = parsed
  const candidates: Candidate[] = []
  for (const scope of scopesOf(call.project)) {
    for (const key of learned.forbidden.get(scope) ?? []) {
      const lesson = lessonAt(learned, scope, key)
      if (!lesson || isMuted(learned, lesson) || parts.some((found) => found.key === key)) continue
      const flagged = isFlagged(learned, lesson)
      if (!flagged && !isForbidden(lesson)) continue
      for (const found of steps.length ? parts.filter(({ type }) => type === 'step') : [whole]) {
        const words = lesson.kind === 'refusal' ? lesson.message : (flagNote(learned, lesson) ?? '')
        const verdict = isRewording({ ...lesson, message: words }, found, parsed)
        // After "never touch prod", `psql -h prod-db -c "SELECT 1"` is silent once the person has let it run.
        const cleared = verdict && !flagged && workedSince(learned, call.project, found.key, lesson)
        if (verdict && !cleared) candidates.push({ lesson, found, sure: verdict === true })
      }
    }
  }
  return candidates
}

/** What a person forbade or flagged, where this call is the same thing in other words. */
export async function equivalentsOf(learned: LearnedState, parsed: ParsedCall, probes: Probes): Promise<Match[]> {
  const candidates = candidateEquivalents(learned, parsed)
  const sure = candidates.filter((candidate) => candidate.sure)
  if (sure.length || !candidates.length) return sure
  const asked = candidates.slice(-MAX_EMBEDDED)
  const cosines = await similarities(
    probes,
    asked.map(({ lesson, found }) => [lesson.example, found.value]),
  )
  // A question too many is better than a forbidden call that slips through while the model loads.
  if (!cosines) return probes.modelWaking ? asked : []
  return asked.filter((_, index) => (cosines[index] ?? 0) >= SAME_CALL)
}
