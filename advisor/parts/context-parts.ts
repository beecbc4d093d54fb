import { projectFolderOf } from '../../commands/manifests.js'
import { asksForHelp, hasStepTrait } from '../../commands/step-traits.js'
import type { Call } from '../../toolcall/call.js'
import { type FoundPart, part } from './part.js'
import type { Namer, Step } from './steps.js'

const listed = (names: string[]): string => [...new Set(names)].sort().join(' ')

export const placeOf = ({ command, folder }: Step): string => projectFolderOf(command, folder)

/** The branch that a git command changes, if the call tells. A push changes the one it is sent to. */
function branchOf({ branch }: Call, steps: Step[], step: Step): string | undefined {
  const { command, head, words } = step
  if (head[0] !== 'git' || command.directories.length || words.includes('-C')) return undefined
  const refspec = head[1] === 'push' ? words.filter((word) => !word.startsWith('-'))[1] : undefined
  if (refspec && refspec !== 'HEAD') return refspec.replace(/^(?:.*:|\+)?(?:refs\/heads\/)?/, '')
  const switched = steps.slice(0, steps.indexOf(step)).some((one) => hasStepTrait(one.head, 'switchesBranch'))
  return switched || words.includes('--tags') ? undefined : branch
}

/**
 * How and where a step runs, for a failure that comes from what a call lacks: `gh pr view` without `--json`, `go` outside
 * its module, a commit on the default branch.
 */
export function circumstancesOf(call: Call, steps: Step[], step: Step, name: Namer): FoundPart[] {
  const { command, head, words, prefix } = step
  if (!step.works || command.remote || asksForHelp(step)) return []
  const owner = head.join(' ')
  const options = words.flatMap((word) => (word ? (/^--?[A-Za-z][\w-]*/.exec(word) ?? []) : "''"))
  // A step's words leave `-m` out, along with its message.
  const shown = listed(
    command.args.some(({ value }) => value === '-m') && head[0] === 'git' ? [...options, '-m'] : options,
  )
  const switches = Object.keys(call.parameters).filter((parameter) => call.parameters[parameter] === true)
  const setup = listed([...prefix.map((word) => word.split('=', 1)[0] ?? ''), ...switches])
  const place = name(placeOf(step))
  const parts = [
    part('form', owner, shown, undefined, `${listed(options)} ${words.length > options.length} ${setup}`),
    part('setting', command.program, place, undefined, `${place} ${setup}`),
  ]
  const branch = branchOf(call, steps, step)
  if (branch) parts.push(part('branch', owner, branch, branch))
  for (const found of parts) found.step = step
  return parts
}
