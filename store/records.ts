import type { Decision } from '../toolcall/decision.js'
import type { Instruction } from '../toolcall/instruction.js'
import type { Observation, Outcome } from '../toolcall/observation.js'

export const JOURNAL_VERSION = 1

/** A person's correction. `target` is the id of a lesson or of an observation. */
export interface Feedback {
  action: 'mute' | 'unmute' | 'flag' | 'unflag'
  target: string
  note?: string
}

/** What was erased, kept so that no import brings it back. */
export interface Forgotten {
  /** Observations, by id. */
  ids?: string[]
  /** Everything older than this, in `project` or else in all projects. */
  before?: string
  project?: string
}

/** One line of the journal. `at` is when it happened, which orders a replay. */
export type JournalRecord = { at: string } & (
  | {
      type: 'observation'
      data: Observation
      /** The outcome that an earlier record gave the same call. */
      amends?: Outcome
    }
  | { type: 'decision'; data: Decision }
  | { type: 'feedback'; data: Feedback }
  /** The latest record of an id is that instruction's state. */
  | { type: 'instruction'; data: Instruction }
  | { type: 'forgotten'; data: Forgotten }
)

export type RecordType = JournalRecord['type']
export type RecordOf<Type extends RecordType> = Extract<JournalRecord, { type: Type }>
