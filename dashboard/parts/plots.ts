import type { CountedQuery } from '../../stats/schema.js'
import { PREVENTED, sum } from '../../stats/text.js'
import type { Plot } from './draw.js'

export const PREVENTED_COLOURS = { fixed: 'green', followed: 'blue', held: 'violet', sentBack: 'amber' } as const

export const PREVENTED_PLOT: Plot = {
  title: 'Prevented',
  type: 'bar',
  series: (['fixed', 'followed', 'held', 'sentBack'] as const).map((kind) => ({
    name: PREVENTED[kind].label,
    colour: PREVENTED_COLOURS[kind],
    value: ({ prevented }) => prevented[kind],
  })),
  empty: 'Nothing was prevented in this period.',
}

/** `figure` finds the calls that it is drawn from. */
export type FigurePlot = Plot & Pick<CountedQuery, 'figure'>

export const PLOTS: FigurePlot[] = [
  {
    title: 'Calls',
    figure: 'calls',
    type: 'bar',
    series: [{ name: 'Calls', colour: 'blue', value: ({ calls }) => calls }],
    empty: 'No calls in this period.',
  },
  {
    title: 'Mistakes and repeats',
    figure: 'mistakes',
    type: 'bar',
    series: [
      { name: 'Repeats', colour: 'red', value: ({ repeats }) => repeats },
      { name: 'First time', colour: 'grey', value: ({ mistakes, repeats }) => mistakes - repeats },
    ],
    empty: 'No mistakes in this period. A failing test does not count as one.',
  },
  {
    title: 'Warnings by level',
    figure: 'warnings',
    type: 'bar',
    series: [
      { name: 'Medium', colour: 'amber', value: ({ warnings }) => sum(warnings.MEDIUM) },
      { name: 'High', colour: 'red', value: ({ warnings }) => sum(warnings.HIGH) },
      { name: 'Critical', colour: 'violet', value: ({ warnings }) => sum(warnings.CRITICAL) },
    ],
    empty: 'No warnings. Advisor is silent until a call looks like an earlier mistake.',
  },
  {
    title: 'Asks',
    figure: 'asks',
    type: 'bar',
    series: [
      { name: 'Accepted', colour: 'blue', value: ({ asks }) => asks.accepted },
      { name: 'Refused', colour: 'red', value: ({ asks }) => asks.refused },
      { name: 'No answer seen', colour: 'grey', value: ({ asks }) => asks.unanswered },
    ],
    empty: 'You were not asked anything. High warnings and gates ask.',
  },
  {
    title: 'Gate decisions',
    figure: 'verdicts',
    type: 'bar',
    series: [
      { name: 'Denied', colour: 'red', value: ({ verdicts }) => verdicts.deny },
      { name: 'Asked', colour: 'amber', value: ({ verdicts }) => verdicts.ask },
      { name: 'Noted', colour: 'grey', value: ({ verdicts }) => verdicts.note },
    ],
    empty: 'No gate objected to a call.',
  },
  {
    title: 'Hook time in ms, without process start',
    figure: 'deciding',
    type: 'line',
    series: [
      { name: 'Median', colour: 'blue', value: ({ deciding }) => deciding.medianMs },
      { name: '95th percentile', colour: 'grey', value: ({ deciding }) => deciding.p95Ms },
    ],
    empty: 'No hook has been timed. `advisor init` installs the hooks.',
  },
]
