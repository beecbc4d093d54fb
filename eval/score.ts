import type { Row } from './replay.js'

const VARIED_REPEATS = 5
const RECOVERY_CALLS = 12

const rounded = (value: number): number => Number(value.toFixed(3))
const share = (rows: Row[], holds: (row: Row) => boolean) =>
  rows.length ? rounded(rows.filter(holds).length / rows.length) : null

export const isWarned = ({ assessment }: Row): boolean => assessment.riskLevel !== 'LOW'
const isMistake = ({ call }: Row): boolean => call.label === 'mistake'

/** The words of a call's parameters, without quoting. A parameter that is not text counts by its name. */
const wordsOf = ({ description: _, ...parameters }: Record<string, unknown>): string[] => [
  ...new Set(
    Object.entries(parameters).flatMap(([name, value]) =>
      typeof value === 'string' ? value.replace(/["'\\]/g, '').split(/\s+/) : [name],
    ),
  ),
]

/** Whether the agent itself soon made the fix's change, in a call that worked. */
export function agentAgreed(rows: Row[], row: Row): boolean {
  const { call, assessment } = row
  if (!assessment.fix) return false
  const [before, after] = [wordsOf(call.input), wordsOf(assessment.fix.parameters)]
  const kept = before.filter((word) => after.includes(word))
  const makesIt = (words: string[]) =>
    after.every((word) => before.includes(word) || words.includes(word)) &&
    before.every((word) => kept.includes(word) || !words.includes(word)) &&
    kept.filter((word) => words.includes(word)).length >= kept.length / 2
  return rows
    .slice(rows.indexOf(row) + 1)
    .filter((later) => later.call.session === call.session && later.call.agent === call.agent)
    .slice(0, RECOVERY_CALLS)
    .some((later) => later.call.tool === call.tool && !isMistake(later) && makesIt(wordsOf(later.call.input)))
}

/** The mean distance between stated confidence and the share that was right, over fifths of confidence. */
function calibrationError(warnings: Row[]): number | null {
  const gaps = new Map<number, number>()
  for (const row of warnings) {
    const { confidence } = row.assessment
    const fifth = Math.min(4, Math.floor(confidence * 5))
    gaps.set(fifth, (gaps.get(fifth) ?? 0) + confidence - Number(isMistake(row)))
  }
  const total = [...gaps.values()].reduce((sum, gap) => sum + Math.abs(gap), 0)
  return warnings.length ? rounded(total / warnings.length) : null
}

/** The figures that docs/reference/accuracy.md defines. */
export function score(rows: Row[]) {
  const judged = rows.filter(({ call }) => call.label !== 'finding')
  const warnings = judged.filter(isWarned)
  const highs = warnings.filter(({ assessment }) => assessment.riskLevel !== 'MEDIUM')
  const fixes = judged.filter(({ assessment }) => assessment.fix)
  const repeats = rows.filter(({ timesSeen }) => timesSeen > 0)
  const wrong = new Map<string, number>()
  for (const { call } of warnings) if (call.label === 'ok') wrong.set(call.session, (wrong.get(call.session) ?? 0) + 1)
  const times = Float64Array.from(rows, ({ ms }) => ms).sort()
  return {
    calls: rows.length,
    repeats: repeats.length,
    warnings: warnings.length,
    precision: share(warnings, isMistake),
    highs: highs.length,
    precisionHigh: share(highs, isMistake),
    calibrationError: calibrationError(warnings),
    repeatsWarned: share(repeats, isWarned),
    variedRepeatsWarned: share(
      repeats.filter(({ timesSeen }) => timesSeen <= VARIED_REPEATS),
      isWarned,
    ),
    repeatsWarnedOrBriefed: share(repeats, (row) => isWarned(row) || row.briefed),
    withRemedy: share(warnings, ({ hasRemedy }) => hasRemedy),
    fixes: fixes.length,
    fixPrecision: share(fixes, isMistake),
    fixesAgreed: share(fixes, (row) => agentAgreed(rows, row)),
    repeatsFixed: share(repeats, ({ assessment }) => assessment.fix !== undefined),
    onFindings: rows.filter(isWarned).length - warnings.length,
    worstSessionFalse: Math.max(0, ...wrong.values()),
    p50ms: rounded(times[times.length >> 1] ?? 0),
  }
}
