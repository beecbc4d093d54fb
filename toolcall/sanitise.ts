import type { Proposal } from './call.js'
import type { Report } from './observation.js'
import { redact } from './redact.js'

/** The call as it may be stored: without secrets, and with excerpts in place of file contents. Idempotent. */
export function sanitiseCall<Stated extends Proposal>(call: Stated): Stated {
  return { ...call, parameters: JSON.parse(redact(JSON.stringify(call.parameters))) }
}

/** The same for a finished call. `error` becomes `output`, which keeps its start and its end. Idempotent. */
export function sanitiseReport<Stated extends Report>(report: Stated): Stated {
  return { ...sanitiseCall(report), error: undefined, output: redact(report.output ?? report.error ?? '') }
}
