import type { StepCheck } from '../../toolcall/check.js'
import type { Sign } from './shape.js'

const MAX_NAMES = 30
const MAX_NAME_LENGTH = 200
const MAX_MESSAGE_LENGTH = 120

/** "adds prices (3 ms)", "adds prices 139ms", "adds prices [0.12ms]", "adds prices # time=1ms" */
const DURATION = / (?:[([][\d.]+ ?m?s[)\]]|[\d.]+m?s|# time=\S+)$/

/** Never inside a word: the first half of `postgres://app:secret@db` would no longer be known for a secret. */
const cut = (text: string, limit: number): string =>
  text.length > limit ? text.slice(0, limit).replace(/[\s[(][^\s[(]*$/, '') : text

const spaced = (name: string): string => ` ${name.replace(/::|[.#›>»]/g, ' ').replace(/ +/g, ' ')}`

/** Runners name a test in short and in full: `test_total` and `tests/test_cart.py::test_total`. */
export const isSameTest = (one: string, other: string): boolean =>
  one === other || spaced(one).endsWith(spaced(other)) || spaced(other).endsWith(spaced(one))

/** `test_total` for `tests/test_cart.py::test_total[2]`, and `adds prices` for `cart > adds prices`. */
export const shortName = (name: string): string =>
  name
    .replace(/\[.*\]$/, '')
    .split(/::| [>›»] |#(?=test)|\.(?=test)/)
    .at(-1) || name

const isFile = (name: string): boolean => /^\S+\.[a-z]{1,4}$/.test(name) && /[/]|[._](?:test|spec)\./.test(name)

/** Each failing test once, by its longest name. A file stands for its tests only where none is named. */
export function failingTests(signs: Sign[]): string[] {
  const named = signs.filter(({ means, name }) => name && (means === 'test-failed' || means === 'test-listed'))
  const names = [
    ...new Set(
      named.map(({ name = '' }) =>
        cut(name.replaceAll('─', '').replace(/\s+/g, ' ').trim().replace(DURATION, ''), MAX_NAME_LENGTH),
      ),
    ),
  ]
  const tests = (names.every(isFile) ? names : names.filter((name) => !isFile(name))).slice(0, 4 * MAX_NAMES)
  const forms = tests.map(spaced)
  const isShortForm = (form: string, index: number) =>
    forms.some((other, at) => (other === form ? at < index : other.endsWith(form)))
  return tests.filter((_, index) => !isShortForm(forms[index] ?? '', index)).slice(0, MAX_NAMES)
}

/** The codes of the faults, or of the warnings where only those can have failed the run, each with its first message. */
export function brokenRules(signs: Sign[]): Pick<StepCheck, 'failing' | 'messages'> {
  const faults = signs.filter(({ means }) => means === 'fault' || means === 'code')
  const found = faults.length ? faults : signs.filter(({ means }) => means === 'warning')
  const messages = new Map<string, string | undefined>()
  for (const { name, message } of found) {
    // Clippy writes a rule with underscores in one line and with dashes in the next.
    if (!name || (name.includes('-') && messages.has(name.replaceAll('-', '_')))) continue
    if (messages.size < MAX_NAMES && !messages.get(name))
      messages.set(name, message && cut(message.trim(), MAX_MESSAGE_LENGTH))
  }
  const worded = [...messages].filter((entry): entry is [string, string] => Boolean(entry[1]))
  return { failing: [...messages.keys()], ...(worded.length > 0 && { messages: Object.fromEntries(worded) }) }
}
