import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { stripComments } from 'jsonc-parser'
import { parse } from 'smol-toml'
import which from 'which'
import { orElse } from '../../platform/or-else.js'
import { messageOf } from '../../toolcall/fault.js'
import { type Agent, type Problem, SCOPES, type Scope, type Settings } from '../agent.js'
import { type Location, settingsFileOf } from '../files.js'
import { isAtLeast, SHARED } from '../payload.js'
import { readSettings } from './file.js'
import type { IsOurs } from './hook-entries.js'
import { eventsFor, hookFileOf } from './hook-file.js'
import { versionOf } from './version.js'

export interface HookStatus {
  agent: string
  title: string
  /** Whether the agent itself is installed. */
  present: boolean
  /** Whether advisor's plugin is enabled in it. */
  plugin: boolean
  /** The settings files that hold advisor's hooks. */
  files: { file: string; scope: Scope; commands: string[] }[]
  missingEvents: string[]
  /** All that keeps the hooks from working, missing events included. */
  problems: Problem[]
}

export const isPresent = ({ name, files }: Agent, env: Location['env']): boolean =>
  existsSync(files.folder(env)) || which.sync(name, { nothrow: true, path: env.PATH }) !== null

const tomlIn = (file: string) =>
  orElse({ file, values: {} }, () => ({ file, values: parse(readSettings(file)?.trimStart() ?? '') }))

function settingsOf(agent: Agent, where: Location, isOurs: IsOurs) {
  const [settings, broken]: [Settings[], Problem[]] = [[], []]
  const seen = new Set<string>()
  for (const scope of SCOPES) {
    const file = settingsFileOf(agent, scope, where)
    // In the home folder, the project's file is the user's.
    if (!file || seen.has(file)) continue
    seen.add(file)
    try {
      const text = readSettings(file)
      if (text?.trim()) settings.push({ file, scope, text, ...hookFileOf(agent, isOurs).read(text) })
    } catch (error) {
      broken.push({ message: `${file} cannot be read: ${messageOf(error)}.`, remedy: 'Correct the file.' })
    }
  }
  return { settings, broken }
}

function unreadableBy({ title, setup: { layout } }: Agent, { file, text }: Settings): Problem[] {
  if ('script' in layout) return []
  const found = [stripComments(text) !== text && 'comments', text.startsWith('\uFEFF') && 'a byte order mark'] as const
  return found.flatMap((what) =>
    what && !layout.tolerates?.includes(what)
      ? { message: `${title} ignores ${file}, because it has ${what}.`, remedy: 'Save it as plain JSON.' }
      : [],
  )
}

function tooOld(agent: Agent, env: Location['env']): Problem[] {
  const [version, floors = []] = [versionOf(agent, env), agent.setup.floors]
  const [, lack] = floors.find(([floor]) => version && !isAtLeast(version, floor)) ?? []
  const message = `${agent.title} ${version} is too old for advisor's hooks: ${lack}.`
  return lack ? [{ message, remedy: `Update it to ${floors.at(-1)?.[0]} or later.` }] : []
}

/** A project's hooks stand aside for the user's, unless an earlier release wrote them. */
function runsTwice({ setup }: Agent, ours: Settings[]): boolean {
  const isShared = ours.some(({ scope, text }) => scope === 'project' && text.includes(SHARED))
  const others = ours.filter(({ scope }) => scope !== 'project')
  if (isShared) return others.length > 0 && others.every(({ scope }) => scope === 'local')
  return setup.runsEachScope === true && ours.length > 1
}

/** Whether, and from where, an agent would run advisor's hooks in this project. */
export function hookStatus(agent: Agent, where: Location, isOurs: IsOurs): HookStatus {
  const { settings, broken } = settingsOf(agent, where, isOurs)
  const ours = settings.filter(({ entries }) => entries.length > 0)
  const { setup, files } = agent
  const plugin = setup.plugin?.isEnabled(settings) ?? false
  const events = new Set(ours.flatMap(({ entries }) => entries.map(({ event }) => event)))
  const needed = [...new Set(ours.flatMap(({ scope }) => Object.keys(eventsFor(agent, scope, where.env))))]
  const missingEvents = needed.filter((event) => !events.has(event))
  const gap = {
    message: `${agent.title} has no advisor hook for ${missingEvents.join(', ')}.`,
    remedy: `Run \`advisor init --agent ${agent.name}\`.`,
  }
  const twice = {
    message: `${agent.title} runs advisor twice: from the user's hooks and from the project's.`,
    remedy: `Run \`advisor uninstall --agent ${agent.name} --scope project\`.`,
  }
  const obstacles = () =>
    setup.obstacles?.(settings, {
      version: versionOf(agent, where.env),
      readToml: (name) => tomlIn(join(files.folder(where.env), name)),
    })
  return {
    agent: agent.name,
    title: agent.title,
    present: isPresent(agent, where.env),
    plugin,
    files: ours.map(({ file, scope, entries }) => ({
      file,
      scope,
      commands: [...new Set(entries.map(({ command }) => command))],
    })),
    missingEvents,
    problems: [
      ...broken,
      ...(missingEvents.length > 0 ? [gap] : []),
      ...ours.flatMap((found) => unreadableBy(agent, found)),
      ...(ours.length > 0 || plugin ? [...tooOld(agent, where.env), ...(obstacles() ?? [])] : []),
      ...(runsTwice(agent, ours) ? [twice] : []),
    ],
  }
}
