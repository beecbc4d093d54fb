// Summaries that are counts, in any order and punctuation:
// "2 failed, 1 passed in 0.2s", "Tests run: 3, Failures: 1", "[ FAIL 0 | WARN 0 | SKIP 1 | PASS 3 ]", "Found 3 errors."
import type { Sign } from '../shape.js'

type Counted =
  'passed' | 'failed' | 'errors' | 'skipped' | 'total' | 'problems' | 'serious' | 'fixed' | 'warnings' | 'other'
type Counts = Partial<Record<Counted, number>>

/** `dotnet` speaks the language of its user. */
const WORDS: Record<Counted, string> = {
  passed:
    'passed pass passes passing succeeded success successes successful ok complete flaky xfailed xpassed aprovado superado erfolgreich',
  failed:
    'failed fail fails failing failure failures cancelled aborted timedout crashed broken invalid falha fehlgeschlagen',
  errors: 'error errors errored exception exceptions erro errores erreur fehler',
  skipped:
    'skipped skip skips canceled pending ignored todo disabled excluded incomplete omissions pendings ignorado omitido',
  total:
    'total test tests example examples spec specs run runs ran case cases scenario scenarios doctest doctests ' +
    'property properties executed completed tried',
  problems: 'problem problems issue issues offense offenses violation violations diagnostic diagnostics',
  serious: 'serious',
  fixed: 'corrected fixed',
  warnings: 'warning warnings warn',
  other:
    'assertion assertions asserts expectations deselected filtered measured suite suites file files steps checks ' +
    'risky deprecations notices notifications rerun reruns informations infos notes hints leaky slow subtests ' +
    'discarded benchmarks packages modules targets selected inconclusive fixable snapshots',
}
const COUNTED = new Map(
  Object.entries(WORDS).flatMap(([what, words]) => words.split(' ').map((word) => [word, what as Counted] as const)),
)
/** The other words of a summary. A line with words of its own is a test's title or its log. */
const FILLER = new Set(
  (
    'a all and across after are as at autocorrectable been but by checked correctable count detected did done duration ' +
    'during elapsed expected finished for found from generated had has have in inspected linting locally no not of on ' +
    'out overall result results s seconds source status summary the there time to took unexpected was were with ✖'
  ).split(' '),
)

const MEASURES =
  /\b\d+(?:[.,:]\d+)*\s?(?:[mµμn]?s|m|h|min|minutes?|secs?|seconds?|milliseconds?|%|[KMG]i?B)(?![a-z])|\b\d+[.:]\d[\d.:]*|\(e?s\)/gi
/** A word before a colon labels the next number, unless that has a word of its own: "Tests: 2 failed". */
const LABELLED = /\b([a-z]+) ?([:=]) ?(\d+)\b(?: ([a-z]+)\b(?! ?[:=]))?/g
const NUMBER_FIRST =
  /\b(\d+)(?:\/(\d+)| (?:out )?of (\d+))? (?:(?:tests?|specs?|test cases?|examples?|(?:scenario|feature|step)s?(?= passed| failed)) (?:has |have |was |were )?(?=[a-z]))?([a-z]+)\b(?! ?[:=] ?\d)/g
const WORD_FIRST = /\b([a-z]+) +(\d+)\b/g

