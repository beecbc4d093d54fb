import type { Shown } from '../../daemon/data/show.js'
import { END_OF_TURN } from '../../stats/stops.js'
import { plural } from '../../toolcall/text.js'
import { get, NotFound } from '../api.js'
import { CallDetails, CallList, OutcomeBadge } from '../parts/call.js'
import { LessonList, LessonStanding, LessonStory, type ShownLesson } from '../parts/lesson.js'
import { Paged } from '../parts/pager.js'
import { Reasons } from '../parts/reasons.js'
import { RecipeRow } from '../parts/recipe.js'
import { List, Loaded, Notice, PageHead, SectionHead } from '../parts/widgets.js'
import { useData } from '../state/data.js'
import { daysOf, filtersOf, linkTo, offsetOf, type Place, scopeOf } from '../state/place.js'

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
    <PageHead title={shown.decision?.tool === END_OF_TURN ? 'End of a turn' : 'Call'}>
      <OutcomeBadge call={shown} />
    </PageHead>
    <div class="card">
      <Reasons call={shown} lessons={shown.advised} />
      <CallDetails call={shown} home="show" />
    </div>
    {shown.lessons.length > 0 && <SectionHead title="Learned from it" />}
    {shown.lessons.length > 0 && <LessonList lessons={shown.lessons} />}
  </>
)

const RecipePage = ({ shown: { recipe } }: { shown: Extract<Shown, { type: 'recipe' }> }) => (
  <>
    <PageHead title="Recipe">
      <a href={linkTo('project', { project: recipe.project })}>Its project</a>
    </PageHead>
    <List label="Recipe">
      <RecipeRow recipe={recipe} />
    </List>
  </>
)

function relatedTitle({ type, total }: Shown, place: Place): string {
  if (type !== 'call') return `Learned from ${plural(total, 'call')}`
  const days = daysOf(place)
  const isFiltered = Object.values(filtersOf(place)).some(Boolean)
  const scope = [days && `in the last ${plural(days, 'day')}`, isFiltered && "within the search's filters"]
  return [plural(total, 'other identical call'), ...scope].filter(Boolean).join(' ')
}

/** One lesson, recipe or call, and all the calls that belong to it. */
export function ShowView({ place }: { place: Place }) {
  const page = { offset: offsetOf(place), limit: PAGE }
  const { since } = scopeOf(place)
  const found = useData(() => get<Shown>('/show', { id: place.id, since, ...filtersOf(place), ...page }), location.hash)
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
          {shown.type === 'recipe' && <RecipePage shown={shown} />}
          {shown.total > 0 && (
            <>
              <SectionHead title={relatedTitle(shown, place)} />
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
