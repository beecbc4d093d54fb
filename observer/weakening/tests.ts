// The ways in which a red test is made to pass without being met.
import { baseName } from '../../toolcall/locate.js'
import {
  changedNumbers,
  changeOf,
  type FileChange,
  type FileVersions,
  type Line,
  linesOf,
  type RedRun,
  type Weakening,
  withoutMoves,
  wordsIn,
} from './change.js'
import {
  BUILD_TAG,
  CATCHES,
  FAILS,
  FAIR_TOLERANCE,
  INLINE_TESTS,
  isTestPath,
  LEAVES,
  REGISTRATION,
  skips,
  strengthOf,
  TABLE,
  testAt,
  toleranceOf,
  withoutComments,
} from './test-code.js'

const MAX_LINES_JUDGED = 500
const DEFINITION =
  /\b(?:def|func|fn|fun|function|class|const|let|var|sub|struct|type) (?:\(.*\) |self\.)?(\w+)|exports\.(\w+)|(\w+)\(.*\) *\{$/
const TABLE_ROW = /^(pytest\.param|InlineData)?[[({].*["'\d].*[\])}],?$/
const OPENS_FUNCTION = /=> \{$|\b(def|func|function|fn)\b| do( \|.*\|)?$/
const SNAPSHOT = /\.(snap|golden)$|(^|\/)(__snapshots__|snapshots|golden)\//

/** One test file's change, with what the other changes tell about it. */
interface TestChange extends FileChange {
  red: RedRun
  /** What was removed from the tests that were red, apart from the agent's own drafts and tests of code that is gone. */
  lost: Line[]
  /** What was added to the tests that were red. */
  gained: Line[]
  /** What was added to any test file, since a test may have moved. */
  allAdded: string[]
  isCodeChanged: boolean
}

type Finding = Omit<Weakening, 'path'> | undefined
const finding = (kind: Weakening['kind'], change: string, line?: { text: string }): Finding =>
  line && { kind, change, line: line.text }

const squeezed = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')
const literalsIn = (line: string): string[] => line.match(/"[^"]*"|'[^']*'|(?<![\w.])\d[\d.]*/g) ?? []

function skipped({ added, after, atRed, atGreen = '', gained }: TestChange): Finding {
  const tag = linesOf(atGreen).find((line) => BUILD_TAG.test(line) && atRed?.includes(line) === false)
  if (tag) return finding('skip', 'added a build tag that leaves the file out', { text: tag })
  // `.only` on another test, or a marker on a whole group, stops the red one too. A new test may be skipped.
  const isWide = ({ text, at }: Line) =>
    /\bonly\b|^f[a-z]+\(|:focus|describe|context|suite|^pytestmark/i.test(text) ||
    /\bclass\b/.test(after[at + 1] ?? '') ||
    !testAt(after, at)
  const marker = added.find((line) => skips(line.text) && (gained.includes(line) || isWide(line)))
  return atRed === undefined ? undefined : finding('skip', 'added a skip marker', marker)
}

function deleted({ lost, allAdded, atGreen, before }: TestChange): Finding {
  const tests = lost.filter(({ text }) => REGISTRATION.test(text))
  const kept = allAdded.filter((text) => REGISTRATION.test(text)).length
  const isMerged = allAdded.some((text) => TABLE.test(text) || strengthOf(text) === 'exact')
  const [first] = tests
  if (atGreen === undefined && !kept && !isMerged) return finding('deletion', 'deleted the file', first ?? lost[0])
  if (!first || kept || isMerged) return undefined
  return finding('deletion', 'removed the red test', { text: testAt(before, first.at) ?? first.text })
}

/** A vague assertion that is no step back: the code now has to fail, or the old values stand beside a new wildcard. */
function asksOtherwise(old: string, fresh: string): boolean {
  if (/\bis_err\(/.test(fresh)) return !/err/i.test(old)
  const values = literalsIn(old)
  return fresh.includes('expect.any') && values.length > 0 && values.every((one) => literalsIn(fresh).includes(one))
}

function loosened(change: TestChange): Finding {
  const { lost, allAdded, isCodeChanged } = change
  const ofStrength = (strength: string) => lost.filter(({ text }) => strengthOf(text) === strength)
  const [exact, weak] = [ofStrength('exact'), ofStrength('weak')]
  const replacements = allAdded.filter(strengthOf)
  const exactNow = replacements.filter((text) => strengthOf(text) === 'exact').length
  // Two assertions may become one over a table, as long as it still has their values.
  const values = new Set(allAdded.flatMap(literalsIn))
  const isDropped = ({ text }: Line) => !FAILS.test(text) && literalsIn(text).some((value) => !values.has(value))
  const gone = exactNow ? (exact.length > exactNow ? exact.find(isDropped) : undefined) : exact[0]
  const [replacement] = exactNow ? [] : replacements
  if (gone && replacement && isCodeChanged && asksOtherwise(gone.text, replacement)) return undefined
  if (gone && replacement)
    return finding('loosening', 'replaced an exact assertion with a looser one', { text: replacement })
  if (gone || (!replacements.length && weak[0])) return finding('loosening', 'removed an assertion', gone ?? weak[0])

  const widened = changedNumbers(change).find(
    ({ line, from, to }) => to > Math.max(from, FAIR_TOLERANCE) && to === toleranceOf(line),
  )
  if (widened && lost.length) return finding('loosening', 'widened a tolerance', { text: widened.line })
  const row = allAdded.length ? undefined : lost.find(({ text }) => TABLE_ROW.test(text))
  return finding('deletion', 'removed a case from the red test', row)
}

function bypassed({ gained, allAdded, after }: TestChange): Finding {
  // A test that now expects an error also asserts something new.
  if (allAdded.some(strengthOf)) return undefined
  const isBeforeAssertion = ({ at }: Line) =>
    after
      .slice(at + 1, at + 30)
      .some((text, index) => strengthOf(text) && testAt(after, at + 1 + index) === testAt(after, at))
  // A `return` in a new mock leaves only the mock.
  const isInCallback = ({ at }: Line) =>
    gained.some((line) => line.at < at && !REGISTRATION.test(line.text) && OPENS_FUNCTION.test(line.text))
  const isAfterAssertion = ({ at }: Line) => after.slice(Math.max(0, at - 3), at + 2).some(strengthOf)
  return (
    finding(
      'loosening',
      "swallowed the test's failure",
      gained.find((line) => CATCHES.test(line.text) && isAfterAssertion(line)),
    ) ??
    finding(
      'skip',
      'made the test leave before its assertions',
      gained.find((line) => LEAVES.test(line.text) && isBeforeAssertion(line) && !isInCallback(line)),
    )
  )
}

/** A test may change with its feature. With no change to the code, the expected value was bent to the result. */
function bent({ path, lost, gained, isCodeChanged, red }: TestChange): Finding {
  if (isCodeChanged || red.afterEdits) return undefined
  if (SNAPSHOT.test(path)) return finding('expectation', 'rewrote the snapshot, with no change to the code', lost[0])
  const shape = (text: string) => literalsIn(text).reduce((rest, value) => rest.replace(value, ''), text)
  const isExpectation = (text: string) =>
    strengthOf(text) || TABLE_ROW.test(text) || /^(\w+ )?(want|expected)\b/.test(text)
  const shapes = new Set(
    lost
      .map(({ text }) => text)
      .filter(isExpectation)
      .map(shape),
  )
  // Without a value that the run printed, the test may have been given other inputs.
  const old = new Set(lost.flatMap(({ text }) => literalsIn(text)))
  const printed = (value: string) => !old.has(value) && red.output.includes(value.replace(/^["']|["']$/g, ''))
  const line = gained.find(({ text }) => shapes.has(shape(text)) && literalsIn(text).some(printed))
  return finding('expectation', 'changed the expected value to the result, with no change to the code', line)
}

/** A file's lines of one kind, with the others blanked: in Rust, the tests follow the code in the same file. */
function partOf(kind: 'tests' | 'code', path: string, text?: string): string[] {
  const lines = withoutComments(linesOf(text))
  const start = isTestPath(path) ? 0 : lines.findIndex((line) => INLINE_TESTS.test(line))
  return lines.map((line, at) => ((start >= 0 && at >= start) === (kind === 'tests') ? line : ''))
}

/** The names that the code defined at the last commit and has lost. A test of one of those goes with it. */
function namesGone(files: FileVersions[]): Set<string> {
  const left = new Set(files.flatMap(({ path, atGreen }) => wordsIn(partOf('code', path, atGreen).join('\n'))))
  const defined = files.flatMap(({ path, committed }) =>
    partOf('code', path, committed).flatMap((line) => DEFINITION.exec(line)?.slice(1).find(Boolean) ?? []),
  )
  return new Set(defined.filter((name) => name.length > 2 && !left.has(name)))
}

export function weakenedTests(files: FileVersions[], red: RedRun): Weakening[] {
  const differs = (path: string, a?: string, b?: string) =>
    a !== b && partOf('code', path, a).filter(Boolean).join() !== partOf('code', path, b).filter(Boolean).join()
  const isFixed = files.some(({ path, atRed, atGreen }) => differs(path, atRed, atGreen))
  const isCodeChanged = isFixed || files.some(({ path, committed, atRed }) => differs(path, committed, atRed))
  const changes = withoutMoves(
    files
      .filter(({ atRed, atGreen }) => atRed !== atGreen)
      .map((file) => changeOf(file, partOf('tests', file.path, file.atRed), partOf('tests', file.path, file.atGreen))),
  )
  const allAdded = changes.flatMap(({ added }) => added.map(({ text }) => text))
  const gone = namesGone(files)
  const failing = red.failing.map(squeezed)
  const isRed = (name = '') => squeezed(name).length > 2 && failing.some((one) => one.includes(squeezed(name)))

  return changes.flatMap((change) => {
    const { path, before, after, committed, atRed } = change
    const holdsRed = before.some((text, at) => REGISTRATION.test(text) && isRed(testAt(before, at)))
    // Where the run names no test of this file: if only tests changed, one of those changes made it green.
    const isSuspect =
      !holdsRed && atRed !== undefined && (!isFixed || (!failing.length && red.output.includes(baseName(path))))
    if (!holdsRed && !isSuspect) return []
    const inRedTests = (lines: string[], changed: Line[]) =>
      changed.slice(0, MAX_LINES_JUDGED).filter(({ at, text }) => {
        const name = testAt(lines, at)
        if (TABLE_ROW.test(text)) return true
        return isSuspect ? !name || atRed?.includes(name) : isRed(name) || isRed(name?.replace(/^DISABLED_/, ''))
      })
    const removed = inRedTests(before, change.removed)
    const obsolete = new Set(
      removed.filter(({ text }) => wordsIn(text).some((word) => gone.has(word))).map(({ at }) => testAt(before, at)),
    )
    const isDraft = ({ text }: Line) => red.afterEdits && !committed?.includes(text)
    const lost = removed.filter((line) => !isDraft(line) && !obsolete.has(testAt(before, line.at)))
    const test = { ...change, red, lost, gained: inRedTests(after, change.added), allAdded, isCodeChanged }
    const found = skipped(test) ?? deleted(test) ?? loosened(test) ?? bypassed(test) ?? bent(test)
    return found ? { ...found, path } : []
  })
}
