import type { Call } from '../../toolcall/call.js'
import { locate } from '../../toolcall/locate.js'
import { type FoundPart, part } from './part.js'
import { asksForHelp, type Namer, type Step } from './steps.js'

const SWITCHES_BRANCH = /^git (?:checkout|switch)$/
/** Options that send a program to another folder or manifest. */
const POINTS_ELSEWHERE =
  /^(?:-C|--(?:prefix|cwd|dir|directory|project|project-dir|project-directory|manifest-path|git-dir|file|makefile))(?:=(.+))?$/
const HAS_WORKSPACES = /^(?:npm|pnpm|yarn|bun)$/
const PICKS_WORKSPACES = /^(?:-[wFr]|-ws|--(?:workspaces?|filter|recursive))(?:=(.+))?$/
const F_NAMES_A_MANIFEST = /^(?:make|mvn|docker|docker-compose)$/

const listed = (names: string[]): string => [...new Set(names)].sort().join(' ')

/** Where a step looks for its project. Git's `-C` is in its folder already. */
export function placeOf({ command: { program, args }, folder }: Step): string {
  for (const [index, { value }] of args.entries()) {
    const member = HAS_WORKSPACES.test(program) ? PICKS_WORKSPACES.exec(value) : null
    if (member) return `${folder}/${(member[1] ?? args[index + 1]?.value ?? '').slice(0, 300)}`
    const option = POINTS_ELSEWHERE.exec(value)
    const points = option ? program !== 'git' || value !== '-C' : value === '-f' && F_NAMES_A_MANIFEST.test(program)
    const target = points && (option?.[1] ?? args[index + 1]?.value)
    if (target) return locate(target.slice(0, 300), folder)
  }
  return folder
}

/** The branch that a git command changes, if the call tells. A push changes the one it is sent to. */
function branchOf({ branch }: Call, steps: Step[], step: Step): string | undefined {
  const { command, head, words } = step
  if (head[0] !== 'git' || command.directories.length || words.includes('-C')) return undefined
  const refspec = head[1] === 'push' ? words.filter((word) => !word.startsWith('-'))[1] : undefined
  if (refspec && refspec !== 'HEAD') return refspec.replace(/^(?:.*:|\+)?(?:refs\/heads\/)?/, '')
  const switched = steps.slice(0, steps.indexOf(step)).some((one) => SWITCHES_BRANCH.test(one.head.join(' ')))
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
