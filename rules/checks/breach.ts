import type { Access } from '../../commands/accesses.js'
import type { ReadCall } from '../../commands/call.js'
import { deploysToProduction, isDeploy } from '../../commands/deploys.js'
import { skipsGitHooks } from '../../commands/effects/bypasses.js'
import { branchSwitchedTo, changesRepository, type GitCall, pushOf } from '../../commands/git.js'
import { readOptions } from '../../commands/options.js'
import { matchesText, touchesPattern } from '../../commands/patterns.js'
import { isFor, type PortUse, portsIn, portsOf } from '../../commands/ports.js'
import { hasTrait, onlyHandlesText } from '../../commands/programs.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import { hostOf, hostsOf } from '../../commands/targets.js'
import { writtenTexts } from '../../commands/written-text.js'
import { DISK } from '../../settings/disk.js'
import { cached, cachedPerObject } from '../../toolcall/cache.js'
import { isEdit, textOf } from '../../toolcall/parameters.js'
import { type Checked, checksOf, declaredPorts } from '../wording/read.js'
import type { Check, CheckOf, Part, PathAction } from './check.js'
import { commandsMatching, isNamedBy } from './command-patterns.js'
import { breaksBan } from './named-commands.js'
import { type CallInSession, globsOf, isAmong, isInScope, matchesAny, scoped, worksInScope } from './scope.js'
import { skipsStep } from './steps.js'
import { failsMessage, failsText } from './texts.js'

/** The part of a call that fails a check. */
export type Breach = { check: Check } & NonNullable<Part>

/** `2>/dev/null` discards stream 2, and `>/dev/null 2>&1` and `&>/dev/null` both. `2>&1 >/dev/null` keeps stream 2. */
function discards({ redirects }: ShellCommand, stream: 1 | 2): boolean {
  const dropped = redirects.filter(({ operator, resolved }) => operator.includes('>') && resolved.value === '/dev/null')
  const drops = (wanted: number) => dropped.some(({ operator, fd = 1 }) => fd === wanted || operator.startsWith('&'))
  const isMerged = redirects
    .slice(redirects.findIndex((each) => dropped.includes(each)))
    .some(({ operator, fd, resolved }) => operator === '>&' && fd === 2 && resolved.value === '1')
  return drops(stream) || (drops(1) && isMerged)
}

function byGit(read: ReadCall, verb: string, branches: string[], mustForce: boolean): Part {
  const isListed = (branch: string) => branches.some((pattern) => matchesText(pattern, branch))
  const hits = (call: GitCall, index: number) => {
    const current = branchSwitchedTo(read.gitCalls.slice(0, index)) ?? read.call.branch ?? ''
    if (verb === 'commit') return isListed(current)
    const { targets, leased, dryRun } = pushOf(call)
    const isNamed = (branch: string) =>
      !branches.length || branch === '*' || isListed(branch === 'HEAD' ? current : branch)
    return !dryRun && targets.some(({ branch, forced }) => isNamed(branch) && (forced || leased || !mustForce))
  }
  const found = read.gitCalls.find((call, index) => call.verb === verb && hits(call, index))
  return found && { command: found.command.text }
}

/** Each port that a call uses, with the part of the call that does. */
const portUsesIn = cachedPerObject((read: ReadCall): { use: PortUse; part: Part }[] => {
  const inCommands = read.commands
    .filter((command) => !onlyHandlesText(command) && !hasTrait(command.program, 'forge'))
    .flatMap((command) => portsOf(command).map((use) => ({ use, part: { command: command.text } })))
  const edits = isEdit(read.call)
    ? writtenTexts(read).filter(({ access }) => !/\.(mdx?|txt|rst)$/.test(access.path))
    : []
  const inEdits = edits.flatMap(({ access: { path }, text, replaced = '' }) => {
    // A port that is in `old_string` too was there before the edit.
    const before = portsIn(replaced).map(({ port }) => port)
    return portsIn(text).flatMap((use) => (before.includes(use.port) ? [] : { use, part: { path } }))
  })
  return [...inCommands, ...inEdits]
})

const byPort = (read: ReadCall, isWrong: (use: PortUse) => boolean): Part =>
  portUsesIn(read).find(({ use }) => isWrong(use))?.part

function byHost({ call, commands }: ReadCall, host: string): Part {
  const url = textOf(call.parameters.url)
  if (url && hostOf(url) === host) return { command: url }
  const found = commands.find((command) => !onlyHandlesText(command) && hostsOf(command).includes(host))
  return found && { command: found.text }
}

