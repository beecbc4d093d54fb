import { homedir } from 'node:os'
import { resolve, sep } from 'node:path'
import type { Settings } from './schema.js'

/** Whether calls made here may be stored, by the settings that hold for their working tree. */
export function isRecorded(settings: Settings, place: { project: string; cwd?: string }): boolean {
  const covers = (entry: string) =>
    entry === place.project ||
    `${place.cwd}${sep}`.startsWith(
      resolve(
        sep,
        entry.replace(/^~(?=$|[\\/])/, () => homedir()),
      ) + sep,
    )
  return settings.record && !settings.ignoreProjects.some(covers)
}
