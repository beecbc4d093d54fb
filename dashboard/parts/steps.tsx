import type { CallStep, StoredCall } from '../../stats/schema.js'
import { number } from '../../stats/text.js'
import type { CheckResult, CheckState, StepCheck } from '../../toolcall/check.js'
import { linkTo } from '../state/place.js'
import { Badge, type Tone } from './widgets.js'

const KINDS: Record<CheckResult['kind'], string> = { test: 'Tests', lint: 'Lint', types: 'Types', build: 'Build' }

export const CHECK_WORDS: Record<CheckState, [words: string, tone: Tone]> = {
  red: ['red', 'bad'],
  broken: ['could not run', 'warn'],
  empty: ['found nothing to run', 'warn'],
  skipped: ['all skipped', 'warn'],
  unknown: ['result not seen', 'plain'],
  green: ['green', 'good'],
}

const OUTCOMES: Record<CallStep['outcome'], [words: string, tone: Tone]> = {
  worked: ['Worked', 'good'],
  failed: ['Failed', 'bad'],
  'not-reached': ['Not reached', 'plain'],
  unknown: ['Unknown', 'plain'],
}

export function CheckBadge({ check: { kind, state } }: { check: CheckResult }) {
  const [words, tone] = CHECK_WORDS[state]
  return <Badge tone={tone}>{`${KINDS[kind]}: ${words}`}</Badge>
}

/** `Step 2 of 3 failed`, where one did. */
export function failedStepOf({ steps = [] }: StoredCall): string | undefined {
  const place = steps.findIndex(({ outcome }) => outcome === 'failed')
  return place < 0 ? undefined : `Step ${place + 1} of ${steps.length} failed`
}

/** A check's state, and what failed in it. Each name leads to the other runs in which it failed. */
function Check({ check }: { check: StepCheck }) {
  const { failing, failures = 0, among } = check
  return (
    <div class="check">
      <CheckBadge check={check} />
      {among !== undefined && (
        <span class="muted">one of {among} checks failed, and the output does not say which</span>
      )}
      {failing.map((name) => (
        <a href={linkTo('search', { failing: name })}>
          <code>{name}</code>
        </a>
      ))}
      {failures > failing.length && check.kind === 'test' && (
        <span class="muted">{number(failures)} failed in all</span>
      )}
    </div>
  )
}

function outcomeOf({ outcome, basis }: CallStep, checks: StepCheck[]): [words: string, tone: Tone] {
  // Where a check's exit status was lost, its state tells how it ended.
  if (checks.length && (outcome === 'unknown' || basis === 'silence')) return ['Ran', 'plain']
  return basis === 'silence' ? ['No error seen', 'plain'] : OUTCOMES[outcome]
}

function Step({ step, checks }: { step: CallStep; checks: StepCheck[] }) {
  const { text, joiner, index, nested, cause } = step
  const [words, tone] = outcomeOf(step, checks)
  return (
    <li>
      <Badge tone={tone}>{words}</Badge>
      <div class={nested ? 'nested' : undefined}>
        <code>
          {index > 0 && !nested && joiner !== ';' && <span class="muted">{joiner} </span>}
          {text}
        </code>
        {cause?.message && <div class="cause">{cause.message}</div>}
        {checks.map((check) => (
          <Check check={check} />
        ))}
      </div>
    </li>
  )
}

/** Each command of a shell line with what became of it, or only the check of a single command. */
export function Steps({ call: { observation, steps = [] } }: { call: StoredCall }) {
  const checks = observation?.checks ?? []
  const apart = checks.filter((check) => !steps.some(({ index }) => index === check.step))
  return (
    <>
      {steps.length > 0 && (
        <div>
          <div class="label">Steps</div>
          <ol class="steps" aria-label="Steps">
            {steps.map((step) => (
              <Step step={step} checks={checks.filter((check) => check.step === step.index)} />
            ))}
          </ol>
        </div>
      )}
      {apart.map((check) => (
        <Check check={check} />
      ))}
    </>
  )
}
