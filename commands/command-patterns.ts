import { basename } from 'node:path'
import { withoutRun } from './declared-scripts.js'
import { gitOf } from './git.js'
import { valuesOf } from './options.js'
import { matchesText } from './patterns.js'
import { type Places, shortPath } from './places.js'
import { inFull } from './powershell/cmdlets.js'
import { onlyHandlesText, onlyViews, spelled, spellingsOf } from './programs.js'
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

/** They take one subcommand, whereas `make clean deploy` runs both. */
const TAKES_ONE = /^(npm|pnpm|yarn|bun|docker|podman|go|cargo|kubectl|helm|terraform|tofu|pip[\d.]*|uv|poetry)$/
/** `docker buildx build` is a `docker build`. */
const GROUP = /^(buildx|builder|image|container|compose|pip|tool|global|recursive|workspaces?)$/

/** `docker run app make build` is no `docker build`. */
export function hasOtherSubcommand({ program, argv }: ShellCommand, word: string): boolean {
  const words = valuesOf(argv)
  const [first = '', second] = [words[0], withoutRun(program, words)[0]]
  if (!TAKES_ONE.test(program) || GROUP.test(first) || /[./]|^-/.test(word)) return false
  return [first, second ?? ''].every((given) => /^[a-z]/.test(given) && !spellingsOf(word).includes(given))
}

/** `echo --force` and `git log --grep --force` force nothing. `rm --force` does. */
export const takesOptionsAsText = (command: ShellCommand): boolean =>
  (onlyHandlesText(command) && command.program !== 'rm') || /^(grep|log)$/.test(gitOf(command)?.verb ?? '')
