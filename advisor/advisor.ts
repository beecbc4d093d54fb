import type { JournalRecord } from '../store/records.js'
import type { Assessment, Briefing, Pattern } from '../toolcall/assessment.js'
import type { Call } from '../toolcall/call.js'
import type { Observation } from '../toolcall/observation.js'

/** Everything learned, as plain data that `v8.serialize` can keep. */
export interface Knowledge {
  lessons: Map<string, unknown>
}

/** What an assessment may find out beyond the history. Each is missing where it cannot be known. */
export interface Probes {
  pathExists?(path: string): boolean
  /** Whether the hook's PATH has the program. */
  hasProgram?(name: string): boolean
  /** Unit vectors of the texts; nothing when the model is off, still loading or too slow. Repeated texts are cached. */
  embed?(texts: string[]): Promise<Float32Array[] | undefined>
}

export const emptyKnowledge = (): Knowledge => ({ lessons: new Map() })

/** Takes in one journal record of any type. */
export function learn(_knowledge: Knowledge, _record: JournalRecord): void {}

/** Judges a sanitised call by history alone, as of its timestamp, and changes nothing. */
export async function assess(_knowledge: Knowledge, _call: Call, _probes: Probes): Promise<Assessment> {
  return { riskLevel: 'LOW', confidence: 0, recommendation: 'PROCEED', historical_context: '', patterns: [] }
}

/** The text of a warning. It starts with `advisor:`, by which advisor knows its own pauses. */
export function warningText(patterns: Pattern[]): string {
  return `advisor: ${patterns.map((pattern) => pattern.description).join('\n')}`
}

/** The lesson that an observation already learned is evidence for, with its remedy if one is known. */
export function lessonOf(_knowledge: Knowledge, _observation: Observation): Pattern | undefined {
  return undefined
}

/** What a new session in this project is told. */
export function briefing(_knowledge: Knowledge, _project: string, _at: string, _probes: Probes): Briefing {
  return { text: '', lessons: [] }
}

/** What failed in a session and what came of it, as Markdown. Empty when nothing did. */
export function handoff(_knowledge: Knowledge, _sessionId: string): string {
  return ''
}
