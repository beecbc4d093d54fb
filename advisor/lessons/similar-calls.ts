// For a call that shares no blamed part with any lesson, and whose command has never worked here.
import { hasTag } from '../../observer/errors/index.js'
import { SAME_CALL, SAME_ERROR, similarities } from '../meaning.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { type FoundPart, part } from '../parts/part.js'
import { asksForHelp } from '../parts/steps.js'
import type { Reason } from '../risk/reasons.js'
import type { LearnedState, Probes } from './learned-state.js'
import type { Lesson } from './lesson-fields.js'
import { type Match, wouldMeet } from './lesson-match.js'
import { workedAt } from './successes.js'

export type Similar = Match & { reason: Reason }

/** The two latest failures of the same command or tool whose errors named nothing in the call. */
function vagueFailures(learned: LearnedState, { call }: ParsedCall, { step, key, value }: FoundPart): Lesson[] {
  const by = step?.head.join(' ') ?? value
  const worked = workedAt(learned, call.project, step ? part('command', '', by).key : key)
  if (worked !== undefined || (step && asksForHelp(step))) return []
  const isVague = ({ kind, basis, part, message, retiredBy }: Lesson) =>
    kind === 'other' &&
    basis === 'whole' &&
    part.type !== 'error' &&
    message !== '' &&
    retiredBy === undefined &&
    !hasTag(message, 'operand-missing')
  return [...(learned.lessons.get(call.project)?.values() ?? [])]
    .filter((one) => one.by === by && isVague(one))
    .slice(-2)
}

/**
 * `frob push a` said "not logged in" and `frob push b` "you must log in first", so `frob push c` will fail too.
 * So may a call that is much like one that failed twice, or that a correction mended.
 */
export async function similarCalls(learned: LearnedState, parsed: ParsedCall, probes: Probes): Promise<Similar[]> {
  for (const found of parsed.parts.filter(({ type }) => type === 'step' || type === 'tool')) {
    const [lesson, earlier] = vagueFailures(learned, parsed, found).reverse()
    if (!lesson || lesson.part.key === found.key || !wouldMeet({ lesson, found }, parsed)) continue
    const pairs: [string, string][] = [[lesson.example, found.step ? found.value : parsed.whole.value]]
    if (earlier) pairs.push([lesson.message, earlier.message])
    const [ofCalls = 0, ofErrors = 0] = (await similarities(probes, pairs)) ?? []
    if (ofErrors >= SAME_ERROR) return [{ lesson, found, reason: 'similar-errors' }]
    if (ofCalls >= SAME_CALL && (lesson.streak > 1 || lesson.remedy?.correction))
      return [{ lesson, found, reason: 'similar-call' }]
  }
  return []
}
