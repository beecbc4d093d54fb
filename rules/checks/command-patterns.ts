import { LRUCache } from 'lru-cache'
import { argumentsToAdvisor } from '../../commands/advisor.js'
import type { ReadCall } from '../../commands/call.js'
import { spellingsOfCommand } from '../../commands/command-patterns.js'
import { hasHarmlessF } from '../../commands/effects/bypasses.js'
import { gitOf } from '../../commands/git.js'
import { headOf } from '../../commands/head.js'
import { type Options, readOptions, valuesOf } from '../../commands/options.js'
import { matchesText } from '../../commands/patterns.js'
import { hasTrait, isSameProgram, spellingsOf } from '../../commands/programs.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import { perCall } from './per-call.js'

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

/** `npm run test` is `npm test`, but `npm run install` and `bun run test` are scripts beside a subcommand of that name. */
export function withoutRun(program: string, operands: string[]): string[] {
  const [first, script] = operands
  if (!hasTrait(program, 'nodePackages') || first !== 'run' || !script) return operands
  const isOwn = /^(install|add|ci|update)$/.test(script) || (program === 'bun' && /^(test|build)$/.test(script))
  return isOwn ? operands : operands.slice(1)
}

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
    wanted.options.every((word) => hasOption(command, options, word))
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
