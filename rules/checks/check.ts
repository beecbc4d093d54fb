import { code } from '../../toolcall/quote.js'

/** Something about a call that can be tested. A `guessed` one rests on a word that may be no program or path at all. */
export type Check =
  /** A program with these words among its arguments. Without a program, any that is given these flags. */
  | { kind: 'command'; program?: string; words: string[]; instead?: string; guessed?: boolean }
  /** A command pattern, such as `npm install *`. */
  | { kind: 'pattern'; pattern: string }
  /** A regular expression in what is written to `files`, or else to any. */
  | { kind: 'text'; pattern: string; files: string[] }
  | { kind: 'message'; pattern: string; required?: boolean }
  /** With nothing `required`, a reminder. */
  | { kind: 'step'; before: string; required: string[] }
  | { kind: 'skips-hooks' }
  | { kind: 'changes-repository' }
  /** `stream` is 2 in `2>/dev/null`. */
  | { kind: 'discards-output'; stream: 1 | 2 }
  | { kind: 'tool'; tool: string }
  | { kind: 'host'; host: string }
  | { kind: 'deploy'; onlyProduction: boolean }
  | { kind: 'force-push'; branches: string[] }
  | { kind: 'branch'; verb: 'push' | 'commit'; branches: string[] }
  /** To `rewrite` is to change what is already there. */
  | { kind: 'path'; pattern: string; access: 'change' | 'rewrite' | 'remove' | 'any'; guessed?: boolean }
  | { kind: 'port'; service: string; port: number }
  /** A port that is `taken` may still be reached. With a `service`, others may use it. */
  | { kind: 'banned-port'; port: number; taken?: boolean; service?: string }
  | { kind: 'option'; name: string; value: string }

export type CheckOf<Kind extends Check['kind']> = Extract<Check, { kind: Kind }>

/** The command or path of a call that fails a check, if one does. */
export type Part = { command?: string; path?: string } | undefined

/** A person confirms a pattern by reading it, so it is never shortened. */
const whole = (pattern: string) => code(pattern, 2000)
const either = (names: string[]) => names.map(whole).join(' or ')

/** Completes "It stops …". */
export function describeCheck(check: Check): string {
  switch (check.kind) {
    case 'command': {
      const what = code([check.program, ...check.words].join(' '))
      return check.program ? `commands that run ${what}` : `commands that are given ${what}`
    }
    case 'pattern':
      return `commands that match ${whole(check.pattern)}`
    case 'text':
      return `edits and writes that add text matching ${whole(check.pattern)}${check.files.length ? ` to ${either(check.files)}` : ''}`
    case 'message':
      return check.required
        ? `commits whose message does not match ${whole(check.pattern)}`
        : `commits and pull requests whose message matches ${whole(check.pattern)}`
    case 'step':
      return check.required.length
        ? `${whole(check.before)}, unless ${check.required.map(whole).join(' and ')} passed since the last edit`
        : `${whole(check.before)} once in a session, as a reminder`
    case 'skips-hooks':
      return "commands that skip or remove git's hooks, such as `--no-verify` and `HUSKY=0`"
    case 'changes-repository':
      return 'every `git` command that does more than look'
    case 'discards-output':
      return `commands that send their ${check.stream === 2 ? 'errors' : 'output'} to \`/dev/null\``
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
      return `calls that ${{ change: 'write or remove', rewrite: 'change or remove existing files of', remove: 'remove', any: 'read, write or remove' }[check.access]} ${whole(check.pattern)}`
    case 'port':
      return `commands and edits that reach ${code(check.service)} on a port other than ${check.port}`
    case 'banned-port':
      return `commands and edits that ${check.taken ? 'start something on' : 'use'} port ${check.port}${check.service ? ` for ${code(check.service)}` : ''}`
    case 'option':
      return `commands that set ${code(`--${check.name}`)} to anything but ${code(check.value)}`
  }
}

/** `--before` without `--require`. */
export const isReminder = (check: Check): boolean => check.kind === 'step' && !check.required.length
