import type { Stats } from '../../stats/schema.js'
import {
  type Headline,
  number,
  otherStopsOf,
  PREVENTED_METHOD,
  preventedOf,
  SAVED_METHOD,
  savedOf,
  sum,
  wrongStopsOf,
} from '../../stats/text.js'
import { linkTo } from '../state/place.js'
import { Plotted } from './chart.js'
import { PREVENTED_COLOURS, PREVENTED_PLOT } from './plots.js'
import { Facts, Nothing } from './widgets.js'

/** A figure with what it rests on. It leads to the calls behind it. */
export function Figure({ headline, href, colour }: { headline: Headline; href: string; colour?: string }) {
  const { label, value = '–', basis } = headline
  return (
    <a class="figure" href={href}>
      <span class={colour ? `name key ${colour}` : 'name'}>{label}</span>
      <span class="value">{value}</span>
      <span class="muted">{basis}</span>
    </a>
  )
}

function whyNothing({ comparison }: Stats): string {
  return comparison.since.calls
    ? 'Nothing was prevented in this period. Advisor steps in when a mistake is about to be repeated, or a rule broken.'
    : 'These calls were imported, so advisor had no say in them. `advisor init` installs its hooks.'
}

export function PreventedCard({ stats }: { stats: Stats }) {
  const { totals } = stats
  const total = sum(totals.prevented)
  const mistakes = { label: 'Mistakes prevented', value: number(total), basis: 'fixed, stopped or sent back' }
  const others = otherStopsOf(totals).map(({ result, text }) => <a href={linkTo('stops', { show: result })}>{text}</a>)
  return (
    <section class="card prevented" aria-label="What was prevented">
      <div class="lead">
        <Figure headline={mistakes} href={linkTo('stops')} />
        <Figure headline={savedOf(totals)} href={linkTo('stops', { show: 'saved' })} />
        <Figure headline={wrongStopsOf(totals)} href={linkTo('stops', { show: 'wrong' })} />
      </div>
      <div class="kinds">
        {preventedOf(totals).map((kind) => (
          <Figure
            headline={kind}
            href={linkTo('stops', { show: kind.result })}
            colour={PREVENTED_COLOURS[kind.result]}
          />
        ))}
      </div>
      <div class="chart">
        {total ? <Plotted plot={PREVENTED_PLOT} stats={stats} /> : <Nothing text={whyNothing(stats)} />}
      </div>
      {others.length > 0 && <Facts items={[<b>Neither prevented nor wrong</b>, ...others]} />}
      <p class="footnote">
        {PREVENTED_METHOD} {SAVED_METHOD}
      </p>
    </section>
  )
}
