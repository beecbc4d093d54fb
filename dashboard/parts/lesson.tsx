import type { Shown } from '../../daemon/data/show.js'
import { duration, number } from '../../stats/text.js'
import type { LessonSummary } from '../../toolcall/lesson.js'
import { plural } from '../../toolcall/text.js'
import { get } from '../api.js'
import { day } from '../format.js'
import { useData } from '../state/data.js'
import { linkTo } from '../state/place.js'
import { useProjectName } from '../state/projects.js'
import { CallList } from './call.js'
import { Disclosure } from './disclosure.js'
import { LessonActions } from './lesson-actions.js'
import { causeOf, standingOf } from './lesson-words.js'
import { Badge, Facts, Loaded, Prose } from './widgets.js'

export type ShownLesson = Extract<Shown, { type: 'lesson' }>

const LATEST_CALLS = 5

export function LessonStory({ lesson }: { lesson: LessonSummary }) {
  const { subject, remedy, project, origins } = lesson
  const [standing, tone] = standingOf(lesson)
  const nameOf = useProjectName()
  return (
    <span class="story">
      <span class="subject">
        <b class="line">
          <Prose text={subject} />
        </b>
        <Badge tone={tone}>{standing}</Badge>
        <Facts items={[project ? nameOf(project) : 'every project', origins && `from ${origins.join(', ')}`]} />
      </span>
      <span class="cause">{causeOf(lesson)}</span>
      {remedy && (
        <span class="remedy line">
          What worked: <code>{remedy}</code>
        </span>
      )}
    </span>
  )
}

/** What advisor does about a lesson, its counts over all time, and what a person can do with it. */
export function LessonStanding({ lesson }: { lesson: LessonSummary }) {
  const { id, note, occurrences, sessions, cost_ms } = lesson
  return (
    <>
      <p>
        <Prose text={standingOf(lesson)[2]} />
      </p>
      {note && <blockquote>{note}</blockquote>}
      <Facts
        items={[
          `${plural(occurrences, 'call')} in ${plural(sessions, 'session')} over all time`,
          cost_ms > 0 && `${duration(cost_ms)} lost`,
          `first on ${day(lesson.first_occurrence)}`,
          `last on ${day(lesson.last_occurrence)}`,
          <a href={linkTo('show', { id })}>
            lesson <code>{id}</code>
          </a>,
        ]}
      />
      <LessonActions lesson={lesson} />
    </>
  )
}

function LessonDetails({ id, calls: known }: { id: string; calls: number }) {
  const shown = useData(() => get<ShownLesson>('/show', { id, limit: LATEST_CALLS }), `${id} ${known}`)
  return (
    <Loaded from={shown}>
      {({ lesson, worked, calls, total }) => (
        <>
          <LessonStanding lesson={lesson} />
          {worked.length > 0 && <h3>What worked</h3>}
          {worked.length > 0 && <CallList calls={worked} />}
          <div class="heading">
            <h3>{total > calls.length ? 'Latest calls' : 'Learned from'}</h3>
            {total > calls.length && <a href={linkTo('show', { id })}>All {plural(total, 'call')}</a>}
          </div>
          <CallList calls={calls} />
        </>
      )}
    </Loaded>
  )
}

const Measure = ({ value, unit }: { value: string; unit: string }) => (
  <span class="measure">
    <b>{value}</b> <span class="muted">{unit}</span>
  </span>
)

function LessonRow({ lesson }: { lesson: LessonSummary }) {
  const { id, occurrences, sessions, cost_ms } = lesson
  const summary = (
    <>
      <LessonStory lesson={lesson} />
      <Measure value={`${number(occurrences)}×`} unit={occurrences ? plural(sessions, 'session') : 'in this period'} />
      {cost_ms > 0 && <Measure value={duration(cost_ms)} unit="lost" />}
    </>
  )
  return (
    <li>
      <Disclosure id={`lesson ${id}`} class="lesson-row" summary={summary}>
        <LessonDetails id={id} calls={occurrences} />
      </Disclosure>
    </li>
  )
}

export const LessonList = ({ lessons }: { lessons: LessonSummary[] }) => (
  <ol class="card list">
    {lessons.map((lesson) => (
      <LessonRow key={lesson.id} lesson={lesson} />
    ))}
  </ol>
)
