import { redact } from '../secrets/redact.js'
import { digest } from '../settings/state-files.js'
import {
  type GivenCheck,
  givenCheckSchema,
  type Instruction,
  type RuleSource,
  type StatedRule,
} from '../toolcall/instruction.js'
import { validateCheck } from './checks/given.js'
import { LOW_HOURS, persistenceOf } from './wording/persistence.js'

const ID_LENGTH = 6

/** From all that a rule says, so that what is accepted by id is what was shown. */
export const idOf = ({ text, project, check }: StatedRule): string =>
  digest(`${project} ${text}${check ? `\n${JSON.stringify(check)}` : ''}`).slice(0, ID_LENGTH)

/** Without empty lists and in the schema's order, so that equal checks have equal ids. */
const tidied = (check: GivenCheck): GivenCheck =>
  Object.fromEntries(
    givenCheckSchema.keyof().options.flatMap((name) => (check[name]?.length ? [[name, check[name]]] : [])),
  )

/** A rule as it is stored, in force from now. Throws a fault if its check could not work. */
export function ruleFrom(stated: StatedRule, source: RuleSource = 'person'): Instruction {
  const check = stated.check && tidied(stated.check)
  if (check) validateCheck(check)
  const text = redact(stated.text)
  const { project, persistence = persistenceOf(text, check) } = stated
  const now = Date.now()
  return {
    id: idOf({ text, project, check }),
    text,
    persistence,
    active: true,
    project,
    check,
    source: source === 'person' ? undefined : source,
    created: new Date(now).toISOString(),
    expires: persistence === 'LOW' ? new Date(now + LOW_HOURS * 3_600_000).toISOString() : undefined,
  }
}
