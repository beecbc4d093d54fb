import { isDeepStrictEqual } from 'node:util'
import type { Fix } from '../../toolcall/assessment.js'
import type { Call } from '../../toolcall/call.js'
import type { Probes } from '../lessons/learned-state.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { type Cure, type Patch, patched, patchOf } from './apply.js'
import type { Edit } from './cure.js'
import { hasBlank, hasEdit } from './edits.js'
import { evidentCure, type Site } from './evident.js'
import { isSafeFix, keepsTarget } from './guard.js'
import { setupCommand } from './typed-step.js'

/** With more changes than this, judging the corrected call would keep the hook waiting. */
const MAX_SPLICES = 400

/** Permission rules judge only a rewritten call, so a rewrite keeps program, subcommand, options and paths. */
const keepsMeaning = (edit: Edit): boolean =>
  edit.type === 'quote' || (edit.type === 'parameter' && edit.name === 'limit' && edit.value !== undefined)

/** A cure for one part of the call. With a `patch`, it is one that no edit describes. */
export type Mending = Omit<Cure, 'along'> & { patch?: Patch }

/** The cure that a lesson's error shows by itself, for the call in hand. */
export function evidentMending(site: Site): Mending[] {
  const made = evidentCure(site.lesson)?.make?.(site)
  if (!made) return []
  const correction = { edits: Array.isArray(made) ? made : [], program: '', added: [], evidence: [] }
  const patch = Array.isArray(made) ? undefined : { splices: [], parameters: {}, ...made }
  return [{ correction, found: site.found, patch }]
}

/** A step that is put in front also runs under what earlier calls have exported, such as another database. */
function inItsShell({ call, exported }: ParsedCall, parameters: Call['parameters']): Call {
  const setup = exported.map(setupCommand)
  return { ...call, parameters: { ...parameters, command: [...setup, parameters.command].join('\n') } }
}

/** The call with every cure made. `written` is its input with no secret taken out and nothing cut. */
export function fixFor(
  parsed: ParsedCall,
  written: Call['parameters'],
  cures: Mending[],
  probes: Probes,
): Fix | undefined {
  const made = cures.flatMap(({ correction, found, patch: given }) => {
    const alike = cures.filter((other) => isDeepStrictEqual(other.correction.edits, correction.edits))
    const along = parsed.steps.filter((step) => alike.some((other) => other.found.step === step))
    const patch = given ?? patchOf({ correction, found, along }, parsed, written, probes)
    return patch ? [{ patch, correction }] : []
  })
  if (made.some(({ correction }) => hasBlank(correction.edits))) return undefined
  if (made.flatMap(({ patch }) => patch.splices).length > MAX_SPLICES) return undefined
  const parameters = patched(
    written,
    made.map(({ patch }) => patch),
  )
  if (isDeepStrictEqual(parameters, written) || !isSafeFix({ ...parsed.call, parameters: written }, parameters))
    return undefined
  const addsStep = made.some(({ correction }) => hasEdit(correction.edits, 'first'))
  if (addsStep && !keepsTarget(inItsShell(parsed, written), inItsShell(parsed, parameters))) return undefined
  return {
    parameters,
    action: made.every(({ correction }) => correction.edits.length > 0 && correction.edits.every(keepsMeaning))
      ? 'rewrite'
      : 'pause',
    evidence: [...new Set(made.flatMap(({ correction }) => correction.evidence))],
  }
}
