import { useState } from 'preact/hooks'
import { number } from '../../stats/text.js'
import type { Observation } from '../../toolcall/observation.js'
import { commandOf } from '../../toolcall/parameters.js'
import type { SearchResponse, SearchResult } from '../../toolcall/search.js'
import { plural } from '../../toolcall/text.js'
import { post } from '../api.js'
import { excerptOf } from '../excerpt.js'
import { day } from '../format.js'
import { CallRow, lineOf, parametersOf } from '../parts/call.js'
import { useScopeName } from '../parts/header.js'
import { Paged } from '../parts/pager.js'
import { SearchForm } from '../parts/search-form.js'
import { EmptyCard, Facts, Loaded, PageHead, Progress, Prose } from '../parts/widgets.js'
import { useData } from '../state/data.js'
import { filtersOf, linkTo, offsetOf, type Place, scopeOf } from '../state/place.js'
import { useProjectName } from '../state/projects.js'

const PAGE = 25

/** About as much of a call's line and its cause as fits a row. */
const IN_SIGHT = 80

/** Where the query was found, if that is not in the row itself. */
function Matched({ observation, query = '' }: { observation: Observation; query?: string }) {
  const shown = [lineOf(observation), observation.cause?.message ?? '']
    .map((text) => text.slice(0, IN_SIGHT))
    .join('\n')
  const inOutput = excerptOf(observation.output ?? '', query, shown)
  const pieces = inOutput ?? excerptOf(commandOf(observation) ?? parametersOf(observation), query, shown)
  return pieces ? (
    <p class="beneath excerpt">
      In its {inOutput ? 'output' : 'input'}:{' '}
      <code>{pieces.map((piece, index) => (index % 2 ? <mark>{piece}</mark> : piece))}</code>
    </p>
  ) : null
}

function Result({ result, place }: { result: SearchResult; place: Place }) {
  const { id, observation, match, count, fixed_by } = result
  const { query, pressure, check, failing } = place
  const aside = <Facts items={[useProjectName()(observation.project), day(observation.timestamp)]} />
  return (
    <CallRow call={{ observation }} aside={aside}>
      {match && <Matched observation={observation} query={query} />}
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
          <a href={linkTo('show', { id, pressure, check, failing })}>{plural(count - 1, 'more identical call')}</a>
        </p>
      )}
    </CallRow>
  )
}

function summaryOf({ matches, more_matches, no_match }: SearchResponse, query?: string): string {
  if (!matches) return no_match ?? 'No match.'
  const order = query ? 'best' : 'latest'
  return `${more_matches ? 'At least ' : ''}${number(matches)} ${matches > 1 ? `matches, ${order} first` : 'match'}.`
}

/** `round` counts the searches for the same words. */
function Results({ place, round }: { place: Place; round: number }) {
  const { query } = place
  const page = { offset: offsetOf(place), limit: PAGE }
  const request = () => ({ query, ...page, count_all: true, filters: { ...scopeOf(place), ...filtersOf(place) } })
  const found = useData(() => post<SearchResponse>('/search', request()), `${round} ${location.hash}`)
  return (
    <Loaded from={found} waiting="Searching…">
      {(response) => {
        const { results, more, notice } = response
        const rows = (match: boolean) =>
          results
            .filter((one) => one.match === match)
            .map((result) => <Result key={result.id} result={result} place={place} />)
        const [matches, guesses] = [rows(true), rows(false)]
        return (
          <>
            {found.loading ? (
              <Progress>Searching…</Progress>
            ) : (
              <p role="status">
                <b>{summaryOf(response, query)}</b> <span class="muted">{notice && <Prose text={notice} />}</span>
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

export function SearchView({ place }: { place: Place }) {
  const [round, setRound] = useState(0)
  return (
    <>
      <PageHead title="Search" about={useScopeName(place)} />
      <SearchForm place={place} onRepeat={() => setRound(round + 1)} />
      {place.query || place.check || place.failing ? (
        <Results place={place} round={round} />
      ) : (
        <EmptyCard text="Finds past calls by meaning, keywords and punctuation. Try `permission denied`, `2>&1` or `how do I run the tests`, or only a check's state." />
      )}
    </>
  )
}
