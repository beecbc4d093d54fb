import type { CheckResult, StepCheck } from '../toolcall/check.js'
import type { Redactor } from './redactor.js'

/** A test's title can hold a secret, such as a parameter's value, and so can a linter's message. */
export function redactChecks<Check extends CheckResult & Partial<StepCheck>>(
  checks: Check[],
  { clean }: Redactor,
): Check[] {
  return checks.map((check) => ({
    ...check,
    failing: check.failing.map(clean),
    ...(check.name && { name: clean(check.name) }),
    ...(check.messages && {
      messages: Object.fromEntries(Object.entries(check.messages).map(([code, text]) => [clean(code), clean(text)])),
    }),
  }))
}
