import type { Settings } from '../settings/schema.js'
import type { Pattern, RiskLevel } from '../toolcall/assessment.js'
import type { AdviceAction } from '../toolcall/decision.js'
import type { Asking } from '../toolcall/hook-event.js'

/** What one session has already had from advice, by lesson id. */
export interface Heard {
  /** Notes to this agent or subagent. */
  noted(lesson: string): boolean
  /** Questions anywhere in the session, and pauses of this agent or subagent. */
  stopped(lesson: string): boolean
}

/** What to do about a level, and which of its patterns to speak of. */
export function chooseAction(
  level: RiskLevel,
  patterns: Pattern[],
  situation: { actions: Settings['advice']['actions']; asking: Asking; heard: Heard },
): { action: AdviceAction; patterns: Pattern[] } {
  const { actions, asking, heard } = situation
  const wanted = level === 'LOW' ? 'silent' : actions[level]
  if (wanted === 'silent') return { action: 'silent', patterns: [] }
  if (wanted === 'deny' || (wanted === 'ask' && level === 'CRITICAL' && asking !== 'possible')) {
    return { action: 'deny', patterns }
  }
  if (wanted === 'ask' && patterns.some(({ id, severity }) => severity === level && !heard.stopped(id))) {
    return { action: asking === 'possible' ? 'ask' : 'pause', patterns }
  }
  const news = patterns.filter(({ id }) => !heard.noted(id))
  return { action: news.length ? 'note' : 'silent', patterns: news }
}
