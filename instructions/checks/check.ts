import { code } from '../../toolcall/quote.js'

/** Something about a call that can be tested against an instruction. */
export type Check =
  /** A program with these words among its arguments. Without a program, any that is given these flags. */
  | { kind: 'command'; program?: string; words: string[]; instead?: string }
  | { kind: 'tool'; tool: string }
  | { kind: 'host'; host: string }
  | { kind: 'deploy'; onlyProduction: boolean }
  | { kind: 'force-push'; branches: string[] }
  | { kind: 'branch'; verb: 'push' | 'commit'; branches: string[] }
  /** To `rewrite` is to change what is already there. */
  | { kind: 'path'; pattern: string; access: 'change' | 'rewrite' | 'remove' | 'any' }
  | { kind: 'port'; service: string; port: number }
  /** A port that is `taken` may still be reached. With a `service`, others may use it. */
  | { kind: 'banned-port'; port: number; taken?: boolean; service?: string }
  | { kind: 'option'; name: string; value: string }

const either = (names: string[]) => names.map((name) => code(name)).join(' or ')

/** Completes "It stops …". */
export function describeCheck(check: Check): string {
  switch (check.kind) {
    case 'command': {
      const what = code([check.program, ...check.words].join(' '))
      return check.program ? `commands that run ${what}` : `commands that are given ${what}`
    }
    case 'tool':
      return `calls of the tool ${code(check.tool)}`
    case 'host':
      return `commands and fetches that address ${code(check.host)}`
    case 'deploy':
      return `deploy commands${check.onlyProduction ? ' that name no other environment than production' : ''}`
    case 'force-push':
      return `a forced \`git push\`${check.branches.length ? ` to ${either(check.branches)}` : ''}`
    case 'branch':
      return `\`git ${check.verb}\` ${check.verb === 'push' ? 'to' : 'on'} ${either(check.branches)}`
    case 'path':
      return `calls that ${{ change: 'write or remove', rewrite: 'change or remove existing files of', remove: 'remove', any: 'read, write or remove' }[check.access]} ${code(check.pattern)}`
    case 'port':
      return `commands and edits that reach ${code(check.service)} on a port other than ${check.port}`
    case 'banned-port':
      return `commands and edits that ${check.taken ? 'start something on' : 'use'} port ${check.port}${check.service ? ` for ${code(check.service)}` : ''}`
    case 'option':
      return `commands that set ${code(`--${check.name}`)} to anything but ${code(check.value)}`
  }
}
