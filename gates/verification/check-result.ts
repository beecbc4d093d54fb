import type { Observation } from '../../toolcall/observation.js'
import type { ShellCommand } from '../../toolcall/shell/command.js'
import { valuesOf } from '../../toolcall/shell/options.js'
import { isGlue, writesFile } from '../../toolcall/shell/roles.js'

const STATUS = /\$\?|\$\{?(?:\?|PIPESTATUS(?:\[0\])?|pipestatus\[1\])\}?/
const GIT_GAVE_UP = new Map([
  [
    'push',
    /^(error: failed to push some refs|fatal: (The current branch .* has no upstream|No configured push|unable to access|Could not read from remote|Authentication failed))/,
  ],
  ['commit', /^(nothing (added )?to commit|no changes added to commit|Author identity unknown|Aborting commit)/],
  ['add', /^(fatal: pathspec |The following paths are ignored)/],
])
/** An error that ended the line is among its last. */
const LAST_LINES = 15

/** What an `echo` or `printf` prints, as written. */
function echoedText({ program, args }: ShellCommand): string {
  const words = valuesOf(args).filter((word) => !/^-[neE]+$/.test(word))
  const text =
    program === 'printf' ? words[0]?.replace(/%[sd]/, () => words[1] ?? '') : program === 'echo' && words.join(' ')
  return (text || '').replaceAll('\\n', '').trim()
}

/** The exit status that the line prints for a step, as `; echo "exit=$?"` and `; rc=$?; …; echo $rc` do. */
function printedStatus(later: ShellCommand[], lines: string[]): number | undefined {
  const end = later.findIndex(({ joiner }) => joiner !== '|')
  const next = later[end]
  if (!next || next.joiner === '&&') return undefined
  const kept = Object.entries(next.program ? {} : next.env).find(([, value]) => STATUS.test(value))
  // Behind a pipe, `$?` is the last program's.
  if (end > 0 && !/pipestatus/i.test(kept?.[1] ?? echoedText(next))) return undefined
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

/** A step that runs only once the check has passed has said that it failed. */
function laterStepFailed(later: ShellCommand[], lines: string[]): boolean {
  const end = later.findIndex(({ joiner }) => joiner !== '&&')
  const last = lines.slice(-LAST_LINES)
  return later.slice(0, end < 0 ? undefined : end).some(({ program, argv }) => {
    if (program !== 'git') return last.at(-1)?.startsWith(`${program}: `)
    return argv.some(({ value }) => last.some((line) => GIT_GAVE_UP.get(value)?.test(line)))
  })
}

/** Whether one check of a finished line passed, which the line's own outcome need not say. Nothing if that stays hidden. */
export function checkPassed(check: ShellCommand, commands: ShellCommand[], call: Observation): boolean | undefined {
  const later = commands.slice(commands.indexOf(check) + 1).filter((step) => !step.launcher && !step.substitutedInto)
  const lines = (call.output ?? '')
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
  const status = printedStatus(later, lines)
  if (status !== undefined) return status === 0
  const [next] = later
  if (next?.joiner === '||' && echoedText(next)) return call.outcome === 'SUCCESS' && !lines.includes(echoedText(next))
  if (call.outcome === 'FAILURE') return laterStepFailed(later, lines)
  const isHidden =
    next && next.joiner !== '&&' && writesFile(check) && later.every((step) => isGlue(step) && step.program !== 'exit')
  return isHidden ? undefined : true
}
