import { loadSettings } from '../settings/load.js'
import { pathsFor } from '../settings/paths.js'
import { projectOf } from '../toolcall/project.js'
import { remark } from './output.js'

/** The project that a command is run in, with its settings. What is wrong with them is remarked on. */
export function here({ quiet = false } = {}) {
  const paths = pathsFor()
  const cwd = process.cwd()
  const { id: project, root = cwd } = projectOf(cwd)
  const loaded = loadSettings(paths, root)
  if (!quiet) for (const problem of loaded.problems) remark(problem)
  return { paths, cwd, project, root, loaded }
}
