import { credentialsWrittenBy, mayFeedSecret } from '../commands/effects/credentials.js'
import { commandsOf } from '../commands/parse.js'
import { MAY_PRINT_SECRET, mayPrintSecret } from '../commands/secret-printers.js'
import { mayHoldSecrets, mayNameCredentialFile } from '../toolcall/credential-files.js'
import { commandOf, fileOf, isEdit, type ToolUse } from '../toolcall/parameters.js'
import { looksGenerated } from './random-words.js'
import { REDACTED } from './redact.js'
import { type Redactor, SEARCHED_END } from './redactor.js'
import { answersWithSecret, withoutHandledValues } from './secret-tools.js'
import { looksMadeUp } from './values.js'

const CONTENT_FIELD = /^(content|contents|text|old_string|new_string|new_source|edits|patch|diff|input|data)$/

const MAX_LEARNED_LINES = 50
const MAX_LEARNED_LENGTH = 1000

const targetsFile = (use: ToolUse): boolean =>
  use.tool !== 'Glob' &&
  [fileOf(use), use.parameters.path, use.parameters.glob, use.parameters.paths]
    .flat()
    .some((path) => typeof path === 'string' && mayHoldSecrets(path, use.tool !== 'Grep'))

/** Whether the output may hold a credential file's content, or a secret with nothing around it to know it by. */
export function exposesCredentials(use: ToolUse): boolean {
  const line = commandOf(use)
  if (line === undefined) return targetsFile(use) || answersWithSecret(use)
  // Two quick tests spare nearly every command the parser.
  return (mayNameCredentialFile(line) || MAY_PRINT_SECRET.test(line)) && mayPrintSecret(commandsOf(use))
}

/** Learns the secrets in a text that is dropped whole: the named ones, and a made-up word that fills a line. */
export function learnFrom(text: string, redactor: Redactor): void {
  for (const line of redactor.clean(text).split('\n', MAX_LEARNED_LINES)) {
    const word = line.trim().replace(/^(["'])(.*)\1$/, '$2')
    if (/^[^\s=:]+=*$/.test(word) && looksMadeUp(word)) redactor.learn(word)
  }
}

/** Learns the generated values in a credential file's lines, whatever their names: a test's title may show one next. */
export function learnAssigned(text: string, redactor: Redactor): void {
  for (const [, value = ''] of text.slice(0, SEARCHED_END).matchAll(/[=:] ?["']?([^\s"'=:]{8,128})["']?\r?$/gm))
    if (looksGenerated(value)) redactor.learn(value)
}

const HERE_STRING = /(<<< *)(?:\$?'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\;&|<>()])+/g

/** A heredoc's text is looked for after its `<<`, since the command may have the same word. */
function withPartMasked(line: string, [text, masked]: [string, string]): string {
  if (masked !== REDACTED) return line.replace(text, () => masked)
  const at = line.indexOf(text, line.indexOf('<<'))
  // With escapes, a here-string is written otherwise than it reads.
  return at < 0 ? line.replace(HERE_STRING, `$1${masked}`) : line.slice(0, at) + masked + line.slice(at + text.length)
}

/** The parameters without what they put into a credential file, or give to a tool that handles secrets. */
export function withoutCredentialContent(use: ToolUse, redactor: Redactor): ToolUse['parameters'] {
  const hide = (value: unknown) => {
    if (typeof value === 'string') learnFrom(value, redactor)
    return REDACTED
  }
  const line = commandOf(use)
  if (line !== undefined) {
    if (!mayNameCredentialFile(line) && !mayFeedSecret(line)) return use.parameters
    const parts = commandsOf(use).flatMap((command) => credentialsWrittenBy(command, REDACTED))
    for (const [text] of parts) hide(text)
    // Once it is masked, nothing would know the value where it stands bare.
    if (parts.length && mayFeedSecret(line))
      for (const text of [line, ...parts.map(([part]) => part.split(' ').at(-1))]) hide(text)
    const command = parts.reduce(withPartMasked, line)
    return { ...use.parameters, command }
  }
  if (!targetsFile(use)) {
    return withoutHandledValues(use, (value) => {
      if (value.length <= MAX_LEARNED_LENGTH && !/\s/.test(value)) redactor.learn(value)
      return hide(value)
    })
  }
  const isContent = (key: string, value: unknown) =>
    CONTENT_FIELD.test(key) || (isEdit(use) && typeof value === 'string' && value !== fileOf(use))
  return Object.fromEntries(
    Object.entries(use.parameters).map(([key, value]) => [key, isContent(key, value) ? hide(value) : value]),
  )
}
