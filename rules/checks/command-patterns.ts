import { argumentsToAdvisor } from '../../commands/advisor.js'
import type { ReadCall } from '../../commands/call.js'
import { formsOf, spellingsOfCommand } from '../../commands/command-patterns.js'
import { withoutRun } from '../../commands/declared-scripts.js'
import { hasHarmlessF } from '../../commands/effects/bypasses.js'
import { gitOf } from '../../commands/git.js'
import { headOf } from '../../commands/head.js'
import { isOption, type Options, readOptions, valuesOf } from '../../commands/options.js'
import { matchesText } from '../../commands/patterns.js'
import { asAssignments, isSameProgram, spelled, spellingsOf } from '../../commands/programs.js'
import { type Environment, variablesIn } from '../../commands/shell/builtins.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import { cached, cachedPerObject } from '../../toolcall/cache.js'

/** Whether an option was given, in any spelling: `-rf` is also `-f --recursive`. */
export function hasOption(command: ShellCommand, options: Options, word: string): boolean {
  const [name = '', value] = word.split(/=(.*)/s)
  // `-auto-approve` is one option, which may have a second dash.
  const isLong = /^-([\w-]{5,})$/.test(name) && !name.startsWith('--')
  if (value || isLong) {
    const line = `\0${valuesOf(command.argv).join('\0')}\0`.replaceAll('=', '\0')
    const wanted = `${value ? word.replaceAll('=', '\0') : name}\0`
    return line.includes(`\0${wanted}`) || (isLong && line.includes(`\0-${wanted}`))
  }
  const has = (option: string) =>
    options.has(...(/^(-f|--force)$/.test(option) && hasHarmlessF(command) ? [option] : spellingsOf(option)))
  return name.startsWith('--') ? has(name) : [...name.slice(1)].every((letter) => has(`-${letter}`))
}

/** `--tags=a` is `--tags a`. */
const flat = (text: string): string =>
  text
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/( --?[\w-]+)=/g, '$1 ')

function shapeOf(command: ShellCommand, origin: ShellCommand, env: Environment, read: ReadCall) {
  const { program, wrappers } = command
  const git = gitOf(command)
  const options = git?.options ?? readOptions(command.argv)
  const words = git ? [git.verb, ...git.operands] : valuesOf(options.operands)
  // In `pnpm --filter web add x` the subcommand is `add`.
  const operands = withoutRun(program, words.slice(Math.max(0, words.indexOf(headOf(command)[1] ?? ''))))
  const argv = valuesOf(command.argv)
  const leads = [...wrappers, ...asAssignments(env)]
  const texts = [
    ...spellingsOfCommand(command, read.places),
    ...wrappers,
    ...leads.map((lead) => `${lead} ${spelled(command)}`),
    [program, ...withoutRun(program, argv)].join(' '),
    ...(git ? [[program, git.verb, ...valuesOf(git.words)].join(' ')] : []),
  ]
  const distinct = [...new Set(texts.map(flat))]
  const pieces = argv.flatMap((word) => /^(--?[\w-]+)=(.*)/s.exec(word)?.slice(1) ?? word)
  return { command, origin, options, operands, pieces, texts: distinct, all: distinct.join('\n') }
}
type Shape = ReturnType<typeof shapeOf>

/** A command's shape is slow to work out, so that waits until a pattern names a program that the command mentions. */
const candidatesIn = cachedPerObject((read: ReadCall) => {
  const variables = variablesIn(read.commands)
  return (
    read.commands
      // `advisor rules add "…" --forbid-command '*--force*'` forces nothing.
      .filter((command) => !argumentsToAdvisor(command, read.places))
      .flatMap((origin) => formsOf(origin).map((command) => ({ origin, command })))
      .map(({ origin, command }) => {
        let shape: Shape | undefined
        const env = variables.get(origin) ?? {}
        const words = [command.text, spelled(command), ...command.wrappers, ...Object.keys(env)].join(' ')
        return { words, shape: () => (shape ??= shapeOf(command, origin, env, read)) }
      })
  )
})

