import { basename } from 'node:path'
import { valuesOf } from './options.js'
import { matchesText } from './patterns.js'
import { type Places, shortPath } from './places.js'
import { inFull } from './powershell/cmdlets.js'
import { onlyViews, spelled } from './programs.js'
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
  // `./.venv/bin/python a.py` is also `.venv/bin/python a.py`, from whichever folder.
  const program = script !== path && path.includes('/') ? shortPath(places.pathOf(path, workdir), places) : undefined
  const direct = program ? [program, `./${program}`].map((name) => [name, ...words.slice(1)].join(' ')) : []
  return [text, spelled(command), words.join(' '), ...direct, ...names.map((name) => [name, ...rest].join(' '))]
}

/** What a rule may call a command: `ri -r a` is also `Remove-Item -Recurse a` and `rm -r a`. `| select -First 3` is no `head`. */
export function formsOf(command: ShellCommand): ShellCommand[] {
  const { cmdlet, path, args, pipedFrom } = command
  if (!cmdlet) return [command]
  const argv = args.map((word) => ({ ...word, value: inFull(word.value, cmdlet) }))
  const own = [...new Set([cmdlet, path])].map((program) => ({ ...command, program, argv }))
  return pipedFrom && onlyViews(command) ? own : [command, ...own]
}

/** Whether a command is one of those that the user has listed, with or without further arguments. */
export const isListed = (command: ShellCommand, patterns: string[], places: Places): boolean =>
  spellingsOfCommand(command, places).some((text) =>
    patterns.some((pattern) => matchesText(pattern, text) || matchesText(`${pattern} *`, text)),
  )
