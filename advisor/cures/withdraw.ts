import { jobOf } from '../../commands/needs.js'
import { signatureOf } from '../../observer/errors/index.js'
import { progressOf } from '../../observer/troubles.js'
import { detached } from '../../toolcall/bounded.js'
import type { Observation } from '../../toolcall/observation.js'
import type { LearnedState } from '../lessons/learned-state.js'
import { allLessons } from '../lessons/lesson.js'
import type { Lesson } from '../lessons/lesson-fields.js'
import type { Match } from '../lessons/lesson-match.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { FoundPart } from '../parts/part.js'
import { isAboutSetup } from './attempt.js'
import type { Correction } from './cure.js'
import { isOwnJob } from './fault.js'
import { disproves, hasRunFirst } from './need.js'
import { targetsAt, typedStep } from './typed-step.js'

const MAX_SPARED = 30

/** Whether the failed call was made the corrected way: advisor rewrote it, or it has all the words that the edits add. */
function follows(
  { program, added }: Correction,
  lesson: Lesson,
  { advice }: Observation,
  parsed: ParsedCall,
  { step }: FoundPart,
): boolean {
  if (advice?.action === 'rewrite' && advice.lessons.includes(lesson.id)) return true
  if (!added.length || program !== (step?.command.program ?? parsed.call.tool)) return false
  const typed = step && typedStep(parsed, step)
  const words = typed
    ? [...typed.setup, ...typed.variables, ...typed.words]
    : Object.values(parsed.call.parameters).map(String)
  return added.every((word) => words.includes(word))
}

/** `python3 a.py` that ends in a KeyError has got past "python: command not found", and so has not failed as a fix. */
function isAtFault({ added }: Correction, lesson: Lesson, failure: Lesson, { word = '', step }: FoundPart): boolean {
  if (added.includes(word) || signatureOf(failure.message) === signatureOf(lesson.message)) return true
  if (failure.basis === 'named' || failure.kind === 'finding' || failure.kind === 'conflict') return false
  const sameVerb = !step || step.head.every((one) => added.includes(one) || lesson.by.split(' ').includes(one))
  return isAboutSetup(lesson) ? isAboutSetup(failure) : sameVerb
}

/** Withdraws the corrections that a failed call had followed. Each comes back if it mends another failure. */
export function withdrawFailed(
  learned: LearnedState,
  observation: Observation,
  parsed: ParsedCall,
  blamed: FoundPart,
  failure: Lesson,
): void {
  if (observation.origin) return
  for (const lesson of allLessons(learned, observation.project)) {
    const correction = lesson.remedy?.correction
    if (
      correction &&
      follows(correction, lesson, observation, parsed, blamed) &&
      isAtFault(correction, lesson, failure, blamed)
    )
      correction.failed = true
  }
}

/**
 * Takes in that a step worked without its job's cure, and returns whether that ends the lesson. It does if the step was
 * aimed at what had failed, or advisor had held it up. Otherwise only that step is spared from now on.
 */
export function isCureNeedless(
  learned: LearnedState,
  match: Match,
  observation: Observation,
  parsed: ParsedCall,
): boolean {
  const { lesson, found } = match
  const [{ reach }, { step }] = [lesson, found]
  if (!reach || !step || observation.origin || progressOf(observation, parsed.steps, step, lesson.message) !== 'worked')
    return false
  const wasWarned = observation.advice?.lessons.includes(lesson.id) === true
  if (reach.firstKey) {
    const ranFirst = hasRunFirst(learned, reach, parsed) || parsed.parts.some(({ key }) => key === reach.firstKey)
    reach.lasts ||= !ranFirst
    return wasWarned && !ranFirst
  }
  if (disproves(match, parsed)) return true
  const { names } = jobOf(step.command)
  const targets = isOwnJob(reach, step) ? targetsAt(parsed, step) : [names.join()]
  reach.spared = detached([...new Set([...reach.spared, ...targets])].slice(-MAX_SPARED))
  // An environment that two other runs have done without is no longer needed.
  return (
    (wasWarned && !targets.length) ||
    (reach.launch !== undefined && reach.spared.length > 1 && lesson.streak < reach.spared.length)
  )
}
