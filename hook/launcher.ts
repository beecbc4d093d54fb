import { existsSync, readFileSync } from 'node:fs'
import { SHARED } from '../agents/payload.js'
import { AGENTS } from '../agents/registry.js'
import { parseShell } from '../commands/shell/parse.js'
import { SOCKET_NAME } from '../platform/channel.js'
import { basename, join, spell } from '../platform/path.js'
import { batchPath } from '../platform/processes.js'
import { singleQuoted } from '../platform/shell-words.js'
import { IS_WINDOWS, standardFolder } from '../platform/system.js'
import { replaceFile } from '../settings/files.js'
import { distFile, PACKAGE_ROOT } from '../settings/package.js'
import type { Paths } from '../settings/paths.js'
import { readText } from '../settings/read-text.js'
import { MAX_BODY_BYTES } from '../toolcall/limits.js'
import { DEFAULT_WAIT_SECONDS, PACKAGE_VARIABLE } from './protocol.js'
import { FORWARDED_VARIABLES } from './variables.js'

/** The programs that can send a hook's input, the quickest first. On Windows only Node does. */
export const SENDERS = IS_WINDOWS ? [] : process.platform === 'linux' ? ['perl', 'curl'] : ['curl']

const template = (name: string) => readFileSync(distFile(name), 'utf8')
const filled = (name: string, values: Record<string, string | number>) =>
  template(name).replace(/@(\w+)@/g, (_, key) => String(values[key]))

/** Settings of the daemon that `init` saw in its environment, and that an agent's may lack. */
function keptVariables(paths: Paths, { ADVISOR_MODELS, ADVISOR_EMBEDDINGS }: NodeJS.ProcessEnv): [string, string][] {
  const stated = { ADVISOR_MODELS: ADVISOR_MODELS && paths.models, ADVISOR_EMBEDDINGS }
  return Object.entries(stated).flatMap(([name, value]) => (value ? [[name, value] as [string, string]] : []))
}

/**
 * Finds the user's settings files that hold advisor's hooks, so that a project's hook can exit and not run twice. It
 * notes the variables that choose each file's folder. An agent that loads plugins runs only one of the two anyway.
 */
const userHooks = (env: NodeJS.ProcessEnv) =>
  AGENTS.flatMap(({ name, files, variables, setup }) => {
    const file = join(files.folder(env), files.hooks.user)
    const { text = '' } = readText(file)
    if ('script' in setup.layout || !text.includes('advisor-hook.') || text.includes(SHARED)) return []
    const movers = variables.filter((variable) => files.folder({ ...env, [variable]: '?' }) !== files.folder(env))
    return { agent: name, file, variables: movers.map((variable) => [variable, env[variable] ?? ''] as const) }
  })

/** The fast client, `client/advisor-hook.sh`, filled in: a shell and a small sender start in a fraction of the time that Node does. */
function shellLauncher(paths: Paths, env: NodeJS.ProcessEnv): string {
  const expansionOf = (name: string) => (name === PACKAGE_VARIABLE ? '$package' : `\${${name}-}`)
  const standAside = userHooks(env).map(({ agent, file, variables }) => {
    const tests = variables.map(([name, value]) => `[ "\${${name}-}" = ${singleQuoted(value)} ] && `).join('')
    return `project:${agent}) ${tests}grep -qsF advisor-hook. ${singleQuoted(file)} && exit 0 ;;`
  })
  return filled('advisor-hook.sh', {
    home: singleQuoted(paths.home),
    launcher: singleQuoted(paths.launcher),
    socket: singleQuoted(paths.socket),
    socketName: SOCKET_NAME,
    package: singleQuoted(spell(PACKAGE_ROOT)),
    node: singleQuoted(spell(process.execPath)),
    perlSender: singleQuoted(SENDERS.includes('perl') ? template('send.pl') : ''),
    limit: MAX_BODY_BYTES,
    wait: DEFAULT_WAIT_SECONDS,
    standAside: standAside.join('\n  '),
    keptVariables: keptVariables(paths, env)
      .map(([name, value]) => `[ -n "\${${name}-}" ] || export ${name}=${singleQuoted(value)}`)
      .join('\n  '),
    entries: FORWARDED_VARIABLES.map((name) => `"${name}=${expansionOf(name)}"`).join(' '),
  })
}

/** Where portable commands look for a launcher, wherever the store is. */
const defaultFolder = (env: NodeJS.ProcessEnv) =>
  standardFolder('data', { HOME: env.HOME, USERPROFILE: env.USERPROFILE, LOCALAPPDATA: env.LOCALAPPDATA })

function installForWindows(paths: Paths, env: NodeJS.ProcessEnv): void {
  const settings = {
    package: PACKAGE_ROOT,
    variables: Object.fromEntries([['ADVISOR_HOME', paths.home], ...keptVariables(paths, env)]),
    userHooks: userHooks(env),
  }
  const script = template('advisor-hook.txt').replace('= {}', () => `= ${JSON.stringify(settings)}`)
  replaceFile(join(defaultFolder(env), 'advisor-hook.cjs'), script)
  const batch = filled('advisor-hook.cmd', { node: batchPath(process.execPath, env) })
  replaceFile(join(defaultFolder(env), 'advisor-hook.cmd'), batch.replace(/\r?\n/g, '\r\n'))
}

const POINTER = '#!/bin/sh\n# Written by `advisor init`, for hook commands that cannot know where the store is.\n'

/** Writes the fast client. With `portable`, it is also found by commands that name no folder. */
export function installLauncher(paths: Paths, { env = process.env, portable = false } = {}): void {
  replaceFile(paths.launcher, shellLauncher(paths, env), 0o700)
  if (IS_WINDOWS) installForWindows(paths, env)
  const standard = join(defaultFolder(env), basename(paths.launcher))
  // On other systems, the user's hooks name the launcher of a store that is there, so it stays.
  const isFree = IS_WINDOWS || (portable && (readText(standard).text ?? POINTER).startsWith(POINTER))
  if (isFree && standard !== paths.launcher)
    replaceFile(standard, `${POINTER}exec /bin/sh ${singleQuoted(paths.launcher)}\n`, 0o700)
}

/** Where the installed fast client looks for Node and for advisor. */
export function readLauncher(paths: Paths): { node?: string; package?: string } | undefined {
  if (!existsSync(paths.launcher)) return undefined
  const { commands } = parseShell(readFileSync(paths.launcher, 'utf8'))
  const first = (name: string) => commands.find(({ env }) => name in env)?.env[name]
  return { node: first('node'), package: first('package') }
}
