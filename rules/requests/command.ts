// A hook's PATH need not have `advisor`, nor a shell the hook's ADVISOR_HOME, so agents are given a script's full path.

import { join } from 'node:path'
import { batchPath } from '../../platform/processes.js'
import { singleQuoted } from '../../platform/shell-words.js'
import { IS_WINDOWS } from '../../platform/system.js'
import { replaceFile } from '../../settings/files.js'
import { distFile } from '../../settings/package.js'
import type { Paths } from '../../settings/paths.js'
import { readText } from '../../settings/read-text.js'

const quote = (word: string): string => (/^[\w/.:-]+$/.test(word) ? word : singleQuoted(word))

const fileOf = (paths: Paths) => join(paths.home, 'bin', 'advisor')

/** How a shell runs this installation's CLI from anywhere. */
export const advisorCommand = (paths: Paths): string => quote(fileOf(paths))

function install(file: string, script: string): void {
  if (readText(file).text !== script) replaceFile(file, script, 0o700)
}

export function installCommand(paths: Paths): void {
  const script = `#!/bin/sh\nADVISOR_HOME=${quote(paths.home)} exec ${quote(process.execPath)} ${quote(distFile('cli.js'))} "$@"\n`
  install(fileOf(paths), script)
  if (!IS_WINDOWS) return
  // What PowerShell finds under the same name.
  const run = [process.execPath, distFile('cli.js')].map((path) => `"${batchPath(path)}"`).join(' ')
  install(`${fileOf(paths)}.cmd`, `@setlocal\r\n@set "ADVISOR_HOME=%~dp0.."\r\n@${run} %*\r\n`)
}
