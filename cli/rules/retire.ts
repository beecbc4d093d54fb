import { connect } from '../../client/connect.js'
import type { Explained } from '../../rules/schemas.js'
import { INSTRUCTION_FILE } from '../../settings/trust.js'
import { Fault } from '../../toolcall/fault.js'
import { here } from '../here.js'
import { describeInstruction } from '../instructions.js'
import { type JsonFlag, report } from '../output.js'

export async function retire(id: string, options: JsonFlag): Promise<void> {
  const { loaded, root } = here()
  if (loaded.project?.instructions.some((filed) => filed.id === id && filed.active)) {
    const remedy = 'Set its "active" to false there, then run `advisor trust`.'
    throw new Fault('in_file', `That one is in ${INSTRUCTION_FILE}. ${remedy}`)
  }
  const path = `/instructions/${encodeURIComponent(id)}/retire?${new URLSearchParams({ root })}`
  report(options, await (await connect()).post<Explained>(path), (rule) => describeInstruction(rule).slice(0, 1))
}