function shapesFitting(pattern: string, read: ReadCall): Shape[] {
  const candidates = candidatesIn(read)
  const name = candidates.length ? parsed(pattern).name : ''
  return candidates
    .filter(({ words, shape }) => words.includes(name) && fits(shape(), pattern))
    .map(({ shape }) => shape())
}

function parse(pattern: string) {
  const exact = /\$\s*$/.test(pattern)
  const [program = '', ...written] = flat(pattern)
    .replace(/ ?\$$| \*$/, '')
    .split(' ')
  const words = withoutRun(program, written)
  const core = [program, ...words].join(' ')
  const [longest = ''] = core.split('*').sort((a, b) => b.length - a.length)
  // In `git push * --force` the star stands for nothing, as an option may be anywhere.
  const named = words.filter((word, at) => word !== '*' || !isOption(words[at + 1]))
  const isPlain = !exact && !/["'=<>]/.test(core) && !named.includes('*') && (program !== '*' || isOption(named[0]))
  const name = program.replace(/.*\//, '').match(/\w+/)?.[0] ?? ''
  return { name, core, exact, longest, isPlain, program, named }
}
const parsed = cached(5000, parse)

/** Operands in their order, and options anywhere. The word after an option is its value, or else the next operand. */
function hasWords({ command, options, operands, pieces }: Shape, words: string[]): boolean {
  let position = 0
  return words.every((word, at) => {
    const isIt = (given = '') =>
      given !== '' && (word.includes('*') ? matchesText(word, given) : spellingsOf(word).includes(given))
    if (isOption(word))
      return word.includes('*') ? pieces.some(isIt) : pieces.includes(word) || hasOption(command, options, word)
    const option = isOption(words[at - 1]) ? words[at - 1] : undefined
    const values = pieces.filter((_, on) => option && pieces[on - 1] === option)
    const operand = operands[position] ?? ''
    // `--title main --base v2` has no `--base main`.
    const isOthers =
      !values.every(isOption) && !values.includes(operand) && isOption(pieces[pieces.indexOf(operand) - 1])
    if (!isIt(operand) || isOthers) return values.some(isIt)
    position++
    return true
  })
}

function fits(shape: Shape, pattern: string): boolean {
  const { core, exact, longest, isPlain, program, named } = parsed(pattern)
  const fitsText = (text: string) => matchesText(core, text) || (!exact && matchesText(`${core} *`, text))
  if (shape.all.includes(longest) && shape.texts.some(fitsText)) return true
  // `git push --force *` also means `git push origin main -f`.
  return isPlain && (program === '*' || isSameProgram(program, shape.command.program)) && hasWords(shape, named)
}

/** Whether a pattern names this command or what starts it: `uv run *` names the `pytest` of `uv run pytest`. */
export function isNamedBy(patterns: string[] = [], command: ShellCommand | undefined, read: ReadCall): boolean {
  if (!command || !patterns.length) return false
  const names = (pattern: string) => shapesFitting(pattern, read).some((shape) => shape.origin === command)
  return patterns.some(names) || isNamedBy(patterns, command.launcher, read)
}

/** The commands of a call that a pattern names. Further arguments may follow, unless the pattern ends in `$`. */
export const commandsMatching = (pattern: string, read: ReadCall, unless?: string[]): ShellCommand[] =>
  [...new Set(shapesFitting(pattern, read).map(({ origin }) => origin))].filter((one) => !isNamedBy(unless, one, read))

/** The same, for a step that has to be run whole: `npm test --silent` is `npm test`, and `npm test a.test.ts` is not. */
export function commandsFulfilling(pattern: string, read: ReadCall): ShellCommand[] {
  const named = parsed(pattern).named.filter((word) => !isOption(word))
  const isWhole = ({ operands, options }: Shape) =>
    !options.has('--help', '--dry-run', '--version') &&
    (pattern.includes('*') || operands.length <= named.length + Number(pattern.includes('/')))
  return shapesFitting(pattern, read).flatMap((shape) => (isWhole(shape) ? shape.origin : []))
}
