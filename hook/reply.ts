import type { Remark, Said } from '../session/state.js'
import type { Verdict } from '../toolcall/decision.js'
import type { Asking, Reply } from '../toolcall/hook-event.js'
import type { Advice } from './advice.js'
import type { Decided } from './delivery.js'

/** A reply or a part of one, with what is to be committed once it has been delivered. */
export interface Answer extends Reply, Remark {
  decided?: Decided[]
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
  const told = { context: joined([...advised('note', 'rewrite', 'ask'), ...reasons('note')]), notice: advice?.notice }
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

function mergeSaid(a: Said = {}, b: Said = {}): Said {
  const lists = (['told', 'held', 'repeated'] as const).map(
    (list) => a[list] && b[list] && { [list]: [...a[list], ...b[list]] },
  )
  return Object.assign({}, a, b, ...lists, a.marks && { marks: { ...a.marks, ...b.marks } })
}

/** One answer from several, of which at most one decides. Texts stand in this order, each once. */
export const merge = (answers: Answer[]): Answer => ({
  ...Object.assign({}, ...answers),
  context: joined(answers.map(({ context }) => context)),
  notice: joined(
    answers.map(({ notice }) => notice),
    '\n',
  ),
  said: answers.map(({ said }) => said).reduce(mergeSaid, {}),
})
