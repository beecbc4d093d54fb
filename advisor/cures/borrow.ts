// Where words fail, meaning finds a remedy: one that got past the same error elsewhere, or a step with the same purpose.
import { isHarmlessVariable } from '../../commands/harmless.js'
import { jobOf } from '../../commands/needs.js'
import { optionName } from '../../commands/options.js'
import { parseShell } from '../../commands/shell/parse.js'
import { signatureOf } from '../../observer/errors/index.js'
import { isMuted } from '../lessons/groups.js'
import type { LearnedState, Probes } from '../lessons/learned-state.js'
import { allLessons, lessonsOfScopes } from '../lessons/lesson.js'
import { type Lesson, lastAt } from '../lessons/lesson-fields.js'
import { SAME_ERROR, SAME_PURPOSE, similarities } from '../meaning.js'
import { programOf } from '../wording.js'
import { isAboutSetup } from './attempt.js'
import type { Edit, Remedy } from './cure.js'
import { onlyAdds, wordsAdded } from './edits.js'
import { programKey, runnerOf } from './fault.js'
import { correctionOf, remedyOf } from './remedy.js'

const MAX_COMPARED = 4

/** The virtual environment that mended `python3 a.py` may mend `python3 b.py`. An option holds for its own subcommand. */
function mayLend(learned: LearnedState, donor: Lesson, lesson: Lesson, project: string): boolean {
  if (donor === lesson || !donor.remedy || donor.reach || donor.kind !== lesson.kind || donor.origins) return false
  const edits = correctionOf(learned, donor, project)?.edits
  if (edits ? edits.some(({ type }) => type === 'path') : !remedyOf(learned, donor, project)?.first) return false
  if (isAboutSetup(donor) && isAboutSetup(lesson)) return programOf(donor.by) === programOf(lesson.by)
  return donor.by === lesson.by && (lesson.basis !== 'named' || lesson.kind === 'too-large')
}

/** Those of the latest few lessons whose error is this one, in these words or in others. */
async function withSameError(candidates: Lesson[], { message }: Lesson, probes: Probes): Promise<Lesson[]> {
  const latest = candidates.sort((a, b) => lastAt(b) - lastAt(a)).slice(0, MAX_COMPARED)
  const exact = latest.filter((other) => signatureOf(other.message) === signatureOf(message))
  if (exact.length) return exact
  const cosines = await similarities(
    probes,
    latest.map((other) => [other.message, message]),
  )
  return latest.filter((_, index) => (cosines?.[index] ?? 0) >= SAME_ERROR)
}

const mayBorrow = ({ message, kind }: Lesson): boolean =>
  message !== '' && !/^(?:refusal|blocked|finding|harmful|missing-path)$/.test(kind)

/** The lessons of this project whose remedy got past the same error. The latest comes first. */
export async function donorsFor(
  learned: LearnedState,
  lesson: Lesson,
  project: string,
  probes: Probes,
): Promise<Lesson[]> {
  const lenders = mayBorrow(lesson) ? allLessons(learned, project) : []
  return withSameError(
    lenders.filter((donor) => mayLend(learned, donor, lesson, project)),
    lesson,
    probes,
  )
}

/** A launcher, an activation or a toolchain's variable says nothing of the project that it was used in. */
const travels = (edit: Edit): boolean =>
  edit.type === 'variable'
    ? isHarmlessVariable(optionName(edit.text))
    : onlyAdds(edit) && ('leads' in edit || (edit.type === 'setup' && /^\S+ \.?\w+\/bin\/activate$/.test(edit.text)))

async function fromOtherProject(learned: LearnedState, lesson: Lesson, project: string, probes: Probes) {
  const lends = (donor: Lesson) =>
    donor.scope !== project &&
    donor.reach !== undefined &&
    programOf(donor.by) === programOf(lesson.by) &&
    !isMuted(learned, donor) &&
    correctionOf(learned, donor, donor.scope)?.edits.every(travels) === true
  const step = mayBorrow(lesson) ? parseShell(lesson.example).commands.at(-1) : undefined
  const knowsProgram = (scope: string) => step && learned.jobLessons.has(programKey(scope, runnerOf(jobOf(step))))
  const donors = lessonsOfScopes(learned, [...learned.lessons.keys()].filter(knowsProgram)).filter(lends)
  const [donor] = await withSameError(donors, lesson, probes)
  const added = donor?.remedy?.correction?.edits.flatMap(wordsAdded).join(' ')
  return donor?.remedy && { ...donor.remedy, text: `\`${added}\` in front` }
}

/** A remedy for a lesson that has none of its own, and what to say of where it comes from. */
export async function borrowRemedy(
  learned: LearnedState,
  lesson: Lesson,
  project: string,
  probes: Probes,
): Promise<[Pick<Remedy, 'text' | 'evidence' | 'first'>, string] | []> {
  const donor = (await donorsFor(learned, lesson, project, probes)).find((one) => !isMuted(learned, one))
  const lent = donor && remedyOf(learned, donor, project)
  if (lent) return [lent, 'for a similar error']
  const guess =
    lesson.guess?.project === project && !learned.disproved.has(lesson.guess.evidence) ? lesson.guess : undefined
  const [cosine = 0] = (guess && (await similarities(probes, [guess.purposes]))) ?? []
  if (guess && cosine >= SAME_PURPOSE) return [guess, 'a step with the same purpose']
  const carried = await fromOtherProject(learned, lesson, project, probes)
  return carried ? [carried, 'for a similar error in another project'] : []
}
