import type { Command } from 'commander'
import { connectCaughtUp } from '../../client/connect.js'
import type { CheckStats } from '../../stats/checks.js'
import type { Era, RankedLesson, RankedLessons, Scope, Stats } from '../../stats/schema.js'
import {
  conclusionOf,
  duration,
  type Headline,
  headlinesOf,
  number,
  otherStopsOf,
  PREVENTED_METHOD,
  percent,
  preventedOf,
  rateOf,
  SAVED_METHOD,
  sampleOf,
  savedOf,
  sum,
  TOP_LESSONS,
  WARNING_LEVELS,
  WARNING_RESULTS,
  wrongStopsOf,
} from '../../stats/text.js'
import { oneLine, quoted } from '../../toolcall/quote.js'
import { plural } from '../../toolcall/text.js'
import { parseMoment, parseProject } from '../options.js'
import { type JsonFlag, jsonOption, report, section } from '../output.js'
import { projectNames } from '../projects.js'

/** The JSON has every period. */
const PERIODS_SHOWN = 7
const TESTS_SHOWN = 5

/** A table whose first column is words, and the others numbers. Nothing if it has no rows. */
function table(heads: string[], rows: (string | number)[][]): string[] {
  const lines = [heads, ...rows.map((row) => row.map((cell) => (typeof cell === 'number' ? number(cell) : cell)))]
  const width = (column: number) => Math.max(...lines.map((line) => line[column]?.length ?? 0))
  const align = (cell: string, column: number) => (column ? cell.padStart(width(column)) : cell.padEnd(width(column)))
  return rows.length ? lines.map((line) => line.map(align).join('  ')) : []
}

function describeLesson({ id, subject, message, occurrences, sessions, cost_ms, remedy }: RankedLesson): string[] {
  const cost = `${plural(occurrences, 'time')} in ${plural(sessions, 'session')}${cost_ms ? `, ${duration(cost_ms)}` : ''}`
  const details = [message && quoted(message, 100), remedy && `What worked: ${oneLine(remedy, 100)}`]
  return [`${id}  ${oneLine(subject, 100)}: ${cost}`, ...details.flatMap((line) => (line ? `          ${line}` : []))]
}

const describeHeadline = ({ label, value = '-', basis }: Headline): string => `${label.padEnd(18)}${value} (${basis})`

const describeEra = (name: string, era: Era): string =>
  `${name.padEnd(18)}${era.calls ? `${rateOf(era).rate.toFixed(1)} (${sampleOf(era)})` : 'no calls'}`

function describeChecks({ time, flaky, red, rules }: CheckStats): string[] {
  const rows = <Row>(label: string, all: Row[], text: (row: Row) => string) =>
    all.slice(0, TESTS_SHOWN).map((row) => `${label.padEnd(18)}${text(row)}`)
  const share = time.ms ? `, ${percent(time.ms, time.shellMs)} of shell time` : ''
  const spent = [
    time.runs > 0 && {
      label: 'Time in checks',
      value: time.ms ? duration(time.ms) : undefined,
      basis: plural(time.runs, 'run') + share,
    },
    time.reruns > 0 && {
      label: 'Wasted reruns',
      value: time.rerunMs ? duration(time.rerunMs) : undefined,
      basis: `${plural(time.reruns, 'run')} that changed only a filter`,
    },
  ]
  return [
    ...spent.flatMap((line) => (line ? describeHeadline(line) : [])),
    ...rows(
      'Flaky',
      flaky,
      ({ name, flips }) => `${oneLine(name, 100)} (changed its result ${plural(flips, 'time')} with no edit)`,
    ),
    ...rows(
      'Long red',
      red,
      ({ name, since, sessions }) =>
        `${oneLine(name, 100)} (since ${since.slice(0, 10)}, in ${plural(sessions, 'session')})`,
    ),
    ...rows(
      'Lint rule',
      rules,
      ({ code, sessions }) => `${oneLine(code, 100)} (broken in ${plural(sessions, 'session')})`,
    ),
  ]
}

function describe({
  totals,
  gates,
  comparison,
  unit,
  series,
  lessons,
  checks,
}: Stats & Pick<RankedLessons, 'lessons'> & { checks: CheckStats }): string[] {
  if (!series.length)
    return comparison.before.calls || comparison.since.calls
      ? ['No calls in this period.']
      : ['Nothing recorded yet. `advisor init` installs the hooks, and `advisor import` reads your past sessions.']
  const warnings = WARNING_LEVELS.filter((level) => sum(totals.warnings[level])).map((level) => {
    const counts = totals.warnings[level]
    return [level, sum(counts), ...WARNING_RESULTS.map(([result]) => counts[result])]
  })
  const verdicts = gates.map(({ name, deny, ask, note }) => [oneLine(name, 60), deny, ask, note])
  const periods = series
    .slice(-PERIODS_SHOWN)
    .map(({ start, calls, mistakes, repeats }) => [start, calls, mistakes, repeats])
  const { accepted, refused, unanswered } = totals.asks
  const asks = `${number(accepted)} accepted, ${number(refused)} refused, ${number(unanswered)} with no answer seen`
  return [
    `${plural(sum(totals.prevented), 'mistake')} prevented`,
    ...[...preventedOf(totals), savedOf(totals), wrongStopsOf(totals)].map((one) => `  ${describeHeadline(one)}`),
    ...otherStopsOf(totals).map(({ text }) => `  Neither prevented nor wrong: ${text}.`),
    ...(sum(totals.prevented) ? [`  ${PREVENTED_METHOD}`] : []),
    ...(totals.saved.timed ? [`  ${SAVED_METHOD}`] : []),
    ...section('What still went wrong', headlinesOf(totals).map(describeHeadline)),
    ...section('What keeps going wrong', lessons.flatMap(describeLesson)),
    ...section('Checks', describeChecks(checks)),
    ...section('Repeated mistakes per 1,000 calls, over all time', [
      describeEra('Before advisor', comparison.before),
      describeEra('Since', comparison.since),
      conclusionOf(comparison),
    ]),
    ...section(
      'Warned calls (a corrected or stopped one never ran as it was, so it is neither right nor wrong)',
      table(['Level', 'Given', ...WARNING_RESULTS.map(([, head]) => head)], warnings),
    ),
    ...section('Asks', sum(totals.asks) ? [asks] : []),
    ...section('Gate decisions', table(['Gate', 'Denied', 'Asked', 'Noted'], verdicts)),
    ...section(`Latest ${unit}s`, table(['From', 'Calls', 'Mistakes', 'Repeats'], periods)),
  ]
}

export function register(program: Command): void {
  program
    .command('stats')
    .description('show what was prevented, and what still goes wrong')
    .option('--project <project>', 'only this project, by name, id or folder (`.` is this one)', parseProject)
    .option('--since <when>', 'only since an age such as 7d, or a date', parseMoment)
    .addOption(jsonOption())
    .action(async ({ json, project, since }: JsonFlag & Scope) => {
      const client = await connectCaughtUp()
      const scope = { since, project: project && (await projectNames(client)).idOf(project) }
      const stats = await client.get<Stats>('/stats', scope)
      const { lessons } = await client.get<RankedLessons>('/stats/lessons', { ...scope, ...TOP_LESSONS })
      const checks = await client.get<CheckStats>('/stats/checks', scope)
      report({ json }, { ...stats, lessons, checks }, describe)
    })
}
