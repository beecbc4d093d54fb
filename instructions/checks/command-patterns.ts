import { LRUCache } from 'lru-cache'
import { argumentsToAdvisor } from '../../commands/advisor.js'
import type { ReadCall } from '../../commands/call.js'
import { spellingsOfCommand } from '../../commands/command-patterns.js'
import { gitOf } from '../../commands/git.js'
import { headOf } from '../../commands/head.js'
import { type Options, readOptions, valuesOf } from '../../commands/options.js'
import { matchesText } from '../../commands/patterns.js'
import { hasTrait, isSameProgram, spellingsOf } from '../../commands/programs.js'
import type { ShellCommand } from '../../toolcall/shell/command.js'
import { perCall } from './per-call.js'

/** Whether an option was given, in any spelling: `-rf` is also `-f --recursive`. */
export function hasOption(options: Options, word: string): boolean {
  if (word.startsWith('--')) return options.has(...spellingsOf(word.replace(/=.*/, '')))
  return [...word.slice(1)].every((letter) => options.has(...spellingsOf(`-${letter}`)))
}

/** `npm run test` is `npm test`. */
const withoutRun = (program: string, operands: string[]): string[] =>
  hasTrait(program, 'nodePackages') && operands[0] === 'run' && operands.length > 1 ? operands.slice(1) : operands

function shapeOf(command: ShellCommand, read: ReadCall) {
  const git = gitOf(command)
  const options = git?.options ?? readOptions(command.argv)
  const words = git ? [git.verb, ...git.operands] : valuesOf(options.operands)
  // In `pnpm --filter web add x` the subcommand is `add`.
  const operands = withoutRun(command.program, words.slice(Math.max(0, words.indexOf(headOf(command)[1] ?? ''))))
  const texts = [...spellingsOfCommand(command, read.places), ...command.wrappers]
  if (git) texts.push(['git', git.verb, ...valuesOf(git.words)].join(' '))
  const flat = [...new Set(texts.map((text) => text.trim().replace(/\s+/g, ' ')))]
  return { command, options, operands, texts: flat, all: flat.join('\n') }
}
type Shape = ReturnType<typeof shapeOf>

// `advisor rules add "…" --forbid-command '*--force*'` forces nothing.
const shapesIn = perCall((read) =>
  read.commands.filter((command) => !argumentsToAdvisor(command, read.places)).map((command) => shapeOf(command, read)),
)

function parse(pattern: string) {
  const exact = /\s*\$$/.test(pattern)
  const core = pattern
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/ ?\$$| \*$/, '')
  const [program = '', ...words] = core.split(' ')
  const operands = withoutRun(
    program,
    words.filter((word) => !/^-./.test(word)),
  )
  const [longest = ''] = core.split('*').sort((a, b) => b.length - a.length)
  const isPlain = !exact && !/[*"'=<>]/.test(core)
  return { core, exact, longest, isPlain, program, operands, options: words.filter((word) => /^-./.test(word)) }
}
const parsed = new LRUCache<string, ReturnType<typeof parse>>({ max: 5000, memoMethod: (pattern) => parse(pattern) })

function fits({ command, options, operands, texts, all }: Shape, pattern: string): boolean {
  const wanted = parsed.memo(pattern)
  const { core, exact } = wanted
  const fitsText = (text: string) => matchesText(core, text) || (!exact && matchesText(`${core} *`, text))
  if (all.includes(wanted.longest) && texts.some(fitsText)) return true
  // `git push --force *` also means `git push origin main -f`.
  return (
    wanted.isPlain &&
    isSameProgram(wanted.program, command.program) &&
    wanted.operands.every((word, index) => spellingsOf(word).includes(operands[index] ?? '')) &&
    wanted.options.every((word) => hasOption(options, word))
  )
}

/** The commands of a call that a pattern names. Further arguments may follow, unless the pattern ends in `$`. */
export const commandsMatching = (pattern: string, read: ReadCall): ShellCommand[] =>
  shapesIn(read).flatMap((shape) => (fits(shape, pattern) ? shape.command : []))

/** The same, for a step that has to be run whole: `npm test --silent` is `npm test`, and `npm test a.test.ts` is not. */
export function commandsFulfilling(pattern: string, read: ReadCall): ShellCommand[] {
  const isWhole = ({ operands, options }: Shape) =>
    !options.has('--help', '--dry-run', '--version') &&
    (pattern.includes('*') || operands.length <= parsed.memo(pattern).operands.length + Number(pattern.includes('/')))
  return shapesIn(read).flatMap((shape) => (fits(shape, pattern) && isWhole(shape) ? shape.command : []))
}
