// The way a line is written, whichever programs it runs: slips that trip the shell, and styles that a hook may forbid.
import { gitOf, stagesAll } from '../../commands/git.js'
import { commandsOf, parseLine } from '../../commands/parse.js'
import { isShell } from '../../commands/programs.js'
import { activeCharacters } from '../../commands/shell/active-characters.js'
import { isWrittenInFish } from '../../commands/shell/fish.js'
import { hasStepTrait, needsItsFiles } from '../../commands/step-traits.js'
import type { ErrorTag } from '../../observer/errors/index.js'
import { commandOf, type ToolUse } from '../../toolcall/parameters.js'
import { type FoundPart, part } from './part.js'
import type { Namer, Step } from './steps.js'

export const BARE_EQUALS = 'an unquoted word that starts with ='
export const BACKTICK = 'a backtick inside double quotes'
export const PARENTHESES = 'an unquoted path with parentheses'
export const BACKSLASHES = 'an unquoted Windows path'
export const FISH = "fish's syntax"
export const FROM_THE_TOP = 'a path from the top folder while the shell is in a subfolder'
const MAX_COMMANDS = 40

export const assignmentTo = (name: string): string => `an assignment to ${name}`

/** zsh reserves `status`, and looks `===` up as a program. */
function assignmentSlips(call: ToolUse): string[] {
  const found = new Set<string>()
  for (const { program, env, args, remote, wrappers } of commandsOf(call).slice(0, MAX_COMMANDS)) {
    // From here on, a variable may be read-only by the line's own doing.
    if (program === 'readonly') break
    if (remote || wrappers.some((wrapper) => isShell(wrapper) && wrapper !== 'zsh')) continue
    if (!program) for (const name of Object.keys(env)) found.add(assignmentTo(name.slice(0, 60)))
    if (args.some(({ text }) => /^=./.test(text))) found.add(BARE_EQUALS)
  }
  return [...found]
}

export const STYLES: { name: string; tag: ErrorTag; has(step: Step, at: number): unknown }[] = [
  { name: 'a cd before another command', tag: 'against-cd', has: ({ command }) => command.directories.length },
  { name: 'a pipe', tag: 'against-pipes', has: ({ command }) => command.pipedFrom },
  { name: 'a command substitution', tag: 'against-substitution', has: ({ command }) => command.substitutedInto },
  { name: 'staging of all files', tag: 'against-staging-all', has: ({ command }) => stagesAll(gitOf(command)) },
  { name: 'chained commands', tag: 'against-chains', has: ({ command }, at) => at > 0 && command.joiner === '&&' },
]

/** Those of the line, and each option before a subcommand, as in `git -C`. */
export const styleParts = (steps: Step[]): FoundPart[] => [
  ...STYLES.filter(({ has }) => steps.some(has)).map(({ name }) => part('style', '', name)),
  ...steps.flatMap((step) => {
    const [option] = (step.head.length > 1 && /^--?[\w-]+/.exec(step.command.args[0]?.value ?? '')) || []
    return option ? { ...part('style', '', `${step.head[0]} ${option}`, option), step } : []
  }),
]

/** What the shell itself may stumble over. */
export function lineParts(call: ToolUse, steps: Step[]): FoundPart[] {
  const source = commandOf(call) ?? ''
  const parts = (source.includes('=') ? assignmentSlips(call) : []).map((value) => part('syntax', '', value))
  if (call.tool !== 'Bash') return parts
  const { backticks, parentheses } = activeCharacters(source)
  // The backslash after a secret may have been taken out with it.
  if (backticks.some((at) => !source.slice(Math.max(0, at - 10), at).includes('REDACTED')))
    parts.push(part('syntax', '', BACKTICK))
  const script = parseLine(source, call.tool)
  if (parentheses.length && script.problem) parts.push(part('syntax', '', PARENTHESES))
  if (isWrittenInFish(source, script)) parts.push(part('syntax', '', FISH))
  for (const step of source.includes(':\\') ? steps : []) {
    const paths = step.command.original ? [] : step.command.args.filter(({ text }) => /^[A-Z]:\\[\w.]/i.test(text))
    parts.push(...paths.map(({ value }) => ({ ...part('syntax', '', BACKSLASHES, value), step })))
  }
  return parts
}

/** `cd web` or `git add web/a.ts` by an agent that has forgotten that its shell is in `web`. */
export function doubledPaths(parts: FoundPart[], name: Namer): FoundPart[] {
  return parts.flatMap(({ type, step, word, place }) => {
    if (type !== 'path' || !step || !word || !step.folder.includes(`/${word.split('/', 1)[0]}`)) return []
    const folder = name(step.folder)
    const isDoubled = /^\w/.test(folder) && `${word}/`.startsWith(`${folder}/`)
    return isDoubled && (needsItsFiles(step.head) || hasStepTrait(step.head, 'changesFolder'))
      ? { ...part('syntax', '', FROM_THE_TOP, word), step, place }
      : []
  })
}
