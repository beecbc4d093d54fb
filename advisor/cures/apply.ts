import { goesToBackground } from '../../commands/hangs.js'
import { isOption, optionName } from '../../commands/options.js'
import { locate } from '../../toolcall/locate.js'
import { commandOf } from '../../toolcall/parameters.js'
import type { Probes } from '../lessons/learned-state.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { FoundPart } from '../parts/part.js'
import type { Step } from '../parts/steps.js'
import type { Correction, Edit } from './cure.js'
import { hasEdit } from './edits.js'
import { type Tree, treeOf } from './on-disk.js'
import { isLiteral } from './quote.js'
import { fittedTo } from './reshape.js'
import { reroute, type Splice, spliced, splicesOf } from './splices.js'
import { placeStep } from './typed-step.js'

type Parameters = ParsedCall['call']['parameters']

/** A correction, the part of the call in hand that it is for, and all the steps of that call which get it. */
export interface Cure {
  correction: Correction
  found: FoundPart
  along: Step[]
}

/** What one correction changes in a call. A parameter that is `undefined` is left out. */
export interface Patch {
  splices: Splice[]
  parameters: Parameters
}

/** The steps that a part is about. The whole call, or its syntax, is about those that the correction fits. */
const stepsAt = ({ steps }: ParsedCall, { step }: FoundPart): Step[] => (step ? [step] : steps)

/** The files that a correction relies on: its program, its script to source, its `.env`, its folder. */
function pathsNeeded({ edits, added }: Correction, { place = '' }: FoundPart, folder: string): string[] {
  const named = (edits.some(({ type }) => type === 'first') ? [] : added).flatMap(
    (word) =>
      /^(?:(?:source|\.) |--[\w-]+=)?((?:\.\w|\.{0,2}\/)[\w./-]*|[\w./-]+\/bin\/[\w.-]+)(?: |$)/.exec(word)?.[1] ?? [],
  )
  return [
    ...named
      .filter((path) => !path.endsWith('...') && !edits.some(({ type }) => type === 'folder'))
      .map((path) => locate(path, folder)),
    ...edits.flatMap((edit) => ('route' in edit ? locate(edit.route, edit.type === 'path' ? place : folder) : [])),
  ]
}

/** Whether the disk and the PATH, as far as they can be seen, have all that the corrected call needs. */
function isAvailable(
  correction: Correction,
  found: FoundPart,
  folder: string,
  { pathExists, hasProgram }: Probes,
): boolean {
  const { program, added, edits } = correction
  const isOnPath =
    !added.includes(program) || edits.some(({ type }) => type === 'setup') || (hasProgram?.(program) ?? true)
  return (
    isOnPath &&
    pathsNeeded(correction, found, folder).every((path) => !path.startsWith('/') || (pathExists?.(path) ?? true))
  )
}

function stepSplices({ correction, found, along }: Cure, parsed: ParsedCall, step: Step, source: string, tree: Tree) {
  const { edits, folder, options } = correction
  const placed = placeStep(parsed, step, source)
  if (!placed || (folder !== undefined && parsed.name(step.folder) !== folder)) return undefined
  if (options && placed.words.some(({ value }) => isOption(value) && !options.includes(optionName(value))))
    return undefined
  const fitted = (one: Step) => edits.flatMap((edit) => fittedTo(edit, parsed, one, tree))
  // Two steps that need two packages' folders cannot share one `cd`.
  const packageOf = (one: Step) => fitted(one).find((edit) => edit.type === 'folder')?.name
  const together = hasEdit(edits, 'folder') ? along.filter((one) => packageOf(one) === packageOf(step)) : along
  const splices = fitted(step).map((edit) => splicesOf(edit, { source, parsed, step, placed, found, along: together }))
  return splices.every((some) => some !== undefined) ? splices.flat() : undefined
}

function parameterSet(edit: Edit, { word }: FoundPart, written: Parameters): Parameters | undefined {
  if (edit.type === 'parameter') return { [edit.name]: edit.value }
  const name = Object.keys(written).find((key) => written[key] === word)
  return edit.type === 'path' && name && word ? { [name]: reroute(word, edit.route) } : undefined
}

/** A correction as it applies to one part of a call. `written` is that call's input with nothing taken out. */
export function patchOf(cure: Cure, parsed: ParsedCall, written: Parameters, probes: Probes): Patch | undefined {
  const { correction, found } = cure
  const { edits } = correction
  const leadsElsewhere = (edit: Edit) =>
    edit.type === 'path' && parsed.name(locate(edit.route, found.place)) !== edit.name
  if (edits.some(leadsElsewhere) || (edits[0]?.type === 'quote' && !isLiteral(found, probes))) return undefined
  const source = commandOf({ tool: parsed.call.tool, parameters: written })
  if (source === undefined) {
    const sets = edits.map((edit) => parameterSet(edit, found, written))
    const fits = sets.every(Boolean) && isAvailable(correction, found, '.', probes)
    return fits ? { splices: [], parameters: Object.assign({}, ...sets) } : undefined
  }
  // With its `&`, a step would end the background job at once.
  if (hasEdit(edits, 'parameter') && found.step && goesToBackground(parsed.call, found.step.command)) return undefined
  const splices = stepsAt(parsed, found)
    .filter((step) => found.step || found.type === 'syntax' || step.head[0] === found.owner)
    .filter((step) => isAvailable(correction, found, step.folder, probes))
    .flatMap((step) => stepSplices(cure, parsed, step, source, treeOf(parsed, probes)) ?? [])
  const parameters = edits.flatMap((edit) => (edit.type === 'parameter' ? [[edit.name, edit.value]] : []))
  return splices.length || parameters.length ? { splices, parameters: Object.fromEntries(parameters) } : undefined
}

/** The input with its patches made, and all else as it was. */
export function patched(written: Parameters, patches: Patch[]): Parameters {
  const splices = patches.flatMap((patch) => patch.splices)
  const command = splices.length ? { command: spliced(String(written.command), splices) } : {}
  const all: Parameters = Object.assign({ ...written }, ...patches.map(({ parameters }) => parameters), command)
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined))
}
