import { LOW_HOURS, persistenceOf } from '../instructions/wording/persistence.js'
import { digest } from '../settings/state-files.js'
import { Fault } from '../toolcall/fault.js'
import { type Instruction, isInForce } from '../toolcall/instruction.js'
import { redact } from '../toolcall/redact.js'
import type { Daemon } from './daemon.js'
import { journaledInstructions } from './governance.js'

/** Every call is held against each of them. */
const MAX_IN_FORCE = 200
const ID_LENGTH = 6

type Stated = Pick<Instruction, 'text' | 'project'> & Partial<Pick<Instruction, 'persistence'>>

export function addInstruction(daemon: Daemon, stated: Stated): Instruction {
  const at = new Date().toISOString()
  const text = redact(stated.text)
  const id = digest(`${stated.project} ${text}`).slice(0, ID_LENGTH)
  if (journaledInstructions(daemon).filter((other) => other.id !== id && isInForce(other, at)).length >= MAX_IN_FORCE) {
    throw new Fault('too_many', `${MAX_IN_FORCE} instructions are in force, which is the limit. Retire one first.`)
  }
  const { persistence = persistenceOf(text), project } = stated
  const expires = persistence === 'LOW' ? new Date(Date.parse(at) + LOW_HOURS * 3_600_000).toISOString() : undefined
  const data = { id, text, persistence, active: true, project, created: at, expires }
  daemon.append([{ type: 'instruction', at, data }])
  return data
}

export function retireInstruction(daemon: Daemon, id: string): Instruction {
  const found = journaledInstructions(daemon).find((instruction) => instruction.id === id)
  if (!found) throw new Fault('not_found', 'No instruction has this id. `advisor instructions` lists them.', 404)
  const data = { ...found, active: false }
  if (found.active) daemon.append([{ type: 'instruction', at: new Date().toISOString(), data }])
  return data
}
