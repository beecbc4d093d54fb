import type { Decision } from '../toolcall/decision.js'

/** Something that advisor did to a call or a claim, beyond a note. */
export interface Stop {
  action: 'rewrite' | 'pause' | 'ask' | 'deny' | 'send-back'
  /** The lesson behind it, where it was advice and no gate. */
  lesson?: string
  /** The standing rule behind it. */
  rule?: string
}

/** The end of a turn is journaled as a decision about this tool, but is no call. */
export const END_OF_TURN = 'Stop'

/** These ask for a yes by design, so neither answer says whether advisor was right. */
const asksForConsent = ({ name, rule, action }: Decision['verdicts'][number]): boolean =>
  action === 'ask' && (name === 'approval' || (name === 'instructions' && rule === 'confirm'))

/** Nothing for a note, or for a stop by the user's own delegate. */
export function stopOf({ decision, verdicts, advice }: Decision): Stop | undefined {
  const gates = verdicts.filter((one) => one.source === 'gate' && one.action === decision && !asksForConsent(one))
  if (gates.some(({ name, action }) => name === 'claims' && action === 'deny')) return { action: 'send-back' }
  if (decision !== 'allow' && gates.length)
    return { action: decision, rule: gates.find(({ name }) => name === 'instructions')?.rule }
  const action = advice?.action
  const tookEffect = { rewrite: 'allow', pause: 'deny', ask: 'ask', deny: 'deny' }
  if (!action || action === 'silent' || action === 'note' || tookEffect[action] !== decision) return undefined
  return { action, lesson: advice.lessons[0] }
}
