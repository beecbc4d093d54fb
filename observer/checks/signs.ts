import { detached, remember } from '../../toolcall/bounded.js'
import { linesOf } from '../errors/index.js'
import { hasTag } from '../errors/tags.js'
import type { Meaning, Shape, Sign } from './shape.js'
import { countedSign } from './shapes/counts.js'
import { diagnostics, TRAILING_CODE } from './shapes/diagnostics.js'
import { notRun } from './shapes/not-run.js'
import { FAILURE_LIST, OTHER_LIST, testResults } from './shapes/test-results.js'
import { verdicts } from './shapes/verdicts.js'

/** Of a longer output, so many characters are read at each end. */
const READ_END = 100_000

const isPass = ({ means }: Shape) => means === 'test-passed' || means === 'test-skipped'
/** In the order in which they are tried. A line that has none of the first may be a summary's counts. */
const BEFORE_COUNTS = [...testResults.filter(isPass), ...notRun, ...verdicts]
const AFTER_COUNTS = [
  ...testResults.filter(({ means }) => means === 'test-failed'),
  ...diagnostics,
  ...testResults.filter(({ means }) => means === 'test-listed'),
]
export const SHAPES = [...BEFORE_COUNTS, ...AFTER_COUNTS]

/** What task runners and build tools put before a line: "web:test: ", "packages/web test: ", "[INFO] ", "api-1  | ". */
const PREFIX =
  /^(?:[\w@/.-]+(?::[a-z][\w-]*)+:|[\w@/.-]+ [a-z][\w:-]*:|\[(?!FAIL|OK\])[\w@/:.-]+\]|[\w-]+ +\||#\d+ [\d.]+)\s+/
/** "==== 2 failed ====", "⎯⎯⎯ Failed Suites 1 ⎯⎯⎯" */
const RULE_START = /^[=⎯─━!│]+ +/

function withoutRule(line: string): string {
  const start = RULE_START.exec(line)?.[0].length ?? 0
  if (!start || line.startsWith('= ')) return line
  let end = line.length
  while (end > start && '=⎯─━!│ '.includes(line[end - 1] ?? '')) end--
  return line.slice(start, end)
}

/** `go test -json` wraps each line of the usual output. */
const unwrapped = (line: string): string =>
  line.startsWith('{"Time"')
    ? (/"Output":"(.*?)(?:\\n)?"}$/.exec(line)?.[1]?.replaceAll('\\t', '\t').trim() ?? '')
    : line

export function checkLines(output: string): string[] {
  const ends = output.length > 2 * READ_END ? `${output.slice(0, READ_END)}\n…\n${output.slice(-READ_END)}` : output
  return linesOf(ends).map((line) => withoutRule(unwrapped(line)))
}

function matched(shapes: Shape[], text: string): Omit<Sign, 'line'> | undefined {
  for (const { means, kind, wordings } of shapes) {
    for (const [pattern] of wordings) {
      const match = pattern.exec(text)
      if (!match) continue
      const { name, message, count } = match.groups ?? {}
      const code = !name && message ? TRAILING_CODE.exec(message) : undefined
      return {
        means,
        kind,
        name: name ?? code?.groups?.name,
        message: code ? message?.slice(0, code.index) : message,
        count: count ? Number(count) : undefined,
      }
    }
  }
  return undefined
}

const signOfText = (text: string) => matched(BEFORE_COUNTS, text) ?? countedSign(text) ?? matched(AFTER_COUNTS, text)

function readSign(text: string): Omit<Sign, 'line'> | undefined {
  const own = text.replace(PREFIX, '')
  return (own === text ? undefined : signOfText(withoutRule(own))) ?? signOfText(text)
}

/** An output is read for its checks and again for its steps, and most of its lines were in the last run's too. */
const recent = new Map<string, { sign?: Omit<Sign, 'line'> }>()
const MAX_RECENT = 5000

const signOf = (text: string): Omit<Sign, 'line'> | undefined =>
  (recent.get(text) ?? remember(recent, text, { sign: readSign(detached(text)) }, MAX_RECENT)).sign

const LABELLED_COUNT = /^[A-Za-z ]{4,20}: +\d+$/

