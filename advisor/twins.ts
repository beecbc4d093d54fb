import type { Anatomy } from './anatomy.js'
import type { Match } from './bearing.js'
import { type Knowledge, type Lesson, type Probes, scopesOf } from './knowledge.js'
import { isMuted, lessonAt } from './lessons.js'
import { isRewording } from './rewording.js'
import { workedSince } from './worked.js'

const MAX_WATCHED = 40
const MAX_EMBEDDED = 3
/** A cosine of all-MiniLM-L6-v2. tests/advisor/twins.test.ts has the pairs on either side of it. */
const SAME_MEANING = 0.8

export function watchForTwins({ forbidden, lessons }: Knowledge, { scope, part }: Lesson): void {
  const others = (forbidden.get(scope) ?? []).filter((key) => key !== part.key && lessons.get(scope)?.has(key))
  forbidden.set(scope, [...others.slice(1 - MAX_WATCHED), part.key])
}

type Candidate = Match & { sure: boolean }

/** The forbidden or flagged calls that this one resembles, as far as words tell. */
export function candidateTwins(knowledge: Knowledge, anatomy: Anatomy): Candidate[] {
  const { call, parts, steps, whole } = anatomy
  const candidates: Candidate[] = []
  for (const scope of scopesOf(call.project)) {
    for (const key of knowledge.forbidden.get(scope) ?? []) {
      const lesson = lessonAt(knowledge, scope, key)
      if (!lesson || isMuted(knowledge, lesson) || parts.some((found) => found.key === key)) continue
      const flagged = knowledge.flagged.has(lesson.id)
      if (!flagged && (lesson.retiredBy !== undefined || !lesson.forbiddenIn.length)) continue
      for (const found of steps.length ? parts.filter(({ type }) => type === 'step') : [whole]) {
        const verdict = isRewording(lesson, found, anatomy)
        // Similarity proposes, evidence decides: this very call has been let through since.
        const cleared = verdict && !flagged && workedSince(knowledge, call.project, found.key, lesson)
        if (verdict && !cleared) candidates.push({ lesson, found, sure: verdict === true })
      }
    }
  }
  return candidates
}

/** What a person forbade or flagged, where this call is the same thing in other words. */
export async function twinsOf(knowledge: Knowledge, anatomy: Anatomy, { embed }: Probes): Promise<Match[]> {
  const candidates = candidateTwins(knowledge, anatomy)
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
