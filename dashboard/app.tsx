import type { FunctionComponent } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { Projects } from '../stats/schema.js'
import { connection, get, hasPass } from './api.js'
import { ConnectionBanner } from './parts/connection.js'
import { DialogHost } from './parts/dialog.js'
import { Brand, Header } from './parts/header.js'
import { Toast, toast } from './parts/toast.js'
import { Notice } from './parts/widgets.js'
import { useData } from './state/data.js'
import { here, type Place } from './state/place.js'
import { ProjectIds } from './state/projects.js'
import { settle, visit } from './state/visit.js'
import { CallsView } from './views/calls.js'
import { LessonsView } from './views/lessons.js'
import { Overview } from './views/overview.js'
import { ProjectView } from './views/project.js'
import { RulesView } from './views/rules.js'
import { SearchView } from './views/search.js'
import { SessionsView } from './views/sessions.js'
import { ShowView } from './views/show.js'
import { StopsView } from './views/stops.js'
import { TimelineView } from './views/timeline.js'

type View = FunctionComponent<{ place: Place }>

/** Each view, and the tab that it lies under. */
const VIEWS = new Map<string | undefined, [View, string]>([
  ['stops', [StopsView, 'overview']],
  ['calls', [CallsView, 'overview']],
  ['project', [ProjectView, 'project']],
  ['lessons', [LessonsView, 'lessons']],
  ['show', [ShowView, '']],
  ['rules', [RulesView, 'rules']],
  ['sessions', [SessionsView, 'sessions']],
  ['timeline', [TimelineView, 'sessions']],
  ['search', [SearchView, 'search']],
])

function Dashboard() {
  const { key, isNew } = visit.use()
  const place = here()
  const main = useRef<HTMLElement>(null)
  const { data } = useData(() => get<Projects>('/projects'), 'projects', { live: true })
  const [View, tab] = VIEWS.get(place.view) ?? [Overview, 'overview']
  const page = [place.view, place.id, place.session].join()

  useLayoutEffect(() => {
    toast.set(undefined)
    if (isNew) scrollTo(0, 0)
    // A filter keeps the focus. After a link it starts again at the top of the content.
    const focused = document.activeElement
    const isLost = focused === document.body || focused?.matches('.tabs a, .pager.below a')
    if (isLost && history.length > 1) main.current?.focus({ preventScroll: true })
    settle()
  }, [key])

  return (
    <ProjectIds.Provider value={data?.projects.map(({ id }) => id) ?? []}>
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <Header place={place} tab={tab} />
      <ConnectionBanner />
      <main ref={main} tabIndex={-1}>
        <View key={page} place={place} />
      </main>
      <DialogHost />
      <Toast />
    </ProjectIds.Provider>
  )
}

function SignedOut({ isLinkSpent }: { isLinkSpent: boolean }) {
  const title = hasPass() ? 'Your sign-in has expired' : 'Sign in from your terminal'
  return (
    <>
      <header>
        <div class="bar">
          <Brand />
        </div>
      </header>
      <main>
        <Notice
          title={isLinkSpent ? 'This link was used or has expired' : title}
          text="Run `advisor dashboard` for a new link. Each link signs in one browser, once."
        />
      </main>
    </>
  )
}

export function App() {
  const state = connection.use()
  return state === 'open' || state === 'down' ? <Dashboard /> : <SignedOut isLinkSpent={state === 'link-spent'} />
}
