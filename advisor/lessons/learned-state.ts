import type { LessonSummary } from '../../toolcall/lesson.js'
import type { Part } from '../parts/part.js'

/** What a lesson's calls ran into: the cause of their failure, or what became of them later. */
export type LessonKind = LessonSummary['kind']

export interface Remedy {
  text: string
  /** The call that worked. */
  evidence: string
  /** What may be shown outside the project it comes from. */
  portable?: string
  project: string
  /** It is a step to take first, after which the same call passed. */
  first?: boolean
  /** The signature of the error that it got past. */
  error: string
}

/** One failed call, as much as a lesson keeps of it. */
export interface Evidence {
  id: string
  at: number
  session?: string
  /** How long it took, and how much of that was lost to the failure. */
  ms: number
  lost: number
  /** It ran under HIGH or CRITICAL context pressure. */
  pressed?: boolean
  /** Shared by calls that met one fate together: a bulk reset, or parallel calls refused at once. */
  event?: string
}

export interface Lesson {
  id: string
  /** A project's id, `MACHINE`, or a team scope. */
  scope: string
  part: Part
  kind: LessonKind
  /** The error, or the person's words. */
  message: string
  /** The latest call or its step at fault, in short, and that step's program or the tool. */
  example: string
  by: string
  /** Such as `production`, where only a variable or the folder says so. */
  environment?: string
  /** How the part came to be blamed: the error named it, failing calls shared it, or it is all there is to go on. */
  basis: 'named' | 'shared' | 'whole'
  /** Latest first, and only the latest few. */
  evidence: Evidence[]
  occurrences: number
  sessions: number
  costMs: number
  first: number
  /** Failures since the part last worked. */
  streak: number
  /** How many separate times that was. A bulk reset is one, and so are calls refused side by side. */
  times: number
  /** The fingerprint of the latest call, and the folder it ran in. */
  call: number
  folder?: string
  /** For a shared part: the fingerprints of the others that the failing calls all had too. */
  also?: number[]
  /** The last failures in a row that were alike, with nothing changed between them. */
  unchanged: number
  /** The project's count of changes at the last failure, and that failure's fingerprint. */
  changes: number
  output: number
  /** The part had worked before this run of failures. */
  workedBefore: boolean
  /** How often it failed again after it had worked. */
  relapses: number
  /** Sessions in which a person forbade it, since it last worked. */
  forbiddenIn: string[]
  /** The call that ended it. `streak` stays as it was, in case that call turns out to have failed. */
  retiredBy?: string
  remedy?: Remedy
  /** The ids of other lessons that were learned from its calls. */
  siblings: string[]
  /** For a file that is too large: the fewest lines that would still be too many. */
  lines?: number
  /** For rollbacks: the edits made since the last one. */
  standing?: number
  /** Team members whose calls these are. */
  origins?: string[]
}

/** A failure that the next few calls may fix. */
export interface OpenFailure {
  id: string
  agent?: string
  tool: string
  /** The words of the step at fault, or the values of the parameters. */
  words: string[]
  /** The step's program with its subcommands, and the file that was asked for. */
  head: string[]
  place?: string
  folder?: string
  /** Each parameter's fingerprint, for a tool other than the shell. */
  parameters: Record<string, number>
  callKey: string
  work?: number
  lessons: { scope: string; key: string }[]
  /** Its options and parameters that had never worked, and its form and setting if those had not. */
  suspects: Part[]
  circumstances: Part[]
  /** The calls since, and those of them that changed something. */
  age: number
  steps: { id: string; text?: string }[]
  /** The file was read since. */
  reread?: boolean
  /** The missing path was looked for, and no file has been read since, or one has. */
  searched?: 'just' | 'earlier'
}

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
  /** By scope, then by the key of the blamed part. */
  lessons: Map<string, Map<string, Lesson>>
  lessonCount: number
  /** When a part last worked in a project, by fingerprint, in seconds. */
  worked: Map<number, number>
  clusters: Map<number, Cluster>
  /** How many calls changed something, by project. */
  changes: Map<string, number>
  sessions: Map<string, Session>
  teamSessions: Map<string, Session>
  /** How often a person approved a call, by fingerprint. */
  approvals: Map<number, number>
  /** Calls about which a gate asked, until the answer is known. */
  gateAsks: Map<string, { name: string; reason: string }>
  /** How predictions of each class turned out, by project and class. */
  outcomes: Map<string, { right: number; wrong: number }>
  /** The keys of what people forbade or flagged, by scope, for finding reworded twins. */
  forbidden: Map<string, string[]>
  /** Programs and tools with a lesson about a word inside an argument. */
  termOwners: Map<string, true>
  /** Calls that seemed to work and then turned out not to, and so are no remedy. */
  disproved: Map<string, true>
  muted: Set<string>
  /** A person's note, by the id of a lesson. */
  flagged: Map<string, string>
}

export const emptyLearnedState = (): LearnedState => ({
  lessons: new Map(),
  lessonCount: 0,
  worked: new Map(),
  clusters: new Map(),
  changes: new Map(),
  sessions: new Map(),
  teamSessions: new Map(),
  approvals: new Map(),
  gateAsks: new Map(),
  outcomes: new Map(),
  forbidden: new Map(),
  termOwners: new Map(),
  disproved: new Map(),
  muted: new Set(),
  flagged: new Map(),
})

/** What an assessment may find out beyond the history. Each is missing where it cannot be known. */
export interface Probes {
  pathExists?(path: string): boolean
  /** Whether the hook's PATH has the program. */
  hasProgram?(name: string): boolean
  /** Unit vectors of the texts; nothing when the model is off, still loading or too slow. Repeated texts are cached. */
  embed?(texts: string[]): Promise<Float32Array[] | undefined>
}

export const HOUR = 3_600_000
export const DAY = 24 * HOUR

// No project's id holds a NUL.
export const MACHINE = '\0machine'
export const teamScope = (project: string): string => `\0team ${project}`
export const projectOfScope = (scope: string): string | undefined =>
  scope === MACHINE ? undefined : scope.replace('\0team ', '')

/** The scopes whose lessons bear on a project's calls. */
export const scopesOf = (project: string): string[] => [project, MACHINE, teamScope(project)]
