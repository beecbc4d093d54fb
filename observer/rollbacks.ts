import type { JournalRecord } from '../store/records.js'
import type { Observation } from '../toolcall/observation.js'

/** The edits that could still be undone, as plain data that `v8.serialize` can keep. */
export interface EditTrail {
  edits: Map<string, unknown>
}

export const emptyTrail = (): EditTrail => ({ edits: new Map() })

/** The amendments to the edits that this call undid. Asked before `followEdits` sees the call. */
export function undoneBy(_trail: EditTrail, _observation: Observation): (Partial<Observation> & { id: string })[] {
  return []
}

export function followEdits(_trail: EditTrail, _record: JournalRecord): void {}
