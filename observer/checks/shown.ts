import { valuesOf } from '../../commands/options.js'
import { hasTrait } from '../../commands/programs.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import type { Evidence } from './state.js'

type Shown = Evidence['shown']

const DEFAULT_LINES = 10

function through(filter: ShellCommand, length: number): Shown {
  const { program, args } = filter
  if (filter.redirects.some(({ operator, fd }) => /^&?>/.test(operator) && operator !== '>&' && fd !== 2)) return 'none'
  if (/^(cat|tee|less|more|cut|tr|sort|uniq)$/.test(program)) return 'all'

  if (!hasTrait(program, 'trimsOutput')) return 'part'
  const kept = /(?:^| )(?:-n ?|-|--lines=)(\d+)/.exec(valuesOf(args).join(' '))?.[1] ?? DEFAULT_LINES
  // Clients drop blank lines at either end.
  return length + 2 < Number(kept) ? 'all' : program === 'tail' ? 'end' : 'start'
}

const LEAST_FIRST: Shown[] = ['none', 'part', 'start', 'end', 'all']

function afterPipes(first: Shown, later: ShellCommand[], length: number): Shown {
  const end = later.findIndex(({ joiner }) => joiner !== '|')
  const passed = [first, ...later.slice(0, end < 0 ? undefined : end).map((filter) => through(filter, length))]
  return LEAST_FIRST.find((shown) => passed.includes(shown)) ?? first
}

/** The file that takes a step's output, as in `npm test > out.log 2>&1`. */
export const logOf = ({ redirects }: ShellCommand): string | undefined =>
  redirects.find(({ operator, fd }) => /^&?>[>|]?$/.test(operator) && fd !== 2)?.target.value

/** How much of a step's output reaches the call's, also by way of a file that a later step prints. */
export function shownOf(step: ShellCommand, steps: ShellCommand[], output: string): Shown {
  const length = output.includes('\n…\n') ? Number.POSITIVE_INFINITY : output.split('\n').length
  const later = steps.slice(steps.indexOf(step) + 1)
  const log = logOf(step)
  const dropsErrors = step.redirects.some(({ operator, fd }) => fd === 2 && operator !== '>&')
  if (log === undefined) return afterPipes(dropsErrors ? 'part' : 'all', later, length)
  const at = later.findIndex(({ args }) => valuesOf(args).includes(log))
  const viewer = later[at]
  return viewer ? afterPipes(through(viewer, length), later.slice(at + 1), length) : 'none'
}

/** `tsc | grep -c "error TS"` and `pytest | grep FAILED | wc -l` */
export function countsFaults(step: ShellCommand, steps: ShellCommand[]): boolean {
  const [search, next] = steps.slice(steps.indexOf(step) + 1)
  if (search?.joiner !== '|' || !hasTrait(search.program, 'searches')) return false
  const words = valuesOf(search.args)
  const counts =
    words.some((word) => /^(-\w*c\w*|--count)$/.test(word)) || (next?.joiner === '|' && next.program === 'wc')
  // "0 failed" would be counted too, and is in lower case.
  return (
    counts &&
    !words.includes('-v') &&
    words.some((word) => /^\W*(?:error(?::| TS|\\?\[)?|FAIL(?:ED)?|not ok)\W*$/.test(word))
  )
}
