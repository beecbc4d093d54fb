import { hash } from 'node:crypto'
import { redactChecks } from '../secrets/checks.js'
import { createRedactor } from '../secrets/redactor.js'
import { sanitiseReport } from '../secrets/sanitise.js'
import type { Call } from '../toolcall/call.js'
import type { Observation, Report } from '../toolcall/observation.js'
import { commandOf } from '../toolcall/parameters.js'
import { placeCall } from '../toolcall/project.js'
import { checksFrom, withChecks } from './checks/index.js'
import { observe } from './observe.js'

export type StatedReport = Report & Pick<Call, 'root'>

/** Redacted and placed, but not yet observed. */
export type RedactedReport = Report & Call & { id: string }

/** A report without secrets and with its output cut. Where that changes the output, its checks are first read from the whole. */
export function cleanReport<Stated extends Report>(report: Stated): Stated {
  const redactor = createRedactor()
  const clean = sanitiseReport(report, redactor)
  const { output = '', error = output } = report
  const whole = error === output ? output : `${output}\n${error}`
  if (!report.checks && (whole === clean.output || commandOf(clean) === undefined)) return clean
  // An export, or a hook's delivery, brings the checks that were read then.
  return { ...clean, checks: redactChecks(report.checks ?? checksFrom({ ...clean, output: whole }), redactor) }
}

/** The first half of `observationFrom`. Without an id, a report is known by its content. */
export const redactedFrom = (report: StatedReport): RedactedReport =>
  cleanReport({ ...placeCall(report), id: report.id ?? hash('sha1', JSON.stringify(report)) })

/** The second half, which an import runs in another process. */
export const observeRedacted = (report: RedactedReport): Observation =>
  withChecks(observe({ ...report, checks: report.checks ?? redactChecks(checksFrom(report), createRedactor()) }))

/** A report as it is stored: placed, redacted, and with its true outcome. */
export const observationFrom = (report: StatedReport): Observation => observeRedacted(redactedFrom(report))
