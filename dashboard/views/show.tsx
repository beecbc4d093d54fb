import type { Shown } from '../../daemon/data/show.js'
import { counted } from '../../stats/text.js'
import { get, NotFound } from '../api.js'
import { CallDetails, CallList, OutcomeBadge } from '../parts/call.js'
import { LessonList, LessonStanding, LessonStory, type ShownLesson } from '../parts/lesson.js'
import { Paged } from '../parts/pager.js'
import { Loaded, Notice, PageHead, SectionHead } from '../parts/widgets.js'
import { useData } from '../state/data.js'
import { linkTo, offsetOf, type Place } from '../state/place.js'

const PAGE = 50

const LessonPage = ({ shown: { lesson, worked } }: { shown: ShownLesson }) => (
  <>
    <PageHead title="Lesson">
      <a href={linkTo('lessons')}>All lessons</a>
    </PageHead>
    <div class="card whole">
      <LessonStory lesson={lesson} />
      <LessonStanding lesson={lesson} />
    </div>
    {worked.length > 0 && <SectionHead title="What worked" />}
    {worked.length > 0 && <CallList calls={worked} />}
  </>
)

const CallPage = ({ shown }: { shown: Extract<Shown, { type: 'call' }> }) => (
  <>
    <PageHead title="Call">
      <OutcomeBadge call={shown} />
    </PageHead>
    <div class="card">
      <CallDetails call={shown} home="show" />
    </div>
    {shown.lessons.length > 0 && <SectionHead title="Learned from it" />}
    {shown.lessons.length > 0 && <LessonList lessons={shown.lessons} />}
  </>
)

/** One lesson or call, and all the calls that belong to it. */
export function ShowView({ place }: { place: Place }) {
  const page = { offset: offsetOf(place), limit: PAGE }
  const found = useData(() => get<Shown>('/show', { id: place.id, ...page }), location.hash)
  if (found.error instanceof NotFound)
    return (
      <Notice title="This is not stored" text={found.error.message}>
        <a class="button" href={linkTo('lessons')}>
          All lessons
        </a>
      </Notice>
    )
  return (
    <Loaded from={found}>
      {(shown) => (
        <>
          {shown.type === 'lesson' && <LessonPage shown={shown} />}
          {shown.type === 'call' && <CallPage shown={shown} />}
          {shown.total > 0 && (
            <>
              <SectionHead
                title={
                  shown.type === 'call'
                    ? counted(shown.total, 'other identical call')
                    : `Learned from ${counted(shown.total, 'call')}`
                }
              />
              <Paged paging={{ ...page, total: shown.total, shown: shown.calls.length }} empty="">
                <CallList calls={shown.calls} />
              </Paged>
            </>
          )}
        </>
      )}
    </Loaded>
  )
}
