import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { z } from 'zod'
import { targetOf, writeSettings } from './file.js'

/** What `uninstall` needs in order to restore the file exactly. It is no copy of the file, which can hold secrets. */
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

/** Writes the change, and returns the topmost folder that it had to create. */
export const applyAddition = ({ file, before, after }: Change): string | undefined =>
  after !== undefined && after !== before ? writeSettings(file, after) : undefined

export function applyRemoval({ file, before, after }: Change, receipt?: Pick<Receipt, 'createdFolder'>): void {
  if (after === before) return
  if (after !== undefined) return void writeSettings(file, after)
  const target = targetOf(file)
  rmSync(target)
  const top = receipt?.createdFolder
  for (let folder = dirname(target); top && folder.startsWith(top); folder = dirname(folder)) {
    if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder)
  }
}
