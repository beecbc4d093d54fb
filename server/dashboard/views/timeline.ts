import type { AdviceAction, AdviceSummary, Verdict } from '../../../toolcall/decision.js'
import type { Timeline } from '../../stats/schema.js'
import { counted } from '../../stats/text.js'
import { get } from '../api.js'
import { box, type Child, h, prose } from '../dom.js'
import { clock, moment, projectName, sentenceCase } from '../format.js'
import { timelineCall } from '../parts/call.js'
import { causeOf } from '../parts/lesson.js'
import { facts, heading, nothing, pager, select } from '../parts/widgets.js'
import { go, linkTo, type Place } from '../place.js'

const PAGE = 200
const FILTERS = [['', 'All calls'] as const, ['notable', 'Only failures and decisions'] as const]
const ADVICE: Record<AdviceAction, string> = {
  silent: 'nothing said, as the session had been told or this level is silenced',
  note: 'the agent was told',
  rewrite: 'the call was corrected',
  ask: 'you were asked',
  pause: 'the call was paused once',
  deny: 'the call was denied',
}
const VERDICTS: Record<Verdict['action'], string> = { note: 'noted', ask: 'asked', deny: 'denied' }

const reason = (who: string, ...why: Child[]) => h('p', { className: 'reason' }, h('b', {}, who), ' ', why)

function adviceReason({ level, action, lessons: ids }: AdviceSummary, lessons: Timeline['lessons']): Child {
  const links = ids.map((id) => {
    const lesson = lessons.find((known) => known.id === id)
    if (!lesson) return 'Its lesson is no longer kept. '
    const link = h('a', { href: linkTo('lessons', { id }) }, prose(lesson.subject))
    return ['Lesson on ', link, `: ${causeOf(lesson)} `]
  })
  return level !== 'LOW' && reason(`${sentenceCase(level)} risk: ${ADVICE[action]}.`, links)
}

function reasonsFor({ observation, decision }: Timeline['calls'][number], lessons: Timeline['lessons']): Child {
  const advice = (decision ?? observation)?.advice
  const verdicts = (decision?.verdicts ?? []).map(({ source, name, action, reason: text }) =>
    reason(
      `${sentenceCase(source)} ${name} ${VERDICTS[action]}.`,
      prose(text.replace(/^advisor gate [\w-]+:\s*(\[[\w-]+\]\s*)?/, '')),
    ),
  )
  const accepted = decision?.decision === 'ask' && observation?.approved
  return [advice && adviceReason(advice, lessons), verdicts, accepted && reason('You accepted.')]
}

export async function timelineView(place: Place): Promise<Child> {
  const { session, only } = place
  const offset = Number(place.offset ?? 0)
  const { total, calls, lessons } = await get<Timeline>('/timeline', { session_id: session, only, offset, limit: PAGE })
  const first = calls[0]?.observation ?? calls[0]?.decision
  const rows = calls.map((call) => {
    const { timestamp = '', agent_id } = call.observation ?? call.decision ?? {}
    return timelineCall(call, facts(agent_id && 'subagent', clock(timestamp)), reasonsFor(call, lessons))
  })
  const empty = only ? 'Every call of this session worked, and nothing was said.' : 'No calls of this session are kept.'
  return [
    heading(
      'h1',
      first ? `Session in ${projectName(first.project)}` : 'Session',
      select('only', 'Show', FILTERS, only, (chosen) => go({ only: chosen })),
    ),
    facts(
      first && moment(first.timestamp),
      counted(total, 'call'),
      h('code', {}, session),
      calls.length > 0 &&
        calls.every(({ observation }) => observation?.imported) &&
        'imported, so advisor decided nothing',
    ),
    rows.length ? h('ol', { className: 'card list' }, rows) : box('card', nothing(empty)),
    pager(offset, PAGE, total),
  ]
}
