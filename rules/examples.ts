// Examples are the test of a check: each is held against it as the gate would hold a call.

import { join } from 'node:path'
import { readCall } from '../commands/call.js'
import { hasTrait, onlyViews } from '../commands/programs.js'
import { ADDED_BY_VARIANTS, bareOf, variantsOf } from '../commands/variants.js'
import { singleQuoted } from '../platform/shell-words.js'
import { changesBy } from '../session/finished-call.js'
import type { Examples } from '../toolcall/instruction.js'
import type { ToolUse } from '../toolcall/parameters.js'
import { code } from '../toolcall/quote.js'
import { type Breach, breachOf } from './checks/breach.js'
import { type Check, type CheckOf, describeCheck } from './checks/check.js'
import { commandsFulfilling } from './checks/command-patterns.js'
import { type CallInSession, isAmong, scoped } from './checks/scope.js'
import { messagesIn } from './checks/texts.js'
import { type Checked, checksOf } from './wording/read.js'

/** No such folder exists, so an example means the same on every machine. */
const EXAMPLE_ROOT = '/example-project'
const WRITE = /^([^\s:'"]+):(?:[ \n]([\s\S]*))?$/

export type WithExamples = Checked & { examples?: Examples }

const shell = (command: string): ToolUse => ({ tool: 'Bash', parameters: { command } })
const hasOnly = (rule: Checked, ...kinds: Check['kind'][]) => checksOf(rule).every(({ kind }) => kinds.includes(kind))

/** The call in the rule's folder, in a session that has changed the files that a step is about and run nothing. */
function inSession(use: ToolUse, rule: Checked): CallInSession {
  const cwd = join(EXAMPLE_ROOT, rule.folder ?? '')
  const globs = checksOf(rule).flatMap((check) => (check.kind === 'step' ? check.files : []))
  // A glob with the first of its choices, and a letter for each star, is a path that it matches.
  const paths = globs.map((glob) => glob.replace(/\{([^,}]*)[^}]*\}/g, '$1').replace(/\*+|\?/g, 'a'))
  const changed = paths.flatMap((path) =>
    [cwd, EXAMPLE_ROOT].map((top) => ({ id: '', order: 1, path: join(top, path) })),
  )
  const read = readCall({ ...use, cwd, root: EXAMPLE_ROOT, branch: 'topic' }, { HOME: '/example-home' })
  return { ...read, isPast: true, session: { runs: [], looks: [], changed } }
}

/** The calls that an example may stand for. A write may make its file or change it. */
export function callsOf(example: string, rule: Checked): CallInSession[] {
  const asCommand = inSession(shell(example), rule)
  if (
    hasOnly(rule, 'message') &&
    !messagesIn(asCommand).length &&
    !hasTrait(/^\S+(?= )/.exec(example)?.[0] ?? '', 'forge')
  ) {
    const message = singleQuoted(example)
    const [{ on }] = checksOf(rule) as [CheckOf<'message'>]
    return [inSession(shell(`${on.includes('commit') ? 'git commit -m' : 'gh pr create -t'} ${message}`), rule)]
  }
  const isBarePath = /^\S*[./]\S*$/.test(example) && hasOnly(rule, 'path', 'touch', 'finish')
  const [, path = isBarePath ? example : undefined, text = ''] = WRITE.exec(example) ?? []
  if (!path) return [asCommand]
  const file_path = rule.folder && path.startsWith(`${rule.folder}/`) ? join(EXAMPLE_ROOT, path) : path
  const write = { tool: 'Write', parameters: { file_path, content: text || ' ' } }
  const edit = { tool: 'Edit', parameters: { file_path, old_string: ' ', new_string: text || ' ' } }
  const isAboutAge = checksOf(rule).some(
    (check) => check.kind === 'path' && check.on.includes('create') !== check.on.includes('edit'),
  )
  return (isAboutAge ? [write, edit] : [write]).map((use) => inSession(use, rule))
}

