import type { Call } from '../toolcall/call.js'
import { type FoundPart, type Namer, part } from './parts.js'
import type { Step } from './steps.js'

const SWITCHES_BRANCH = /^git (?:checkout|switch)$/

const listed = (names: string[]): string => [...new Set(names)].sort().join(' ')

/**
 * How and where a step runs, for a failure that comes from what a call lacks: `gh pr view` without `--json`, `go` outside
 * its module, a commit on the default branch.
 */
export function circumstancesOf(call: Call, steps: Step[], step: Step, name: Namer): FoundPart[] {
  const { command, head, words, prefix, folder } = step
  if (!step.works || command.remote) return []
  const owner = head.join(' ')
  const options = words.flatMap((word) => (word ? (/^--?[A-Za-z][\w-]*/.exec(word) ?? []) : "''"))
  const switches = Object.keys(call.parameters).filter((parameter) => call.parameters[parameter] === true)
  const setup = listed([...prefix.map((word) => word.split('=', 1)[0] ?? ''), ...switches])
  const parts = [
    part('form', owner, listed(options), undefined, `${listed(options)} ${words.length > options.length} ${setup}`),
    part('setting', command.program, name(folder), undefined, `${name(folder)} ${setup}`),
  ]
  const switched = steps.slice(0, steps.indexOf(step)).some((one) => SWITCHES_BRANCH.test(one.head.join(' ')))
  if (call.branch && head[0] === 'git' && !switched && !command.directories.length && !words.includes('-C'))
    parts.push(part('branch', owner, call.branch, call.branch))
  for (const found of parts) found.step = step
  return parts
}
