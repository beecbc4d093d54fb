import { Option } from 'commander'
import { type Agent, SCOPES, type Scope } from '../../agents/agent.js'
import { AGENTS } from '../../agents/registry.js'
import type { JsonFlag } from '../output.js'

export interface SetupOptions extends JsonFlag {
  agent?: string
  scope?: Scope
  dryRun?: boolean
}

export const agentOption = (): Option =>
  new Option('--agent <name>', 'only this agent').choices(AGENTS.map(({ name }) => name))

export const scopeOption = (): Option =>
  new Option('--scope <scope>', "the user's settings, the project's, or its uncommitted ones").choices(SCOPES)

export const dryRunOption = (): Option => new Option('--dry-run', 'show the change as a diff, and do not make it')

/** The agent that was named, or all of them. */
export const agentsFor = ({ agent }: SetupOptions): Agent[] => AGENTS.filter(({ name }) => !agent || name === agent)
