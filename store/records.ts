import type { Decision } from '../toolcall/decision.js'
import { Fault } from '../toolcall/fault.js'
import type { Instruction } from '../toolcall/instruction.js'
import { isRecord } from '../toolcall/json.js'
import type { ExtraRecord, Feedback, Forgotten, Move } from '../toolcall/maintenance.js'
import type { Observation, Outcome } from '../toolcall/observation.js'

export type { Feedback, Forgotten }

export const JOURNAL_VERSION = 3

/** One line of the journal. */
export type JournalRecord = {
  /** When it happened, which orders a replay. */
  at: string
  /** Orders the replay instead, for a record that arrived after later ones, as those of parallel calls do. */
  seen?: string
} & (
  | {
      type: 'observation'
      data: Observation
      /** The outcome that an earlier record gave the same call. */
      amends?: Outcome
    }
  | { type: 'decision'; data: Decision }
  | { type: 'feedback'; data: Feedback }
  /** The latest record of an id is that instruction's state. `root` is a working tree of its project. */
  | { type: 'instruction'; data: Instruction; root?: string }
  | { type: 'forgotten'; data: Forgotten }
  | { type: 'moved'; data: Move }
)

export type RecordType = JournalRecord['type']
export type RecordOf<Type extends RecordType> = Extract<JournalRecord, { type: Type }>

export const RECORD_TYPES: readonly RecordType[] = [
  'observation',
  'decision',
  'feedback',
  'instruction',
  'forgotten',
  'moved',
]

/** Fails to compile for a type of record that `extraRecordSchema` lacks, and that a backup would therefore lose. */
RECORD_TYPES satisfies readonly ExtraRecord['type'][]

export const serialiseRecord = (record: JournalRecord): string =>
  `${JSON.stringify({ v: JOURNAL_VERSION, ...record })}\n`

/** A full schema check would triple the time of a replay; these are the fields that every reader leans on. */
function isWhole({ type, at, data }: Record<string, unknown>): boolean {
  if (typeof at !== 'string' || !isRecord(data) || !RECORD_TYPES.some((known) => known === type)) return false
  if (type !== 'observation' && type !== 'decision') return true
  const named = [data.id, data.project, data.tool, data.timestamp].every((field) => typeof field === 'string')
  return named && (type === 'decision' ? Array.isArray(data.verdicts) : isRecord(data.parameters))
}

/** The record on a line of the journal, or nothing if the line is damaged. */
export function parseRecord(line: string): JournalRecord | undefined {
  let value: unknown
  try {
    value = JSON.parse(line.trim())
  } catch {
    return undefined
  }
  if (!isRecord(value)) return undefined
  if (Number(value.v) > JOURNAL_VERSION) {
    throw new Fault('newer_store', `The journal has format ${value.v}, from a newer advisor. Upgrade this one.`, 500)
  }
  return isWhole(value) ? (value as JournalRecord) : undefined
}