/** For a turn, a write is its only change. A command is all that it runs after a change. */
function sendsBack({ files, required }: CheckOf<'finish'>, read: CallInSession, rule: Checked): boolean {
  const changes = [undefined, ...read.commands].flatMap((step) => changesBy(read, step))
  const fulfils = required.some((pattern) => commandsFulfilling(pattern, read).length)
  if (fulfils) return false
  if (changes.length) return changes.some(({ path }) => isAmong(files, path, scoped(read, rule.folder)))
  return hasOnly(rule, 'finish') && required.length > 0 && !read.commands.every(onlyViews)
}

function stopOf(read: CallInSession, rule: Checked): Breach | undefined {
  const check = checksOf(rule).find((one) => one.kind === 'finish' && sendsBack(one, read, rule))
  return breachOf(rule, read) ?? (check && { check })
}

const isCommandBan = (breach?: Breach) => breach?.check.kind === 'pattern' || breach?.check.kind === 'step'

function missedSpelling(example: string, breach: Breach, rule: WithExamples): string | undefined {
  const passes = (line: string) => !stopOf(inSession(shell(line), rule), rule)
  const missed = variantsOf(example, join(EXAMPLE_ROOT, rule.folder ?? '')).find(passes)
  if (missed) return `but not ${code(missed.replace(EXAMPLE_ROOT, '.'), 200)}, which does the same`
  // A pattern such as `npx *`, or an allowed example that starts the same program, shows that the launcher is the point.
  const bare = bareOf(example)
  const [program = ''] = bare?.split(' ') ?? []
  const isAboutLauncher =
    !describeCheck(breach.check).includes(program) ||
    checksOf(rule).length > 1 ||
    rule.examples?.allows.some(
      (allowed) => allowed.includes(program) && !allowed.startsWith(example.replace(bare ?? '', '')),
    )
  return bare && !isAboutLauncher && passes(bare)
    ? `but not ${code(bare, 200)}. Leave the launcher out of the pattern, or give that with --allows`
    : undefined
}

function stopFault(example: string, rule: WithExamples): string | undefined {
  const [breach] = callsOf(example, rule).flatMap((read) => stopOf(read, rule) ?? [])
  const checks = checksOf(rule).map(describeCheck).join('; ')
  if (!breach) return `is not stopped: the check is for ${checks}`
  const missed = isCommandBan(breach) && missedSpelling(example, breach, rule)
  return missed ? `is stopped, ${missed}` : undefined
}

const REMEDIES: Partial<Record<Check['kind'], string>> = {
  step: 'Show the step too, as in `make test && git push`',
  finish: 'Give the required command, or a write to another file',
}

function allowFault(example: string, rule: Checked): string | undefined {
  const breaches = callsOf(example, rule).map((read) => stopOf(read, rule))
  const [first] = breaches
  if (first && breaches.every(Boolean))
    return `is stopped, as the check is for ${describeCheck(first.check)}. ${REMEDIES[first.check.kind] ?? 'Narrow it, or add --unless'}`
  const others = WRITE.test(example) ? [] : variantsOf(example, join(EXAMPLE_ROOT, rule.folder ?? ''))
  // `timeout` and `tail` may be what the rule is about.
  const stopped = others.find((line) => {
    const breach = stopOf(inSession(shell(line), rule), rule)
    return breach?.check.kind === 'pattern' && !ADDED_BY_VARIANTS.test(breach.check.pattern)
  })
  return stopped && `passes, but ${code(stopped.replace(EXAMPLE_ROOT, '.'), 200)}, which does the same, is stopped`
}

/** A sentence for each example that the rule's check gets wrong. */
export function exampleFaults(rule: WithExamples): string[] {
  const { stops = [], allows = [] } = rule.examples ?? {}
  if (!checksOf(rule).length)
    return stops.length ? ['The rule has no check, so it stops nothing. Give one, such as --forbid-command.'] : []
  const faults = (option: string, examples: string[], faultOf: typeof stopFault) =>
    examples.flatMap((example) => {
      const fault = faultOf(example, rule)
      return fault ? `${option} ${code(example, 200)} ${fault}.` : []
    })
  return [...faults('--stops', stops, stopFault), ...faults('--allows', allows, allowFault)]
}
