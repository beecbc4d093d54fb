import { AGENT_VARIABLES } from '../agents/index.js'
import { GATE_VARIABLES } from '../gates/run.js'
import { PACKAGE_VARIABLE } from './protocol.js'

const OWN_VARIABLES = ['PATH', 'USERPROFILE', 'ADVISOR_LAUNCH_CONTEXT', 'CORTEX_LAUNCH_CONTEXT', PACKAGE_VARIABLE]

/** All that the daemon is told of a hook's environment. The agent's keys are not among them. */
export const FORWARDED_VARIABLES = [...new Set([...OWN_VARIABLES, ...AGENT_VARIABLES, ...GATE_VARIABLES])]
