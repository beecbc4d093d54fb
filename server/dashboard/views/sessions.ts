import type { Sessions } from '../../stats/schema.js'
import { duration, number } from '../../stats/text.js'
import { get } from '../api.js'
import { box, type Child, h, span } from '../dom.js'
import { moment, projectName } from '../format.js'
import { badge, heading, nothing, pager, table } from '../parts/widgets.js'
import { linkTo, type Place, scopeOf } from '../place.js'

const PAGE = 50
const HEADS = ['Started', 'Project', 'Length', 'Calls', 'Mistakes', 'Warned or gated']

export async function sessionsView(place: Place): Promise<Child> {
  const offset = Number(place.offset ?? 0)
  const { total, sessions } = await get<Sessions>('/sessions', { ...scopeOf(place), offset, limit: PAGE })
  const rows = sessions.map(({ id, project, branch, imported, from, to, calls, mistakes, remarks }) => [
    h('a', { href: linkTo('timeline', { session: id }) }, moment(from)),
    span('named', projectName(project), branch && span('muted', branch), imported && badge('Imported')),
    duration(Date.parse(to) - Date.parse(from)),
    number(calls),
    number(mistakes),
    imported ? '–' : number(remarks),
  ])
  return [
    heading('h1', 'Sessions'),
    box(
      'card',
      rows.length
        ? table('Sessions', HEADS, rows, 2)
        : nothing('No sessions here. Choose a longer period, or read your past ones with `advisor import`.'),
    ),
    pager(offset, PAGE, total),
  ]
}
