import { counted, number } from '../../stats/text.js'
import type { SearchResponse, SearchResult } from '../../toolcall/search.js'
import { post } from '../api.js'
import { day } from '../format.js'
import { CallRow } from '../parts/call.js'
import { useScopeName } from '../parts/header.js'
import { Paged } from '../parts/pager.js'
import { SearchForm } from '../parts/search-form.js'
import { Facts, Loaded, Nothing, PageHead, Progress, Prose } from '../parts/widgets.js'
import { useData } from '../state/data.js'
import { linkTo, offsetOf, type Place, scopeOf } from '../state/place.js'
import { useProjectName } from '../state/projects.js'

const PAGE = 25

function Result({ result: { id, observation, count, fixed_by } }: { result: SearchResult }) {
  const aside = <Facts items={[useProjectName()(observation.project), day(observation.timestamp)]} />
  return (
    <CallRow call={{ observation }} aside={aside}>
      {fixed_by && (
        <p class="beneath remedy">
          What worked:{' '}
          <a href={linkTo('show', { id: fixed_by.id })}>
            <code>{fixed_by.remedy}</code>
          </a>
        </p>
      )}
      {count > 1 && (
        <p class="beneath">
          <a href={linkTo('show', { id })}>{counted(count - 1, 'more identical call')}</a>
        </p>
      )}
    </CallRow>
  )
}

function summaryOf({ results, more, no_match }: SearchResponse, offset: number): string {
  const matches = results.filter(({ match }) => match).length
  if (no_match && !offset) return no_match
  if (!matches) return offset ? 'No more matches.' : 'No match.'
  const count = offset + matches
  return `${more && matches === results.length ? 'At least ' : ''}${number(count)} ${count > 1 ? 'matches, best first' : 'match'}.`
}

function Results({ place }: { place: Place }) {
  const { query, tool, outcome, pressure } = place
  const page = { offset: offsetOf(place), limit: PAGE }
  const filters = () => ({ ...scopeOf(place), tool, outcome, pressure_level: pressure })
  const found = useData(() => post<SearchResponse>('/search', { query, ...page, filters: filters() }), location.hash)
  return (
    <Loaded from={found} waiting="Searching…">
      {(response) => {
        const { results, more, notice } = response
        const rows = (match: boolean) =>
          results.filter((one) => one.match === match).map((result) => <Result key={result.id} result={result} />)
        const [matches, guesses] = [rows(true), rows(false)]
        return (
          <>
            {found.loading ? (
              <Progress>Searching…</Progress>
            ) : (
              <p role="status">
                <b>{summaryOf(response, page.offset)}</b> <span class="muted">{notice && <Prose text={notice} />}</span>
              </p>
            )}
            <Paged
              paging={{ ...page, more, shown: results.length }}
              empty="Try other words, fewer filters or a longer period."
            >
              {matches.length > 0 && (
                <ol class="card list" aria-label="Matches">
                  {matches}
                </ol>
              )}
              {guesses.length > 0 && (
                <ol class="card list guesses" aria-label="Nearest guesses">
                  <li class="divider">Nearest guesses, which may have nothing to do with your search</li>
                  {guesses}
                </ol>
              )}
            </Paged>
          </>
        )
      }}
    </Loaded>
  )
}

export const SearchView = ({ place }: { place: Place }) => (
  <>
    <PageHead title="Search" about={useScopeName(place)} />
    <SearchForm place={place} />
    {place.query ? (
      <Results place={place} />
    ) : (
      <div class="card">
        <Nothing text="Finds past calls by meaning and keywords. Try `permission denied` or `how do I run the tests`." />
      </div>
    )}
  </>
)
