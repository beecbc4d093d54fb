import { signatureOf } from '../../observer/errors/index.js'
import { rowsByTime } from '../../store/select.js'
import type { Store } from '../../store/store.js'
import type { Assessment } from '../../toolcall/assessment.js'
import { fingerprint } from '../../toolcall/bounded.js'
import { baseName } from '../../toolcall/locate.js'
import type { Observation } from '../../toolcall/observation.js'
import { fileOf } from '../../toolcall/parameters.js'
import { learn } from '../lessons/learn.js'
import { emptyLearnedState } from '../lessons/learned-state.js'
import { isDialogue, isMistake } from '../lessons/mistakes.js'
import { stepsOf } from '../parts/steps.js'
import { assess } from './assess.js'

/** A share is null where there is nothing to take it of. */
export interface Backtest {
  calls: number
  sessions: number
  mistakes: number
  /** Calls above LOW, apart from checks that then reported faults, and those of them that went wrong. */
  warnings: number
  right: number
  precision: number | null
  highs: number
  precisionHigh: number | null
  /** Mistakes that had been made before in the project, and those of them that were warned about. */
  repeats: number
  repeatsCaught: number
  repeatsWarned: number | null
  /** Of those, the ones that would not have run as they were: corrected, paused or asked about. */
  repeatsStopped: number
  withRemedy: number | null
  onFindings: number
  falseWarnings: number
  falsePerSession: number | null
  worstSessionFalse: number
  /** Warnings by tenth of confidence, and how many of them were right. */
  calibration: { confidence: number; warnings: number; right: number }[]
}

export interface BacktestOptions {
  /** Everything is learned from, and only the calls that these let through are scored. */
  project?: string
  since?: string
  onProgress?(done: number, total: number): void
}

interface Warning extends Pick<Assessment, 'riskLevel' | 'confidence'> {
  session: string
  right: boolean
  remedy: boolean
}

/** What makes two mistakes the same one: the project, the tool, the error and what it was aimed at. */
function mistakePrint(call: Observation): number | undefined {
  if (!isMistake(call) || (!call.cause?.message && call.outcome !== 'REFUSED')) return undefined
  const target = stepsOf(call).find(({ works }) => works)?.head ?? baseName(fileOf(call) ?? '')
  return fingerprint([call.project, call.tool, signatureOf(call.cause?.message ?? ''), target].join('\n'))
}

/** Whether a warning before this call could be judged by what came of it. */
const isScored = (call: Observation): boolean =>
  !call.origin &&
  !isDialogue(call) &&
  (isMistake(call) || call.outcome === 'SUCCESS' || call.outcome === 'ROLLED_BACK' || call.cause?.kind === 'finding')

/** A call is assessed when it starts and learned when it ends, so that calls side by side cannot see each other. */
function timeline(store: Store, { project, since }: BacktestOptions) {
  const events: { at: number; row: number; starts: boolean }[] = []
  for (const row of rowsByTime(store.catalog)) {
    const record = store.read(row)
    if (!record) continue
    const at = Date.parse(record.at)
    const call = record.type === 'observation' && !record.amends ? record.data : undefined
    const wanted = call && (project ?? call.project) === call.project && at >= Date.parse(since ?? record.at)
    if (wanted) events.push({ at: at - (call.duration_ms ?? 0), row, starts: true })
    events.push({ at, row, starts: false })
  }
  return events.sort((a, b) => a.at - b.at)
}

const share = (part: number, whole: number) => (whole ? Number((part / whole).toFixed(3)) : null)
const countRight = (warnings: Warning[]) => warnings.filter(({ right }) => right).length

function scoreWarnings(warnings: Warning[], sessions: number) {
  const right = countRight(warnings)
  const highs = warnings.filter(({ riskLevel }) => riskLevel !== 'MEDIUM')
  const wrong = new Map<string, number>()
  for (const { session } of warnings.filter(({ right }) => !right)) wrong.set(session, (wrong.get(session) ?? 0) + 1)
  const tenthOf = ({ confidence }: Warning) => Math.min(9, Math.floor(confidence * 10))
  const calibration = [...new Set(warnings.map(tenthOf))].sort().map((tenth) => {
    const band = warnings.filter((warning) => tenthOf(warning) === tenth)
    return { confidence: tenth / 10, warnings: band.length, right: countRight(band) }
  })
  return {
    warnings: warnings.length,
    right,
    precision: share(right, warnings.length),
    highs: highs.length,
    precisionHigh: share(countRight(highs), highs.length),
    withRemedy: share(warnings.filter(({ remedy }) => remedy).length, warnings.length),
    falseWarnings: warnings.length - right,
    falsePerSession: share(warnings.length - right, sessions),
    worstSessionFalse: [...wrong.values()].reduce((most, count) => Math.max(most, count), 0),
    calibration,
  }
}

/** Replays a journal through the live code, with no look-ahead, no probes of today's disk and no model. */
export async function backtest(store: Store, options: BacktestOptions = {}): Promise<Backtest> {
  const learned = emptyLearnedState()
  const counts = { calls: 0, mistakes: 0, repeats: 0, repeatsCaught: 0, repeatsStopped: 0, onFindings: 0 }
  const [sessions, made] = [new Set<string>(), new Set<number | undefined>()]
  const warnings: Warning[] = []
  const events = timeline(store, options)
  for (const [index, { row, starts }] of events.entries()) {
    options.onProgress?.(index + 1, events.length)
    const record = store.read(row)
    if (record && !starts) learn(learned, record)
    if (record?.type !== 'observation') continue
    if (!starts) {
      made.add(mistakePrint(record.data))
      continue
    }
    // It is judged by the outcome that it ended up with, and assessed without any.
    const call = store.observation(record.data.id) ?? record.data
    if (!isScored(call)) continue
    const { tool, parameters, project, timestamp, session_id, agent_id, cwd, root, branch } = call
    const proposal = { tool, parameters, project, timestamp, session_id, agent_id, cwd, root, branch }
    const { riskLevel, confidence, patterns, fix } = await assess(learned, proposal, {})
    const print = mistakePrint(call)
    const repeat = print !== undefined && made.has(print)
    const session = session_id ?? project
    sessions.add(session)
    counts.calls++
    counts.mistakes += Number(isMistake(call))
    counts.repeats += Number(repeat)
    if (riskLevel === 'LOW') continue
    counts.repeatsCaught += Number(repeat)
    counts.repeatsStopped += Number(repeat && (fix !== undefined || riskLevel !== 'MEDIUM'))
    const right = call.outcome !== 'SUCCESS'
    if (call.cause?.kind === 'finding') counts.onFindings++
    else warnings.push({ session, riskLevel, confidence, right, remedy: patterns.some(({ remedy }) => remedy) })
  }
  const repeatsWarned = share(counts.repeatsCaught, counts.repeats)
  return { ...counts, sessions: sessions.size, repeatsWarned, ...scoreWarnings(warnings, sessions.size) }
}
