import { valuesOf } from '../../commands/options.js'
import { isGlue, onlyViews } from '../../commands/programs.js'
import type { ShellCommand } from '../../commands/shell/command.js'

/** What a line shows of one step's exit status. `maybe-failed`: it or another step of its `&&` chain failed. */
export type Status = 'passed' | 'failed' | 'maybe-failed' | 'hidden'

const STATUS = /\$\?|\$\{?(?:\?|PIPESTATUS(?:\[0\])?|pipestatus\[1\])\}?/

/** What an `echo` or `printf` prints, as written. */
export function echoedText({ program, args, redirects }: ShellCommand): string {
  const words = valuesOf(args).filter((word) => !/^-[neE]+$/.test(word))
  const text =
    program === 'printf' ? words[0]?.replace(/%[sd]/, () => words[1] ?? '') : program === 'echo' && words.join(' ')
  return redirects.some(({ operator }) => /^>>?$/.test(operator)) ? '' : (text || '').replaceAll('\\n', '').trim()
}

/** The exit status that the line prints for a step, as `; echo "exit=$?"` and `; rc=$?; …; echo $rc` do. */
function printedStatus(later: ShellCommand[], lines: string[], pipefail: boolean): number | undefined {
  const end = later.findIndex(({ joiner }) => joiner !== '|')
  const next = later[end]
  if (!next || next.joiner === '&&') return undefined
  const kept = Object.entries(next.program ? {} : next.env).find(([, value]) => STATUS.test(value))
  // Behind a pipe, `$?` is the last program's.
  if (end > 0 && !pipefail && !/pipestatus/i.test(kept?.[1] ?? echoedText(next))) return undefined
  const slot = kept ? new RegExp(String.raw`\$\{?${kept[0]}\b\}?`) : STATUS
  const echo = (kept ? later : [next]).find((command) => slot.test(echoedText(command)))
  if (!echo) return undefined
  const [before = '', after = ''] = echoedText(echo).split(slot)
  const statuses = lines
    .filter((line) => line.startsWith(before) && line.endsWith(after))
    .map((line) => line.slice(before.length, line.length - after.length))
    .filter((status) => /^\d{1,3}$/.test(status))
  const alike = later.slice(later.indexOf(echo)).filter((command) => echoedText(command) === echoedText(echo))
  const status = statuses.at(-alike.length)
  return status === undefined ? undefined : Number(status)
}

export function statusOf(step: ShellCommand, steps: ShellCommand[], lineFailed: boolean, lines: string[]): Status {
  const at = steps.indexOf(step)
  const later = steps.slice(at + 1)
  const options = steps.slice(0, at).flatMap(({ program, args }) => (program === 'set' ? valuesOf(args) : []))
  const pipefail = options.includes('pipefail')
  const exits = options.findLast((word) => /^[+-]\w*e/.test(word))?.startsWith('-')
  const chainStart = steps.slice(0, at + 1).findLastIndex(({ joiner }) => joiner === ';' && !exits)
  const isAlone = steps.slice(Math.max(0, chainStart), at).every(isGlue)
  const failure = isAlone ? 'failed' : 'maybe-failed'

  const printed = printedStatus(later, lines, pipefail)
  if (printed !== undefined) return printed === 0 ? 'passed' : failure
  if (later[0]?.joiner === '|' && !pipefail) return 'hidden'
  const after = later.filter(({ joiner }) => joiner !== '|')
  const chainEnd = after.findIndex(({ joiner }) => joiner === '||' || (joiner === ';' && !exits))
  const chain = chainEnd < 0 ? after : after.slice(0, chainEnd)
  const mayFail = chain.some((one) => !onlyViews(one))
  const literal = (one?: ShellCommand) => (one && !one.args.some(({ dynamic }) => dynamic) ? echoedText(one) : '')
  if (chain.some((one) => literal(one) && lines.includes(literal(one)))) return 'passed'
  if (chainEnd < 0) return lineFailed ? (mayFail ? 'maybe-failed' : failure) : 'passed'
  const fallback = after[chainEnd]?.joiner === '||' ? after[chainEnd] : undefined
  if (fallback?.program === 'exit') return lineFailed ? 'maybe-failed' : 'passed'
  if (literal(fallback)) return lines.includes(literal(fallback)) ? (mayFail ? 'maybe-failed' : failure) : 'passed'
  return literal(chain[0]) && !lines.includes('…') ? failure : 'hidden'
}
