import { homedir } from 'node:os'
import { join, resolve, sep } from 'node:path'
import { foldersHolding, realFolder } from '../toolcall/folders.js'
import { projectOf } from '../toolcall/project.js'
import { projectLayer } from './layers.js'
import { readText } from './read-text.js'
import type { Settings } from './schema.js'
import { PROJECT_SETTINGS_FILE } from './trust.js'

function optsOut(folder: string): boolean {
  const file = join(folder, PROJECT_SETTINGS_FILE)
  const content = readText(file)
  // Every hook comes by here, so a file is parsed only if it can matter.
  return Boolean(content.text?.includes('record')) && projectLayer(file, content).stated.record === false
}

/** Whether an entry of `ignoreProjects` names the project, by its id or its top folder, or a folder around the call. */
function covers(entry: string, project: string, folders: string[]): boolean {
  const expanded = entry.replace(/^~(?=$|[\\/])/, () => homedir())
  const folder = realFolder(resolve(sep, expanded))
  if (entry === project || folders.includes(folder)) return true
  const { id, root, gitFolder } = projectOf(folder)
  // The git folder was the project's id until it had a remote.
  return id === project && (folder === root || folder === gitFolder)
}

/** Whether calls made here may be stored. An opt-out holds below its folder, and in the worktrees linked to it. */
export function isRecorded(settings: Settings, { project, cwd }: { project: string; cwd?: string }): boolean {
  if (!settings.record) return false
  const folders = cwd ? foldersHolding(cwd, 'disk') : []
  return !folders.some(optsOut) && !settings.ignoreProjects.some((entry) => covers(entry, project, folders))
}