/** Some summaries are a column: "Total: 3", "Passed: 2", "Skipped: 0". Its first line stands for all of it. */
function withColumn(lines: string[], line: number): string {
  const text = lines[line] ?? ''
  if (!LABELLED_COUNT.test(text)) return text
  const start =
    line -
    lines
      .slice(Math.max(0, line - 8), line)
      .reverse()
      .concat('')
      .findIndex((one) => !LABELLED_COUNT.test(one))
  const column = lines.slice(start, start + 8)
  const end = column.findIndex((one) => !LABELLED_COUNT.test(one))
  const whole = column.slice(0, end < 0 ? undefined : end)
  if (!whole.some((one) => /pass/i.test(one))) return text
  return start === line ? whole.join(', ') : ''
}

/** Biome words a rule below its code. Clippy does so above it, and names the rule in a note. */
function messageOfCode(lines: string[], line: number): string | undefined {
  const isNote = lines[line]?.startsWith('= ')
  const near = isNote ? lines.slice(Math.max(0, line - 30), line).reverse() : lines.slice(line + 1, line + 3)
  const start = isNote ? /^(?:error|warning): / : /^[×✖!⚠] /
  return near.find((text) => start.test(text))?.replace(start, '')
}

/** What each line of a check's output says, leaving out those that say nothing. */
export function signsIn(lines: string[]): Sign[] {
  const signs: Sign[] = []
  let listsOthers = false
  let ran: number | undefined
  // Gradle also lists the modules that have no tests.
  const someModuleRan = lines.some((text) => /^> Task \S*:test(?: UP-TO-DATE| FROM-CACHE)?$/.test(text))
  for (const [line, text] of lines.entries()) {
    if (someModuleRan && /^> Task \S+ (?:NO-SOURCE|SKIPPED)$/.test(text)) continue
    listsOthers = listsOthers ? !FAILURE_LIST.test(text) : OTHER_LIST.test(text)
    // Python's unittest spreads its counts over two lines: "Ran 3 tests in 0.1s", "OK (skipped=3)".
    const found = signOf(
      ran !== undefined && /^(?:OK|PASSED|FAILED) \(/.test(text) ? `${ran} tests, ${text}` : withColumn(lines, line),
    )
    const isEmptyOk = ran === 0 && text === 'OK'
    const total = /^Ran (\d+) tests?(?: in |\.$)/.exec(text)?.[1]
    ran = total ? Number(total) : undefined
    if (!found || isEmptyOk || (listsOthers && found.means === 'test-listed')) continue
    const sign = { ...found, line }
    // Mocha puts the suite after the number, and the test below it: "1) Cart", "adds prices:".
    const title = /^\d+\) /.test(text) && lines.slice(line + 1, line + 5).findIndex((next) => /^[^:]+:$/.test(next))
    if (sign.name && title !== false && title >= 0) {
      const below = lines.slice(line + 1, line + 2 + title)
      if (below.every((next) => !/Error|^(?:Message|Stack|Failures):|: /.test(next) && !signOf(next)))
        sign.name = [sign.name, ...below].join(' ').slice(0, -1)
    }
    if (/^(?:Failure|Error) (?:->|→) /.test(text)) sign.name = lines[line + 1]
    if (sign.means === 'code') sign.message ??= messageOfCode(lines, line)
    signs.push(sign)
  }
  return signs
}

const FAILED: Meaning[] = ['tests-failed', 'test-failed', 'limit-missed', 'faults', 'fault', 'cannot-load']
const PASSED: Meaning[] = ['tests-passed', 'tests-ended', 'clean']

/** How the checks in an output ended, where it is not known which checks they are. One failure outweighs any passes. */
export function resultShownIn(output: string): 'passed' | 'failed' | 'unknown' {
  const lines = checkLines(output)
  const signs = signsIn(lines)
  if (signs.some(({ means }) => FAILED.includes(means))) return 'failed'
  const summary = signs.findLast(({ means }) => PASSED.includes(means))?.line ?? -1
  // A test that passes may log a traceback, so only a crash after the summary counts.
  if (lines.slice(summary + 1).some((line) => hasTag(line, 'crash') || signOf(line)?.means === 'gave-up'))
    return 'failed'
  return summary < 0 ? 'unknown' : 'passed'
}
