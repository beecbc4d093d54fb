import type { CheckResult, CheckState } from '../../toolcall/check.js'
import { type ErrorTag, hasTag } from '../errors/index.js'
import type { Meaning, Sign } from './shape.js'

/** All that a call shows of one check. */
export interface Evidence {
  kind: CheckResult['kind']
  signs: Sign[]
  /** The lines that may be its own, without what the call itself echoes. */
  lines: string[]
  /** `maybe-failed`: it or another step of its `&&` chain failed. */
  status: 'passed' | 'failed' | 'maybe-failed' | 'hidden'
  /** How much of its output came through: `tail` keeps the `end`, `head` the `start`, `grep` a `part`. */
  shown: 'all' | 'end' | 'start' | 'part' | 'none'
  /** It is a runner that ends with a summary whenever it has run, and no script of the project's own. */
  isRunner: boolean
  /** Whatever ran it would have said that it failed, as `make` does. */
  announcesFailure: boolean
  /** Its output is a count of the lines that report a fault, as after `| grep -c error`. */
  countsFaults: boolean
  /** A pattern picks the tests by name. */
  picksByName: boolean
}

const WRONG_CALL: ErrorTag[] = [
  'missing-program',
  'unknown-option',
  'unknown-command',
  'unmatched-glob',
  'not-executable',
  'no-project',
  'cannot-start',
  'missing-module',
]
const MISSING =
  /no such file or directory|does not exist|(?:file|directory|path).{0,30} not found|could not open input/i
