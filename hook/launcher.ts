import { existsSync, readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { replaceFile } from '../settings/files.js'
import { SOCKET_NAME } from '../settings/home.js'
import { PACKAGE_ROOT } from '../settings/package.js'
import { type Paths, pathsFor } from '../settings/paths.js'
import { MAX_BODY_BYTES } from '../toolcall/limits.js'
import { parseShell } from '../toolcall/shell/parse.js'
import { PACKAGE_VARIABLE } from './protocol.js'
import { senderScript, TIMED_OUT } from './senders.js'
import { FORWARDED_VARIABLES } from './variables.js'

const quote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`

/** Settings of the daemon that `init` saw in its environment, and that an agent's may lack. */
function keptVariables(paths: Paths): string {
  const { ADVISOR_MODELS, ADVISOR_EMBEDDINGS } = process.env
  return Object.entries({ ADVISOR_MODELS: ADVISOR_MODELS && paths.models, ADVISOR_EMBEDDINGS })
    .map(([name, value]) => (value ? `[ -n "\${${name}-}" ] || export ${name}=${quote(value)}\n` : ''))
    .join('')
}

/** The fast client: a shell and a small sender start in a fraction of the time that Node does. */
function launcherScript(paths: Paths): string {
  const expansionOf = (name: string) => (name === PACKAGE_VARIABLE ? '$package' : `\${${name}-}`)
  const entries = FORWARDED_VARIABLES.map((name) => `"${name}=${expansionOf(name)}"`).join(' ')
  return `#!/bin/sh
# Written by \`advisor init\`. Passes a hook's input to the daemon, or to the Node client when that cannot answer.
[ "\${ADVISOR_DISABLE-}" = 1 ] && exit 0
home=${quote(paths.home)}
socket=${quote(paths.socket)}
package=${quote(PACKAGE_ROOT)}
node=${quote(process.execPath)}
[ "\${ADVISOR_HOME:=$home}" = "$home" ] || socket=$ADVISOR_HOME/${SOCKET_NAME}

input=$(head -c ${MAX_BODY_BYTES + 1})
flag=
if [ -S "$socket" ] && [ -O "$socket" ]; then
  { printf '%s\\0' ${entries}; printf %s "$input"; } |
    ${senderScript()} && exit 0
  [ $? = ${TIMED_OUT} ] && flag=--silent-daemon
fi

export ADVISOR_HOME
${keptVariables(paths)}# Reading a bundle of certificates would double Node's start; the client hands it on to what it runs.
[ -z "\${NODE_EXTRA_CA_CERTS-}" ] || export ADVISOR_CA_CERTS="$NODE_EXTRA_CA_CERTS"
unset NODE_EXTRA_CA_CERTS
[ -x "$node" ] || node=node
if [ -f "$package/dist/hook.cjs" ]; then set -- "$node" "$package/dist/hook.cjs"; else set -- advisor hook; fi
printf %s "$input" | "$@" $flag
exit 0
`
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
