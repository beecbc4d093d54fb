import { detached, remember } from '../../toolcall/bounded.js'
import { oneLine } from '../../toolcall/quote.js'
import { MAX_LABEL, part } from '../parts/part.js'
import type { LearnedState } from './learned-state.js'
import { openLesson } from './lesson.js'
import type { Evidence } from './lesson-fields.js'
import { addEvidence } from './tally.js'

const MAX_GATE_ASKS = 200

/** Counts a block by one of advisor's own gates, which is told in briefings and never raises a level. */
export function learnGateBlock(
  learned: LearnedState,
  project: string,
  gate: { name: string; reason: string },
  summary: string,
  evidence: Evidence,
): void {
  // These judge a moment of one session, and say nothing of the same call in the next.
  if (gate.name === 'claims' || gate.name === 'loops') return
  const [, rule = '', reason = ''] = /^(?:advisor gate [\w-]+:\s*)?(?:\[([^\]]{1,60})\] )?(.*)/s.exec(gate.reason) ?? []
  const message = oneLine(reason, MAX_LABEL)
  const facts = {
    kind: 'gate',
    message,
    example: oneLine(summary, MAX_LABEL),
    by: gate.name,
    basis: 'named',
  } as const
  addEvidence(openLesson(learned, project, part('gate', gate.name, rule), facts), evidence)
}

export function noteGateAsk(
  learned: LearnedState,
  id: string,
  { name, reason }: { name: string; reason: string },
): void {
  remember(learned.gateAsks, id, detached({ name, reason: reason.slice(0, MAX_LABEL * 2) }), MAX_GATE_ASKS)
}
