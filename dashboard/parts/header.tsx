import { useContext } from 'preact/hooks'
import { plural } from '../../toolcall/text.js'
import { sentenceCase } from '../format.js'
import { daysOf, go, linkTo, type Place } from '../state/place.js'
import { ProjectIds, useProjectName } from '../state/projects.js'
import { chooseTheme, theme } from '../state/theme.js'
import { type Choice, Select } from './widgets.js'

const TABS = ['overview', 'project', 'lessons', 'rules', 'sessions', 'search']
const PERIODS = [0, 7, 30, 90]
const THEMES: Choice[] = [
  ['', 'Auto theme'],
  ['light', 'Light'],
  ['dark', 'Dark'],
]

const periodName = (days: number): string => (days ? `Last ${plural(days, 'day')}` : 'All time')

/** `shop, last 30 days` */
export function useScopeName(place: Place): string {
  const nameOf = useProjectName()
  return `${place.project ? nameOf(place.project) : 'All projects'}, ${periodName(daysOf(place)).toLowerCase()}`
}

/** Every project, and `also` even if it has no calls. */
export function useProjectChoices(also: string | undefined): Choice[] {
  const nameOf = useProjectName()
  const ids = new Set([...useContext(ProjectIds), ...(also ? [also] : [])])
  return [['', 'All projects'], ...[...ids].map((id): Choice => [id, nameOf(id)])]
}

export const Brand = () => (
  <div class="brand">
    <img src="/dashboard.svg" alt="" />
    advisor
  </div>
)

export function Header({ place, tab }: { place: Place; tab: string }) {
  const days = daysOf(place)
  const periods = [...new Set([...PERIODS, days])].map((one): Choice => [one ? `${one}` : '', periodName(one)])
  // One session, lesson or call has no scope to change, so this leads to a list.
  const list = place.view === 'timeline' ? 'sessions' : place.view === 'show' && 'lessons'
  const rescope = (change: Place) => (list ? location.assign(linkTo(list, change)) : go(change))
  return (
    <header>
      <div class="bar">
        <Brand />
        <nav class="tabs" aria-label="Views">
          {TABS.map((name) => (
            <a href={linkTo(name)} aria-current={name === tab ? 'page' : undefined}>
              {sentenceCase(name)}
            </a>
          ))}
        </nav>
        <div class="scope">
          <Select
            label="Project"
            choices={useProjectChoices(place.project)}
            value={place.project}
            onChoose={(project) => rescope({ project })}
          />
          <Select label="Period" choices={periods} value={`${days}`} onChoose={(chosen) => rescope({ days: chosen })} />
        </div>
        <Select label="Theme" choices={THEMES} value={theme.use().chosen} onChoose={chooseTheme} />
      </div>
    </header>
  )
}
