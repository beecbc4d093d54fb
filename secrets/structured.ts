import { type Secrecy, secrecyOf } from '../toolcall/secret-names.js'
import { commandExcerpt, excerpt } from './excerpt.js'
import { REDACTED } from './redact.js'
import type { Redactor } from './redactor.js'
import { isSecretValue } from './values.js'

type Fields = Record<string, unknown>

const MAX_SIZE = 8192
const MAX_COMMAND = 4000
const MAX_LOCATION = 1000
const MAX_KEY = 100
const PLAIN_KEY = /^[a-z_-]{1,20}$/
/** Tried in turn, until the whole fits. */
const SHAPES = [
  { text: 300, items: 50, depth: 8 },
  { text: 100, items: 20, depth: 5 },
  { text: 50, items: 8, depth: 3 },
  { text: 50, items: 8, depth: 1 },
]
type Shape = (typeof SHAPES)[number]

/** Lessons match on these, so they are kept whole in every shape. */
const LOCATIONS = new Set(['file_path', 'notebook_path', 'file', 'path', 'url', 'pattern'])
/** In `{ name: 'API_KEY', value }` or `{ selector: '#password', text }`, a neighbour names the value. */
const LABELS = ['name', 'key', 'Name', 'Key', 'selector', 'element', 'label']
const LABELLED = /^(value|Value|text)$/

function labelOf(fields: Fields): Secrecy | undefined {
  const labels = LABELS.map((key) => fields[key]).filter((label) => typeof label === 'string')
  return labels
    .map((label) => secrecyOf(label.slice(0, MAX_KEY).replace(/ (field|input|textbox|box)$/, '')))
    .find(Boolean)
}

function reshape(fields: Fields, shape: Shape, redactor: Redactor): { kept: Fields; size: number } {
  let size = 0
  const counted = (text: string) => {
    size += text.length + 4
    return text
  }

  function readValue(value: unknown, depth: number, secrecy?: Secrecy): unknown {
    const literal = typeof value === 'string' || typeof value === 'number'
    if (literal && secrecy && isSecretValue(String(value).slice(0, MAX_SIZE), secrecy)) {
      redactor.learn(
        String(value)
          .slice(0, MAX_SIZE)
          .replace(/^(Bearer|Basic|token) /i, ''),
      )
      return counted(REDACTED)
    }
    if (typeof value === 'string') return counted(excerpt(value, shape.text, redactor))
    if (typeof value !== 'object' || value === null) {
      counted(String(value))
      return value
    }
    if (depth >= shape.depth || size > MAX_SIZE) return counted('…')
    counted('')
    if (!Array.isArray(value)) return readFields(value as Fields, depth + 1, secrecy)
    const items = value.length > shape.items ? [...value.slice(0, shape.items - 1), '…'] : value
    return items.map((item, index) => {
      const flag: unknown = items[index - 1]
      const named = typeof flag === 'string' && /^--?[\w-]{1,64}$/.test(flag) ? secrecyOf(flag) : undefined
      return readValue(item, depth + 1, named ?? secrecy)
    })
  }

  function readFields(object: Fields, depth: number, inherited?: Secrecy): Fields {
    const essential = (key: string) => depth === 1 && (key === 'command' || LOCATIONS.has(key))
    let others = 0
    const keys = Object.keys(object).filter((key) => essential(key) || others++ < shape.items)
    const entries = keys.map((key) => {
      const value = object[key]
      if (essential(key) && typeof value === 'string') {
        const text =
          key === 'command' ? commandExcerpt(value, MAX_COMMAND, redactor) : excerpt(value, MAX_LOCATION, redactor)
        return [counted(key), counted(text)]
      }
      const name = counted(PLAIN_KEY.test(key) ? key : excerpt(key, MAX_KEY, redactor))
      const secrecy = secrecyOf(name) ?? (LABELLED.test(key) ? labelOf(object) : undefined) ?? inherited
      return [name, readValue(value, depth, secrecy)]
    })
    return Object.fromEntries(entries)
  }

  return { kept: readFields(fields, 1), size }
}

/** Parameters or context of any shape: without secrets, whether known by form or by key, and of bounded size. */
export function sanitiseFields(fields: Fields, redactor: Redactor): Fields {
  let kept: Fields = {}
  for (const shape of SHAPES) {
    const known = redactor.known.size
    let result = reshape(fields, shape, redactor)
    // A secret that a later field names may stand bare in an earlier one.
    if (redactor.known.size > known) result = reshape(fields, shape, redactor)
    kept = result.kept
    if (result.size <= MAX_SIZE) break
  }
  return kept
}
