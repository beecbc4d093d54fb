import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve, sep } from 'node:path'
import { foldersHolding, realFolder } from '../toolcall/folders.js'
import { normaliseRemote, projectOf } from '../toolcall/project.js'
import { NOT_RECORDING } from './checked-json.js'
import { replaceFile } from './files.js'
import { type Layer, projectLayer } from './layers.js'
import type { Paths } from './paths.js'
import { type FileText, readUtf8 } from './read-text.js'
import type { Settings } from './schema.js'
import { digest, stateFolder } from './state-files.js'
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

/**
 * Whether `ignoreProjects` names a remote that the repository around `cwd` has, or was once seen with. The journal knows
 * nothing of such a project, so each sighting leaves an empty file, named by a digest.
 */
export function hadIgnoredRemote(paths: Paths, { ignoreProjects }: Settings, cwd: string | undefined): boolean {
  if (!cwd || !ignoreProjects.length) return false
  const { remote, gitFolder } = projectOf(cwd)
  if (!gitFolder) return false
  const markOf = (entry: string) => join(stateFolder(paths), 'ignored', digest(`${entry}\n${gitFolder}`))
  const named = ignoreProjects.find((entry) => normaliseRemote(entry) === remote)
  try {
    if (named && !existsSync(markOf(named))) replaceFile(markOf(named), '')
  } catch {
    // A disk that takes no writes records nothing either.
  }
  return named !== undefined || ignoreProjects.some((entry) => existsSync(markOf(entry)))
}

/** Whether calls made here may be stored. An opt-out holds below its folder, and in the worktrees linked to it. */
export function isRecorded(settings: Settings, { project, cwd }: { project: string; cwd?: string }): boolean {
  if (!settings.record) return false
  const folders = cwd ? foldersHolding(cwd, 'disk') : []
  return !folders.some(optsOut) && !settings.ignoreProjects.some((entry) => covers(entry, project, folders))
}
