import type { Call } from '../toolcall/call.js'
import type { Observation, Report } from '../toolcall/observation.js'

/** From a sanitised report to what is stored. Observing an exported observation again gives the same one. */
export function observe(report: Report & Call & { id: string }): Observation {
  return report
}
