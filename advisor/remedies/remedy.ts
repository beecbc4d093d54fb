import type { Part } from '../parts/part.js'

/** One change to a call. What it adds is kept as it was typed, quotes included. */
export type Edit =
  // `--stat` to `--name-only`, `pytest` to `uv run pytest`, `--no-stat` to nothing
  | { type: 'replace'; from: string[]; to: string[] }
  // `master` to `main`, also inside `master...HEAD`; `merged` to nothing inside `state,merged`
  | { type: 'respell'; from: string; to: string }
  // `--json title` at the end
  | { type: 'append'; words: string[] }
  // `PYTHONPATH=src` in front
  | { type: 'variable'; text: string }
  // `source .venv/bin/activate &&` in front
  | { type: 'setup'; text: string }
  // `cd web &&` in front. `route` leads there from the wrong folder, and `name` is its name in the project.
  | { type: 'folder'; route: string; name: string }
  // `src/cart.js` to `src/cart.ts`, by the route `../cart.ts`
  | { type: 'path'; route: string; name: string }
  // `--include=*.ts` to `--include='*.ts'`
  | { type: 'quote' }
  // `limit: 400`. Without a value, the parameter is left out.
  | { type: 'parameter'; name: string; value?: string | number | boolean }

/** The edits that turned a failed call into one that worked. Lessons with one cause share one correction. */
export interface Correction {
  edits: Edit[]
  /** The program, or the tool, of the corrected call. */
  program: string
  /** The words that the edits bring in, without quotes. */
  added: string[]
  /** The calls that worked this way, latest first. */
  evidence: string[]
  /** The only folder in which it holds, because it has a relative path such as `.venv/bin/python`. */
  folder?: string
  /** The only options that may stay, because another program takes over: `rg -t py` is not `grep -r -t py`. */
  options?: string[]
  /** It also holds in other projects, as `python3` for `python` does. */
  portable?: boolean
  /** It counts only once it has worked twice. */
  tentative?: boolean
  /** A corrected call has failed since. */
  failed?: boolean
}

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
  correction?: Correction
  /** The lesson's relapses at the time. One more means that the call has since worked uncorrected. */
  relapses: number
}

/** What a later call shows of how to get past a failure. */
export type Recovery = Pick<Remedy, 'text' | 'portable' | 'first'> & {
  evidence?: string
  correction?: Omit<Correction, 'evidence'>
}

/** A step as it was typed. */
export interface TypedStep {
  /** Wrappers, program and arguments, without quotes. */
  words: string[]
  /** How many of them lead up to the operands: 3 for `gh pr diff 71`. */
  lead: number
  /** Its assignments, and the steps before it that set up its shell. */
  variables: string[]
  setup: string[]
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
  typed?: TypedStep
  /** The word that is blamed, and the words of what the error proposed. */
  blamed?: string
  suggested: string[]
  /** What the step at fault would have checked: `tests`, `lint`. */
  checks: string[]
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
