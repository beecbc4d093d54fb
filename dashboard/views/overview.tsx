import type { RankedLessons, Stats } from '../../stats/schema.js'
import { headlinesOf, TOP_LESSONS } from '../../stats/text.js'
import { get } from '../api.js'
import { ChartCard } from '../parts/chart.js'
import { useScopeName } from '../parts/header.js'
import { ComparisonCard, GatesCard, WarningsCard } from '../parts/helping.js'
import { LessonList } from '../parts/lesson.js'
import { PLOTS } from '../parts/plots.js'
import { Figure, PreventedCard } from '../parts/prevented.js'
import { EmptyCard, Loaded, Notice, PageHead, SectionHead } from '../parts/widgets.js'
import { useData } from '../state/data.js'
import { linkTo, linkWith, type Place, scopeOf } from '../state/place.js'
import { useProjectName } from '../state/projects.js'

function NothingRecorded({ place: { project }, stats: { comparison } }: { place: Place; stats: Stats }) {
  const nameOf = useProjectName()
  if (comparison.before.calls || comparison.since.calls)
    return (
      <Notice title="No calls in this period" text="There are older ones.">
        <a class="button" href={linkWith({ days: undefined })}>
          Show all time
        </a>
      </Notice>
    )
  return (
    <Notice
      title={project ? `Nothing recorded in ${nameOf(project)} yet` : 'Nothing recorded yet'}
      text="Advisor learns from your coding agent's tool calls. `advisor init` installs the hooks, and `advisor import` reads your past sessions. This page then fills by itself."
    >
      {project && (
        <a class="button" href={linkWith({ project: undefined })}>
          Show all projects
        </a>
      )}
    </Notice>
  )
}

export function Overview({ place }: { place: Place }) {
  const live = { live: true }
  const figures = useData(() => get<Stats>('/stats', scopeOf(place)), location.hash, live)
  const top = useData(
    () => get<RankedLessons>('/stats/lessons', { ...scopeOf(place), ...TOP_LESSONS }),
    location.hash,
    live,
  )
  const scope = useScopeName(place)
  if (figures.data?.series.length === 0) return <NothingRecorded place={place} stats={figures.data} />
  return (
    <Loaded from={figures}>
      {(stats) => (
        <>
          <PageHead title="What advisor prevented" about={scope} />
          <PreventedCard stats={stats} />

          <SectionHead title="What still goes wrong">
            <a href={linkTo('lessons')}>All lessons</a>
          </SectionHead>
          <div class="card headlines">
            {headlinesOf(stats.totals).map((headline) => (
              <Figure headline={headline} href={linkTo('calls', headline.calls)} />
            ))}
          </div>
          <Loaded from={top} waiting="Learning from the history…">
            {({ lessons }) =>
              lessons.length ? (
                <LessonList lessons={lessons} />
              ) : (
                <EmptyCard text="Nothing went wrong twice in the same way in this period." />
              )
            }
          </Loaded>

          <SectionHead title="Is advisor helping?" />
          <div class="grid halves">
            <ComparisonCard stats={stats} />
            <WarningsCard stats={stats} />
          </div>
          <div class="grid thirds">
            {PLOTS.map((plot) => (
              <ChartCard plot={plot} stats={stats} />
            ))}
          </div>
          <GatesCard stats={stats} />
        </>
      )}
    </Loaded>
  )
}
