import { isDeepStrictEqual } from 'node:util'
import type { Fix } from '../../toolcall/assessment.js'
import type { Call } from '../../toolcall/call.js'
import { isSafeFix } from '../cures/guard.js'
import type { Probes } from '../lessons/learned-state.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { FoundPart } from '../parts/part.js'
import { patched, patchOf } from './apply.js'
import type { Correction, Edit } from './remedy.js'

/** A correction, and the part of the call in hand that it is for. */
export interface Cure {
  correction: Correction
  found: FoundPart
}

/** Permission rules judge only a rewritten call, so a rewrite keeps program, subcommand, options and paths. */
const keepsMeaning = (edit: Edit): boolean =>
  edit.type === 'quote' || (edit.type === 'parameter' && edit.name === 'limit' && edit.value !== undefined)

/** The call with every cure made. `written` is its input with no secret taken out and nothing cut. */
export function fixFor(
  parsed: ParsedCall,
  written: Call['parameters'],
  cures: Cure[],
  probes: Probes,
): Fix | undefined {
  const made = cures.flatMap(({ correction, found }) => {
    const patch = patchOf(correction, parsed, found, written, probes)
    return patch ? [{ patch, correction }] : []
  })
  const parameters = patched(
    written,
    made.map(({ patch }) => patch),
  )
  if (isDeepStrictEqual(parameters, written) || !isSafeFix({ ...parsed.call, parameters: written }, parameters))
    return undefined
  return {
    parameters,
    action: made.every(({ correction }) => correction.edits.every(keepsMeaning)) ? 'rewrite' : 'pause',
    evidence: [...new Set(made.flatMap(({ correction }) => correction.evidence))],
  }
}
