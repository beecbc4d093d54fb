import type { Job } from '../../commands/needs.js'
import type { Evidence, LessonKind } from '../lessons/evidence.js'
import type { Part } from '../parts/part.js'

/** One change to a call. What it adds is kept as it was typed, quotes included. */
export type Edit =
  // `--stat` to `--name-only`, `pytest` to `uv run pytest`, `--no-stat` to nothing
  | { type: 'replace'; from: string[]; to: string[]; leads?: boolean }
  // `--timeout=60` or `-C web` to nothing, whatever the value
  | { type: 'drop'; option: string }
  // `a.py::add` to `a.py::Cart::add`, and any other word of that shape. `from` is a pattern, whose groups `to` uses.
  | { type: 'reshape'; word: string; from: string; to: string; after?: string }
  // `master` to `main`, also inside `master...HEAD`; `merged` to nothing inside `state,merged`
  | { type: 'respell'; from: string; to: string }
  // `--json title` at the end
  | { type: 'append'; words: string[] }
  // `PYTHONPATH=src` in front
  | { type: 'variable'; text: string }
  // `source .venv/bin/activate &&` in front
  | { type: 'setup'; text: string }
  // `make fixtures &&` in front
  | { type: 'first'; text: string }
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

/** What a hook wants of a message or a branch, or does not want: `a ticket at the start`, `the branch main`. */
export interface Convention {
  trait: string
  wanted: boolean
}

/** Which steps have the fault that a cure removed. Paths are named from the top of the working tree. */
export interface Reach {
  program: string
  names: string[]
  /** The program's other jobs have it too: `all`, those that need the `project`, or those that no manifest declares. */
  others?: 'all' | 'project' | 'undeclared'
  style?: Attempt['style']
  /** Only where it is started in this way, in this folder, with these options. */
  launch?: string
  place?: string
  requires: string[]
  /** The cure sets the run up. A step with other settings than these has a way of its own. */
  settings?: string[]
  /** The options that it was seen with, where any other may make it another job: `unzip -l` asks nothing. */
  options?: string[]
  /** The fault lies in the step's form, whatever names it is given. */
  isOfForm: boolean
  state: Attempt['state']
  isCheck: boolean
  /** What the failed steps were aimed at. `any` where that has no bearing. */
  targets: string[] | 'any'
  /** What has since worked without the cure. */
  spared: string[]
  /** What the errors name. A file that holds one of them needs the cure too. */
  clues: string[]
  /** What was not there, and the files from which it was looked for. */
  lacked: string[]
  files: string[]
  convention?: Convention
  /** The key of the step that had to run first, and whether a session has got by without it. */
  firstKey?: string
  lasts?: boolean
  /** That step is of a kind that leaves files. */
  generates?: boolean
  /** That step formats the code, as a commit hook wants. */
  formats?: boolean
  /** Its files fail only when they are loaded together. */
  clashes?: boolean
  /** The error does not bear the cure out, so it takes a second pair. */
  tentative?: boolean
}

export interface Remedy {
  text: string
  /** The call that worked. Empty for a cure that the error alone shows. */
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

/** A step that worked soon after a failure and shares no words with it. Only what both were said to be for can pair them. */
export interface Guess extends Pick<Remedy, 'text' | 'evidence' | 'project'> {
  purposes: [failed: string, worked: string]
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

/** A step that went wrong, as much as is needed to know the one that does its job. */
export interface Attempt {
  job: Job
  typed?: TypedStep
  /** `red`: a check ran and found faults. `broken`: it never got that far. `empty`: it found nothing to do. */
  state: 'red' | 'broken' | 'empty' | 'timeout' | 'stopped' | 'failed'
  kind: LessonKind
  /** The line that says most about the cause, and the others that tell of errors. */
  error: string
  lines: string[]
  /** The word that the error names, and the words of what it proposed. */
  blamed?: string
  suggested: string[]
  /** The step's own words that its output repeats. */
  named: string[]
  /** It names or counts tests that failed. */
  ranTests: boolean
  /** It said too little to have done much work. */
  brief: boolean
  /** Neither status nor words say that this step failed. Only a cure that comes at once can show it. */
  doubtful?: boolean
  /** The error is about how the program was started, whatever it was aimed at. */
  startup: boolean
  /** It was waiting, and not working, when it was ended. */
  waited: boolean
  /** It waited for a yes to losing data, which is a person's to give. */
  askedConsent?: boolean
  /** What it would have checked: `tests`, `lint`. */
  checks: string[]
  /** It is at least named like a check. */
  isCheck: boolean
  /** The folder in which it looked for its project, from the top of the working tree. */
  place: string
  /** What may be at fault, whatever its other words: the `cd` before it, the filter after it, or being given `files`. */
  style?: 'cd' | 'pipe' | 'files'
  /** The folders that its line went into. */
  entered: string[]
  /** The options and variables that set it up: `-I`, `--config`, `PYTHONPATH`. */
  settings: string[]
  /** The traits of its message and its branch. */
  traits: string[]
  line: string
  /** What the agent said that the call was for. */
  purpose?: string
  evidence: Evidence
}

/** A step that changed something between a failure and its cure. An edit or a bypass has no text to offer. */
export interface StepBetween {
  id: string
  text?: string
  key?: string
  /** The files that it says it wrote. */
  wrote?: string[]
  switchesBranch?: boolean
  formats?: boolean
  /** It only copies a template. */
  copies?: boolean
  /** It is named like a preparation, or is a script or task that may be one. */
  prepares?: boolean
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
  attempt?: Attempt
  /** Each parameter's fingerprint, for a tool other than the shell. */
  parameters: Record<string, number>
  callKey: string
  work?: number
  lessons: { scope: string; key: string }[]
  /** Its options and parameters that had never worked, and its form and setting if those had not. */
  suspects: Part[]
  circumstances: Part[]
  /** The other steps of a line that a hook blocked, any of which it may have meant. */
  beside: Part[]
  /** The calls since, those of them that did more than look, and what they changed or exported. */
  age: number
  tries: number
  steps: StepBetween[]
  exported: string[]
  /** It was left by an earlier session. */
  inherited?: boolean
  /** The file was read since. */
  reread?: boolean
  /** The missing path was looked for, and no file has been read since, or one has. */
  searched?: 'just' | 'earlier'
}

/** An open failure of a step of a command line. */
export type Failed = OpenFailure & { attempt: Attempt }
