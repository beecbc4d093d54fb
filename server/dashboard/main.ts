import type { Projects } from '../stats/schema.js'
import { get, SignedOut, signIn } from './api.js'
import { box, type Child, fill, h } from './dom.js'
import { dropCharts } from './parts/chart.js'
import { header } from './parts/header.js'
import { notice } from './parts/widgets.js'
import { here, linkWith, type Place } from './place.js'
import { lessonsView } from './views/lessons.js'
import { overview } from './views/overview.js'
import { searchView } from './views/search.js'
import { sessionsView } from './views/sessions.js'
import { timelineView } from './views/timeline.js'

const VIEWS = new Map<string | undefined, (place: Place) => Promise<Child>>([
  ['lessons', lessonsView],
  ['sessions', sessionsView],
  ['timeline', timelineView],
  ['search', searchView],
])

const top = h('header', {})
const main = h('main', { tabIndex: -1 })
let latest = 0

function problem(error: unknown): Child {
  if (error instanceof SignedOut)
    return notice('Sign in from your terminal', 'Run `advisor dashboard`. Its link signs in one browser, once.')
  const retry = h('button', { onclick: render }, 'Try again')
  return notice('This page could not be loaded', error instanceof Error ? error.message : String(error), retry)
}

async function render(): Promise<void> {
  const turn = ++latest
  main.ariaBusy = 'true'
  const { code, ...place } = here()
  if (code) {
    history.replaceState(null, '', linkWith({ code: undefined }))
    await signIn(code)
  }
  const [content, { projects }] = await Promise.all([
    (VIEWS.get(place.view) ?? overview)(place).catch(problem),
    get<Projects>('/projects').catch(() => ({ projects: [] })),
  ])
  if (turn !== latest) return

  // Controls are made anew, so the focus follows the id. Anything else that had it has led to another page.
  const focused = document.activeElement?.id
  dropCharts()
  fill(top, header(place, projects))
  fill(main, content)
  main.ariaBusy = 'false'
  document.title = `${main.querySelector('h1')?.textContent ?? 'Dashboard'} · advisor`
  const control = document.getElementById(focused || 'query')
  if (control) control.focus()
  else if (turn > 1) {
    main.focus({ preventScroll: true })
    scrollTo(0, 0)
  }
}

fill(document.body, h('button', { className: 'skip', onclick: () => main.focus() }, 'Skip to content'), top, main)
fill(main, box('loading', 'Loading…'))
addEventListener('hashchange', render)
render()