function countsIn(line: string): { counts: Counts; pairs: number; rest: string[] } {
  const counts: Counts = {}
  let pairs = 0
  const add = (word: string, number: string): boolean => {
    const what = COUNTED.get(word)
    if (!what) return false
    counts[what] = (counts[what] ?? 0) + Number(number)
    pairs++
    return true
  }
  const rest = line
    .replace(MEASURES, ' ')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/expected (?:failures?|fail)\b|known failures?/g, (all, at, text) =>
      text.slice(0, at).endsWith('un') ? all : 'xfailed',
    )
    // In "total 3 passed 2 failed 1", each number follows its word.
    .replace(/(?:\b[a-z]+ \d+ ){2,}[a-z]+ \d+$/, (pairs) => pairs.replace(/ (?=\d)/g, '='))
    .replace(/\btimed out\b/g, 'timedout')
    .replace(/offenses? (?=corrected|autocorrectable)/g, '')
    .replace(LABELLED, (all, word, sign, number, next) =>
      (sign === '=' || !COUNTED.has(next)) && add(word, number) ? ` , ${next ?? ''}` : all,
    )
    .replace(NUMBER_FIRST, (all, number, outOf, of, word) => {
      const whole = outOf ?? of
      if (!COUNTED.has(word)) return / (?:test|spec|example)/.test(all) && add('tests', number) ? ` , ${word}` : all
      add(word, number)
      if (whole && COUNTED.get(word) !== 'total') counts.total = Number(whole)
      return / (?:test|spec|example)/.test(all) ? ' , tests ' : ' , '
    })
    .replace(WORD_FIRST, (all, word, number) => (add(word, number) ? ' , ' : all))
  return { counts, pairs, rest: rest.match(/[a-z]+/g) ?? [] }
}

const MAY_COUNT =
  /pass|fail|error|skip|test|example|spec|pending|problem|issue|offense|violation|warn|succe|ignored|deselected|scenario|todo|\bok\b|erro|erreur|fehler|total/i
/** These count something other than tests or faults: "Snapshots: 0 total", "Tasks: 4 successful", "Start 2: a". */
const OTHER_TALLY =
  /\bTasks: |^(?:Snapshots|Tasks|Cached|Start|assertions|Error|Exit|ok \d|not ok \d|(?:Test|Run|Case|Example|Issue|Step) #?\d+\W*$)\b/
const MAX_LENGTH = 200

/** The sign of a line that is nothing but a summary's counts. */
export function countedSign(text: string): Omit<Sign, 'line'> | undefined {
  if (text.length > MAX_LENGTH || !/\d/.test(text) || !MAY_COUNT.test(text) || OTHER_TALLY.test(text)) return undefined
  const { counts, pairs, rest } = countsIn(text)
  const strange = rest.filter((word) => !FILLER.has(word) && !COUNTED.has(word))
  if (!pairs || strange.length > (pairs < 3 ? pairs - 1 : pairs + 1)) return undefined

  const { passed, failed, errors, skipped, total, problems, warnings } = counts
  const isOfTests = [passed, failed, skipped, total].some((count) => count !== undefined) || /deselected/.test(text)
  if (!isOfTests || (problems !== undefined && passed === undefined)) {
    const count = errors ?? counts.serious ?? (problems && problems - (counts.fixed ?? 0))
    if (count === undefined) return warnings ? { means: 'warning' } : undefined
    return count ? { means: 'faults', count } : { means: 'clean' }
  }
  // "Total: 3, Passed: 2, Skipped: 0" leaves the failures to be worked out.
  const others =
    total !== undefined && passed !== undefined && skipped !== undefined && pairs === 3 ? total - passed - skipped : 0
  const bad = (failed ?? Math.max(0, others)) + (errors ?? 0)
  // "3 examples, 1 failure, 1 pending" leaves the passes to be worked out.
  const isWhole = total !== undefined && (failed ?? errors ?? skipped) !== undefined
  const good = passed ?? (isWhole ? Math.max(0, total - bad - (skipped ?? 0)) : undefined)
  if (bad) return { means: 'tests-failed', count: bad, passed: good }
  if (good) return { means: 'tests-passed', passed: good }
  if (skipped) return { means: 'tests-skipped' }
  if (total === 0 || passed === 0 || /deselected/.test(text)) return { means: 'no-tests', passed }
  if (total && rest.some((word) => COUNTED.get(word) === 'passed')) return { means: 'tests-passed', passed: total }
  return failed === 0 ? { means: 'tests-ended' } : undefined
}
