import type { Outcome } from '../../../toolcall/observation.js'
import type { SearchResponse } from '../../../toolcall/search.js'
import { counted } from '../../stats/text.js'
import { post } from '../api.js'
import { box, type Child, h, prose } from '../dom.js'
import { day, projectName, sentenceCase } from '../format.js'
import { foundCall } from '../parts/call.js'
import { facts, failure, heading, nothing, select } from '../parts/widgets.js'
import { go, type Place, scopeOf } from '../place.js'

const RESULTS = 30
const OUTCOMES: Outcome[] = ['FAILURE', 'REFUSED', 'BLOCKED', 'ROLLED_BACK', 'SUCCESS', 'CANCELLED', 'UNKNOWN']
const PRESSURES = ['NORMAL', 'ELEVATED', 'HIGH', 'CRITICAL']
const COMMON_TOOLS = ['Bash', 'Read', 'Edit', 'Write', 'Grep', 'Glob', 'WebFetch']

function form(place: Place): HTMLElement {
  const query = h('input', {
    id: 'query',
    type: 'search',
    ariaLabel: 'Search',
    placeholder: 'A command, an error, or what you remember of it',
    value: place.query ?? '',
  })
  const tool = h('input', { id: 'tool', ariaLabel: 'Tool', placeholder: 'Any tool', value: place.tool ?? '' })
  tool.setAttribute('list', 'tools')
  const submit = () =>
    go({ query: query.value.trim(), tool: tool.value.trim(), outcome: outcome.value, pressure: pressure.value })
  const filter = (name: string, values: string[]) => {
    const choices = values.map((value) => [value, sentenceCase(value)] as const)
    return select(name, sentenceCase(name), [['', `Any ${name}`], ...choices], place[name], submit)
  }
  const [outcome, pressure] = [filter('outcome', OUTCOMES), filter('pressure', PRESSURES)]
  const onsubmit = (event: Event) => {
    event.preventDefault()
    submit()
  }
  const tools = COMMON_TOOLS.map((value) => h('option', { value }))
  return h(
    'form',
    { className: 'controls search', role: 'search', onsubmit },
    [query, tool, h('datalist', { id: 'tools' }, tools), outcome, pressure],
    h('button', { id: 'find', className: 'primary' }, 'Search'),
  )
}

async function resultsOf(place: Place): Promise<Child> {
  const { query, tool, outcome, pressure } = place
  if (!query)
    return box('card', nothing('Finds past calls by meaning and keywords. Try `permission denied` or `git push`.'))
  const filters = { ...scopeOf(place), tool, outcome, pressure_level: pressure }
  const { results, notice } = await post<SearchResponse>('/search', { query, limit: RESULTS, filters })
  const calls = results.map(({ observation, count }) =>
    foundCall(
      observation,
      facts(
        count > 1 && counted(count, 'time'),
        !place.project && projectName(observation.project),
        day(observation.timestamp),
      ),
    ),
  )
  return [
    h(
      'p',
      { className: 'muted', role: 'status' },
      `${counted(calls.length, 'result')}, best first. `,
      notice && prose(notice),
    ),
    calls.length
      ? h('ol', { className: 'card list' }, calls)
      : box('card', nothing('Nothing found. Try other words, fewer filters or a longer period.')),
  ]
}

export const searchView = async (place: Place): Promise<Child> => [
  heading('h1', 'Search'),
  form(place),
  await resultsOf(place).catch(failure),
]
