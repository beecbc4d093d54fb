import { isDeepStrictEqual } from 'node:util'
import { signatureOf } from '../../observer/errors/index.js'
import { detached } from '../../toolcall/bounded.js'
import type { Observation } from '../../toolcall/observation.js'
import type { LearnedState } from '../lessons/learned-state.js'
import type { Lesson } from '../lessons/lesson-fields.js'
import type { Correction, Recovery, Remedy } from './cure.js'
import { evidentCure } from './evident.js'

const MAX_EVIDENCE = 3

/** One for this very error, and nothing of another project's. */
function learnedRemedy(
  learned: LearnedState,
  { remedy, message, basis, kind, reach, part }: Lesson,
  project?: string,
): Remedy | undefined {
  // The line that came after a slip says nothing of the next line.
  if (!remedy || part.type === 'syntax' || learned.disproved.has(remedy.evidence)) return undefined
  if (!reach && (basis !== 'named' || kind === 'other') && remedy.error !== signatureOf(message)) return undefined
  if (project === undefined || remedy.project === project) return remedy
  return remedy.portable === undefined ? undefined : { ...remedy, text: remedy.portable }
}

/** A lesson's remedy as it may be shown in a project: what has worked, or else what its error shows. */
export function remedyOf(learned: LearnedState, lesson: Lesson, project?: string): Remedy | undefined {
  const remedy = learnedRemedy(learned, lesson, project)
  const text = remedy ? undefined : evidentCure(lesson)?.advice
  return text ? { text, evidence: '', project: project ?? lesson.scope, error: '', relapses: lesson.relapses } : remedy
}

/** Whether there is anything to offer in a call's place. */
export const isCurable = (learned: LearnedState, lesson: Lesson, project?: string): boolean =>
  learnedRemedy(learned, lesson, project) !== undefined || evidentCure(lesson) !== undefined

/** A lesson's correction, unless it has failed, or the call has since worked as it was. A team-mate's is only told. */
export function correctionOf(learned: LearnedState, lesson: Lesson, project: string): Correction | undefined {
  const remedy = learnedRemedy(learned, lesson, project)
  const correction = remedy?.correction
  if (!correction || correction.failed || remedy.relapses !== lesson.relapses || lesson.origins) return undefined
  if (correction.tentative && correction.evidence.length < 2) return undefined
  return remedy.project === project || correction.portable ? correction : undefined
}

/** Gives a lesson what got past it. Going another way once does not undo a correction that has worked. */
export function noteRemedy(
  learned: LearnedState,
  lesson: Lesson,
  found: Recovery,
  { id, project }: Pick<Observation, 'id' | 'project'>,
): void {
  const known = lesson.remedy?.correction
  const earlier = isDeepStrictEqual(known?.edits, found.correction?.edits) ? (known?.evidence ?? []) : []
  const evidence = [...new Set([id, ...earlier])].filter(Boolean).slice(0, MAX_EVIDENCE)
  const correction = found.correction && { ...found.correction, evidence }
  if (!correction && correctionOf(learned, lesson, project)) return
  const { message, relapses } = lesson
  lesson.remedy = detached({ evidence: id, ...found, correction, project, error: signatureOf(message), relapses })
}
