import type { Era, Stats } from '../../stats/schema.js'
import { conclusionOf, number, percent, REPEAT_DAYS, rateOf, sampleOf, sum, WARNING_LEVELS } from '../../stats/text.js'
import { box, type Child, h, prose, span } from '../dom.js'
import { day, sentenceCase } from '../format.js'
import { nothing, table } from './widgets.js'

const footnote = (text: string) => h('p', { className: 'footnote' }, text)

function eraRow(name: string, era: Era, tone: string, scale: number): Child {
  if (!era.from || !era.to) return box('era', box('era-name', h('b', {}, name)), span('muted', 'No calls'))
  const { rate, low, high } = rateOf(era)
  const [bar, interval] = [span(`rate ${tone}`), span('interval')]
  bar.style.width = `${(100 * rate) / scale}%`
  interval.style.left = `${(100 * low) / scale}%`
  interval.style.width = `${(100 * (high - low)) / scale}%`
  return box(
    'era',
    box('era-name', h('b', {}, name), span('muted', `${day(era.from)} to ${day(era.to)}`)),
    box('gauge', box('track', bar, interval), h('strong', {}, rate.toFixed(1))),
    span('muted', sampleOf(era)),
  )
}

export function comparisonCard({ comparison }: Stats): HTMLElement {
  const { before, since } = comparison
  const scale = Math.max(...[before, since].map((era) => (era.calls ? rateOf(era).high : 0)))
  return box(
    'card',
    h('h3', {}, 'Repeated mistakes per 1,000 calls'),
    eraRow('Before advisor', before, 'grey', scale),
    eraRow('Since', since, 'blue', scale),
    h('p', {}, prose(conclusionOf(comparison))),
    footnote(
      `A repeat is the same mistake in the same project within ${REPEAT_DAYS} days. “Before” is imported history. Both cover all time.`,
    ),
  )
}

export function warningsCard({ totals }: Stats): HTMLElement {
  const rows = WARNING_LEVELS.map((level) => {
    const { right, wrong, stopped, unknown } = totals.warnings[level]
    const counts = [sum(totals.warnings[level]), right, wrong, stopped, unknown].map(number)
    return [sentenceCase(level), h('b', {}, right + wrong ? percent(right, right + wrong) : '–'), ...counts]
  })
  const heads = ['Level', 'Right', 'Given', 'Went wrong', 'Worked', 'Stopped', 'Unknown']
  return box(
    'card',
    h('h3', {}, 'What became of warned calls'),
    WARNING_LEVELS.some((level) => sum(totals.warnings[level]))
      ? [
          table('Warnings by level', heads, rows),
          footnote(
            'A warning proved right if the call ran and went wrong. A stopped call never ran, so its outcome is unknown: it does not count as a mistake prevented.',
          ),
        ]
      : nothing('No warnings were given in this period. Once there are some, this shows how many proved right.'),
  )
}

export function gatesCard({ gates }: Stats): Child {
  const rows = gates.map(({ name, deny, ask, note }) => [h('code', {}, name), ...[deny, ask, note].map(number)])
  return (
    rows.length > 0 &&
    box(
      'card',
      h('h3', {}, 'Decisions by gate'),
      table('Decisions by gate', ['Gate', 'Denied', 'Asked', 'Noted'], rows),
    )
  )
}
