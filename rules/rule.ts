import { redact } from '../secrets/redact.js'
import { digest } from '../settings/state-files.js'
import { Fault } from '../toolcall/fault.js'
import {
  type Examples,
  type GivenCheck,
  givenCheckSchema,
  type Instruction,
  type RuleSource,
  type StatedRule,
} from '../toolcall/instruction.js'
import { HOUR_MS } from '../toolcall/time.js'
import { checkFault } from './checks/given.js'
import { exampleFaults } from './examples.js'
import { LOW_HOURS, persistenceOf } from './wording/persistence.js'
import { mayHaveLostCheck } from './wording/read.js'

const ID_LENGTH = 6

/** A hash of all that decides what the rule stops, so that `rules accept ID` accepts exactly what was shown. */
export function idOf({ text, project, check, folder, origin }: StatedRule): string {
  // A rule that is read from a file has those lines as its text.
  const details = [check, folder, check && origin && [origin.file, ...origin.digests]].filter(Boolean)
  return digest([`${project} ${text}`, ...details.map((one) => JSON.stringify(one))].join('\n')).slice(0, ID_LENGTH)
}

/** Without empty lists and in the schema's order, so that equal checks have equal ids. */
export const tidied = (check: GivenCheck): GivenCheck =>
  Object.fromEntries(
    givenCheckSchema
      .keyof()
      .options.flatMap((name) => ([check[name] || []].flat().length ? [[name, check[name]]] : [])),
  )

/** A rule against API keys has examples that look like keys. They are tested, but not stored. */
function storable({ stops, allows }: Examples): Examples {
  const isClean = (example: string) => redact(example) === example
  return { stops: stops.filter(isClean), allows: allows.filter(isClean) }
}

/** A rule as it is stored, in force from now. Throws a fault if its check could not work, or gets an example wrong. */
export function ruleFrom(stated: StatedRule, source: RuleSource = 'person'): Instruction {
  const check = stated.check && tidied(stated.check)
  const fault = checkFault(check)
  if (fault) throw new Fault('bad_pattern', fault)
  const text = redact(stated.text)
  const { project, examples, origin, folder, persistence = persistenceOf(text, check) } = stated
  if (check?.ask && persistence !== 'MEDIUM')
    throw new Fault('bad_pattern', `A rule that asks cannot also be ${persistence}. Leave out one of the two.`)
  const faults = exampleFaults({ text, check, folder, examples })
  if (faults.length) throw new Fault('bad_example', faults.slice(0, 3).join(' '))
  const now = Date.now()
  return {
    id: idOf({ text, project, check, folder, origin }),
    text,
    persistence,
    active: true,
    project,
    check,
    examples: examples && storable(examples),
    origin,
    folder,
    unchecked: mayHaveLostCheck({ text, check }) || undefined,
    source: source === 'person' ? undefined : source,
    created: new Date(now).toISOString(),
    expires: persistence === 'LOW' ? new Date(now + LOW_HOURS * HOUR_MS).toISOString() : undefined,
  }
}
