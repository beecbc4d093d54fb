import type { LearnedState } from '../advisor/index.js'
import { withChecks } from '../observer/checks/index.js'
import { finishedSteps } from '../observer/steps/index.js'
import { paced } from '../store/pace.js'
import type { Store } from '../store/store.js'
import type { Observation } from '../toolcall/observation.js'
import { lessonsNamedBy } from './lesson-calls.js'
import { callAt, decisionAt } from './rows.js'
import type { CallStep, StoredCall } from './schema.js'
import type { StatsData } from './table.js'

const MAX_STEPS = 100
const MAX_STEP_LENGTH = 200

/** Nothing for a single command, whose outcome is the call's, or for a call that never ran. */
function stepsOf(observation: Observation): CallStep[] | undefined {
  const steps = finishedSteps(observation)
  if (steps.length < 2 || steps.every(({ outcome }) => outcome === 'not-reached')) return undefined
  return steps.slice(0, MAX_STEPS).map(({ command, index, nested, outcome, basis, cause }) => ({
    index,
    text: command.text.length > MAX_STEP_LENGTH ? `${command.text.slice(0, MAX_STEP_LENGTH)}…` : command.text,
    joiner: command.joiner,
    nested,
    outcome,
    basis,
    cause,
  }))
}

/** The call that a row is about, with its checks and steps. */
export function storedCallAt(data: StatsData, store: Store, row: number): StoredCall {
  const rows = callAt(data, row)
  const stored = store.observationAt(rows.observation)
  const observation = stored && withChecks(stored)
  return { observation, decision: decisionAt(store, rows.decision), steps: observation && stepsOf(observation) }
}

/** Reading steps parses each command, so hooks are let through in between. */
export async function storedCallsAt(data: StatsData, store: Store, rows: number[]): Promise<StoredCall[]> {
  const calls: StoredCall[] = []
  await paced(rows, (row) => calls.push(storedCallAt(data, store, row)))
  return calls.filter(({ observation, decision }) => observation ?? decision)
}

/** The lessons that the advice on these calls came from. */
export const lessonsBehind = (learned: LearnedState, calls: StoredCall[]) =>
  lessonsNamedBy(
    learned,
    calls.map(({ observation, decision }) => decision ?? observation),
  )
