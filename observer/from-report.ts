import { hash } from 'node:crypto'
import { redactChecks } from '../secrets/checks.js'
import { createRedactor } from '../secrets/redactor.js'
import { sanitiseReport } from '../secrets/sanitise.js'
import type { Call } from '../toolcall/call.js'
import type { Observation, Report } from '../toolcall/observation.js'
import { placeCall } from '../toolcall/project.js'
import { checksFrom, withChecks } from './checks/index.js'
import { observe } from './observe.js'

export type StatedReport = Report & Pick<Call, 'root'>

/** A report as it is stored: placed, redacted, and with its true outcome. Without an id, it is known by its content. */
export function observationFrom(report: StatedReport): Observation {
  const id = report.id ?? hash('sha1', JSON.stringify(report))
  const { check: _worst, checks: stated, ...call }: StatedReport & Pick<Observation, 'check'> = report
  const redactor = createRedactor()
  const observation = observe(sanitiseReport({ ...placeCall(call), id }, redactor))
  // An export brings what was read from the whole output, of which it holds only the ends.
  const { output = '', error = output } = report
  const whole = error === output ? output : `${output}\n${error}`
  return withChecks(observation, redactChecks(stated ?? checksFrom(observation, whole, report.outcome), redactor))
}
