import { emptyLearnedState, type Probes } from '../advisor/index.js'
import { parseCall } from '../advisor/parts/parsed-call.js'
import { candidatesFor } from '../advisor/risk/assess.js'
import type { Features } from '../advisor/risk/features.js'
import { isPolicy } from '../advisor/risk/levels.js'
import { forecast } from '../advisor/risk/probability.js'
import { momentOf } from '../advisor/risk/reasons.js'
import { sanitiseCall } from '../secrets/sanitise.js'
import type { History } from './history.js'
import { replay } from './replay.js'

/** One lesson of one project counts as at most this many samples, so that a frequent mistake cannot set the weights. */
const MAX_PER_LESSON = 5

export interface Sample {
  features: Features
  wentWrong: boolean
  weight: number
}

/** Each forecast that a history leads to, with what came of its call. No weight has a say in which these are. */
export async function samplesOf(history: History, probes: Probes): Promise<Sample[]> {
  const learned = emptyLearnedState()
  const byLesson = new Map<string, Omit<Sample, 'weight'>[]>()
  await replay(history, {
    learned,
    async onCall(call, label) {
      if (label !== 'ok' && label !== 'mistake') return
      const parsed = parseCall(learned, sanitiseCall(call))
      for (const { lesson } of candidatesFor(learned, parsed, probes)) {
        const expected = forecast(learned, lesson, momentOf(parsed))
        if (!expected || isPolicy(expected.reason) || expected.reason === 'cured') continue
        const sample = { features: expected.features, wentWrong: label === 'mistake' }
        byLesson.set(lesson.id, [...(byLesson.get(lesson.id) ?? []), sample])
      }
    },
  })
  return [...byLesson.values()].flatMap((own) =>
    own.map((sample) => ({ ...sample, weight: Math.min(1, MAX_PER_LESSON / own.length) })),
  )
}
