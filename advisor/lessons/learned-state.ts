import type { OpenFailure } from '../cures/cure.js'
import type { Evidence, Lesson, LessonKind } from './lesson-fields.js'
import { emptyTable, type NumberTable } from './number-table.js'

/** One line of a handoff. */
export interface Setback {
  callKey: string
  ids: string[]
  summary: string
  kind: LessonKind | 'transient'
  message: string
  count: number
  passed?: boolean
  remedy?: string
}

export interface Session {
  project: string
  /** The folder it began in, which stands for the top of the tree where that is not known. */
  home?: string
  /** When it began, and what its calls have exported or activated on their own. */
  since: number
  exported: string[]
  /** Where its latest step ran. */
  folder?: string
  /** When it last ran a check. */
  checkedAt?: number
  open: OpenFailure[]
  setbacks: Setback[]
}

/** Different calls that failed with one error, and the parts that all of them had. */
export interface Cluster {
  callKey: number
  parts: number[]
  evidence: Evidence[]
}

/** Everything learned, as plain data that `v8.serialize` can keep. Every map has a limit. */
export interface LearnedState {
  /** By scope, then by the key of the blamed part. A snapshot's scopes stay serialised until `lessonsAt` is asked for them. */
  lessons: Map<string, Map<string, Lesson> | Uint8Array>
  /** Where each lesson is, by its id. */
  places: Map<string, [scope: string, key: string]>
  /** The keys of the lessons about a job's cure, by project and program. */
  jobLessons: Map<string, string[]>
  /** Errors and polls that have passed with nothing changed, by fingerprint. */
  passing: Map<number, true>
  /** Today's id, by the id that an earlier release gave the same lesson. */
  aliases: Map<string, string>
  /** The ids that a project had before its remote changed. Feedback may name the ids that its lessons had then. */
  formerIds: Map<string, string[]>
  /** When a part last worked in a project, by fingerprint, in seconds. */
  worked: NumberTable
  clusters: Map<number, Cluster>
  /** How many calls changed something, by project. */
  changes: Map<string, number>
  sessions: Map<string, Session>
  teamSessions: Map<string, Session>
  /** How often a person approved a call, by fingerprint. */
  approvals: Map<number, number>
  /** Calls about which a gate asked, until the answer is known. */
  gateAsks: Map<string, { name: string; reason: string }>
  /** How much likelier than the weights say a reason's forecasts come true, by reason and project. */
  adjustments: Map<string, { logOdds: number; precision: number }>
  /** In place of the checked-in weights, while eval/ scores others. */
  weights?: Record<string, number>
  /** Each scope in which a person forbade something, with the keys of what is also looked for in other words. */
  forbidden: Map<string, string[]>
  /** Programs and tools with a lesson about a word inside an argument. */
  termOwners: Map<string, true>
  /** Calls that seemed to work and then turned out not to, and so are no remedy. */
  disproved: Map<string, true>
  muted: Set<string>
  /** A person's note, by the id of a lesson. */
  flagged: Map<string, string>
  /** The id of that lesson, by the id of a call that was flagged. */
  flaggedCalls: Map<string, string>
}

export const emptyLearnedState = (): LearnedState => ({
  lessons: new Map(),
  places: new Map(),
  jobLessons: new Map(),
  passing: new Map(),
  aliases: new Map(),
  formerIds: new Map(),
  worked: emptyTable(),
  clusters: new Map(),
  changes: new Map(),
  sessions: new Map(),
  teamSessions: new Map(),
  approvals: new Map(),
  gateAsks: new Map(),
  adjustments: new Map(),
  forbidden: new Map(),
  termOwners: new Map(),
  disproved: new Map(),
  muted: new Set(),
  flagged: new Map(),
  flaggedCalls: new Map(),
})

/** What an assessment may find out beyond the history. Each is missing where it cannot be known. */
export interface Probes {
  /** The top of the working tree in hand. Without it, a lesson is checked in the tree that it was learned in. */
  root?: string
  pathExists?(path: string): boolean
  /** The size and the time of the last change of a file. */
  fileStat?(path: string): { size: number; mtimeMs: number } | undefined
  /** The names in a folder. None if it is not there. */
  listFolder?(path: string): string[]
  isExecutable?(path: string): boolean
  /** A manifest's text, if there is such a file. */
  readText?(path: string): string | undefined
  /** Whether the hook's PATH has the program. */
  hasProgram?(name: string): boolean
  /** Whether it has this folder, as it does in an activated environment. */
  isOnPath?(folder: string): boolean
  /** Unit vectors of the texts; nothing when the model is off, still loading or too slow. Repeated texts are cached. */
  embed?(texts: string[]): Promise<Float32Array[] | undefined>
  /** The model was unloaded while idle, and is on its way back. */
  modelWaking?: boolean
}

// No project's id holds a NUL.
export const MACHINE = '\0machine'
export const teamScope = (project: string): string => `\0team ${project}`
export const projectOfScope = (scope: string): string | undefined =>
  scope === MACHINE ? undefined : scope.replace('\0team ', '')

/** The scopes whose lessons bear on a project's calls. */
export const scopesOf = (project: string): string[] => [project, MACHINE, teamScope(project)]
