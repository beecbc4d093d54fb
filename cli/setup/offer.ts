import { existsSync, realpathSync } from 'node:fs'
import { hookStatus, isPresent } from '../../agents/settings/status.js'
import { isAdvisorCommand } from '../../hook/command.js'
import type { Paths } from '../../settings/paths.js'
import { Fault } from '../../toolcall/fault.js'
import { describeAddition, diffOf } from './describe.js'
import { additionTo, here, holdingHooks, repairOf, type Target, targetFor } from './hook-files.js'
import { agentsFor, type SetupOptions } from './options.js'

/** What `init` would do for one agent. */
export interface Offer extends Target {
  action: 'add' | 'repair' | 'unchanged' | 'plugin'
  description: string[]
  diff?: string
}

function offerFor(paths: Paths, target: Target): Offer {
  const { title } = target.agent
  const change = additionTo(paths, target)
  const { plugin, files } = hookStatus(target.agent, here(), isAdvisorCommand)
  if (plugin && files.length === 0) {
    return { ...target, action: 'plugin', description: [`${title}: advisor's plugin supplies the hooks.`] }
  }
  if (change.after === change.before) {
    return { ...target, action: 'unchanged', description: [`${title}: the hooks are already in ${target.file}.`] }
  }
  return { ...target, action: 'add', description: describeAddition(target.agent, change), diff: diffOf(change) }
}

/** Earlier installs in other scopes and projects that need mending, such as one that names an unknown event. */
function repairsBeside(paths: Paths, offers: Offer[]): Offer[] {
  const offered = offers.flatMap(({ file }) => (existsSync(file) ? realpathSync(file) : []))
  const agents = offers.map(({ agent }) => agent)
  return holdingHooks(paths, agents).flatMap((target) => {
    if (offered.includes(realpathSync(target.file))) return []
    try {
      const change = repairOf(paths, target)
      if (change.after === change.before) return []
      return { ...target, action: 'repair', description: describeAddition(target.agent, change), diff: diffOf(change) }
    } catch {
      // A broken file elsewhere is for `doctor` to name.
      return []
    }
  })
}

/** An offer for each agent that is installed or was named. With no agent at all, the first is set up for later. */
export function offersFor(paths: Paths, options: SetupOptions): Offer[] {
  const targets = agentsFor(options).flatMap((agent) => targetFor(agent, options.scope ?? 'user') ?? [])
  if (targets.length === 0) {
    throw new Fault('no_scope', `${options.agent} has no ${options.scope} settings. Use --scope user or project.`)
  }
  const present = targets.filter(({ agent }) => isPresent(agent, process.env))
  const offers = (present.length > 0 ? present : targets.slice(0, 1)).map((target) => offerFor(paths, target))
  return [...offers, ...repairsBeside(paths, offers)]
}
