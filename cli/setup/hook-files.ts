import { readFileSync, realpathSync } from 'node:fs'
import { type Agent, SCOPES, type Scope } from '../../agents/agent.js'
import { type Location, settingsFileOf } from '../../agents/index.js'
import { applyInstall, applyRemoval, type Change, planInstall, planRemoval } from '../../agents/settings/change.js'
import { handlersFor } from '../../agents/settings/hook-entries.js'
import { hookCommand, isAdvisorCommand } from '../../hook/launcher.js'
import type { Paths } from '../../settings/paths.js'
import { HOOK_TIMEOUT_SECONDS } from '../../settings/schema.js'
import { codeOf, Fault, messageOf } from '../../toolcall/fault.js'
import { projectOf } from '../../toolcall/project.js'
import { noteInstall, readInstalls } from './installs.js'

/** One agent's settings file. */
export interface Target {
  agent: Agent
  scope: Scope
  file: string
}

export const here = (): Location => ({ env: process.env, root: projectOf(process.cwd()).root ?? process.cwd() })

export function targetFor(agent: Agent, scope: Scope): Target | undefined {
  const file = settingsFileOf(agent, scope, here())
  return file ? { agent, scope, file } : undefined
}

/** By its text alone, so that a broken file with none of our hooks is no obstacle. */
function mentionsHooks(file: string): boolean {
  try {
    const strings = readFileSync(file, 'utf8').match(/(?<=")[^"\n]*/g) ?? []
    return strings.some(isAdvisorCommand)
  } catch {
    return false
  }
}

/** The files with advisor's hooks, among the user's, this project's, and those that `init` changed elsewhere. */
export function holdingHooks(paths: Paths, agents: Agent[]): Target[] {
  const targets = agents.flatMap((agent) => [
    ...SCOPES.flatMap((scope) => targetFor(agent, scope) ?? []),
    ...Object.entries(readInstalls(paths)).flatMap(([file, { agent: name, scope }]) =>
      name === agent.name ? { agent, scope, file } : [],
    ),
  ])
  // Two paths can lead to one file, as they do in the home folder.
  const found = targets.filter(({ file }) => mentionsHooks(file))
  return found.filter(
    ({ file }, index) => found.findIndex((other) => realpathSync(other.file) === realpathSync(file)) === index,
  )
}

function touching<Value>(file: string, work: () => Value): Value {
  try {
    return work()
  } catch (error) {
    const remedy = codeOf(error) ? 'Make it a file that you can write' : 'Correct it'
    throw new Fault('bad_settings', `${file} was left untouched: ${messageOf(error)}. ${remedy}, and run this again.`)
  }
}

export const additionTo = (paths: Paths, { agent, file }: Target): Change =>
  touching(file, () =>
    planInstall(file, handlersFor(agent, hookCommand(paths), HOOK_TIMEOUT_SECONDS), isAdvisorCommand),
  )

export const removalFrom = (paths: Paths, { file }: Target): Change =>
  touching(file, () => planRemoval(file, isAdvisorCommand, readInstalls(paths)[file]?.receipt))

/** Reads the file afresh: the agent may have written to it while the person was being asked. */
export function addHooks(paths: Paths, target: Target): void {
  const { agent, scope, file } = target
  const change = additionTo(paths, target)
  const receipt = touching(file, () => applyInstall(change, isAdvisorCommand, readInstalls(paths)[file]?.receipt))
  noteInstall(paths, file, { agent: agent.name, scope, receipt })
}

export function removeHooks(paths: Paths, change: Change): void {
  touching(change.file, () => applyRemoval(change, readInstalls(paths)[change.file]?.receipt))
  noteInstall(paths, change.file)
}
