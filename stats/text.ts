// The page and `advisor stats` both take their wording from here, so this file must run in a browser too.
import { plural } from '../toolcall/text.js'
import type { CountedQuery, Era, Figures, Stats, StopResult, Warnings } from './schema.js'

export const REPEAT_DAYS = 30
export const WARNING_LEVELS = ['MEDIUM', 'HIGH', 'CRITICAL'] as const
/** The ranking that answers "what keeps going wrong". */
export const TOP_LESSONS = { show: 'recurring', limit: 5 }
/** With fewer calls on either side, one bad session decides the comparison. */
const ENOUGH_CALLS = 500
const Z_95 = 1.96

export const number = (value: number): string => value.toLocaleString('en')

export const sum = (counts: Record<string, number>): number => Object.values(counts).reduce((a, b) => a + b, 0)

export function percent(part: number, whole: number): string {
  const share = (100 * part) / whole
  return `${share > 0 && share < 10 ? share.toPrecision(2) : part < whole ? Math.min(99, Math.round(share)) : 100}%`
}

export function duration(ms: number): string {
  if (ms < 999.5) return `${ms < 10 ? Number(ms.toFixed(1)) : Math.round(ms)} ms`
  if (ms < 59_500) return `${ms < 10_000 ? Number((ms / 1000).toFixed(1)) : Math.round(ms / 1000)} s`
  const minutes = Math.round(ms / 60_000)
  return minutes < 60 ? `${minutes} min` : `${number(Math.floor(minutes / 60))} h ${minutes % 60} min`
}

/** Repeats in 1,000 calls, with Wilson's 95% interval. */
export function rateOf({ calls, repeats }: Era): { rate: number; low: number; high: number } {
  const centre = repeats + Z_95 ** 2 / 2
  const reach = Z_95 * Math.sqrt((repeats * (calls - repeats)) / calls + Z_95 ** 2 / 4)
  const scale = 1000 / (calls + Z_95 ** 2)
  return { rate: (1000 * repeats) / calls, low: Math.max(0, centre - reach) * scale, high: (centre + reach) * scale }
}

export function sampleOf(era: Era): string {
  const { low, high } = rateOf(era)
  return `${plural(era.repeats, 'repeat')} in ${plural(era.calls, 'call')}; 95% interval ${low.toFixed(1)} to ${high.toFixed(1)}`
}

export function conclusionOf({ before, since }: Stats['comparison']): string {
  if (!before.calls) return 'There is no earlier history to compare with. `advisor import` reads your past sessions.'
  if (!since.calls) return 'Advisor has not watched a call yet. `advisor init` installs its hooks.'
  if (Math.min(before.calls, since.calls) < ENOUGH_CALLS)
    return `Too early to compare: that takes ${ENOUGH_CALLS} calls on each side.`
  const [then, now] = [rateOf(before), rateOf(since)]
  if (now.high >= then.low && now.low <= then.high) return 'The intervals overlap, so the difference may be chance.'
  const direction = now.rate < then.rate ? 'less' : 'more'
  return `Mistakes are repeated ${direction} often than before. The work and the model may have changed too.`
}

/** What can become of a warned call, each with the head of its column. */
export const WARNING_RESULTS: [keyof Warnings, string][] = [
  ['right', 'Went wrong'],
  ['wrong', 'Worked'],
  ['corrected', 'Corrected'],
  ['stopped', 'Stopped'],
  ['unknown', 'Unknown'],
]

function allWarnings({ warnings }: Figures): Warnings {
  const total = (result: keyof Warnings) => WARNING_LEVELS.reduce((all, level) => all + warnings[level][result], 0)
  return Object.fromEntries(WARNING_RESULTS.map(([result]) => [result, total(result)])) as Warnings
}

export interface Headline {
  label: string
  /** Missing when there was nothing to measure. */
  value?: string
  basis: string
}

type Prevention = keyof Figures['prevented']

export const PREVENTED: Record<Prevention, { label: string; basis: string }> = {
  fixed: { label: 'Calls fixed', basis: 'corrected before they ran' },
  followed: { label: 'Pauses followed', basis: 'the agent took another way' },
  held: { label: 'Rules that held', basis: 'stopped by a rule, a gate or you' },
  sentBack: { label: 'Claims sent back', basis: 'contradicted by what ran' },
}

export const isPrevented = (result: StopResult): result is Prevention => result in PREVENTED

