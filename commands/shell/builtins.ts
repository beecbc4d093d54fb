import { valuesOf } from '../options.js'
import type { ShellCommand } from './command.js'

/** Programs that change the shell which calls them, by the subcommand that does. */
const ACTIVATES = new Map([
  ['conda', 'activate'],
  ['mamba', 'activate'],
  ['micromamba', 'activate'],
  ['pyenv', 'shell'],
  ['rbenv', 'shell'],
  ['nvm', 'use'],
  ['fnm', 'use'],
  ['rvm', 'use'],
  ['sdk', 'use'],
  ['module', 'load'],
])

/** `source .venv/bin/activate`, `nvm use 20`, `eval "$(mise env)"`: later commands find other programs or variables. */
export const activatesEnvironment = ({ program, args }: ShellCommand): boolean =>
  program === 'source' ||
  program === '.' ||
  program === 'workon' ||
  (program === 'eval' && args.length === 1 && /^"?\$\(/.test(args[0]?.text ?? '')) ||
  (args.length > 0 && ACTIVATES.get(program) === args[0]?.value)

const ALWAYS_WORKS = new Set(['echo', 'printf', 'true', ':', 'export', 'set', 'unset', 'pwd', 'sleep', 'date', 'local'])

/** The status that a command always ends with, as `true` and `exit 1` do. */
export function fixedStatus({ program, argv, redirects }: ShellCommand): 'ok' | 'failed' | undefined {
  if (program === 'false') return 'failed'
  if (program === 'exit')
    return /^\d+$/.test(argv[0]?.value ?? '') ? (Number(argv[0]?.value) ? 'failed' : 'ok') : undefined
  return ALWAYS_WORKS.has(program) && redirects.every(({ operator }) => operator === '>&') ? 'ok' : undefined
}

/** It runs the script that it is given any number of times or later, and has a status of its own. */
export const runsRepeatedly = ({ program }: ShellCommand): boolean => /^(?:find|parallel|watch|trap|git)$/.test(program)

export type Environment = ShellCommand['env']

/** After `export CI=1` or `$env:CI = 1`, `make` is `CI=1 make`. */
export function variablesIn(commands: ShellCommand[]): Map<ShellCommand, Environment> {
  let exported: Environment = {}
  return new Map(
    commands.map((command) => {
      const given = { ...exported, ...command.env }
      const words = /^(export|unset)$/.test(command.program) ? valuesOf(command.argv) : []
      for (const [name = '', value] of words.map((word) => word.split(/=(.*)/s))) {
        const { [name]: _, ...others } = exported
        exported = value === undefined ? others : { ...others, [name]: value }
      }
      return [command, given]
    }),
  )
}
