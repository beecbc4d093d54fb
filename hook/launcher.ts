import { existsSync, readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { parseShell } from '../commands/shell/parse.js'
import { SOCKET_NAME } from '../platform/channel.js'
import { replaceFile } from '../settings/files.js'
import { distFile, PACKAGE_ROOT } from '../settings/package.js'
import { type Paths, pathsFor } from '../settings/paths.js'
import { MAX_BODY_BYTES } from '../toolcall/limits.js'
import { DEFAULT_WAIT_SECONDS, PACKAGE_VARIABLE } from './protocol.js'
import { FORWARDED_VARIABLES } from './variables.js'

const quote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`

/** The programs that can send a hook's input, the quickest first. */
export const SENDERS = process.platform === 'linux' ? ['perl', 'curl'] : ['curl']

/** Settings of the daemon that `init` saw in its environment, and that an agent's may lack. */
function keptVariables(paths: Paths): string {
  const { ADVISOR_MODELS, ADVISOR_EMBEDDINGS } = process.env
  return Object.entries({ ADVISOR_MODELS: ADVISOR_MODELS && paths.models, ADVISOR_EMBEDDINGS })
    .flatMap(([name, value]) => (value ? `[ -n "\${${name}-}" ] || export ${name}=${quote(value)}` : []))
    .join('\n  ')
}

/** The fast client, `client/advisor-hook.sh`, filled in: a shell and a small sender start in a fraction of the time that Node does. */
function launcherScript(paths: Paths): string {
  const read = (name: string) => readFileSync(distFile(name), 'utf8')
  const expansionOf = (name: string) => (name === PACKAGE_VARIABLE ? '$package' : `\${${name}-}`)
  const values: Record<string, string | number> = {
    home: quote(paths.home),
    socket: quote(paths.socket),
    socketName: SOCKET_NAME,
    package: quote(PACKAGE_ROOT),
    node: quote(process.execPath),
    perlSender: quote(SENDERS.includes('perl') ? read('send.pl') : ''),
    limit: MAX_BODY_BYTES,
    wait: DEFAULT_WAIT_SECONDS,
    keptVariables: keptVariables(paths),
    entries: FORWARDED_VARIABLES.map((name) => `"${name}=${expansionOf(name)}"`).join(' '),
  }
  return read('advisor-hook.sh').replace(/@(\w+)@/g, (_, name) => String(values[name]))
}

/** What an agent's settings run. It succeeds even when advisor's files are gone, so that it never blocks a call. */
export const hookCommand = (paths: Paths): string => `/bin/sh ${quote(paths.launcher)} 2>/dev/null || true`

/** Writes the fast client, and gives the command that runs it. */
export function installLauncher(paths: Paths): string {
  replaceFile(paths.launcher, launcherScript(paths), 0o700)
  return hookCommand(paths)
}

/** Whether a hook command in an agent's settings is advisor's, from this install or another. */
export const isAdvisorCommand = (command: string): boolean =>
  command.includes(`${basename(pathsFor().launcher)}' `) || /^advisor hook( 2>\/dev\/null)?( \|\| true)?$/.test(command)

/** Where the installed fast client looks for Node and for advisor. */
export function readLauncher(paths: Paths): { node?: string; package?: string } | undefined {
  if (!existsSync(paths.launcher)) return undefined
  const { commands } = parseShell(readFileSync(paths.launcher, 'utf8'))
  const first = (name: string) => commands.find(({ env }) => name in env)?.env[name]
  return { node: first('node'), package: first('package') }
}