export const isWrong = (result: StopResult): result is keyof Figures['wrongStops'] =>
  result === 'overridden' || result === 'approved' || result === 'failedFix'

export const PREVENTED_METHOD =
  '“Prevented” means that advisor corrected or stopped a call, which did not then run as it was. ' +
  'Nobody saw it go wrong: the count rests on earlier failures, your rules and the gates.'

export const SAVED_METHOD =
  'Time saved is an estimate: each prevented mistake counts for the median time that its earlier failures ran. ' +
  'Recovering from them, tokens, and damage avoided are not counted.'

type Value = Pick<Figures, 'prevented' | 'wrongStops' | 'saved'>

export const preventedOf = ({ prevented }: Value): (Headline & { result: Prevention })[] =>
  (Object.keys(PREVENTED) as Prevention[]).map((result) => ({
    ...PREVENTED[result],
    result,
    value: number(prevented[result]),
  }))

export const savedOf = ({ prevented, saved }: Value): Headline => ({
  label: 'Time saved',
  value: saved.timed ? `about ${duration(saved.ms)}` : undefined,
  basis: saved.timed
    ? `estimated for ${number(saved.timed)} of the ${number(sum(prevented))} prevented`
    : 'no prevented mistake had been timed',
})

export function wrongStopsOf({ wrongStops }: Value): Headline {
  const { overridden, approved, failedFix } = wrongStops
  const kinds = [
    overridden && `${plural(overridden, 'pause')} overridden`,
    approved && `${plural(approved, 'ask')} approved`,
    failedFix && `${plural(failedFix, 'correction')} failed`,
  ]
  const basis = kinds.filter(Boolean).join(', ') || 'no stopped call proved fine'
  return { label: 'Wrong stops', value: number(sum(wrongStops)), basis }
}

/** The stops that count neither for advisor nor against it, where there were any. */
export function otherStopsOf({ otherStops: { repeated, consented } }: Figures): { result: StopResult; text: string }[] {
  const kinds = [
    repeated && { result: 'repeated' as const, text: `${plural(repeated, 'paused call')} repeated unchanged` },
    consented && {
      result: 'consented' as const,
      text: `${plural(consented, 'call')} that you allowed when your own rule asked`,
    },
  ]
  return kinds.filter((kind) => kind !== 0)
}

/** `3 prevented, about 4 min saved, 1 wrong stop` */
export function preventedLine({ prevented, wrongStops, saved }: Value): string {
  const parts = [
    sum(prevented) && `${number(sum(prevented))} prevented`,
    saved.ms >= 1000 && `about ${duration(saved.ms)} saved`,
    sum(wrongStops) && plural(sum(wrongStops), 'wrong stop'),
  ]
  return parts.filter(Boolean).join(', ')
}

/** `calls` finds the calls that each one counts. */
export function headlinesOf(figures: Figures): (Headline & { calls: Pick<CountedQuery, 'figure' | 'result'> })[] {
  const { calls, mistakes, repeats, lost, deciding } = figures
  const { right, wrong } = allWarnings(figures)
  return [
    {
      label: 'Mistakes',
      calls: { figure: 'mistakes' },
      value: number(mistakes),
      basis: calls ? `${percent(mistakes, calls)} of ${plural(calls, 'call')}` : 'no calls',
    },
    {
      label: 'Repeats',
      calls: { figure: 'repeats' },
      value: number(repeats),
      basis: mistakes ? `${percent(repeats, mistakes)} of the mistakes` : 'no mistakes to repeat',
    },
    {
      label: 'Time lost',
      calls: { figure: 'lost' },
      value: lost.timed ? duration(lost.ms) : undefined,
      basis: lost.timed ? `in ${plural(lost.timed, 'failed call')}` : 'no failed call was timed',
    },
    {
      label: 'Warnings right',
      calls: { figure: 'warnings', result: 'ran' },
      value: right + wrong ? percent(right, right + wrong) : undefined,
      basis:
        right + wrong
          ? `${number(right)} of ${plural(right + wrong, 'warned call')} that ran`
          : 'no warned call ran as it was',
    },
    {
      label: 'Time to decide',
      calls: { figure: 'deciding' },
      value: deciding.medianMs === undefined ? undefined : duration(deciding.medianMs),
      basis: deciding.timed
        ? `median of ${number(deciding.timed)}; p95 ${duration(deciding.p95Ms ?? 0)}`
        : 'no hook has been timed',
    },
  ]
}
