import type { Decision, Verdict } from '../toolcall/decision.js'

/** Something that advisor did to a call or a claim, beyond a note. */
export interface Stop {
  action: 'rewrite' | 'pause' | 'ask' | 'deny' | 'send-back'
  /** The lesson behind it, where it was advice and no gate. */
  lesson?: string
  /** The standing rule behind it. */
  rule?: string
  /** The same call goes through if it is repeated. */
  once?: boolean
  /** The person wanted to be asked, so a yes does not make it wrong. */
  consent?: boolean
}

/** The end of a turn is journaled as a decision about this tool, but is no call. */
export const END_OF_TURN = 'Stop'

/** Confirming a new rule, and handing off before the context is full, stop a call in which nothing is wrong. */
const isProcedure = ({ name, rule }: Verdict): boolean =>
  name === 'pressure' || (name === 'instructions' && rule === 'confirm')

/** A rule and the list of calls that need approval are the person's own, and ask because they were told to. */
const asksForConsent = ({ name, consent }: Verdict): boolean =>
  Boolean(consent) || name === 'approval' || name === 'instructions'

/** Records from before `once` was stored tell it by their gate, or by a reminder's words. */
const stopsOnce = ({ once, name, reason }: Verdict): boolean =>
  once ?? (name === 'claims' || reason.endsWith('it is stopped only once.'))

function stopByGates({ tool, decision, verdicts }: Decision): Stop | undefined {
  // Where nobody can be asked, a question is a denial.
  const gates = verdicts.filter((one) => one.source === 'gate' && one.action !== 'note' && !isProcedure(one))
  if (decision === 'allow' || !gates.length) return undefined
  const rule = gates.find(({ name }) => name === 'instructions')?.rule
  if (decision === 'ask') return { action: 'ask', rule, consent: gates.some(asksForConsent) }
  const action = gates.some(({ name }) => name === 'claims') ? 'send-back' : 'deny'
  return { action, rule, once: tool !== END_OF_TURN && gates.every(stopsOnce) }
}

function stopByAdvice({ decision, advice }: Decision): Stop | undefined {
  const action = advice?.action
  const tookEffect = { rewrite: 'allow', pause: 'deny', ask: 'ask', deny: 'deny' }
  if (!action || action === 'silent' || action === 'note' || tookEffect[action] !== decision) return undefined
  // Only what the person flagged or forbade is CRITICAL.
  return { action, lesson: advice.lessons[0], once: action === 'pause', consent: advice.level === 'CRITICAL' }
}

/** Nothing for a note, or for a stop by the user's own delegate. */
export const stopOf = (decision: Decision): Stop | undefined => stopByGates(decision) ?? stopByAdvice(decision)
