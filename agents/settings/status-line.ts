// An agent has one status line, so advisor's command runs the user's first and can give it back.
import { fields, text } from '../fields.js'
import { settingsIn } from './hook-entries.js'
import { append, remove, replace } from './json-edit.js'

const WRAPPED =
  /^(?:in=\$\(cat\); printf %s "\$in" \| \(\n([\s\S]*)\n\); printf %s "\$in" \| )?[^\n]*advisor'? statusline 2>\/dev\/null \|\| true$/

const commandIn = (json: string, key: string) => text(fields(settingsIn(json)[key]).command)

export const hasStatusLine = (json: string, key: string): boolean => WRAPPED.test(commandIn(json, key) ?? '')

/** The user's own line still shows if advisor's files are gone. */
export function withStatusLine(json: string, key: string, advisor: string): string {
  const bare = withoutStatusLine(json, key)
  const [own, ours] = [commandIn(bare, key), `${advisor} statusline 2>/dev/null || true`]
  if (!own) return key in settingsIn(bare) ? bare : append(bare, [], { type: 'command', command: ours }, key)
  return replace(bare, [key, 'command'], `in=$(cat); printf %s "$in" | (\n${own}\n); printf %s "$in" | ${ours}`)
}

export function withoutStatusLine(json: string, key: string): string {
  const found = WRAPPED.exec(commandIn(json, key) ?? '')
  if (!found) return json
  return found[1] === undefined ? remove(json, [key]) : replace(json, [key, 'command'], found[1])
}
