import { valuesOf } from '../../commands/options.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import type { Evidence } from './state.js'

type Shown = Evidence['shown']

function through(filter: ShellCommand): Shown {
  const { program, args } = filter
  if (filter.redirects.some(({ operator, fd }) => /^&?>/.test(operator) && operator !== '>&' && fd !== 2)) return 'none'
  if (/^(cat|tee|less|more|cut|tr|sort|uniq)$/.test(program)) return 'all'
  if (program === 'grep' && valuesOf(args).some((word) => /^-\w*v/.test(word))) return 'all'
  if (program === 'wc' || (program === 'grep' && valuesOf(args).some((word) => /^-[a-zE]*[cq]/.test(word)))) return 'none'
  return program === 'tail' ? 'end' : program === 'head' ? 'start' : 'part'
}

const LEAST_FIRST: Shown[] = ['none', 'part', 'start', 'end', 'all']

function afterPipes(first: Shown, later: ShellCommand[]): Shown {
  const end = later.findIndex(({ joiner }) => joiner !== '|')
  const passed = [first, ...later.slice(0, end < 0 ? undefined : end).map(through)]
  return LEAST_FIRST.find((shown) => passed.includes(shown)) ?? first
}

/** The file that takes a step's output, as in `npm test > out.log 2>&1`. */
export const logOf = ({ redirects }: ShellCommand): string | undefined =>
  redirects.find(({ operator, fd }) => /^&?>[>|]?$/.test(operator) && fd !== 2)?.target.value

/** How much of a step's output reaches the call's, also by way of a file that a later step prints. */
export function shownOf(step: ShellCommand, steps: ShellCommand[]): Shown {
  const later = steps.slice(steps.indexOf(step) + 1)
  const log = logOf(step)
  const dropsErrors = step.redirects.some(({ operator, fd }) => fd === 2 && operator !== '>&')
  if (log === undefined) return afterPipes(dropsErrors ? 'part' : 'all', later)
  const at = later.findIndex(({ args }) => valuesOf(args).includes(log))
  const viewer = later[at]
  return viewer ? afterPipes(through(viewer), later.slice(at + 1)) : 'none'
}
