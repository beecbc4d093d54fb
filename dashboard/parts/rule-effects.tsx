import type { Explained } from '../../rules/schemas.js'
import { counted, number } from '../../stats/text.js'
import { linkTo } from '../state/place.js'
import { Prose } from './widgets.js'

/** What a rule applies to, and what it would have stopped if it was tried. */
export function RuleEffects({ rule: { checks, trial } }: { rule: Pick<Explained, 'checks' | 'trial'> }) {
  const stopped = trial ? trial.rightly + trial.wrongly + trial.unclear : 0
  return (
    <div class="effects">
      {checks.length === 0 && <p>Nothing in it can be checked, so sessions are reminded of it.</p>}
      {checks.map((check) => (
        <p>
          Applies to <Prose text={check} />.
        </p>
      ))}
      {trial && trial.calls > 0 && (
        <p>
          Of {counted(trial.calls, 'past call')} it would have stopped{' '}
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
