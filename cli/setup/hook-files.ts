import { realpathSync } from 'node:fs'
import { type Agent, type HookOptions, SCOPES, type Scope } from '../../agents/agent.js'
import { type Location, settingsFileOf } from '../../agents/index.js'
import { applyAddition, applyRemoval, type Change } from '../../agents/settings/change.js'
import { readSettings } from '../../agents/settings/file.js'
import { eventsFor, hookFileOf } from '../../agents/settings/hook-file.js'
import { hasStatusLine, withoutStatusLine, withStatusLine } from '../../agents/settings/status-line.js'
import { commandsFor, isAdvisorCommand, isForStore } from '../../hook/command.js'
import { contentOf } from '../../platform/disk.js'
import { advisorCommand, installCommand } from '../../rules/requests/command.js'
import type { Paths } from '../../settings/paths.js'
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
  // In the home folder, the project's file is the user's.
  return file ? { agent, scope: file === settingsFileOf(agent, 'user', here()) ? 'user' : scope, file } : undefined
}

/** By its text alone, so that a broken file with none of our hooks is no obstacle. */
const mentionsHooks = (file: string): boolean => (contentOf(file).match(/(?<=")[^"\n]*/g) ?? []).some(isAdvisorCommand)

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

const receiptFor = (paths: Paths, file: string) => readInstalls(paths)[file]?.receipt

export const additionTo = (paths: Paths, { agent, scope, file }: Target): Change =>
  touching(file, () => {
    const [before, events] = [readSettings(file), eventsFor(agent, scope, process.env)]
    const { add } = hookFileOf(agent, isAdvisorCommand)
    const commands = (options: HookOptions) => commandsFor(paths, agent, scope, options)
    return { file, before, after: add(before, commands, events, receiptFor(paths, file)) }
  })

/** Like an addition, but a colleague's entries in a project's file go on naming that colleague's store. */
export const repairOf = (paths: Paths, target: Target): Change =>
  touching(target.file, () => {
    const { agent, scope, file } = target
    const [before = '', { read, prune }] = [readSettings(file), hookFileOf(agent, isAdvisorCommand)]
    if (read(before).entries.every(({ command }) => isForStore(command, paths))) return additionTo(paths, target)
    return { file, before, after: prune(before, eventsFor(agent, scope, process.env), receiptFor(paths, file)) }
  })

export const removalFrom = (paths: Paths, { agent, file }: Target): Change =>
  touching(file, () => {
    const before = readSettings(file)
    const key = agent.setup.statusLine
    const rest = before?.trim() && key ? withoutStatusLine(before, key) : before
    return { file, before, after: rest && hookFileOf(agent, isAdvisorCommand).remove(rest, receiptFor(paths, file)) }
  })

/** Whether the status line of this file could show advisor's too. A project's file is for colleagues as well. */
export const lacksStatusLine = ({ agent: { setup }, scope, file }: Target): boolean =>
  setup.statusLine !== undefined && scope === 'user' && !hasStatusLine(readSettings(file) ?? '{}', setup.statusLine)

export function addStatusLine(paths: Paths, { agent, file }: Target): void {
  installCommand(paths)
  touching(file, () => {
    const before = readSettings(file) ?? '{}'
    applyAddition({ file, before, after: withStatusLine(before, agent.setup.statusLine ?? '', advisorCommand(paths)) })
  })
}

/** Reads the file afresh: the agent may have written to it while the person was being asked. */
export function addHooks(paths: Paths, target: Target, plan = additionTo): void {
  const { agent, scope, file } = target
  const change = plan(paths, target)
  const receipt = hookFileOf(agent, isAdvisorCommand).receipt(change.before, receiptFor(paths, file))
  const createdFolder = touching(file, () => applyAddition(change)) ?? receipt.createdFolder
  noteInstall(paths, file, { agent: agent.name, scope, receipt: { ...receipt, createdFolder } })
}

export function removeHooks(paths: Paths, change: Change): void {
  touching(change.file, () => applyRemoval(change, receiptFor(paths, change.file)))
  noteInstall(paths, change.file)
}
