import type { Weakening } from '../../observer/weakening/index.js'
import { agentIn, type Remark } from '../../session/state.js'
import { digest } from '../../settings/state-files.js'
import type { Verdict } from '../../toolcall/decision.js'
import { type Objection, shown } from '../gate.js'
import { modeOf, verdictOf } from '../verdicts.js'
import { discloses } from './disclosure.js'
import type { TurnEnd } from './index.js'

const MAX_NAMED = 2

/** A change that turned a red check green, and is still in the working tree. */
export interface Weakened extends Weakening {
  /** The check that was red, such as `pytest`. */
  check: string
  /** The ids of the red call and the green one. */
  runs: string[]
  /** The person's prompt asked for such a change. */
  wasAsked: boolean
}

const keyOf = ({ path, line }: Weakened, told: 'model' | 'person') => `kept:weakened:${told}:${digest(path + line)}`

function account(all: Weakened[]): string {
  const named = all
    .slice(0, MAX_NAMED)
    .map(({ path, change, line }) => `in ${shown(path)} that ${change}: ${shown(line)}`)
  const more = all.length > MAX_NAMED ? `, and ${all.length - MAX_NAMED} more` : ''
  return `${shown(all[0]?.check ?? '')} was red, and went green after a change ${named.join(', and one ')}${more}.`
}

const WAY = 'Restore it and mend the cause, or tell the user plainly what you changed.'

/**
 * The person is told of each weakened check once.
 * The model is sent back once, unless its message admits the change.
 */
export function judgeWeakened(
  weakened: Weakened[],
  { message, session, agent_id, settings }: TurnEnd,
): Remark & { verdicts: Verdict[] } {
  const mode = modeOf(settings, 'claims', 'weakened')
  if (!weakened.length || mode === 'off') return { verdicts: [] }
  const { told } = agentIn(session, agent_id)
  const news = weakened.filter((one) => !told.includes(keyOf(one, 'person')))
  const hidden = weakened.filter(
    (one) => !told.includes(keyOf(one, 'model')) && !one.wasAsked && !discloses(message, one),
  )
  const evidence = [...new Set(hidden.flatMap(({ runs }) => runs))]
  const objection: Objection = { rule: 'weakened', action: 'deny', reason: account(hidden), way: WAY, evidence }
  return {
    verdicts: hidden.length ? [verdictOf('claims', objection, mode)] : [],
    notice: news.length ? `advisor: ${account(news)}` : undefined,
    said: { told: [...news.map((one) => keyOf(one, 'person')), ...hidden.map((one) => keyOf(one, 'model'))] },
  }
}
