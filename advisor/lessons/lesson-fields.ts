import type { Edit, Guess, Reach, Remedy } from '../cures/cure.js'
import type { FoundPart, Part } from '../parts/part.js'
import type { Evidence, LessonKind } from './evidence.js'

export type { Evidence, LessonKind }

/** Set once, by lesson.ts. */
interface Identity {
  /** A hash of the scope and the part's key. Mutes and flags name it. */
  id: string
  /** A project's id, `MACHINE`, or a team scope. */
  scope: string
  part: Part
}

/** Replaced at each failure, by lesson.ts. */
export interface LatestFailure {
  kind: LessonKind
  /** The error, or the person's words. */
  message: string
  /** The step at fault (`gh pr diff 7 --stat`), and its program with subcommands (`gh pr diff`) or the tool. */
  example: string
  by: string
  /** The same two behind any launcher. */
  launched?: { by: string; example: string }
  /** `named`: the error names the part. `shared`: several failing calls had it. `whole`: nothing narrower is known. */
  basis: 'named' | 'shared' | 'whole'
  /** Fingerprints of other parts that a call must have too: `-p` for the `core` of `cargo test -p core`. */
  alsoNeeds?: number[]
  /** The parameter that a tool requires, and was not given. */
  lacks?: string
  /** `production` for `RAILS_ENV=production rails db:migrate`. */
  environment?: string
  /** The folder that the step ran in, from the top of the working tree, and that top if it is on this machine. */
  folder?: string
  root?: string
  /** The script that the shell was denied permission to run, from the top of the working tree. */
  notExecutable?: string
}

/** Changed by tally.ts alone. */
export interface Tally {
  /** The latest few calls, latest first, and the store's key of every call. */
  evidence: Evidence[]
  callKeys: number[]
  occurrences: number
  sessions: number
  costMs: number
  first: number
  /** Failures since the part last worked, and the same with a bulk reset or parallel refusals counted once. */
  streak: number
  occasions: number
  /** How often it failed again after it had worked. */
  relapses: number
  /** The call that ended it. `streak` stays, in case that call turns out to have failed. */
  retiredBy?: string
  /** For rollbacks: the edits made since the last one. */
  editsKept?: number
  /** Sessions in which a person forbade it, since it last worked. */
  forbiddenIn: string[]
  /** Team members whose calls these are. */
  origins?: string[]
}

/** What the next call is compared with. Set by failures.ts at each failure. */
export interface LastAttempt {
  /** Fingerprints of the call and of its output, and the project's count of changes at the time. */
  callPrint: number
  outputPrint: number
  changeCount: number
  /** Failures in a row that were alike, with nothing changed between them. */
  unchangedRepeats: number
  workedBefore: boolean
  /** For a file that is too large: the fewest lines that would still be too many. */
  tooManyLines?: number
}

/** Changed by groups.ts alone: the id of a wider lesson about the same mistake. */
export interface Membership {
  groupId?: string
}

/** One part of a call and what it ran into. Each group of fields has one writer; the last three belong to cures/. */
export type Lesson = Readonly<Identity & LatestFailure & Omit<Tally, 'retiredBy'> & LastAttempt & Membership> & {
  remedy?: Remedy
  reach?: Reach
  guess?: Guess
} & { -readonly [Key in 'retiredBy']?: string }

/** A lesson, and the part of a call that it is about. */
export interface Match {
  lesson: Lesson
  found: FoundPart
}

export const lastAt = (lesson: Lesson): number => lesson.evidence[0]?.at ?? lesson.first

/** The evidence since the part last worked. */
export const runOf = ({ evidence, streak }: Lesson): Evidence[] => evidence.slice(0, streak)

/** A person ruled it out in words, and has not let it through since. */
export const isForbidden = ({ forbiddenIn, retiredBy }: Lesson): boolean =>
  forbiddenIn.length > 0 && retiredBy === undefined

export const editsOf = ({ remedy }: Lesson): Edit[] => remedy?.correction?.edits ?? []
