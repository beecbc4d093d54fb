import type { Job } from '../../toolcall/recipe.js'

/** A step as another session could run it, without the paths and filters of one run. */
export interface Spelling {
  /** From the top of the project. */
  folder: string
  /** With its variables and activations, and without the `cd`. */
  text: string
  /** The same for PowerShell, where that ran it. */
  powerShell?: string
  /** The files and folders that it cannot run without, from the top of the project. */
  needs: string[]
  /** The script or target that a manifest has to declare. */
  task?: { program: string; name: string }
}

/** A step that may have to come before a job. */
export interface Preparation extends Spelling {
  /** The same for two spellings of one step. */
  key: string
  kind: 'named' | 'script' | 'install' | 'build'
}

/** One spelling of a job, and how it has fared. */
export interface Way extends Spelling {
  /** The tool or task: `pytest`, `npm test`. */
  name: string
  /** `part`: on one folder of tests. `file`: with `FILE` in place of the files that it ran on. */
  reach: 'all' | 'part' | 'file'
  /** The numbers of the latest sessions in which it ran, latest last. */
  sessions: number[]
  sessionCount: number
  runs: number
  /** It has ended well, and not only run. */
  passed: boolean
  /** It has run exactly so, and not only with a filter such as `-k login`. */
  whole?: boolean
  at: number
  evidence: string[]
  /** It broke, was refused, or was red where another spelling was green, and has not worked since. */
  stopped?: boolean
  /** A person flagged it as harmful, by this call's id. */
  flagged?: string
  origin?: string
}

/** What a commit hook asked for. */
export interface Demand {
  message: string
  /** What the commit that passed had, and the refused one lacked: `branch`, `trailer Area`, `prefix`. */
  marks: string[]
  session: number
  sessionCount: number
  evidence: string[]
  origin?: string
}

/** All that is known of one job in one package. */
export interface Entry {
  id: string
  job: Job
  folder: string
  package?: string
  ways: Map<string, Way>
  /** In the order in which they last ran. `proven`: the job failed without it and then passed. */
  first: (Preparation & { sessions: number[]; proven: boolean; origin?: string })[]
  demands: Demand[]
  /** An agent read a commit hook, so its commits may follow what the hook asks for. */
  hookWasRead?: boolean
  /** The calls in which the job broke or was refused before it worked, which a briefing need not tell again. */
  answered: string[]
  /** The store's keys of the calls behind it, for `forget`. */
  callKeys: number[]
}

export interface Project {
  entries: Map<string, Entry>
  /** How many sessions did any job. Age is counted in these, so a project that rested for a month loses nothing. */
  sessions: number
  /** The tops of its working trees, and the latest one that was on this machine. */
  tops: Map<string, true>
  root?: string
}

/** A failed run of a job, kept until a later run passes and shows what was missing. */
export interface Setback {
  id: string
  job: Job
  entry: string
  way: string
  name: string
  state: 'red' | 'broken'
  /** The session's clock at the time. */
  at: number
}

export interface Refusal {
  id: string
  message: string
  marks: string[]
  at: number
}

export interface Session {
  /** Its place among the project's sessions, once it has done a job. */
  number?: number
  /** Counts steps, to tell what came between two of them. */
  clock: number
  editedAt: number
  /** Files that it wrote. A script among them may be a throwaway, so it makes no recipe. */
  written: string[]
  /** `isBare`: a shell script, or one among the project's tools, that was given no input. */
  prepared: (Preparation & { at: number; call: string; isBare: boolean })[]
  /** It has made a branch. */
  branched?: boolean
  setbacks: Setback[]
  refusals: Refusal[]
}

export interface Recipes {
  projects: Map<string, Project>
  sessions: Map<string, Session>
  muted: Set<string>
  /** The ids that a project had before its remote changed. A mute names the id that its recipe had then. */
  formerIds: Map<string, string[]>
}

export const emptyRecipes = (): Recipes => ({
  projects: new Map(),
  sessions: new Map(),
  muted: new Set(),
  formerIds: new Map(),
})

/** The last few of a list, with `item` at their end. */
export const withLast = <Item>(list: Item[], item: Item, limit: number): Item[] =>
  [...list.filter((other) => other !== item), item].slice(-limit)
