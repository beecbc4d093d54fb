import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { z } from 'zod'
import { readSettings, targetOf, writeSettings } from './file.js'
import { emptyPlacesIn, entriesIn, type Handler, type IsOurs, withHooks, withoutHooks } from './hook-entries.js'

const NEW_FILE = '{}\n'

/** What removing the hooks cannot tell from the file itself. Not a copy of it: settings can hold secrets. */
export const receiptSchema = z.object({
  emptyPlaces: z.array(z.string()),
  /** Set when there were no settings: to the file's white space, or to null if there was no file. */
  blank: z.string().nullable().optional(),
  createdFolder: z.string().optional(),
})
export type Receipt = z.infer<typeof receiptSchema>

/** A file's text before and after, where nothing means no file. */
export interface Change {
  file: string
  before?: string
  after?: string
}

const isBlank = (text: string | undefined): text is undefined | '' => !text?.trim()

export function planInstall(file: string, handlers: Record<string, Handler>, isOurs: IsOurs): Change {
  const before = readSettings(file)
  return { file, before, after: withHooks(isBlank(before) ? NEW_FILE : before, handlers, isOurs) }
}

export function planRemoval(file: string, isOurs: IsOurs, receipt?: Receipt): Change {
  const before = readSettings(file)
  if (isBlank(before)) return { file, before, after: before }
  const after = withoutHooks(before, isOurs, receipt?.emptyPlaces)
  const isAsFound = after !== before && receipt?.blank !== undefined && /^\s*\{\s*\}\s*$/.test(after)
  return { file, before, after: isAsFound ? (receipt.blank ?? undefined) : after }
}

/** Writes the change, and returns the receipt for it. A file that had hooks of ours keeps its `earlier` one. */
export function applyInstall({ file, before, after }: Change, isOurs: IsOurs, earlier?: Receipt): Receipt {
  const createdFolder = after !== undefined && after !== before ? writeSettings(file, after) : undefined
  if (isBlank(before)) return { emptyPlaces: [], blank: before ?? null, createdFolder }
  return (entriesIn(before, isOurs).length > 0 && earlier) || { emptyPlaces: emptyPlacesIn(before) }
}

export function applyRemoval({ file, before, after }: Change, receipt?: Receipt): void {
  if (after === before) return
  if (after !== undefined) return void writeSettings(file, after)
  const target = targetOf(file)
  rmSync(target)
  const top = receipt?.createdFolder
  for (let folder = dirname(target); top && folder.startsWith(top); folder = dirname(folder)) {
    if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder)
  }
}
