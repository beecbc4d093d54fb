// Records that are no evidence for a lesson and are not the forgotten call, but would tell of them or bring them back.
import {
  callKeysOf,
  emptyLearnedState,
  findLesson,
  idsOf,
  type Lesson,
  learn,
  lessonsIn,
  projectOfScope,
} from '../../advisor/index.js'
import { decisionAt } from '../../stats/rows.js'
import { statsTable } from '../../stats/table.js'
import { keyOf } from '../../store/key.js'
import { selectRows } from '../../store/select.js'
import type { Decision, Verdict } from '../../toolcall/decision.js'
import { commandOf } from '../../toolcall/parameters.js'
import type { Daemon } from '../state/daemon.js'

/** The calls that advisor stopped for a lesson, and that never ran. */
function stoppedFor({ store, projections }: Daemon, ids: string[]): Decision[] {
  return [...projections.get(statsTable).stops].flatMap(([row, { action, lesson = '' }]) => {
    const decision = action !== 'rewrite' && ids.includes(lesson) ? decisionAt(store, row) : undefined
    const ended = decision && store.observation(decision.id)
    const ran = ended && (ended.approved || ['SUCCESS', 'FAILURE', 'ROLLED_BACK'].includes(ended.outcome))
    return decision && !ran ? decision : []
  })
}

/**
 * The keys of the calls that go with a lesson besides its evidence. `ids` are all of the lesson's ids.
 * A refusal that only agreed with the lesson was not counted, and would teach it again once the rest is gone.
 */
export function callsAround(daemon: Daemon, lesson: Lesson, ids: string[]): number[] {
  const { store } = daemon
  const project = projectOfScope(lesson.scope)
  const keys = stoppedFor(daemon, ids).map(({ id }) => keyOf(id))
  const again = emptyLearnedState()
  for (const outcome of ['REFUSED', 'BLOCKED']) {
    for (const record of store.select({ type: 'observation', project, outcome })) {
      const { id, blocked_by, advice } = record.data
      if (blocked_by === 'advice' && ids.includes(advice?.lessons[0] ?? '')) keys.push(keyOf(id))
      learn(again, { ...record, amends: undefined })
    }
  }
  return [...keys, ...ids.flatMap((id) => findLesson(again, id) ?? []).flatMap((one) => callKeysOf(again, one))]
}

/** The ids of the calls that were paused with a fix learned from one of these rows' calls. Their records quote it. */
export function pausedWithFixFrom(daemon: Daemon, rows: number[]): string[] {
  const {
    store,
    memory: { learned },
  } = daemon
  const erased = new Set(rows.map((row) => store.catalog.columns.id[row]))
  const isCuredByErased = (id: string) => {
    const evidence = findLesson(learned, id)?.remedy?.evidence
    return evidence && erased.has(keyOf(evidence))
  }
  const ids = [...lessonsIn(learned)]
    .map(({ lesson }) => idsOf(learned, lesson))
    .filter((group) => group.some(isCuredByErased))
  return stoppedFor(daemon, ids.flat()).flatMap(({ id, advice }) => (advice?.fix && !erased.has(keyOf(id)) ? id : []))
}

/** Earlier releases noted no evidence, only a reason such as "The last run of `pytest tests/cart.py` failed." */
function namesCallIn({ store }: Daemon, erased: Set<number>, { session_id, timestamp }: Decision, reason: string) {
  const words = /`([^`]+)`[^`]*$/.exec(reason)?.[1]?.replace(/…$/, '').split(' ')
  if (!words || !session_id) return false
  const { id, at } = store.catalog.columns
  return selectRows(store.catalog, { type: 'observation', session_id })
    .filter((row) => erased.has(id[row] ?? 0) && (at[row] ?? 0) <= Date.parse(timestamp))
    .flatMap((row) => store.observationAt(row) ?? [])
    .some((call) => words.every((word) => commandOf(call)?.includes(word)))
}

/** The ids of the claims that were judged by one of these rows' calls. Their reasons quote it. */
export function claimsOn(daemon: Daemon, rows: number[]): string[] {
  const { store, projections } = daemon
  const erased = new Set(rows.map((row) => store.catalog.columns.id[row] ?? 0))
  const isClaim = ({ name }: Pick<Verdict, 'name'>) => name === 'claims'
  return [...projections.get(statsTable).interventions].flatMap(([row, { verdicts }]) => {
    const decision = verdicts.some(isClaim) ? decisionAt(store, row) : undefined
    if (!decision || erased.has(keyOf(decision.id))) return []
    const restsOnErased = ({ evidence, reason }: Verdict) =>
      evidence ? evidence.some((id) => erased.has(keyOf(id))) : namesCallIn(daemon, erased, decision, reason)
    return decision.verdicts.filter(isClaim).some(restsOnErased) ? decision.id : []
  })
}
