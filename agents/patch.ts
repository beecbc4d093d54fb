import type { ToolUse } from '../toolcall/parameters.js'
import { type Fields, fields, text } from './fields.js'
import { pathFrom } from './payload.js'

interface Change {
  kind: string
  path: string
  lines: string[]
  movedTo?: string
}

/** Agents accept spaces around a header, so a gate has to see those files too. */
const HEADER = /^\s*\*\*\* (Add|Update|Delete) File: (.+)/
const MOVE = /^\s*\*\*\* Move to: (.+)/

/** The lines of a diff as they were before (`-`) or are after (`+`). */
const side = (lines: string[], mark: string) =>
  lines.flatMap((line) => (line[0] === mark || line[0] === ' ' ? line.slice(1) : [])).join('\n')

function usesOf({ kind, path, lines, movedTo }: Change, cwd?: string): ToolUse[] {
  const file_path = pathFrom(cwd, path)
  if (kind === 'add') return [{ tool: 'Write', parameters: { file_path, content: `${side(lines, '+')}\n` } }]
  if (kind === 'delete') return [{ tool: 'Edit', parameters: { file_path, delete: true } }]
  const parameters = { file_path, old_string: side(lines, '-'), new_string: side(lines, '+'), replace_all: false }
  const arrival = movedTo && { tool: 'Edit', parameters: { file_path: pathFrom(cwd, movedTo), moved_from: file_path } }
  return [{ tool: 'Edit', parameters }, ...(arrival ? [arrival] : [])]
}

/** In the order of their paths, because a hook and a transcript list the files of one patch differently. */
const inOrder = (changes: Change[], cwd?: string) =>
  changes
    .flatMap((change) => usesOf(change, cwd))
    .sort((a, b) => (String(a.parameters.file_path) < String(b.parameters.file_path) ? -1 : 1))

/** A patch as one Edit or Write for each file that it touches. */
export function patchUses(patch: string, cwd?: string): ToolUse[] {
  const changes: Change[] = []
  for (const line of patch.split(/\r?\n/)) {
    const [, kind, path] = HEADER.exec(line) ?? []
    const movedTo = MOVE.exec(line)?.[1]?.trim()
    const current = changes.at(-1)
    if (kind && path) changes.push({ kind: kind.toLowerCase(), path: path.trim(), lines: [] })
    else if (current && movedTo) current.movedTo = movedTo
    else current?.lines.push(line)
  }
  return inOrder(changes, cwd)
}

/** A patch whose text is missing, as from a payload too large to parse, is still a call. */
export const patchToolUses = (patch: unknown, cwd?: string): ToolUse[] =>
  typeof patch === 'string' ? patchUses(patch, cwd) : [{ tool: 'Edit', parameters: {} }]

/** A patch's Edits and Writes, from the `changes` that a transcript records. */
export const recordedUses = (changes: Fields): ToolUse[] =>
  inOrder(
    Object.entries(changes).map(([path, value]) => {
      const { type, content, unified_diff, move_path } = fields(value)
      const added = text(content)?.replace(/\n$/, '').split('\n')
      const lines = added?.map((line) => `+${line}`) ?? text(unified_diff)?.split('\n') ?? []
      return { kind: text(type) ?? 'update', path, lines, movedTo: text(move_path) }
    }),
  )
