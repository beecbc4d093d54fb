import { join } from 'node:path'
import { isInside } from '../../commands/places.js'
import { savedFormerIds } from '../../settings/checkouts.js'
import { replaceFile } from '../../settings/files.js'
import type { LoadedSettings } from '../../settings/load.js'
import type { Paths } from '../../settings/paths.js'
import { type FileText, MAX_FILE_BYTES, readText } from '../../settings/read-text.js'
import { readState, stateFolder } from '../../settings/state-files.js'
import { INSTRUCTION_FILE } from '../../settings/trust.js'
import type { Call } from '../../toolcall/call.js'
import { Fault } from '../../toolcall/fault.js'
import { type Instruction, isInForce } from '../../toolcall/instruction.js'
import { oneLine, quoted } from '../../toolcall/quote.js'
import { checkFault } from '../checks/given.js'
import { mayHaveLostCheck } from '../wording/read.js'
import { isOutdated } from './origin.js'

type Place = Pick<Call, 'project' | 'cwd' | 'root' | 'timestamp'>
type Stores = { paths: Paths; loaded: LoadedSettings }

const fileOf = (paths: Paths) => join(stateFolder(paths), 'instructions.json')

/** Keeps the journal's active instructions where gates find them with the daemon down. */
export function saveInstructions(paths: Paths, instructions: Instruction[]): void {
  const active = instructions.filter((each) => isInForce(each, new Date().toISOString()))
  const text = JSON.stringify(active.map(({ examples, earlier, ...rule }) => rule))
  // The gates would not read a larger file.
  if (Buffer.byteLength(text) > MAX_FILE_BYTES)
    throw new Fault('too_many', 'The rules in force would be too large to check. Retire one first.')
  replaceFile(fileOf(paths), text)
}

let latest: { text?: string; instructions: Instruction[] } = { instructions: [] }

/** The same objects while the file stays the same, so that each rule's checks are worked out once. */
function savedInstructions(file: string): Instruction[] {
  const { text } = readText(file)
  if (text !== latest.text) latest = { text, instructions: readState<Instruction[]>(file) ?? [] }
  return latest.instructions
}

/** A project that is a plain folder takes in the folders below it. */
export const holdsIn = ({ project }: Pick<Instruction, 'project'>, place: Pick<Call, 'project' | 'cwd'>): boolean =>
  project === undefined || project === place.project || isInside(place.cwd ?? '', project)

/** The top of the tree in which a rule's source file is looked for. */
export const rootFor = ({ project }: Pick<Instruction, 'project'>, { cwd = '', root = cwd }: Partial<Place>): string =>
  project && isInside(cwd, project) ? project : root

/** The user's rules for this project and for all, then those of the project's trusted file. */
function rulesFor({ paths, loaded }: Stores, call: Place): { current: Instruction[]; outdated: Instruction[] } {
  const saved = savedInstructions(fileOf(paths))
  const former = saved.every((rule) => holdsIn(rule, call)) ? [] : savedFormerIds(paths, call.cwd)
  const own = saved.filter((rule) => holdsIn(rule, call) || former.includes(rule.project ?? ''))
  const filed = (loaded.project?.instructions ?? []).filter(
    (rule) => !checkFault(rule.check) && !own.some(({ id }) => id === rule.id),
  )
  const rules = [...own, ...filed].filter((rule) => isInForce(rule, call.timestamp))
  // Many rules come from one file, and the disk is asked about it once.
  const files = new Map<string, FileText>()
  const read = (path: string) => files.get(path) ?? (files.set(path, readText(path)).get(path) as FileText)
  const outdated = rules.filter((rule: Instruction) => rule.origin && isOutdated(rule, rootFor(rule, call), read))
  return { current: outdated.length ? rules.filter((rule) => !outdated.includes(rule)) : rules, outdated }
}

export const instructionsInForce = (stores: Stores, call: Place): Instruction[] => rulesFor(stores, call).current

/** Those that would be in force, had their source lines not changed. */
export const outdatedRules = (stores: Stores, call: Place): Instruction[] => rulesFor(stores, call).outdated

/** A line for the person about each rule that looks to be in force and is not. */
export function ruleProblems(stores: Stores, call: Place): string[] {
  const { current, outdated } = rulesFor(stores, call)
  const filed = stores.loaded.project?.instructions ?? []
  const unchecked = current.filter((rule) => mayHaveLostCheck(rule) && !filed.some((one) => one === rule))
  const which =
    outdated.length > 1 ? `${outdated.length} rules are` : `The rule ${quoted(outdated[0]?.text ?? '', 120)} is`
  const files = [...new Set(outdated.map(({ origin }) => origin?.file))].join(', ')
  return [
    ...(outdated.length
      ? [`${which} no longer enforced, as ${oneLine(files)} has changed. See \`advisor rules list\`.`]
      : []),
    ...unchecked.slice(0, 1).map(({ text }) => {
      const more = unchecked.length > 1 ? ` and ${unchecked.length - 1} more are` : ' is'
      return `The rule ${quoted(text, 120)}${more} not enforced in full, as advisor now reads a check only from wording that it understands whole. See \`advisor rules list\`.`
    }),
    ...filed.flatMap(({ id, check }) => {
      const fault = checkFault(check)
      return fault ? `The rule ${oneLine(id, 64)} of ${INSTRUCTION_FILE} is not enforced: ${fault}` : []
    }),
  ]
}
