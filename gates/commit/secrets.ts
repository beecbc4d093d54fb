import { join } from 'node:path'
import { findSecrets, type Secret } from '../../secrets/redact.js'
import { looksRandom } from '../../secrets/values.js'
import { digest } from '../../settings/state-files.js'
import { type Objection, shown } from '../gate.js'
import type { Commit } from './added-lines.js'

const SPECIMEN =
  /example|sample|dummy|fake|test|mock|placeholder|change[_-]?me|your|xxx|1234|abcd|passw(or)?d|secret|todo|insecure/i
/** Tests, docs and lock files, which hold made-up credentials and hashes. */
const FIXTURE =
  /(^|\/)(tests?|__tests__|spec|fixtures?|testdata|mocks?|examples?|docs?)\/|[._](test|spec|example|sample|template)\b|(^|\/)test_|\.(lock|sum|snap|map|svg|mdx?|min\.js)$|-lock\.\w+$/
const LOCAL_HOST = /^@(localhost|127\.0\.0\.1|[\w-]+|[\w.-]*example\.\w+)(?![\w.-])/
const NAMES_A_SECRET =
  /(secret|passw(or)?d|pwd|token|(api|access|private|auth|signing|encryption)[_-]?key|credential)\w*\W{1,12}$/i
const MIN_PASSWORD_LENGTH = 8
const LOOK_AROUND = 80

/** A pattern, a format, or a reference that ends in its brackets: `ENC(…)`, `@Vault(…)`, `[parameters(…)]`, `#{…}#`. */
const NOT_LITERAL = /\[[^\]]*\w-\w|\(\?|\\[dws]|%\(\w+\)|\{\w+\}|^\W?[\w.:]*[([{<].*[)\]}>][#%]?$|:\/\//

const isMixed = (value: string) => value.length >= MIN_PASSWORD_LENGTH && /\d/.test(value) && /[a-z]/i.test(value)

/** Stricter than redaction: `password = "changeme123"` is redacted, and stops no commit. */
function isReal({ kind, certain, start, end }: Secret, text: string, file: string): boolean {
  const value = text.slice(start, end)
  if (certain) return true
  if (SPECIMEN.test(value.slice(0, LOOK_AROUND)) || FIXTURE.test(file)) return false
  if (kind.includes('private-key')) return /[A-Za-z0-9+/]{40}/.test(value)
  if (kind === 'jwt') return value.split('.').length > 2
  const mixed = isMixed(value) && !/[\s(){}<>[\]]/.test(value)
  if (kind === 'url-password')
    return mixed && (looksRandom(value) || !LOCAL_HOST.test(text.slice(end, end + LOOK_AROUND)))
  if (kind === 'bearer' || kind === 'url-token') return looksRandom(value)
  const before = text.slice(Math.max(0, start - LOOK_AROUND), start)
  if (!NAMES_A_SECRET.test(before)) return false
  // `"a(9]Xk…"` in quotes is a value, although it has brackets.
  const isLiteral = /["']$/.test(before) && !/\s/.test(value) && !NOT_LITERAL.test(value)
  const isKey = /secret|key|passw|pwd/i.test(before) && isLiteral && looksRandom(value.replace(/[^\w+/.~-]/g, ''))
  return (
    looksRandom(value) ||
    isKey ||
    ((mixed || (isLiteral && isMixed(value))) &&
      /[A-Z]/.test(value) &&
      /[a-z]/.test(value) &&
      /passw|pwd|secret/i.test(before) &&
      !/^[A-Za-z_.]+\d{1,3}[A-Za-z_.]*$/.test(value))
  )
}

const MAX_PER_ADDITION = 100

export function secretsIn({ top, additions }: Commit): Objection[] {
  return additions.flatMap(({ file, line, text }) => {
    const real = findSecrets(text).filter((secret) => isReal(secret, text, file))
    const distinct = real.filter(({ start }, index) => start >= (real[index - 1]?.end ?? 0))
    return distinct.slice(0, MAX_PER_ADDITION).map(({ kind, start, end }): Objection => {
      const place = `${file}:${line + text.slice(0, start).split('\n').length - 1}`
      const fingerprint = digest(text.slice(start, end)).slice(0, 12)
      return {
        rule: 'secret',
        action: 'deny',
        reason: `This commit adds a secret (${kind}) at ${shown(place)}.`,
        way: `Take it out and read it from the environment. If it is harmless, the user can allow its fingerprint, ${fingerprint}.`,
        path: join(top, file),
        fingerprint,
      }
    })
  })
}
