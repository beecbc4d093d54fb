import type { MESSAGE_KINDS, PATH_ACTIONS } from '../../toolcall/instruction.js'
import { code } from '../../toolcall/quote.js'

export type PathAction = (typeof PATH_ACTIONS)[number]
export type MessageKind = (typeof MESSAGE_KINDS)[number]

export const CHANGES: PathAction[] = ['create', 'edit', 'delete']

type Test =
  /** A program with these words among its arguments. Without a program, any that is given these flags. */
  | { kind: 'command'; program?: string; words: string[]; instead?: string }
  /** A command pattern, such as `npm install *`. */
  | { kind: 'pattern'; pattern: string }
  /** A regular expression in what is written to `files`, or else to any. */
  | { kind: 'text'; pattern: string; files: string[]; required?: boolean }
  | { kind: 'message'; pattern: string; on: MessageKind[]; required?: boolean }
  /** With nothing `required`, a reminder. With `files`, only once the session has changed one of them. */
  | { kind: 'step'; before: string; required: string[]; files: string[] }
  /** The same before the end of a turn. */
  | { kind: 'finish'; required: string[]; files: string[] }
  /** Stops nothing: the rule is said when such a file is first read or written. */
  | { kind: 'touch'; files: string[] }
  | { kind: 'skips-hooks' }
  | { kind: 'changes-repository' }
  /** `stream` is 2 in `2>/dev/null`. */
  | { kind: 'discards-output'; stream: 1 | 2 }
  | { kind: 'tool'; tool: string }
  | { kind: 'host'; host: string }
  | { kind: 'deploy'; onlyProduction: boolean }
  | { kind: 'force-push'; branches: string[] }
  | { kind: 'branch'; verb: 'push' | 'commit'; branches: string[] }
  | { kind: 'path'; pattern: string; on: PathAction[] }
  | { kind: 'port'; service: string; port: number }
  /** A port that is `taken` may still be reached. With a `service`, others may use it. */
  | { kind: 'banned-port'; port: number; taken?: boolean; service?: string }
  | { kind: 'option'; name: string; value: string }

/** Something about a call that can be tested. What also matches a pattern of `unless` passes. */
export type Check = Test & { unless?: string[] }

export type CheckOf<Kind extends Check['kind']> = Extract<Check, { kind: Kind }>

/** The command or path of a call that fails a check, if one does. */
export type Part = { command?: string; path?: string } | undefined

/** A person confirms a pattern by reading it, so it is never shortened. */
const whole = (pattern: string) => code(pattern, 2000)
const either = (names: string[]) => names.map(whole).join(' or ')

const all = (names: string[]) => names.map(whole).join(' and ')
const MESSAGES = { commit: 'commits', pr: 'pull requests' }

function describeActions(on: PathAction[]): string {
  const writes = on.includes('create') && on.includes('edit')
  const verbs = [
    on.includes('read') && 'read',
    writes ? 'write' : (on.includes('create') && 'create') || (on.includes('edit') && 'change existing files of'),
    on.includes('delete') && 'remove',
  ]
  return verbs.filter(Boolean).join(' or ')
}

function describeTest(check: Test): string {
  switch (check.kind) {
    case 'command': {
      const what = code([check.program, ...check.words].join(' '))
      return check.program ? `commands that run ${what}` : `commands that are given ${what}`
    }
    case 'pattern':
      return `commands that match ${whole(check.pattern)}`
    case 'text':
      if (check.required) return `new files of ${either(check.files)} whose text does not match ${whole(check.pattern)}`
      return `edits and writes that add text matching ${whole(check.pattern)}${check.files.length ? ` to ${either(check.files)}` : ''}`
    case 'message':
      return `${check.on.map((kind) => MESSAGES[kind]).join(' and ')} whose message ${check.required ? 'does not match' : 'matches'} ${whole(check.pattern)}`
    case 'step': {
      const step = `${whole(check.before)}${check.files.length ? ` after a change to ${either(check.files)}` : ''}`
      return check.required.length
        ? `${step}, unless ${all(check.required)} passed since the last edit`
        : `${step} once in a session, as a reminder`
    }
    case 'finish':
      return `a turn that changed ${either(check.files) || 'files'}, once${check.required.length ? `, unless ${all(check.required)} passed since` : ', as a reminder'}`
    case 'touch':
      return `the first call in a session that reads or writes ${either(check.files)}`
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
      return `calls that ${describeActions(check.on)} ${whole(check.pattern)}`
    case 'port':
      return `commands and edits that reach ${code(check.service)} on a port other than ${check.port}`
    case 'banned-port':
      return `commands and edits that ${check.taken ? 'start something on' : 'use'} port ${check.port}${check.service ? ` for ${code(check.service)}` : ''}`
    case 'option':
      return `commands that set ${code(`--${check.name}`)} to anything but ${code(check.value)}`
  }
}

/** Completes "It stops …". */
export const describeCheck = (check: Check): string =>
  describeTest(check) + (check.unless?.length ? `, except where ${either(check.unless)} matches` : '')

/** `--before` without `--require`. */
export const isReminder = (check: Check): boolean => check.kind === 'step' && !check.required.length

/** The others act at the end of a turn, or only say the rule. */
export const stopsCalls = ({ kind }: Check): boolean => kind !== 'finish' && kind !== 'touch'
