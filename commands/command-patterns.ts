import { basename } from 'node:path'
import { valuesOf } from './options.js'
import { matchesText } from './patterns.js'
import { type Places, shortPath } from './places.js'
import { spelled } from './programs.js'
import { scriptOf } from './scripts.js'
import type { ShellCommand } from './shell/command.js'

/** `cd bin && sh release.sh` is also `release.sh`, `bin/release.sh` and `./bin/release.sh`. */
export function spellingsOfCommand(command: ShellCommand, places: Places): string[] {
  const { path, argv, workdir, text } = command
  const words = [path, ...valuesOf(argv)]
  const script = scriptOf(command) ?? path
  const fromTop = shortPath(places.pathOf(script, workdir), places)
  const isFile = script !== path || path.includes('/')
  const names = isFile ? [script, basename(script), fromTop, `./${fromTop}`] : []
  const rest = words.includes(script) ? words.slice(words.indexOf(script) + 1) : []
  return [text, spelled(command), words.join(' '), ...names.map((name) => [name, ...rest].join(' '))]
}

/** Whether a command is one of those that the user has listed, with or without further arguments. */
export const isListed = (command: ShellCommand, patterns: string[], places: Places): boolean =>
  spellingsOfCommand(command, places).some((text) =>
    patterns.some((pattern) => matchesText(pattern, text) || matchesText(`${pattern} *`, text)),
  )
