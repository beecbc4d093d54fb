import type { Part } from '../parts/part.js'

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
