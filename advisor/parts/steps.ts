import { headOf, wordsOf } from '../../commands/head.js'
import { unlaunched } from '../../commands/launchers.js'
import { commandsOf } from '../../commands/parse.js'
import { folderOf } from '../../commands/places.js'
import { isGlue, onlyViews } from '../../commands/programs.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import { hasStepTrait } from '../../commands/step-traits.js'
import { environmentIn } from '../../commands/targets.js'
import { fingerprint } from '../../toolcall/bounded.js'
import type { Call } from '../../toolcall/call.js'
import { commandOf } from '../../toolcall/parameters.js'
import { oneLine } from '../../toolcall/quote.js'

const MAX_STEPS = 40
const MAX_WORD_LENGTH = 200

/** Names a place so that it is the same in every worktree and clone: `src/a.ts` for `/work/shop/src/a.ts`. */
export type Namer = (place: string) => string

/** One program of a command line, read for blame. */
export interface Step {
  command: ShellCommand
  /** The program with its subcommands or script: `gh pr diff`, `uv run pytest`. */
  head: string[]
  /** What follows the head, without prose such as a commit message. */
  words: string[]
  /** `sudo` and assignments before the program. */
  prefix: string[]
  folder: string
  /** It does the work that the call is for, unlike `cd`, `echo` or a `| tail`. */
  works: boolean
  /** The author allows for its failure: `x || y`, `2>/dev/null`, or `2>&1 | grep`. */
  guarded: boolean
  /** Its exit status is the call's, or stops the call. */
  decides: boolean
}

export function stepsOf({ tool, parameters, cwd }: Pick<Call, 'tool' | 'parameters' | 'cwd'>): Step[] {
  if (commandOf({ tool, parameters }) === undefined) return []
  const commands = commandsOf({ tool, parameters }).slice(0, MAX_STEPS)
  const outer = commands.filter((command) => !command.substitutedInto)
  return commands
    .filter(({ program }) => program)
    .map((command) => {
      const later = command.substitutedInto ? [] : outer.slice(outer.indexOf(command) + 1)
      const silenced =
        command.redirects.some(({ target }) => target.value === '/dev/null') && /[2&]> ?\/dev/.test(command.text)
      const filtered =
        command.text.includes('2>&1') && later[0]?.joiner === '|' && hasStepTrait([later[0].program], 'filters')
      const aside =
        Boolean(command.pipedFrom ?? command.substitutedInto) &&
        onlyViews(command) &&
        !hasStepTrait([command.program], 'transforms')
      const head = headOf(command)
      return {
        command,
        head,
        words: wordsOf(command, head),
        prefix: [
          ...command.wrappers.filter((wrapper) => hasStepTrait([wrapper], 'runsAsRoot')),
          ...Object.entries(command.env).map(([name, value]) => `${name}=${value.slice(0, MAX_WORD_LENGTH)}`),
        ],
        folder: folderOf(command, cwd),
        works: !isGlue(command) && !aside,
        guarded:
          silenced ||
          filtered ||
          command.joiner === '||' ||
          later.find(({ joiner }) => joiner !== '|')?.joiner === '||',
        decides:
          !command.substitutedInto &&
          later[0]?.joiner !== '|' &&
          later.every(({ joiner }) => joiner === '&&' || joiner === '|'),
      }
    })
}

export { asksForHelp } from '../../commands/step-traits.js'

export const stepText = ({ head, words }: Step): string => [...head, ...words].join(' ')

/** The same for people: `python3 tools/a.py`, where the head and the words both have the script. */
export const stepLabel = ({ head, words }: Step): string => {
  const script = words.find((word) => head.length > 1 && word.endsWith(`/${head.at(-1)}`))
  return [...head.slice(0, script ? -1 : undefined), ...words].join(' ')
}

/** The head and text of what a step runs behind any launcher: `prisma migrate` for `pnpm dlx prisma migrate reset`. */
export function launchedBy({ command }: Step): { by: string; example: string } {
  const inner = unlaunched(command)
  const head = headOf(inner)
  return { by: head.join(' '), example: [...head, ...wordsOf(inner, head)].join(' ').slice(0, MAX_WORD_LENGTH) }
}

/** What aims a step besides its words: `RAILS_ENV=production`, or a folder of the project such as `infra/prod`. */
export const aimOf = ({ prefix, folder }: Step, name: Namer): string =>
  [...prefix.map((word) => word.slice(word.indexOf('=') + 1)), name(folder).replace(/^\/.*/s, '')]
    .join(' ')
    .slice(0, MAX_WORD_LENGTH)

/** The guarded environment that a step is aimed at in that way, if any. */
export const environmentOf = (step: Step, name: Namer): string | undefined => environmentIn(aimOf(step, name))

/** Equal for two command lines that do the same work, wherever they do it. */
export const workOf = (steps: Step[]): number | undefined => {
  const working = steps.filter(({ works }) => works)
  return working.length ? fingerprint(working.map(stepText).join('\n')) : undefined
}

const TYPED_LENGTH = 240

/** A call's command line, if it is short enough to offer whole. */
export function wholeLine(call: Call): { text: string } | undefined {
  const text = commandOf(call)
  return text === undefined || text.length > TYPED_LENGTH ? undefined : { text: oneLine(text, TYPED_LENGTH) }
}

/** A step as it could be typed again, by someone who is in `from` or else where the call began. */
export function typed(step: Step, from?: string): string {
  const { text, directories, program } = step.command
  const whole = text.includes('<<') ? stepText(step) : text.replace(/ 2>&1$/, '')
  const last = directories.at(-1)
  const moved =
    from === undefined || from === step.folder
      ? last && !/^[/~$]|^\w:/.test(last)
        ? last
        : undefined
      : (last ?? step.folder)
  const relative = step.words.every((word) => !word.startsWith('/')) && !hasStepTrait([program], 'changesFolder')
  return oneLine(moved && relative ? `cd ${moved} && ${whole}` : whole, TYPED_LENGTH)
}
