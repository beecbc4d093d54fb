import { assess, briefing, emptyLearnedState, type LearnedState, learn, type Probes } from '../advisor/index.js'
import { withChecks } from '../observer/checks/index.js'
import { cleanReport } from '../observer/from-report.js'
import { observe } from '../observer/observe.js'
import { emptyTrail, followEdits, undoneBy } from '../observer/rollbacks.js'
import type { RecordOf } from '../store/records.js'
import type { Assessment } from '../toolcall/assessment.js'
import type { Call } from '../toolcall/call.js'
import type { Observation } from '../toolcall/observation.js'
import type { History, LabelledCall } from './history.js'

/** A call, and what advisor said before it ran. */
export interface Row {
  project: string
  call: LabelledCall
  assessment: Assessment
  /** How often the same mistake had been made before. */
  timesSeen: number
  /** Its session's briefing told of that mistake. */
  briefed: boolean
  /** A remedy cites an earlier call that worked. */
  hasRemedy: boolean
  ms: number
}

export interface ReplayOptions {
  probes?: Probes
  /** What is known at the start. It is changed in place. */
  learned?: LearnedState
  /** Takes the place of the assessment. */
  onCall?(call: Call, label: LabelledCall['label']): Promise<void>
}

/** A call is assessed when it starts and learned when it ends, so parallel calls cannot see each other. */
const timeline = (calls: LabelledCall[]) =>
  calls
    .flatMap((call) => [
      { call, starts: true, at: Date.parse(call.time) },
      { call, starts: false, at: Math.max(Date.parse(call.end), Date.parse(call.time)) },
    ])
    .sort((a, b) => a.at - b.at)

const proposalOf = (project: string, call: LabelledCall): Call => ({
  project,
  timestamp: call.time,
  session_id: call.session,
  agent_id: call.agent ?? undefined,
  cwd: call.cwd ?? undefined,
  branch: call.branch ?? undefined,
  tool: call.tool,
  parameters: call.input,
})

const observationOf = (project: string, call: LabelledCall): Observation =>
  withChecks(
    observe(
      cleanReport({
        ...proposalOf(project, call),
        id: call.id,
        timestamp: call.end,
        duration_ms: Math.max(0, Date.parse(call.end) - Date.parse(call.time)),
        outcome: call.is_error ? 'FAILURE' : 'SUCCESS',
        output: call.output,
      }),
    ),
  )

/** Learns observations as the daemon does, with the rollbacks that each one causes. */
function learner(learned: LearnedState): (data: Observation) => void {
  const trail = emptyTrail()
  const stored = new Map<string, Observation>()
  function take(data: Observation, at: string) {
    const record: RecordOf<'observation'> = { type: 'observation', at, data, amends: stored.get(data.id)?.outcome }
    if (record.amends === data.outcome) return
    stored.set(data.id, data)
    learn(learned, record)
    followEdits(trail, record)
  }
  return (data) => {
    const undone = undoneBy(trail, data)
    take(data, data.timestamp)
    for (const amendment of undone) {
      const edit = stored.get(amendment.id)
      if (edit) take({ ...edit, ...amendment }, data.timestamp)
    }
  }
}

/** Runs one history through the live code in this process, from an empty store. */
export async function replay({ project, calls }: History, options: ReplayOptions = {}): Promise<Row[]> {
  const { probes = {}, learned = emptyLearnedState(), onCall } = options
  const take = learner(learned)
  const ended = new Map<string, LabelledCall>()
  const seen = new Map<string | undefined, number>()
  const told = new Map<string, (string | undefined)[]>()
  const rows: Row[] = []
  for (const { call, starts } of timeline(calls)) {
    if (!starts) {
      take(observationOf(project, call))
      ended.set(call.id, call)
      if (call.signature) seen.set(call.signature, (seen.get(call.signature) ?? 0) + 1)
    } else if (onCall) await onCall(proposalOf(project, call), call.label)
    else if (call.label !== 'unscored') {
      const reader = `${call.session} ${call.agent}`
      if (!told.has(reader)) {
        const { lessons } = briefing(learned, project, call.time, {})
        told.set(
          reader,
          lessons.map(({ evidence: [id = ''] }) => ended.get(id)?.signature),
        )
      }
      const began = performance.now()
      const assessment = await assess(learned, proposalOf(project, call), probes)
      const ms = performance.now() - began
      const timesSeen = seen.get(call.signature) ?? 0
      const briefed = timesSeen > 0 && told.get(reader)?.includes(call.signature) === true
      const hasRemedy = assessment.patterns.some((one) => ended.get(one.remedy_evidence ?? '')?.label === 'ok')
      rows.push({ project, call, assessment, timesSeen, briefed, hasRemedy, ms })
    }
  }
  return rows
}
