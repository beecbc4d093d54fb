import { homedir } from 'node:os'
import { join, resolve, sep } from 'node:path'
import { foldersHolding, realFolder } from '../toolcall/folders.js'
import { projectOf } from '../toolcall/project.js'
import { NOT_RECORDING } from './checked-json.js'
import { type Layer, projectLayer } from './layers.js'
import { type FileText, readUtf8 } from './read-text.js'
import type { Settings } from './schema.js'
import { PROJECT_SETTINGS_FILE } from './trust.js'

/** Every hook comes by here, and the reader gives the same object for a file that has not changed. */
const layers = new WeakMap<FileText, Layer>()

function layerIn(folder: string): Layer | undefined {
  const file = join(folder, PROJECT_SETTINGS_FILE)
  const content = readUtf8(file)
  if (content.text === undefined && !content.fault) return undefined
  if (!layers.has(content)) layers.set(content, projectLayer(file, content))
  return layers.get(content)
}

const optsOut = (folder: string): boolean => layerIn(folder)?.stated.record === false

/** The faults in settings files at or above a folder that keep its calls from being recorded. */
export const recordingFaults = (cwd: string | undefined): string[] =>
  (cwd ? foldersHolding(cwd, 'disk') : [])
    .flatMap((folder) => layerIn(folder)?.problems ?? [])
    .filter((problem) => problem.endsWith(NOT_RECORDING))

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
