// Counts which words agents describe each form of command with, for indexer/usual-words.json.
import { formsOf, PARTS, type WordTable } from '../indexer/usual-words.js'
import { queryTerms } from '../indexer/words.js'
import type { History } from './history.js'

/** A larger project counts as this many calls. */
const CALLS_PER_PROJECT = 1000
/** What fewer projects have is their own, and is left out. */
const MIN_PROJECTS = 3
/** A form starts out with this many average descriptions, so that a rare one says little. */
const PRIOR = 8
/** A word is listed for a form where it is this many times as common as it would be taken to be. */
const MIN_LIFT = 3
const MIN_SHARE = 0.01

class Counts {
  readonly #counts = new Map<string, { weight: number; projects: Set<string> }>()

  add(key: string, weight: number, project: string): void {
    const count = this.#counts.get(key) ?? { weight: 0, projects: new Set() }
    this.#counts.set(key, { weight: count.weight + weight, projects: count.projects.add(project) })
  }

  /** The heaviest first. */
  shared(): [string, number][] {
    return [...this.#counts]
      .flatMap(([key, { weight, projects }]): [string, number][] =>
        projects.size < MIN_PROJECTS ? [] : [[key, weight]],
      )
      .sort((a, b) => b[1] - a[1])
  }
}

const row = (shares: [string, number][]) =>
  shares.map(([term, share]) => `${term}:${Math.round(share * PARTS)}`).join(' ')

export function fitWords(histories: Iterable<History>): WordTable {
  const [terms, forms, termsByForm] = [new Counts(), new Counts(), new Map<string, Counts>()]
  let total = 0
  for (const { project, calls } of histories) {
    const described = calls.filter(({ input }) => input.command && input.description)
    const weight = Math.min(1, CALLS_PER_PROJECT / described.length)
    for (const { tool, input } of described) {
      const said = queryTerms(String(input.description)).filter((term) => /^[a-z]+$/.test(term))
      const own = formsOf({ tool, parameters: input })
      // One description is shared out among the commands of its line.
      const part = weight / Math.max(1, own.filter((form) => !form.includes(' -')).length)
      total += weight
      for (const term of said) terms.add(term, weight, project)
      for (const form of own) {
        const counts = termsByForm.get(form) ?? new Counts()
        termsByForm.set(form, counts)
        forms.add(form, part, project)
        for (const term of said) counts.add(term, part, project)
      }
    }
  }

  const all = new Map(terms.shared().map(([term, weight]) => [term, weight / total]))
  const rows = forms.shared().map(([form, calls]) => {
    const rest = PRIOR / (calls + PRIOR)
    const expected = (term: string) => rest * (all.get(term) ?? 0)
    const listed = (termsByForm.get(form)?.shared() ?? [])
      .map(([term, weight]): [string, number] => [term, weight / (calls + PRIOR) + expected(term)])
      .filter(([term, share]) => share >= MIN_SHARE && share >= MIN_LIFT * expected(term))
    return listed.length ? [[form, row([['*', Math.max(rest, 0.2)], ...listed])]] : []
  })
  return { all: row([...all].filter(([, share]) => share > 2 / PARTS)), forms: Object.fromEntries(rows.flat().sort()) }
}
