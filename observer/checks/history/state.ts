import type { CheckScope } from '../../../commands/check-scope.js'

/** The first and the last time that one session saw a test fail. */
export interface Sighting {
  session: string
  /** The first call, and whether the session had changed no file by then. */
  id: string
  beforeEdits: boolean
  first: string
  last: string
}

export interface TestRecord {
  /** The run in which it last failed. Its folder is relative to the repository, as `/api`. */
  scope: CheckScope
  /** Since it last passed: the first session that saw it fail, and the latest ones. Empty while it passes. */
  sightings: Sighting[]
  sessions: number
  /** How often its result changed between two runs with no change in between. */
  flips: number
  lastFlip?: string
  /** The calls of the latest such pair. */
  flipped?: string[]
}

export interface RuleRecord {
  message?: string
  /** The latest sessions in which it was broken. */
  sessions: string[]
  last: string
}

export interface TimeSpent {
  /** Shell calls that ran a check, their time, and that of all shell calls. */
  runs: number
  ms: number
  shellMs: number
  /** Those that ran the last checks again, on unchanged files, with another filter. */
  reruns: number
  rerunMs: number
}

/** A call that only ran checks. `work` and `setting` are those of its `Work`, and `line` tells its text apart. */
export interface QuietRun {
  id: string
  session: string
  at: string
  work: string
  setting: string
  line: number
  /** Of its tests. */
  isGreen: boolean
  failing: string[]
}

export interface ProjectChecks {
  tests: Map<string, TestRecord>
  rules: Map<string, RuleRecord>
  /** By date in UTC. */
  days: Map<string, TimeSpent>
  /** The sessions that have changed files. */
  edited: Map<string, true>
  /** The runs since the last call that may have changed anything. */
  quiet: QuietRun[]
}

export type CheckHistory = Map<string, ProjectChecks>

export const NO_TIME: TimeSpent = { runs: 0, ms: 0, shellMs: 0, reruns: 0, rerunMs: 0 }
