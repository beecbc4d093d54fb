import { join } from 'node:path'
import { isInside } from '../../commands/places.js'
import { replaceFile } from '../../settings/files.js'
import type { LoadedSettings } from '../../settings/load.js'
import type { Paths } from '../../settings/paths.js'
import { readText } from '../../settings/read-text.js'
import { readState, stateFolder } from '../../settings/state-files.js'
import type { Call } from '../../toolcall/call.js'
import { type Instruction, isInForce } from '../../toolcall/instruction.js'

const fileOf = (paths: Paths) => join(stateFolder(paths), 'instructions.json')

/** Keeps the journal's active instructions where gates find them with the daemon down. */
export const saveInstructions = (paths: Paths, instructions: Instruction[]): void =>
  replaceFile(fileOf(paths), JSON.stringify(instructions.filter((each) => isInForce(each, new Date().toISOString()))))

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

/** The user's instructions for this project and for all, then those of the project's trusted file. */
export function instructionsInForce(
  { paths, loaded }: { paths: Paths; loaded: LoadedSettings },
  call: Pick<Call, 'project' | 'cwd' | 'timestamp'>,
): Instruction[] {
  const saved = savedInstructions(fileOf(paths))
  const own = saved.filter((instruction) => holdsIn(instruction, call))
  return [...own, ...(loaded.project?.instructions ?? [])].filter((instruction) =>
    isInForce(instruction, call.timestamp),
  )
}
