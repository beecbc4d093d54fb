import type { ShellCommand } from '../../commands/shell/command.js'

/** `out` is the command's own stdout, which may be a pipe, and `err` the call's stderr. */
type Sink = 'out' | 'err' | 'file' | 'null'

/** Where a command's stdout and stderr go, after its redirects. */
export function sinksOf({ redirects }: ShellCommand): { stdout: Sink; stderr: Sink } {
  const sinks: Record<number, Sink> = { 1: 'out', 2: 'err' }
  for (const { operator, fd = 1, target } of redirects) {
    if (!operator.includes('>')) continue
    const copied = operator === '>&' ? sinks[Number(target.value)] : undefined
    const sink = copied ?? (target.value === '/dev/null' ? 'null' : 'file')
    sinks[fd] = sink
    if (operator.startsWith('&')) sinks[2] = sink
  }
  return { stdout: sinks[1] as Sink, stderr: sinks[2] as Sink }
}

export const hidesErrors = (command: ShellCommand): boolean =>
  command.redirects.length > 0 && sinksOf(command).stderr === 'null'
