import { hash } from 'node:crypto'
import { sanitiseReport } from '../secrets/sanitise.js'
import type { Call } from '../toolcall/call.js'
import type { Observation, Report } from '../toolcall/observation.js'
import { placeCall } from '../toolcall/project.js'
import { observe } from './observe.js'

export type StatedReport = Report & Pick<Call, 'root'>

/** A report as it is stored: placed, redacted, and with its true outcome. Without an id, it is known by its content. */
export function observationFrom(report: StatedReport): Observation {
  const id = report.id ?? hash('sha1', JSON.stringify(report))
  return observe(sanitiseReport({ ...placeCall(report), id }))
}
