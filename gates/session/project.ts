import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { startFolder } from '../../agents/index.js'
import { isInside } from '../../commands/places.js'
import { type LoadedSettings, loadSettings } from '../../settings/load.js'
import type { Paths } from '../../settings/paths.js'
import { hadIgnoredRemote, isRecorded } from '../../settings/recording.js'
import { PROJECT_SETTINGS_FILE } from '../../settings/trust.js'
import type { Call } from '../../toolcall/call.js'
import type { HookEnv } from '../../toolcall/hook-event.js'
import { projectOf } from '../../toolcall/project.js'

/** The project that a session works on, wherever the agent has moved since. */
export interface SessionProject {
  id: string
  root: string
  loaded: LoadedSettings
}

/** Codex does not say where a session began, so the nearest folder above with advisor's settings is taken for that. */
function configuredFolderAbove(root: string, paths: Paths): string | undefined {
  for (let folder = root; folder !== dirname(folder); folder = dirname(folder)) {
    const file = join(folder, PROJECT_SETTINGS_FILE)
    if (file !== paths.config && existsSync(file)) return folder
  }
  return undefined
}

/** Whether a call was made below `top` and outside git, where each folder would count as a project of its own. */
export const isPlainFolderIn = ({ project, root }: Pick<Call, 'project' | 'root'>, top: string): boolean =>
  project === root && isInside(root, top)

const unrecorded = (loaded: LoadedSettings): LoadedSettings => ({
  ...loaded,
  settings: { ...loaded.settings, record: false },
})

/** The settings for a call in `cwd`, and the session's project where that is known. */
export function settingsAround(
  paths: Paths,
  cwd: string | undefined,
  env: HookEnv,
): { loaded: LoadedSettings; sessionProject?: SessionProject } {
  const here = cwd ? projectOf(cwd) : undefined
  const began = startFolder(env)
  const stated = loadSettings(paths, here?.root)
  const isIgnored = [cwd, began].some((folder) => hadIgnoredRemote(paths, stated.settings, folder))
  const loaded = isIgnored ? unrecorded(stated) : stated
  const start = began ?? (here?.root && configuredFolderAbove(here.root, paths))
  const { id, root } = start ? projectOf(start) : { id: '', root: undefined }
  if (!root) return { loaded }

  const sessionProject = { id, root, loaded: root === here?.root ? loaded : loadSettings(paths, root) }
  const isSubfolder = here && isPlainFolderIn({ project: here.id, root: here.root }, root) && !loaded.project
  if (isSubfolder && sessionProject.loaded.project) return { loaded: sessionProject.loaded, sessionProject }
  // A session that began in a project that has opted out carries that project's text wherever it goes.
  if (!began || isRecorded(sessionProject.loaded.settings, { project: id, cwd: began }))
    return { loaded, sessionProject }
  return { loaded: unrecorded(loaded), sessionProject }
}
