import { signatureOf } from '../../observer/errors/index.js'
import type { LearnedState, Probes } from '../lessons/learned-state.js'
import { allLessons } from '../lessons/lesson.js'
import { type Lesson, lastAt } from '../lessons/lesson-fields.js'
import { SAME_ERROR, similarities } from '../meaning.js'
import { programOf } from '../wording.js'
import { isAboutSetup } from './corrections.js'
import { correctionOf, remedyOf } from './remedies.js'

const MAX_COMPARED = 4

/** The virtual environment that mended `python3 a.py` may mend `python3 b.py`. An option holds for its own subcommand. */
function mayLend(learned: LearnedState, donor: Lesson, lesson: Lesson, project: string): boolean {
  if (donor === lesson || !donor.remedy || donor.kind !== lesson.kind || donor.origins) return false
  const edits = correctionOf(learned, donor, project)?.edits
  if (edits ? edits.some(({ type }) => type === 'path') : !remedyOf(learned, donor, project)?.first) return false
  if (isAboutSetup(donor) && isAboutSetup(lesson)) return programOf(donor.by) === programOf(lesson.by)
  return donor.by === lesson.by && (lesson.basis !== 'named' || lesson.kind === 'too-large')
}

/** The lessons whose remedy got past the same error, in these words or in others. The latest comes first. */
export async function donorsFor(
  learned: LearnedState,
  lesson: Lesson,
  project: string,
  probes: Probes,
): Promise<Lesson[]> {
  if (!lesson.message || /^(?:refusal|blocked|finding|harmful|missing-path)$/.test(lesson.kind)) return []
  const donors = allLessons(learned, project)
    .filter((donor) => mayLend(learned, donor, lesson, project))
    .sort((a, b) => lastAt(b) - lastAt(a))
    .slice(0, MAX_COMPARED)
  const exact = donors.filter(({ message }) => signatureOf(message) === signatureOf(lesson.message))
  if (exact.length) return exact
  const cosines = await similarities(
    probes,
    donors.map(({ message }) => [message, lesson.message]),
  )
  return donors.filter((_, index) => (cosines?.[index] ?? 0) >= SAME_ERROR)
}
