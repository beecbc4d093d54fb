import type { Explained } from '../../rules/schemas.js'
import { number } from '../../stats/text.js'
import { plural } from '../../toolcall/text.js'
import { linkTo } from '../state/place.js'
import { Prose } from './widgets.js'

const Examples = ({ label, examples = [] }: { label: string; examples?: string[] }) =>
  examples.length ? (
    <p class="examples">
      {label}
      {examples.map((example) => (
        <code>{example}</code>
      ))}
    </p>
  ) : null

interface Props {
  rule: Pick<Explained, 'checks' | 'trial' | 'examples' | 'problems'>
  /** Its trial is still to come. */
  isOnTrial?: boolean
}

/** What a rule applies to, its examples, and what it would have stopped if it was tried. */
export function RuleEffects({ rule: { checks, trial, examples, problems = [] }, isOnTrial }: Props) {
  const stopped = trial ? trial.rightly + trial.wrongly + trial.unclear : 0
  return (
    <div class="effects">
      {checks.length === 0 && <p>Nothing in it can be checked, so sessions are reminded of it.</p>}
      {checks.map((check) => (
        <p>
          Applies to <Prose text={check} />.
        </p>
      ))}
      <Examples label="Stops" examples={examples?.stops} />
      <Examples label="Allows" examples={examples?.allows} />
      {problems.map((problem) => (
        <p class="error">
          <Prose text={problem} />
        </p>
      ))}
      {isOnTrial && !trial && checks.length > 0 && <p class="muted">Trying it on the history…</p>}
      {trial && trial.calls > 0 && (
        <p>
          Of {plural(trial.calls, 'past call')} it would have stopped{' '}
          {stopped ? `${number(stopped)}, such as:` : 'none.'}
        </p>
      )}
      {trial?.stopped.map(({ id, summary }) => (
        <a class="line" href={linkTo('show', { id })}>
          <code>{summary}</code>
        </a>
      ))}
    </div>
  )
}
