// Tools that handle secrets, such as `mcp__cloud__create_secret`. Their values are secret under any parameter's name.
import { isRecord } from '../toolcall/json.js'
import { commandOf, isEdit, type ToolUse } from '../toolcall/parameters.js'
import { isSecretValue, looksMadeUp } from './values.js'

/** With `secrets`, every value is one. With `settings`, such as a host's variables, a value that is no word may be. */
export type Handles = 'secrets' | 'settings'

const SECRETS =
  / (?:secrets?|secretsmanager|credentials?|creds|passwords?|passphrase|keychain|keyring|key ?vault|onepassword|1 ?password|bitwarden|lastpass|keepass|doppler|infisical|secure string|connection (?:string|uri)|(?:api|access|private|ssh|signing|deploy|license|account|encryption) ?keys?|(?:api|access|auth|refresh|bearer|session|create|issue|rotate|generate) tokens?|(?:en|de)crypt|otp|totp) |(?<!design|count|color|next|page) token $/
/** An Obsidian vault holds notes. */
const VAULT = /^(?!.* (?:obsidian|notes?|files?|search) ).* (?:vault|openbao) /
const SETTINGS = / (?:envs?|environment|variables?|vars?|parameters?|kv|config|settings?) /
const CHANGES_OR_GETS = / (?:set|put|add|create|update|upsert|write|store|get|read) /
/** A general tool is told what to do by one of these: `{ action: 'put-secret-value' }`, `{ kind: 'Secret' }`. */
const SELECTORS = [
  'action',
  'operation',
  'operation_name',
  'method',
  'resource',
  'resourceType',
  'kind',
  'type',
  'Type',
]
const LISTS = / (?:list|search|scan|scanning|delete|remove) /
/** Parameters that say which secret is meant, or what it is for. */
const NAMES_IT =
  /(?:name|id|ids|arn|path|url|uri|type|kind|title|label|labels|tags?|description|comment|project|region|location|namespace|owner|repo|repository|org|organization|environment|env|target|scope|scopes|vault|mount|version|stage|service|app|site|user|username|email|account|host|field|query|format|action|operation|method|resource|visibility|config|context|profile|ref|reference|branch|slug|team|workspace|category|ttl)$/i

const spaced = (name: string): string =>
  ` ${name
    .slice(0, 200)
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[\W_]+/g, ' ')
    .toLowerCase()} `

function handledBy(name: string): Handles | undefined {
  const words = spaced(name)
  if (SECRETS.test(words) || VAULT.test(words)) return 'secrets'
  return SETTINGS.test(words) && CHANGES_OR_GETS.test(words) ? 'settings' : undefined
}

const OWN_TOOL = /^[A-Z][A-Za-z]*$/

function handlesOf(use: ToolUse): Handles | undefined {
  if (OWN_TOOL.test(use.tool) || isEdit(use) || commandOf(use) !== undefined) return undefined
  const selected = SELECTORS.map((key) => use.parameters[key]).filter((value) => typeof value === 'string')
  const kinds = [use.tool, ...selected].map(handledBy)
  return kinds.includes('secrets') ? 'secrets' : kinds.find(Boolean)
}

/** Whether the tool may answer with a secret. One that lists or deletes them answers with names. */
export const answersWithSecret = (use: ToolUse): boolean =>
  handlesOf(use) === 'secrets' && !LISTS.test(spaced(use.tool))

const MAX_DEPTH = 8
const PAYLOAD = /^(?:string_?)?data$|^(?:values|secrets|variables|env|envs)$/i

/** The parameters of such a tool, with `hide` applied to each value that may be a secret. */
export function withoutHandledValues(use: ToolUse, hide: (value: string) => string): ToolUse['parameters'] {
  const handles = handlesOf(use)
  if (!handles) return use.parameters
  function walk(value: unknown, key: string, depth: number, inPayload: boolean): unknown {
    if (typeof value === 'string' || (typeof value === 'number' && /value|secret|pin|code/i.test(key))) {
      const text = String(value)
      // `{ key: 'DB', value }` names a secret, and `{ key: 'Zq81Lmw…' }` is one.
      const names = (NAMES_IT.test(key) && !inPayload) || (/^(?:key|name)$/i.test(key) && !/\d.*[a-z]/.test(text))
      const standsOut =
        handles === 'secrets' || (looksMadeUp(text) && !/^[a-z\d]+(?:[-./:][a-z\d]+)+$|:\/\//.test(text))
      return !names && standsOut && isSecretValue(text.slice(0, 1000), 'password') ? hide(text) : value
    }
    if (depth > MAX_DEPTH) return value
    if (Array.isArray(value)) return value.map((item) => walk(item, key, depth + 1, inPayload))
    if (!isRecord(value)) return value
    const below = inPayload || (PAYLOAD.test(key) && !('value' in value))
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, walk(inner, name, depth + 1, below)]))
  }
  return walk(use.parameters, '', 0, false) as ToolUse['parameters']
}
