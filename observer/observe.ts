import { commandsOf } from '../commands/parse.js'
import type { Call } from '../toolcall/call.js'
import type { Observation, Report } from '../toolcall/observation.js'
import { commandOf, fileOf, isEdit } from '../toolcall/parameters.js'
import { withoutColours } from '../toolcall/quote.js'
import { causeOfFailure, isAnAnswer } from './errors/causes.js'
import { looksStopped, type Reading, readStop } from './errors/stops.js'
import { failureOf, isUnfinished } from './steps/index.js'

function read(report: Report): Reading & Pick<Observation, 'exit_code'> {
  const { outcome } = report
  if (outcome === 'ROLLED_BACK') return { outcome }
  const output = withoutColours(report.output ?? '').trimStart()
  const claimsSuccess = outcome === 'SUCCESS' || outcome === 'UNKNOWN'

  const stop =
    !claimsSuccess || report.blocked_by || looksStopped(report, output) ? readStop(report, output) : undefined
  if (stop) return stop
  if (!claimsSuccess) {
    const commands = commandsOf(report)
    if (isAnAnswer(output, commands)) return { outcome: 'SUCCESS' }
    const cause = failureOf(report)?.cause ?? causeOfFailure(output, commands)
    // No network lies between an edit and its file.
    return { outcome, cause: isEdit(report) && cause.kind === 'transient' ? { ...cause, kind: 'other' } : cause }
  }
  if (commandOf(report) === undefined) return { outcome }
  if (isUnfinished(output)) return { outcome: 'UNKNOWN' }
  const cause = failureOf(report)?.cause
  return cause ? { outcome: 'FAILURE', cause, ...(outcome === 'SUCCESS' && { exit_code: 0 }) } : { outcome }
}

/** From a sanitised report to what is stored. Observing an exported observation again gives the same one. */
export function observe(report: Report & Call & { id: string }): Observation {
  const { cause: _earlier, error: _error, ...stated }: Report & Observation = report
  const observation: Observation = { ...stated, ...read(report) }
  const file = fileOf(report)
  if (file === undefined) return observation
  const extension = /[^./\\]\.(\w{1,12})$/.exec(file.slice(-20))?.[1]
  return { ...observation, context: { ...report.context, file_path: file, ...(extension && { file_type: extension }) } }
}
