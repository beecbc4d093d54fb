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

/**
 * A report without secrets and with its output cut, once its checks have been read from the whole of it.
 * An export, or a hook's delivery, brings the checks that were read then.
 */
export function cleanReport<Stated extends Report>(report: Stated): Stated {
  const redactor = createRedactor()
  const clean = sanitiseReport(report, redactor)
  const { output = '', error = output } = report
  const whole = error === output ? output : `${output}\n${error}`
  const checks = report.checks ?? checksFrom(whole === clean.output ? clean : { ...clean, output: whole })
  return checks.length ? { ...clean, checks: redactChecks(checks, redactor) } : clean
}

/** A report as it is stored: placed, redacted, and with its true outcome. Without an id, it is known by its content. */
export function observationFrom(report: StatedReport): Observation {
  const id = report.id ?? hash('sha1', JSON.stringify(report))
  return withChecks(observe(cleanReport({ ...placeCall(report), id })))
}
