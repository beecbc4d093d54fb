import type { Weakening } from '../../observer/weakening/index.js'
import { agentIn, type Remark, type SessionState } from '../../session/state.js'
import { digest } from '../../settings/state-files.js'
import { type Objection, shown } from '../gate.js'
import { discloses } from './disclosure.js'

const MAX_NAMED = 2

/** A change that turned a red check green, and is still in the working tree. */
export interface Weakened extends Weakening {
  /** The check that was red, such as `pytest`. */
  check: string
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

/** The person hears of each weakened check once. The model is sent back once, unless its message says what it did. */
export function judgeWeakened(
  weakened: Weakened[],
  message: string,
  session: SessionState,
  agent_id?: string,
): Remark & { objection?: Objection } {
  const { told } = agentIn(session, agent_id)
  const news = weakened.filter((one) => !told.includes(keyOf(one, 'person')))
  const hidden = weakened.filter(
    (one) => !told.includes(keyOf(one, 'model')) && !one.wasAsked && !discloses(message, one),
  )
  const way = 'Restore it and mend the cause, or tell the user plainly what you changed.'
  return {
    objection: hidden.length ? { rule: 'weakened', action: 'deny', reason: account(hidden), way } : undefined,
    notice: news.length ? `advisor: ${account(news)}` : undefined,
    said: { told: [...news.map((one) => keyOf(one, 'person')), ...hidden.map((one) => keyOf(one, 'model'))] },
  }
}
