import type { CountedQuery, Era, Stats } from '../../stats/schema.js'
import {
  conclusionOf,
  number,
  percent,
  REPEAT_DAYS,
  rateOf,
  sampleOf,
  sum,
  WARNING_LEVELS,
  WARNING_RESULTS,
} from '../../stats/text.js'
import { day, sentenceCase } from '../format.js'
import { linkTo } from '../state/place.js'
import { Nothing, Prose, Table } from './widgets.js'

const ERAS = { before: { name: 'Before advisor', tone: 'grey' }, since: { name: 'Since', tone: 'blue' } }

function EraRow({ which, era, scale }: { which: keyof typeof ERAS; era: Era; scale: number }) {
  const { name, tone } = ERAS[which]
  const { rate, low, high } = rateOf(era)
  const share = (value: number) => `${(100 * value) / scale}%`
  return (
    <div class="era">
      <div class="era-name">
        <b>{name}</b>
        <span class="muted">{era.from && era.to ? `${day(era.from)} to ${day(era.to)}` : 'no calls'}</span>
      </div>
      {era.calls > 0 && (
        <>
          <div class="gauge">
            <div class="track">
              <span class={`rate ${tone}`} style={{ width: share(rate) }} />
              <span class="interval" style={{ left: share(low), width: share(high - low) }} />
            </div>
            <strong>{rate.toFixed(1)}</strong>
          </div>
          <a class="muted" href={linkTo('calls', { figure: 'repeats', era: which, days: undefined })}>
            {sampleOf(era)}
          </a>
        </>
      )}
    </div>
  )
}

export function ComparisonCard({ stats: { comparison } }: { stats: Stats }) {
  const { before, since } = comparison
  const scale = Math.max(...[before, since].map((era) => (era.calls ? rateOf(era).high : 0)))
  return (
    <div class="card">
      <h3>Repeated mistakes per 1,000 calls</h3>
      <EraRow which="before" era={before} scale={scale} />
      <EraRow which="since" era={since} scale={scale} />
      <p>
        <Prose text={conclusionOf(comparison)} />
      </p>
      <p class="footnote">
        A repeat is the same mistake in the same project within {REPEAT_DAYS} days. “Before” is imported history. Both
        cover all time.
      </p>
    </div>
  )
}

/** A number that leads to the calls that it counts. */
const Counted = ({ count, calls }: { count: number; calls: Partial<CountedQuery> }) =>
  count ? <a href={linkTo('calls', calls)}>{number(count)}</a> : <>0</>

export function WarningsCard({ stats: { totals } }: { stats: Stats }) {
  const rows = WARNING_LEVELS.map((level) => {
    const counts = totals.warnings[level]
    const { right, wrong } = counts
    return [
      sentenceCase(level),
      <b>{right + wrong ? percent(right, right + wrong) : '–'}</b>,
      <Counted count={sum(counts)} calls={{ figure: 'warnings', level }} />,
      ...WARNING_RESULTS.map(([result]) => (
        <Counted count={counts[result]} calls={{ figure: 'warnings', level, result }} />
      )),
    ]
  })
  const heads = ['Level', 'Right', 'Given', ...WARNING_RESULTS.map(([, head]) => head)]
  return (
    <div class="card">
      <h3>What became of warned calls</h3>
      {WARNING_LEVELS.some((level) => sum(totals.warnings[level])) ? (
        <>
          <Table label="Warnings by level" heads={heads} rows={rows} />
          <p class="footnote">
            A warning proved right if the call ran and went wrong. A stopped or corrected call never ran as it was, so
            it is neither right nor wrong here.
          </p>
        </>
      ) : (
        <Nothing text="No warnings were given in this period. Once there are some, this shows how many proved right." />
      )}
    </div>
  )
}

export function GatesCard({ stats: { gates } }: { stats: Stats }) {
  const rows = gates.map((gate) => [
    <code>{gate.name}</code>,
    ...(['deny', 'ask', 'note'] as const).map((action) => (
      <Counted count={gate[action]} calls={{ figure: 'verdicts', gate: gate.name, action }} />
    )),
  ])
  return rows.length ? (
    <div class="card">
      <h3>Decisions by gate</h3>
      <Table label="Decisions by gate" heads={['Gate', 'Denied', 'Asked', 'Noted']} rows={rows} />
    </div>
  ) : null
}