const ERROR =
  /^(?:[\w./-]+: )?\W{0,3}(?:error|fatal|Traceback \(most recent|(?:PHP )?Fatal error|cannot|could not|unable to|failed to)(?![\w./-])|^[\w.]*(?:Error|Exception)(?![\w./-])/i
const STACK_FRAME = /^(?:at \S.*[:(]\d+|File ".*", line \d+|from \S+:\d+:in |#\d+ \S+\(\d+\))/
const FILE_PASSED = /^(?:✔|ok \d+ -) \S+\.[cm]?[jt]s\b/
/** What `gofmt -l` prints, with the status 0. */
const UNFORMATTED_FILE = /^[\w./-]+\.(?:go|tf|sh)$/
/** A program says at once, or last of all, why it cannot start. */
const COMPLAINING_LINES = 12

const ends = (lines: string[]) =>
  lines.length > 2 * COMPLAINING_LINES
    ? [...lines.slice(0, COMPLAINING_LINES), ...lines.slice(-COMPLAINING_LINES)]
    : lines
/** The end of a usage text, whose first line `tail` has dropped. */
const listsOptions = (lines: string[]) =>
  lines.slice(-20).filter((line) => /^(?:-\w,? )?--[a-z-]*\S*(?: \S+)?\s{2,}\w/.test(line)).length > 1
const complains = (lines: string[]) =>
  listsOptions(lines) || ends(lines).some((line) => MISSING.test(line) || hasTag(line, ...WRONG_CALL))

function reader(signs: Sign[]) {
  const last = (...meanings: Meaning[]) => signs.findLast(({ means }) => meanings.includes(means))?.line ?? -1
  return { last, has: (...meanings: Meaning[]) => last(...meanings) >= 0 }
}

/** Go and Cargo sum up each package by itself, so a filter may have dropped those that ran tests. */
function mayHideOthers(lines: string[], shown: Evidence['shown']): boolean {
  const packages = lines.filter((line) => /\[no test|^test result:/.test(line))
  if (!packages.length || (shown === 'all' && !lines.includes('…'))) return false
  const [first = ''] = packages
  return !(/ [1-9]\d* filtered out/.test(first) || (packages.length === 1 && /no tests to run/.test(first)))
}

function stateOfTests({ signs, lines, status, shown, isRunner, announcesFailure, picksByName }: Evidence): CheckState {
  const { has, last } = reader(signs)
  const somePassed = has('tests-passed', 'test-passed', 'tests-ended') || signs.some(({ passed }) => passed)
  const summary = last('tests-passed', 'tests-skipped', 'tests-ended', 'no-tests')
  const failed = status === 'failed' || last('gave-up') > summary

  if (has('cannot-load') && !somePassed) return 'broken'
  // Some runners count a file that they cannot load as a test that failed.
  const nonePassed = !somePassed && signs.some(({ passed }) => passed === 0)
  if (has('missing-import') && nonePassed) return 'broken'
  // "Test Suites: 1 failed", "Tests: 0 total"
  const ranNone = signs.some(({ means, passed }) => means === 'no-tests' && passed === undefined)
  if (
    ranNone &&
    has('tests-failed') &&
    !somePassed &&
    !has('test-listed') &&
    !lines.some((line) => /\[no test/.test(line))
  )
    return 'broken'
  // A failure that a green summary follows was retried, expected, or only logged.
  const isLogged = isRunner && status === 'passed' && last('tests-passed') > last('tests-failed')
  if (
    (has('tests-failed') && !isLogged) ||
    has('limit-missed') ||
    last('test-failed', 'cannot-load') > last('tests-passed')
  )
    return 'red'
  // Node counts a file in which no test matched as one that passed.
  const passes = lines.filter((line) => /^(?:✔|ok \d)/.test(line))
  if (picksByName && passes.length && passes.every((line) => FILE_PASSED.test(line))) return 'empty'
  // Bun counts errors between tests on the line after its failures.
  const errorsFollow = signs.some(({ means, line }) => means === 'faults' && line === summary + 1)
  if (has('tests-passed')) return failed || errorsFollow ? 'red' : 'green'

  const isAllSkipped = has('tests-skipped', 'test-skipped') && !has('test-passed')
  const isWhole = status === 'passed' || shown === 'all' || shown === 'end'
  if (has('tests-ended') && !has('tests-skipped') && !isAllSkipped && !has('no-tests')) return failed ? 'red' : 'green'
  // Go says `ok` of each package that ran tests, beside those that have none.
  if (lines.some((line) => /^ok\s/.test(line) && !line.endsWith(']')) && has('tests-ended') && !isAllSkipped)
    return failed ? 'red' : 'green'
  if (isAllSkipped && (summary >= 0 || isWhole) && !has('faults')) return 'skipped'
  if (has('no-tests') && !has('test-passed')) {
    if (has('missing-import', 'fault', 'faults') || lines.some((line) => ERROR.test(line) && MISSING.test(line)))
      return 'broken'
    return mayHideOthers(lines, shown) ? 'unknown' : 'empty'
  }
  if (has('test-passed')) return failed || has('test-listed') ? 'red' : isWhole ? 'green' : 'unknown'

  if (status === 'passed' && !has('gave-up', 'cannot-start')) return 'green'
  if (has('cannot-start', 'missing-import', 'fault') || complains(lines)) return 'broken'
  // "1 error in 0.2s" is a test runner's, "Found 1 error." a compiler's.
  if (has('faults')) return has('test-listed') ? 'red' : 'broken'
  if (has('clean') && !failed) return 'green'
  const hasError = lines.some((line) => ERROR.test(line))
  if (lines.some((line) => /\bAssertion(?:Error| failed)/i.test(line)) || (has('test-listed') && hasError)) return 'red'
  if (lines.some((line) => /^[✕×✗✘✖] /.test(line))) return 'red'
  if (failed) return isRunner && shown === 'all' && lines.length ? 'broken' : 'red'
  // A run that ends in a stack trace, with no summary, has crashed.
  if (shown !== 'part' && lines.slice(-COMPLAINING_LINES).filter((line) => STACK_FRAME.test(line)).length > 1)
    return 'broken'
  if (hasError) return isRunner && shown !== 'part' ? 'broken' : 'unknown'
  return announcesFailure && isWhole && status === 'hidden' ? 'green' : 'unknown'
}

function stateOfAnalysis({ kind, signs, lines, status, shown, isRunner, announcesFailure }: Evidence): CheckState {
  const { has, last } = reader(signs)
  if (kind === 'lint' && isRunner && lines.length && lines.every((line) => UNFORMATTED_FILE.test(line))) return 'red'
  if (has('cannot-start') && status !== 'passed') return 'broken'
  // A script may count findings that it does not fail on.
  if (has('fault') || (has('faults') && (status !== 'passed' || kind !== 'lint'))) return 'red'
  if (has('nothing-checked') && !has('warning') && !(kind === 'build' && has('clean'))) return 'empty'
  if (has('all-skipped') && !has('clean', 'gave-up')) return 'skipped'
  const failed = status === 'failed' || last('gave-up') > last('clean')
  if (!failed && (status === 'passed' || has('clean'))) return 'green'
  // A long build that goes on after a complaint has only warned.
  const telling = failed || lines.length <= COMPLAINING_LINES || !has('warning', 'clean') ? lines : lines.slice(-3)
  if (has('missing-import') || complains(telling)) return 'broken'
  const hasError = telling.some((line) => ERROR.test(line))
  if (hasError) return kind === 'build' || has('code', 'warning') ? 'red' : 'broken'
  if (failed || (has('code') && !has('warning'))) return 'red'
  // These tools say nothing when all is well. A filter other than `head` or `tail` may have dropped their errors.
  const isQuiet = lines.every((line) => /^[>$] /.test(line))
  if (status === 'maybe-failed' || shown === 'none' || shown === 'part') return 'unknown'
  return isQuiet || (shown !== 'start' && (has('warning') || announcesFailure || kind === 'build'))
    ? 'green'
    : 'unknown'
}

export function stateOf(evidence: Evidence): CheckState {
  if (evidence.countsFaults && /^[1-9]\d*$/.test(evidence.lines.join())) return 'red'
  return evidence.kind === 'test' ? stateOfTests(evidence) : stateOfAnalysis(evidence)
}
