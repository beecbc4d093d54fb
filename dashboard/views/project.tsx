import type { CheckStats } from '../../stats/checks.js'
import type { Projects } from '../../stats/schema.js'
import type { Briefing } from '../../toolcall/assessment.js'
import type { RecipeList } from '../../toolcall/recipe.js'
import { plural } from '../../toolcall/text.js'
import { get } from '../api.js'
import { useScopeName } from '../parts/header.js'
import { Health } from '../parts/health.js'
import { RecipeRow } from '../parts/recipe.js'
import { List, Loaded, Nothing, PageHead, SectionHead } from '../parts/widgets.js'
import { useData } from '../state/data.js'
import { linkWith, type Place, scopeOf } from '../state/place.js'
import { useProjectName } from '../state/projects.js'

function Project({ place, project }: { place: Place; project: string }) {
  const key = `${project} ${place.days}`
  const known = useData(() => get<RecipeList>('/recipes', { project }), key)
  const briefing = useData(() => get<Briefing>('/briefing', { project }), key)
  const checks = useData(() => get<CheckStats>('/stats/checks', { ...scopeOf(place), project }), key)
  return (
    <>
      <PageHead title={`How ${useProjectName()(project)} works`} about={useScopeName({ ...place, project })} />
      <Loaded from={known}>
        {({ recipes }) => (
          <List label="Recipes" empty="No recipe yet. One appears once tests, a build or a commit have worked here.">
            {recipes.map((recipe) => (
              <RecipeRow key={recipe.id} recipe={recipe} />
            ))}
          </List>
        )}
      </Loaded>
      <SectionHead title="The next session's briefing" />
      <Loaded from={briefing}>
        {({ text }) => (
          <section class="card" aria-label="Briefing">
            {text ? <pre class="briefing">{text}</pre> : <Nothing text="A new session is told nothing." />}
            <p class="footnote">For a session that starts now at the top of the project, whatever the period.</p>
          </section>
        )}
      </Loaded>
      <Loaded from={checks}>{(found) => <Health checks={found} />}</Loaded>
    </>
  )
}

function Choices({ projects }: Projects) {
  const nameOf = useProjectName()
  return (
    <>
      <PageHead title="Projects" about="How each one works, and whether its checks are healthy." />
      <List label="Projects" empty="No project yet. One appears with its first call.">
        {projects.map(({ id, calls }) => (
          <li key={id}>
            <a class="session-row" href={linkWith({ project: id })}>
              <b class="story">{nameOf(id)}</b>
              <span class="count">{plural(calls, 'call')}</span>
            </a>
          </li>
        ))}
      </List>
    </>
  )
}

/** The only project, or a list to choose from. */
const AnyProject = ({ place }: { place: Place }) => (
  <Loaded from={useData(() => get<Projects>('/projects'), 'projects')}>
    {({ projects }) =>
      projects[0] && projects.length === 1 ? (
        <Project place={place} project={projects[0].id} />
      ) : (
        <Choices projects={projects} />
      )
    }
  </Loaded>
)

export const ProjectView = ({ place }: { place: Place }) =>
  place.project ? <Project key={place.project} place={place} project={place.project} /> : <AnyProject place={place} />
