import type { CheckResult, StepCheck } from '../toolcall/check.js'
import type { Redactor } from './redactor.js'
import { withoutRandomWords } from './sanitise.js'

/** A test's title can hold a secret, such as a parameter's value, and so can a linter's message. */
export function redactChecks<Check extends CheckResult & Partial<StepCheck>>(
  checks: Check[],
  redactor: Redactor,
): Check[] {
  const clean = (text: string) => withoutRandomWords(redactor.clean(text), {})
  return checks.map((check) => ({
    ...check,
    failing: check.failing.map(clean),
    ...(check.name && { name: clean(check.name) }),
    ...(check.messages && {
      messages: Object.fromEntries(Object.entries(check.messages).map(([code, text]) => [clean(code), clean(text)])),
    }),
  }))
}
