import type { CheckResult } from '../../toolcall/check.js'

/** What one line of a check's output can say. */
export type Meaning =
  // The summary of a test run.
  | 'tests-passed'
  | 'tests-failed'
  | 'tests-skipped'
  | 'no-tests'
  /** It ended well, which it also does when it ran nothing: Go's `PASS`. */
  | 'tests-ended'
  // One test.
  | 'test-passed'
  | 'test-failed'
  | 'test-skipped'
  /** Names a failing test if the run is red, and proves nothing by itself: `1) adds prices`. */
  | 'test-listed'
  /** The tests may all have passed, and the run still failed: too little coverage, an unhandled error. */
  | 'limit-missed'
  // Linters, type checkers and compilers.
  | 'clean'
  | 'faults'
  | 'fault'
  | 'warning'
  /** Gives the code of a fault that another line reports. */
  | 'code'
  | 'nothing-checked'
  | 'all-skipped'
  // Any check.
  | 'cannot-load'
  | 'missing-import'
  | 'cannot-start'
  /** Whatever ran the check says that it failed: `make: *** [test] Error 1`. */
  | 'gave-up'

/** A pattern for one trimmed line, then samples of it. The groups `name`, `message` and `count` are read. */
export type Wording = [pattern: RegExp, ...samples: string[]]

export interface Shape {
  means: Meaning
  /** The kind of check that prints it, where only one does. */
  kind?: CheckResult['kind']
  wordings: Wording[]
}

/** The meaning of one line of a check's output. `line` is its index. */
export interface Sign {
  means: Meaning
  line: number
  kind?: CheckResult['kind']
  name?: string
  message?: string
  /** Of failures. */
  count?: number
  /** How many tests a summary says have passed. */
  passed?: number
}
