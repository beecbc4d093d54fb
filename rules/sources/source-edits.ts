// An edit of CLAUDE.md can end a rule, so it is as much the person's to decide as `rules retire` is.

import { resolve } from 'node:path'
import type { Access } from '../../commands/accesses.js'
import type { ReadCall } from '../../commands/call.js'
import { globCovers } from '../../commands/globs.js'
import { writtenTexts } from '../../commands/written-text.js'
import type { Disk } from '../../settings/disk.js'
import type { Instruction } from '../../toolcall/instruction.js'
import { rootFor } from './in-force.js'
import { hasLines } from './origin.js'

/** The file's text after a call. Nothing where it is removed, or the call does not show what it writes. */
function textAfter(access: Access, path: string, read: ReadCall & { disk: Disk }): string | undefined {
  const pieces = writtenTexts(read).filter((piece) => piece.access === access)
  if (!pieces.length || pieces.some(({ byPattern }) => byPattern)) return undefined
  const applied = (before: string, { text, replaced }: (typeof pieces)[number]) => {
    if (replaced === undefined) return text
    return replaced ? before.replaceAll(replaced, () => text) : before + text
  }
  return pieces.reduce(applied, (read.disk.read(path).text ?? '').replaceAll('\r\n', '\n'))
}

/** The rules whose source lines a call would change or remove. */
export function endedBy(read: ReadCall & { disk: Disk }, rules: Instruction[]): Instruction[] {
  const changes = read.accesses.filter(({ kind }) => kind !== 'read')
  if (!changes.length) return []
  const outcomes = new Map<string, (string | undefined)[]>()
  return rules.filter((rule) => {
    const { origin } = rule
    if (!origin) return false
    const path = resolve(rootFor(rule, read.call), origin.file)
    // CLAUDE.md is often a link to AGENTS.md.
    const reaches = (one: Access) =>
      read.disk.realFolder(one.path) === read.disk.realFolder(path) ||
      ((one.glob || (one.kind === 'remove' && one.recursive)) && globCovers(one.path, path))
    const texts = outcomes.get(path) ?? changes.filter(reaches).map((access) => textAfter(access, path, read))
    outcomes.set(path, texts)
    return texts.some((text) => !hasLines(origin, text ?? ''))
  })
}
