// Proposals come in three stages, as going through a long history can take a minute: those that need no look at it,
// the trial of each, and those that come from it.
import { useEffect, useState } from 'preact/hooks'
import type { Consolidation, Suggestion, Trial } from '../../rules/schemas.js'
import { get, getInBackground } from '../api.js'
import { type Loadable, useData } from './data.js'

const MAX_PROPOSALS = 200

export interface Proposals extends Consolidation {
  /** Trials and further proposals are still to come. */
  isPartial: boolean
  /** Why they will not come. */
  error?: Error
}

const isFromHistory = ({ source }: Suggestion): boolean => source === 'lesson' || source === 'transcript'

/** Loaded once for a visit: no action on the page is worth that wait again. */
function useWhole(project: string | undefined) {
  const [whole, setWhole] = useState<{ data?: Consolidation; error?: Error }>({})
  useEffect(() => {
    const leaving = new AbortController()
    getInBackground<Consolidation>('/rules', { project, limit: MAX_PROPOSALS }, leaving.signal).then(
      (data) => setWhole({ data }),
      (error) => leaving.signal.aborted || setWhole({ error }),
    )
    return () => leaving.abort()
  }, [])
  return whole
}

/** One after the other, from the top. A trial that fails is `undefined`. */
function useTrials(proposals: Suggestion[]): Map<string, Trial | undefined> {
  const [trials, setTrials] = useState(new Map<string, Trial | undefined>())
  const next = proposals.find(({ id, checks }) => checks.length && !trials.has(id))?.id
  useEffect(() => {
    if (!next) return undefined
    const leaving = new AbortController()
    getInBackground<Trial>(`/rules/${encodeURIComponent(next)}/trial`, {}, leaving.signal)
      .catch(() => undefined)
      .then((trial) => leaving.signal.aborted || setTrials((last) => new Map(last).set(next, trial)))
    return () => leaving.abort()
  }, [next])
  return trials
}

/** For one project: the component that uses it is keyed by that. */
export function useProposals(project: string | undefined): Loadable<Proposals> {
  const first = useData(() => get<Consolidation>('/rules', { project, limit: MAX_PROPOSALS, trials: 'false' }), 'first')
  const { data: whole, error } = useWhole(project)
  const trials = useTrials(whole ? [] : (first.data?.suggestions ?? []))
  if (!first.data) return { ...first, data: undefined }

  const known = new Set(first.data.suggestions.map(({ id }) => id))
  const trialOf = (id: string) => whole?.suggestions.find((one) => one.id === id)?.trial ?? trials.get(id)
  const suggestions = [
    ...first.data.suggestions.map((one) => ({ ...one, trial: trialOf(one.id) })),
    ...(whole?.suggestions.filter((one) => isFromHistory(one) && !known.has(one.id)) ?? []),
  ]
  return {
    ...first,
    data: { ...first.data, more: (whole ?? first.data).more, suggestions, isPartial: !whole && !error, error },
  }
}
