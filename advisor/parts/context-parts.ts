import { branchAfter } from '../../commands/commit-traits.js'
import { installs, installsGlobally } from '../../commands/effects/installs.js'
import { gitOf } from '../../commands/git.js'
import { SCRIPT } from '../../commands/head.js'
import { projectFolderOf } from '../../commands/manifests.js'
import { hasTrait, isInterpreter } from '../../commands/programs.js'
import { asksForHelp } from '../../commands/step-traits.js'
import type { Call } from '../../toolcall/call.js'
import { type FoundPart, part } from './part.js'
import type { Namer, Step } from './steps.js'

const listed = (names: string[]): string => [...new Set(names)].sort().join(' ')

export const placeOf = ({ command, folder }: Step): string => projectFolderOf(command, folder)

/** `python3 a.py`, unlike `python3 -c …` or `./a.py`. */
export const interpretsScript = ({ head }: Step): boolean => head.length > 1 && SCRIPT.test(head.at(-1) ?? '')

/**
 * How a program is started, whatever it is given. `python3 a.py` and `python3 b.py` share it, and so do `npm i` and
 * `npm install zod`. `.venv/bin/python3 a.py`, `node --env-file=.env a.js` and `source .env && node a.js` have their own.
 */
function launchOf(steps: Step[], step: Step, setting: string): FoundPart[] {
  const { command, head, words } = step
  if (isInterpreter(command.program) && head.length === 1) return []
  const script = interpretsScript(step)
  const owner = [command.path.slice(0, 100), ...head.slice(1, script ? -1 : undefined)].join(' ')
  const scriptAt = script ? command.args.findIndex(({ value }) => SCRIPT.test(value)) : 0
  const options = command.args.slice(0, scriptAt).filter(({ value }) => words.includes(value))
  const prepared = steps
    .slice(0, steps.indexOf(step))
    .some(({ head: [program = ''] }) => hasTrait(program, 'setsUpShell'))
  const job =
    !script && installs(command) ? `${command.path} installs ${installsGlobally(command)}` : `${owner} ${script}`
  const identity = [job, setting, prepared, ...options.map(({ value }) => value)].join(' ')
  return [{ ...part('launch', '', script ? `${owner} SCRIPT` : owner, undefined, identity), owner }]
}

/**
 * How and where a step runs, for a failure that comes from what a call lacks: `gh pr view` without `--json`, `go` outside
 * its module, a commit on the default branch.
 */
export function circumstancesOf(call: Call, steps: Step[], step: Step, name: Namer): FoundPart[] {
  const { command, head, words, prefix } = step
  if (!step.works || command.remote || asksForHelp(step)) return []
  const owner = head.join(' ')
  const options = words.flatMap((word) => (word ? (/^--?[A-Za-z][\w-]*|^--$/.exec(word) ?? []) : "''"))
  // A step's words leave `-m` out, along with its message.
  const shown = listed(
    command.args.some(({ value }) => value === '-m') && gitOf(command) ? [...options, '-m'] : options,
  )
  const switches = Object.keys(call.parameters).filter((parameter) => call.parameters[parameter] === true)
  const setup = listed([...prefix.map((word) => word.split('=', 1)[0] ?? ''), ...switches])
  const place = name(placeOf(step))
  const parts = [
    part('form', owner, shown, undefined, `${listed(options)} ${words.length > options.length} ${setup}`),
    part('setting', command.program, place, undefined, `${place} ${setup}`),
    ...launchOf(steps, step, `${place} ${setup}`),
  ]
  const branch =
    gitOf(command) &&
    branchAfter(
      steps.slice(0, steps.indexOf(step) + 1).map((one) => one.command),
      call.branch,
    )
  if (branch) parts.push(part('branch', owner, branch, branch))
  for (const found of parts) found.step = step
  return parts
}
