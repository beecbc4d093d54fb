// A hook's PATH need not have `advisor`, nor a shell the hook's ADVISOR_HOME, so agents are given a script's full path.
import { join } from 'node:path'
import { replaceFile } from '../../settings/files.js'
import { distFile } from '../../settings/package.js'
import type { Paths } from '../../settings/paths.js'
import { readText } from '../../settings/read-text.js'

const quote = (word: string): string => (/^[\w/.-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)

const fileOf = (paths: Paths) => join(paths.home, 'bin', 'advisor')

/** How a shell runs this installation's CLI from anywhere. */
export const advisorCommand = (paths: Paths): string => quote(fileOf(paths))

export function installCommand(paths: Paths): void {
  const script = `#!/bin/sh\nADVISOR_HOME=${quote(paths.home)} exec ${quote(process.execPath)} ${quote(distFile('cli.js'))} "$@"\n`
  if (readText(fileOf(paths)).text !== script) replaceFile(fileOf(paths), script, 0o700)
}
