import { loadSettings } from '../settings/load.js'
import type { Paths } from '../settings/paths.js'
import type { TeamSettings } from '../settings/team.js'
import { Fault } from '../toolcall/fault.js'
import { normaliseRemote } from '../toolcall/project.js'

/** The ids of the projects that take part. A remote may be written as git has it. */
export const projectsOf = ({ projects }: TeamSettings): string[] => [...new Set(projects.map(normaliseRemote))]

/** A faulty setting falls back to its default, which here would withdraw all that was shared. So it is an error. */
export function teamOf(paths: Paths): TeamSettings {
  const { settings, problems } = loadSettings(paths)
  if (problems[0]) throw new Fault('bad_settings', `Mend your settings before a sync. ${problems[0]}`)
  return settings.team
}
