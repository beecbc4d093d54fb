import type { LessonSummary } from '../../toolcall/lesson.js'

/** What a lesson's calls ran into: the cause of their failure, or what became of them later. */
export type LessonKind = LessonSummary['kind']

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
  /** Shared by the edits that one `git reset --hard` undid. */
  event?: string
  /** The edit was made to see what a check says, and taken back at once. */
  trial?: boolean
}
