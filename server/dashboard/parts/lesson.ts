import type { LessonSummary } from '../../../toolcall/lesson.js'
import type { Observation } from '../../../toolcall/observation.js'
import { counted, duration, number } from '../../stats/text.js'
import { get } from '../api.js'
import { box, type Child, h, prose, span } from '../dom.js'
import { day, moment, projectName, sentenceCase } from '../format.js'
import { refresh } from '../place.js'
import { foundCall } from './call.js'
import { lessonActions } from './lesson-actions.js'
import { badge, disclosure, facts, nothing } from './widgets.js'

function standing({ muted, flagged, state, level, kind }: LessonSummary): HTMLElement {
  if (muted) return badge('Muted')
  if (flagged) return badge('Flagged', 'bad')
  if (state === 'retired') return badge('Worked since', 'good')
  if (level !== 'LOW') return badge(`${sentenceCase(level)} warning`, level === 'MEDIUM' ? 'warn' : 'bad')
  if (kind === 'gate') return badge('Gate', 'accent')
  return badge(state === 'faded' ? 'Too old to warn' : 'No warning')
}

const WORDLESS: Partial<Record<LessonSummary['kind'], string>> = {
  rollback: 'The edits were rolled back.',
  refusal: 'You refused it.',
  blocked: 'A rule or a hook blocked it.',
  harmful: 'You flagged it as harmful.',
}

export const causeOf = ({ message, kind }: LessonSummary): string =>
  message || (WORDLESS[kind] ?? 'It failed without saying why.')

const measure = (value: string, unit: string) => span('measure', h('b', {}, value), span('muted', unit))

function summaryOf(lesson: LessonSummary): Child {
  const { subject, remedy, project, occurrences, sessions, cost_ms } = lesson
  return [
    span(
      'story',
      span(
        'subject',
        h('b', { className: 'line' }, prose(subject)),
        standing(lesson),
        span('aside', project ? projectName(project) : 'this machine'),
      ),
      span('cause', causeOf(lesson)),
      remedy && span('remedy line', 'What worked: ', h('code', {}, remedy)),
    ),
    measure(`${number(occurrences)}×`, counted(sessions, 'session')),
    cost_ms > 0 && measure(duration(cost_ms), 'spent'),
  ]
}

/** A gate's evidence may be a call that was denied and so left no observation. */
async function callsOf(title: string, ids: (string | undefined)[]): Promise<Child> {
  const fetched = ids.flatMap((id) => (id ? [get<Observation>(`/observations/${encodeURIComponent(id)}`)] : []))
  const settled = await Promise.allSettled(fetched)
  const calls = settled.flatMap((call) => (call.status === 'fulfilled' ? [call.value] : []))
  const rows = calls.map((call) => foundCall(call, moment(call.timestamp)))
  if (!ids.some(Boolean)) return undefined
  return [
    h('h3', {}, title),
    rows.length ? h('ol', { className: 'card list' }, rows) : nothing('No call could be read.'),
  ]
}

async function detailsOf(lesson: LessonSummary, changed: (now?: LessonSummary) => void): Promise<Child> {
  const { id, description, evidence, occurrences, remedy_evidence, retired_by } = lesson
  const part = evidence.length < occurrences ? `: the latest ${evidence.length} of ${number(occurrences)}` : ''
  const calls = await Promise.all([
    callsOf('What worked', [remedy_evidence]),
    callsOf('The call that has worked since', [retired_by === remedy_evidence ? undefined : retired_by]),
    callsOf(`Evidence${part}`, evidence),
  ])
  return [
    h('p', {}, prose(description)),
    box(
      'heading',
      lessonActions(lesson, changed),
      facts(`first on ${day(lesson.first_occurrence)}`, `last on ${day(lesson.last_occurrence)}`, [
        'lesson ',
        h('code', {}, id),
      ]),
    ),
    calls,
  ]
}

function lessonItem(lesson: LessonSummary, open: boolean): HTMLElement {
  const changed = (now?: LessonSummary) => {
    // With its calls gone, the figures around it have changed too.
    if (!now) return refresh()
    const next = lessonItem(now, true)
    item.replaceWith(next)
    next.querySelector('summary')?.focus()
  }
  const details = disclosure('lesson-row', summaryOf(lesson), () => detailsOf(lesson, changed))
  details.open = open
  const item = h('li', { className: 'lesson' }, details)
  return item
}

export const lessonList = (lessons: LessonSummary[], empty: string, open = false): HTMLElement =>
  lessons.length
    ? h(
        'ol',
        { className: 'card list' },
        lessons.map((lesson) => lessonItem(lesson, open)),
      )
    : box('card', nothing(empty))
