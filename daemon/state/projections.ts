import { emptyLearnedState, type LearnedState, learn } from '../../advisor/index.js'
import { type EditTrail, emptyTrail, followEdits } from '../../observer/rollbacks.js'
import type { Projection } from '../../store/projection.js'

export const lessons: Projection<LearnedState> = {
  name: 'lessons',
  reads: ['observation', 'decision', 'feedback'],
  empty: emptyLearnedState,
  take: learn,
}

export const edits: Projection<EditTrail> = {
  name: 'edits',
  reads: ['observation'],
  empty: emptyTrail,
  take: followEdits,
}

/** All that the daemon derives from the journal. `daemon.projections.get(one)` gives its state. */
export const PROJECTIONS: Projection[] = [
  // Each takes a record in this order.
  lessons,
  edits,
]
