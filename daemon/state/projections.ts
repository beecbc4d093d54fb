import {
  emptyLearnedState,
  emptyRecipes,
  type LearnedState,
  learn,
  learnRecipes,
  packed,
  type Recipes,
} from '../../advisor/index.js'
import { saveProhibitions } from '../../hook/prohibitions.js'
import { checkHistory } from '../../observer/checks/history/index.js'
import { type EditTrail, emptyTrail, followEdits } from '../../observer/rollbacks.js'
import { withHiddenFailure } from '../../observer/steps/index.js'
import { saveInstructions } from '../../rules/index.js'
import { statsTable } from '../../stats/table.js'
import type { Projection } from '../../store/projection.js'
import { tombstones } from '../../store/tombstones.js'
import type { Instruction } from '../../toolcall/instruction.js'
import { checkouts } from './checkouts.js'

export const lessons: Projection<LearnedState> = {
  name: 'lessons',
  reads: ['observation', 'decision', 'feedback', 'moved'],
  empty: emptyLearnedState,
  take: (learned, record) =>
    learn(learned, record.type === 'observation' ? { ...record, data: withHiddenFailure(record.data) } : record),
  pack: packed,
  publish: (learned, paths) => saveProhibitions(paths, learned),
  // A success can end a prohibition, but only a person's word makes one.
  isUrgent: ({ type, data }) =>
    type === 'feedback' || (type === 'observation' && data.outcome === 'REFUSED' && !data.imported && !data.origin),
}

export const recipes: Projection<Recipes> = {
  name: 'recipes',
  reads: ['observation', 'feedback', 'moved'],
  empty: emptyRecipes,
  take: learnRecipes,
}

export const edits: Projection<EditTrail> = {
  name: 'edits',
  reads: ['observation'],
  empty: emptyTrail,
  take: followEdits,
  // It tells which edits a call undid, and that goes into the journal.
  neverWaits: true,
}

/** Each rule and proposal in its latest state, by id, oldest first. */
export const rules: Projection<Map<string, Instruction>> = {
  name: 'rules',
  reads: ['instruction'],
  empty: () => new Map(),
  take: (byId, { type, data }) => type === 'instruction' && byId.set(data.id, data),
  publish: (byId, paths) => saveInstructions(paths, [...byId.values()]),
  isUrgent: ({ type }) => type === 'instruction',
}

/** All that the daemon derives from the journal. `daemon.projections.get(one)` gives its state. */
export const PROJECTIONS: Projection[] = [
  // Each takes a record in this order.
  lessons,
  recipes,
  checkHistory,
  edits,
  rules,
  tombstones,
  checkouts,
  statsTable,
]
