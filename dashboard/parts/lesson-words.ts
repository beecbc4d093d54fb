import type { LessonSummary } from '../../toolcall/lesson.js'
import { sentenceCase } from '../format.js'
import type { Tone } from './widgets.js'

const WORDLESS: Partial<Record<LessonSummary['kind'], string>> = {
  rollback: 'The edits were rolled back.',
  refusal: 'You refused it.',
  blocked: 'A rule or a hook blocked it.',
  harmful: 'You flagged it as harmful.',
}

export const causeOf = ({ message, kind }: LessonSummary): string =>
  message || (WORDLESS[kind] ?? 'It failed without saying why.')

export const FLAG_EFFECT = 'Advisor asks you before such a call, and denies it where nobody can be asked.'

/** A lesson's badge, and what advisor now does about such a call. */
export function standingOf({ muted, flagged, state, level, kind }: LessonSummary): [string, Tone, string] {
  const gate = 'The gate still stops such calls: `advisor gates` shows its mode.'
  if (muted && kind === 'gate') return ['Muted', 'plain', `New sessions are not told of it. ${gate}`]
  if (muted) return ['Muted', 'plain', 'Advisor says nothing about it, and goes on counting it.']
  if (flagged) return ['Flagged', 'bad', FLAG_EFFECT]
  if (kind === 'gate')
    return ['Gate', 'accent', `This counts what a gate stopped, for new sessions to be told. ${gate}`]
  if (state === 'retired') return ['Worked since', 'good', 'It has worked since, so advisor does not warn.']
  if (level === 'MEDIUM') return ['Medium risk', 'warn', 'Advisor corrects such a call if it can, or tells the agent.']
  if (level !== 'LOW') return [`${sentenceCase(level)} risk`, 'bad', 'Advisor pauses such a call, or asks you first.']
  return state === 'faded'
    ? ['Too old to warn', 'plain', 'It has not come up for so long that advisor no longer warns.']
    : ['No warning', 'plain', 'There is too little evidence that it will go wrong again.']
}
