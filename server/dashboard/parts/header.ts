import type { Projects } from '../../stats/schema.js'
import { box, type Child, h } from '../dom.js'
import { projectName } from '../format.js'
import { go, linkTo, type Place } from '../place.js'
import { chooseTheme, chosenTheme } from '../theme.js'
import { select } from './widgets.js'

const TABS = [
  ['', 'Overview'],
  ['lessons', 'Lessons'],
  ['sessions', 'Sessions'],
  ['search', 'Search'],
] as const
const PERIODS = [['', 'All time'] as const, ...['7', '30', '90'].map((days) => [days, `Last ${days} days`] as const)]
const THEMES = [
  ['', 'Auto theme'],
  ['light', 'Light'],
  ['dark', 'Dark'],
] as const

/** Projects by their short names, unless two share one. */
function projectChoices(ids: string[]): [string, string][] {
  const names = ids.map(projectName)
  const isShared = (name: string) => names.indexOf(name) !== names.lastIndexOf(name)
  return ids.map((id) => [id, isShared(projectName(id)) ? id : projectName(id)])
}

export function header({ view = '', project, days }: Place, projects: Projects['projects']): Child {
  const current = view === 'timeline' ? 'sessions' : view
  const tabs = TABS.map(([tab, name]) =>
    h('a', { href: linkTo(tab), ariaCurrent: tab === current ? 'page' : null }, name),
  )
  const ids = [...new Set([...projects.map(({ id }) => id), ...(project ? [project] : [])])]
  // A session belongs to one project and one time.
  const rescope = (change: Place) => (view === 'timeline' ? location.assign(linkTo('sessions', change)) : go(change))
  return box(
    'bar',
    box('brand', h('img', { src: '/dashboard.svg', alt: '' }), 'advisor'),
    h('nav', { className: 'tabs', ariaLabel: 'Views' }, tabs),
    box(
      'controls',
      select('project', 'Project', [['', 'All projects'], ...projectChoices(ids)], project, (id) =>
        rescope({ project: id }),
      ),
      select('period', 'Period', PERIODS, days, (chosen) => rescope({ days: chosen })),
      select('theme', 'Theme', [...THEMES], chosenTheme(), chooseTheme),
    ),
  )
}
