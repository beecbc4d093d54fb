import type { AdviceSummary, Verdict } from '../toolcall/decision.js'
import type { Asking, Reply } from '../toolcall/hook-event.js'

/** What is to be done about an assessment. `text` is there unless the action is `silent`. */
export interface Advice extends AdviceSummary {
  /** For the person. */
  notice?: string
}

const PAUSE_HINT = 'advisor paused this call once. If it is still right, repeat it and it will go through.'

export const joined = (texts: (string | undefined | false)[], separator = '\n\n'): string | undefined =>
  [...new Set(texts.filter(Boolean))].join(separator) || undefined

/** One reply from advice and verdicts. The strictest wins, and a gate's reason comes before advice. */
export function mergeReply(advice: Advice | undefined, verdicts: Verdict[], asking: Asking): Reply {
  const reasons = (action: Verdict['action']) =>
    verdicts.filter((verdict) => verdict.action === action).map(({ reason }) => reason)
  const advised = (...actions: Advice['action'][]) =>
    advice?.text && actions.includes(advice.action) ? [advice.text] : []
  // The model reads a denial's reason, but never a question's.
  const told = { context: joined([...advised('note', 'ask'), ...reasons('note')]), notice: advice?.notice }
  const objections = [...reasons('deny'), ...reasons('ask')]

  if (reasons('deny').length || advised('deny', 'pause').length || (asking === 'impossible' && objections.length)) {
    // Repeating helps only where nothing else stands in the way.
    const hint = advice?.action === 'pause' && !objections.length ? [PAUSE_HINT] : []
    return {
      ...told,
      stop: { action: 'deny', reason: [...objections, ...advised('deny', 'pause'), ...hint].join('\n\n') },
    }
  }
  const question = joined([...objections, ...advised('ask')])
  return question ? { ...told, stop: { action: 'ask', reason: question } } : told
}

/** Adds lines for the person. */
export const withNotices = (reply: Reply, notices: string[]): Reply => ({
  ...reply,
  notice: joined([reply.notice, ...notices], '\n'),
})
