import type { ReadCall } from '../../commands/call.js'
import { messageOf } from '../../commands/messages.js'
import { matchesPath } from '../../commands/patterns.js'
import { UNKNOWN } from '../../commands/shell/command.js'
import { readText } from '../../settings/read-text.js'
import { textOf } from '../../toolcall/parameters.js'
import type { CheckOf, Part } from './check.js'
import { perCall } from './per-call.js'
import { occursIn } from './regex.js'
import type { CallInSession } from './steps.js'
import { isInstructionFile, writtenTexts } from './written-text.js'

/** For all the patterns that one call is held against. */
const SEARCH_MS = 2000

const deadlineOf = perCall(() => Date.now() + SEARCH_MS)
const writtenIn = perCall(writtenTexts)

/** An edit beside or on a line that has `console.log` already adds none, so matching lines are counted. */
export function addsText({ pattern, files }: CheckOf<'text'>, read: CallInSession): Part {
  const has = (text: string) => occursIn(pattern, text, deadlineOf(read))
  const count = (text: string) => text.split('\n').filter(has).length
  const found = writtenIn(read).find(({ access: { path }, text, replaced = read.isPast ? '' : undefined }) => {
    // CLAUDE.md has to name what it forbids.
    const applies = () =>
      files.length ? files.some((glob) => matchesPath(glob, path, read.places)) : !isInstructionFile(path)
    if (!has(text) || !applies()) return false
    const before = replaced ?? readText(path).text ?? ''
    return !has(before) || count(text) > count(before)
  })
  return found && { path: found.access.path }
}

const OPENS_PULL_REQUEST = /^mcp__.*(create|update)_(pull|merge)_request$/

/** The messages of the commits and pull requests that a call makes, with what their files hold. */
export const messagesIn = perCall((read) => {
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
      return writtenIn(read).findLast(({ access }) => access.path === path)?.text ?? readText(path).text ?? ''
    })
    return { kind: message.kind, text: [message.text, ...filed].join('\n\n').trim(), command: command.text }
  })
})

export function failsMessage({ pattern, required }: CheckOf<'message'>, read: ReadCall): Part {
  const has = (text: string) => occursIn(pattern, text, deadlineOf(read))
  const found = messagesIn(read).find(({ kind, text }) =>
    // `git commit --amend --no-edit` and `git commit -m "$(./describe.sh)"` show no message to judge.
    required ? kind === 'commit' && text && !text.includes(UNKNOWN) && !text.startsWith('${') && !has(text) : has(text),
  )
  return found && { command: found.command }
}
