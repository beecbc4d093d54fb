import { risksOf } from '../../commands/effects/risks.js'
import { REDACTED } from '../../secrets/redact.js'
import type { Call } from '../../toolcall/call.js'
import { commandOf } from '../../toolcall/parameters.js'
import { tokensOf } from '../wording.js'

/** Whether a stored value had a secret taken out or was shortened. toolcall/excerpt.ts ends a shortened one in `#` and a hash. */
export const isIncomplete = (value: unknown): boolean =>
  typeof value === 'string'
    ? value.includes(REDACTED) || /^…$|[\n ]#[0-9a-f]{10}$/.test(value.slice(-12))
    : typeof value === 'object' && value !== null && Object.values(value).some(isIncomplete)

/**
 * Whether a call is unfit to suggest: it forces, skips a check or destroys something, or was not stored whole.
 * The gates judge only what `risksOf` lists, so what passes here trips none of them.
 */
export const isBypass = ({ call }: { call: Call }): boolean =>
  (commandOf(call) === undefined
    ? JSON.stringify(call.parameters).includes(REDACTED)
    : isIncomplete(call.parameters.command)) || risksOf(call).length > 0

const REHEARSAL = /(?:^|\s)--?(?:dry[-_]?run|dry|no-?op|simulate|pretend|what-?if)\b/i
const OTHER_REHEARSAL = /\s(?:-n|--check|--preview|plan)(?:\s|$)/

/** `deploy.sh` is no cure for `deploy.sh --dry-run`: it does what was only to be tried. */
export const endsRehearsal = (before: string, after: string): boolean =>
  REHEARSAL.test(before) && !REHEARSAL.test(after) && !OTHER_REHEARSAL.test(after)

/** Whether the words of a person or a hook name all that a correction brings in: `pnpm` in "use pnpm here". */
export const isAskedFor = (message: string, added: string[]): boolean =>
  added.length > 0 && tokensOf(added.join(' ')).every((word) => tokensOf(message).includes(word))
