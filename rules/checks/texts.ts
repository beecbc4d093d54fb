import type { ReadCall } from '../../commands/call.js'
import { messageOf } from '../../commands/messages.js'
import { UNKNOWN } from '../../commands/shell/command.js'
import { writtenTexts } from '../../commands/written-text.js'
import { DISK } from '../../settings/disk.js'
import { cachedPerObject } from '../../toolcall/cache.js'
import { textOf } from '../../toolcall/parameters.js'
import { isInstructionFile } from '../sources/files.js'
import type { CheckOf, Part } from './check.js'
import { isRegex, occursIn } from './regex.js'
import { type CallInSession, isAmong, isInScope, matchesAny } from './scope.js'

/** For all the patterns that one call is held against. */
const SEARCH_MS = 2000

const deadlineOf = cachedPerObject((_: ReadCall) => Date.now() + SEARCH_MS)
const writtenIn = cachedPerObject(writtenTexts)

/** `--unless` on a text may be a glob for the path. One that is no valid regular expression is skipped here. */
const isExcepted = (unless: string[] = [], text: string, read: ReadCall): boolean =>
  unless.some((pattern) => isRegex(pattern) && occursIn(pattern, text, deadlineOf(read)))

/** An edit beside or on a line that has `console.log` already adds none, so matching lines are counted. */
export function failsText({ pattern, files, required, unless = [] }: CheckOf<'text'>, read: CallInSession): Part {
  const { disk = DISK } = read
  const occurs = (text: string) => occursIn(pattern, text, deadlineOf(read))
  const kept = (text: string) => text.split('\n').filter((line) => !isExcepted(unless, line, read))
  const has = (text: string) => occurs(text) && (!unless.length || occurs(kept(text).join('\n')))
  const count = (text: string) => kept(text).filter(occurs).length
  // CLAUDE.md has to name what it forbids.
  const applies = (path: string) =>
    isAmong(files, path, read) && (files.length > 0 || !isInstructionFile(path)) && !matchesAny(unless, path, read)
  const found = writtenIn(read).find(({ access: { path }, text, replaced }) => {
    if (required ? !applies(path) : !has(text) || !applies(path)) return false
    if (required)
      return (
        replaced === undefined &&
        !occurs(text) &&
        !isExcepted(unless, text, read) &&
        (read.isPast || !disk.exists(path))
      )
    const before = replaced ?? (read.isPast ? '' : (disk.read(path).text ?? ''))
    return !has(before) || count(text) > count(before)
  })
  return found && { path: found.access.path }
}

const OPENS_PULL_REQUEST = /^mcp__.*(create|update)_(pull|merge)_request$/
/** A new title alone, or a new body alone, need not have all that is required of the two. */
const AMENDS_PULL_REQUEST = /^[^"']*\b(pr (edit|merge)|mr update)\b|^mcp__.*update_/

/** The messages of the commits and pull requests that a call makes, with what their files hold. */
export const messagesIn = cachedPerObject((read: CallInSession) => {
  const { call, commands, places } = read
  if (OPENS_PULL_REQUEST.test(call.tool)) {
    const text = [call.parameters.title, call.parameters.body, call.parameters.description].flatMap(
      (piece) => textOf(piece) ?? [],
    )
    return [{ kind: 'pull-request', text: text.join('\n\n'), command: call.tool }]
  }
  return commands.flatMap((command) => {
    const message = messageOf(command)
    if (!message) return []
    const filed = message.files.map((file) => {
      const path = places.pathOf(file, command.workdir)
      return (
        writtenIn(read).findLast(({ access }) => access.path === path)?.text ??
        (read.disk ?? DISK).read(path).text ??
        ''
      )
    })
    return { kind: message.kind, text: [message.text, ...filed].join('\n\n').trim(), command: command.text }
  })
})

export function failsMessage({ pattern, required, on, unless }: CheckOf<'message'>, read: CallInSession): Part {
  const has = (text: string) => occursIn(pattern, text, deadlineOf(read))
  const found = messagesIn(read).find(({ kind, text, command }) => {
    if (!on.includes(kind === 'commit' ? kind : 'pr') || isExcepted(unless, text, read)) return false
    if (!required) return has(text)
    // `git commit --amend --no-edit` and `git commit -m "$(./describe.sh)"` show no message to judge.
    const isShown = text && !text.includes(UNKNOWN) && !text.startsWith('${')
    return isShown && !AMENDS_PULL_REQUEST.test(command) && !has(text)
  })
  if (!found) return undefined
  // A commit is made at the top of the project, whichever folder it is about.
  const paths = [read.places.cwd, ...(read.session?.changed ?? []).map(({ path }) => path)]
  return paths.some((path) => isInScope(path, read)) ? { command: found.command } : undefined
}
