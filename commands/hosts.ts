import type { ShellCommand } from '../toolcall/shell/command.js'
import { readOptions, valuesOf } from '../toolcall/shell/options.js'

const URL_HOST = /^(?:[\w-]+=)?[a-z+]+:\/\/(?:[^/@\s]*@)?([\w.-]+)/i

export const hostOf = (url: string): string | undefined => URL_HOST.exec(url)?.[1]

/** The hosts that a command addresses: in a URL, after `--host`, or as the target of `ssh` and its like. */
export function hostsOf({ program, argv, env }: ShellCommand): string[] {
  const words = [...valuesOf(argv), ...Object.values(env)]
  const options = readOptions(argv, { valued: '-h --host --hostname -p -P -i -o -l -F -J -L -R -e -X -H -d' })
  const operands = valuesOf(options.operands)
  const logins = /^(ssh|sftp|mosh|curl|wget|nc|telnet)$/.test(program)
    ? operands.slice(0, 1)
    : /^(scp|rsync)$/.test(program)
      ? operands.filter((word) => word.includes(':'))
      : []
  return [
    ...words.flatMap((word) => hostOf(word) ?? []),
    ...[...logins, ...valuesOf(options.values('-h', '--host', '--hostname'))].map((login) =>
      login.replace(/^[^/]*@|[:/].*/g, ''),
    ),
  ]
}