function actionOf({ kind, path, glob }: Access, { call, disk = DISK }: CallInSession): PathAction {
  if (kind !== 'write') return kind === 'remove' ? 'delete' : kind
  return glob || call.parameters.old_string || disk.stats(path)?.isFile() ? 'edit' : 'create'
}

/**
 * A word that every matching path contains, such as `legacy` for `legacy/*.{ts,js}`.
 * Testing for it first spares most matching.
 */
const plainPiece = cached(
  5000,
  (glob) => (/^[^{[(]*/.exec(glob.toLowerCase())?.[0].match(/\w+/g) ?? []).sort((a, b) => b.length - a.length)[0] ?? '',
)

function byPath({ pattern, on, unless = [] }: CheckOf<'path'>, read: CallInSession): Part {
  const found = read.accesses.find(
    (access) =>
      (access.kind !== 'read' || on.includes('read')) &&
      (access.glob || access.kind === 'remove' || access.path.toLowerCase().includes(plainPiece(pattern))) &&
      isInScope(access.path, read) &&
      globsOf(pattern, read).some((glob) => touchesPattern(access, glob, read.places)) &&
      on.includes(actionOf(access, read)) &&
      !matchesAny(unless, access.path, read) &&
      // `supabase db diff > migrations/2.sql` is the generator at work.
      !read.commands.some((one) => one.text === access.command?.text && isNamedBy(unless, one, read)),
  )
  return found && { command: found.command?.text, path: found.path }
}

function failingPart(check: Check, read: CallInSession, all: Checked[]): Part {
  const byCommand = (fails: (command: ShellCommand) => boolean) => {
    const found = read.commands.find((command) => fails(command) && worksInScope(command, read))
    return found && { command: found.text }
  }
  switch (check.kind) {
    case 'command':
      return byCommand((command) => breaksBan(command, check))
    case 'pattern': {
      const found = commandsMatching(check.pattern, read, check.unless).find((one) => worksInScope(one, read))
      return found && { command: found.text }
    }
    case 'text':
      return failsText(check, read)
    case 'message':
      return failsMessage(check, read)
    case 'step':
      return skipsStep(check, read)
    case 'skips-hooks':
      return byCommand(skipsGitHooks)
    case 'changes-repository':
      return byCommand(changesRepository)
    case 'discards-output':
      return byCommand((command) => discards(command, check.stream))
    case 'tool':
      return read.call.tool === check.tool ? { command: check.tool } : undefined
    case 'host':
      return byHost(read, check.host)
    case 'deploy':
      return byCommand(check.onlyProduction ? deploysToProduction : isDeploy)
    case 'force-push':
      return byGit(read, 'push', check.branches, true)
    case 'branch':
      return byGit(read, check.verb, check.branches, false)
    case 'path':
      return byPath(check, read)
    case 'touch': {
      const found = read.accesses.find(({ path }) => isAmong(check.files, path, read))
      return found && { path: found.path }
    }
    case 'finish':
      return undefined
    case 'port':
      return byPort(
        read,
        (use) => use.port !== check.port && isFor(use, check.service) && !all.flatMap(declaredPorts).includes(use.port),
      )
    case 'banned-port':
      return byPort(
        read,
        (use) =>
          use.port === check.port &&
          (check.service ? isFor(use, check.service) : !check.taken || (use.chosen && !use.service)),
      )
    case 'option': {
      const flag = `--${check.name}`
      const differs = ({ argv }: ShellCommand) =>
        readOptions(argv, { valued: flag })
          .values(flag)
          .some(({ value, dynamic }) => !dynamic && value !== check.value)
      return byCommand((command) => !onlyHandlesText(command) && differs(command))
    }
  }
}

/** These checks look at a rule's folder themselves. The others apply when the call is made from inside it. */
const KNOWS_FOLDERS = ['command', 'pattern', 'text', 'message', 'step', 'path', 'touch']

/** How a call, as `readCall` gives it, breaks an instruction, if it does. A port that any of `all` declares is never the wrong one. */
export function breachOf(instruction: Checked, read: CallInSession, all = [instruction]): Breach | undefined {
  const here = scoped(read, instruction.folder)
  for (const check of checksOf(instruction)) {
    if (instruction.folder && !KNOWS_FOLDERS.includes(check.kind) && !isInScope(read.places.cwd, here)) continue
    const part = failingPart(check, here, all)
    if (part) return { check, ...part }
  }
  return undefined
}
