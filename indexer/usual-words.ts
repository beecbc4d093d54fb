// The words that people use for a command, though it does not hold them: "summary" for `git diff --stat`.
import { checksRunBy } from '../commands/checks.js'
import { headOf } from '../commands/head.js'
import { unlaunched } from '../commands/launchers.js'
import { commandsOf } from '../commands/parse.js'
import type { ToolUse } from '../toolcall/parameters.js'
import fitted from './usual-words.json' with { type: 'json' }

const MAX_COMMANDS = 12
const USUAL = 0.15
/** They say where a command runs or how its output is shown, and nothing of what it is for. */
const INCIDENTAL = /^(cd|echo|\|head|\|tail)\b/

/** Shares are written in parts of this many. */
export const PARTS = 10_000

/**
 * Written by `npm run eval -- train-words`, as "term:parts term:parts", the commonest first.
 * `all` has each term's share of all descriptions,
 * and `forms` its share of those of one form. There, `*` scales the share in `all` of a term that is not listed.
 */
export interface WordTable {
  all: string
  forms: Record<string, string>
}

/** For `go test -run X | tail`: "check tests only", "go test" and "go test -run". */
export function formsOf(call: ToolUse): string[] {
  const forms = commandsOf(call)
    .slice(0, MAX_COMMANDS)
    .flatMap((written) => {
      const command = unlaunched(written)
      const head = `${written.pipedFrom ? '|' : ''}${headOf(command).join(' ')}`
      if (INCIDENTAL.test(head)) return []
      const checks = checksRunBy(written).map(({ kind, only }) => `check ${kind} ${only.length ? 'only' : 'all'}`)
      const options = command.args.flatMap(({ value }) => /^--?[a-z][^=]*/i.exec(value) ?? [])
      return [...checks, head, ...options.map((option) => `${head} ${option}`)]
    })
  return [...new Set(forms)]
}

const sharesIn = (row: string) =>
  new Map(row.split(' ').map((pair) => [pair.split(':')[0], Number(pair.split(':')[1]) / PARTS]))

const read = ({ all, forms }: WordTable) => ({
  all: sharesIn(all),
  forms: new Map(Object.entries(forms).map(([form, row]) => [form, sharesIn(row)])),
})

let loaded: ReturnType<typeof read> | undefined

function table() {
  loaded ??= read(fitted)
  return loaded
}

const sharesOf = (form: string) => table().forms.get(form)

/** The share of all descriptions that have this term. */
export const overallShare = (term: string): number => table().all.get(term) ?? 1 / PARTS

/** The same among the descriptions of one form. */
export function shareIn(form: string, term: string): number {
  const shares = sharesOf(form)
  return shares?.get(term) ?? overallShare(term) * (shares?.get('*') ?? 1)
}

/** How much of these forms' usual words a query lacks. For `git commit && git push`, the query "commit" lacks "push". */
export function unsaid(forms: string[], terms: string[]): number {
  const usual = new Map<string | undefined, number>()
  for (const form of forms) {
    for (const [term, share] of sharesOf(form) ?? []) {
      if (share < USUAL) break
      if (term !== '*' && !terms.includes(term ?? '')) usual.set(term, Math.max(share, usual.get(term) ?? 0))
    }
  }
  return [...usual.values()].reduce((sum, share) => sum + share, 0)
}
