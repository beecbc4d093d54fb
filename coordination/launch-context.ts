import { z } from 'zod'
import { parseFields } from '../agents/fields.js'
import type { HookEnv } from '../toolcall/hook-event.js'
import { type DispatchResult, type LaunchContext, refusal } from './event.js'

const VARIABLES = ['ADVISOR_LAUNCH_CONTEXT', 'CORTEX_LAUNCH_CONTEXT']
const MAX_ID_LENGTH = 256

const id = z.string().regex(/\S/).max(MAX_ID_LENGTH)
const contextSchema = z.object({ taskId: id, agentId: id.nullish(), runId: id.nullish() })

/** The variable that a launcher set, if any did. */
export const launchVariableIn = (env: HookEnv): string | undefined => VARIABLES.find((name) => env[name]?.trim())

/** Whatever else the launcher put in its context stays behind. */
export function launchContextOf(env: HookEnv): LaunchContext | DispatchResult {
  const variable = launchVariableIn(env)
  if (!variable) return refusal('NO_LAUNCH_CONTEXT', `${VARIABLES[0]} is not set, so nothing is sent.`)
  const { data } = contextSchema.safeParse(parseFields(env[variable]?.trim()))
  if (!data) {
    const shape = `{"taskId","agentId"?,"runId"?}, each a string of 1 to ${MAX_ID_LENGTH} characters`
    return refusal('NO_LAUNCH_CONTEXT', `${variable} is not valid. Set it to JSON of the form ${shape}.`)
  }
  const { taskId, agentId, runId } = data
  return { taskId, ...(agentId ? { agentId } : {}), ...(runId ? { runId } : {}) }
}
