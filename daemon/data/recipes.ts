import { join, relative } from 'node:path'
import { findRecipe, listRecipes, type Place, type Probes } from '../../advisor/index.js'
import { INSTRUCTION_FILES } from '../../agents/files.js'
import { readCall } from '../../commands/call.js'
import { breachOf, instructionsInForce } from '../../rules/index.js'
import { loadSettings } from '../../settings/load.js'
import { readText } from '../../settings/read-text.js'
import { foldersHolding, realFolder } from '../../toolcall/folders.js'
import type { Instruction } from '../../toolcall/instruction.js'
import { projectOf } from '../../toolcall/project.js'
import type { Recipe } from '../../toolcall/recipe.js'
import { DISK } from '../hooks/probes.js'
import type { Daemon } from '../state/daemon.js'
import { recipes } from '../state/projections.js'

/** Where a session starts. Without `cwd`, it is the top of the project's latest working tree on this machine. */
export interface Start {
  project: string
  cwd?: string
  rules: Instruction[]
  probes: Probes
}

/** The instruction files of a folder and of those above it in its repository, with the files that they import by `@path`. */
function instructionsAt(cwd: string): string {
  const read = (path: string) => readText(path).text ?? ''
  const texts = foldersHolding(cwd, 'repository').flatMap((folder) =>
    INSTRUCTION_FILES.flatMap((name) => {
      const text = read(join(folder, name))
      const imported = [...text.matchAll(/(?<=^|\s)@([\w./-]{1,200}\.md)\b/g)].slice(0, 10)
      return [text, ...imported.map(([, path = '']) => read(join(folder, name, '..', path)))]
    }),
  )
  return texts.filter(Boolean).join('\n')
}

const topOf = ({ projections }: Daemon, project: string): string | undefined =>
  projections.get(recipes).projects.get(project)?.root

/** For a caller that is no hook. */
export function startOf(daemon: Daemon, project: string, cwd?: string, at = new Date().toISOString()): Start {
  const { paths } = daemon
  const folder = cwd ?? topOf(daemon, project)
  const root = folder && projectOf(folder).root
  const loaded = loadSettings(paths, root)
  const rules = instructionsInForce({ paths, loaded }, { project, cwd: folder, root, timestamp: at })
  return { project, cwd, rules, probes: { ...DISK, root: cwd && root } }
}

export function placeOf(daemon: Daemon, { project, cwd, rules, probes }: Start): Place {
  const root = probes.root ?? topOf(daemon, project)
  const here = probes.root && cwd ? cwd : root
  return {
    probes: { ...DISK, ...probes, root },
    folder: (root && here && relative(realFolder(root), realFolder(here))) || '.',
    instructions: here ? instructionsAt(here) : '',
    isForbidden(command) {
      const read = rules.length > 0 && readCall({ tool: 'Bash', parameters: { command }, cwd: root, root })
      // A rule that wants another step first does not rule the command out.
      return read && rules.some((rule) => (breachOf(rule, read, rules)?.check.kind ?? 'step') !== 'step')
    },
  }
}

export const recipesAt = (daemon: Daemon, start: Start, place = placeOf(daemon, start)): Recipe[] =>
  listRecipes(daemon.projections.get(recipes), start.project, place)

export function recipeWithId(daemon: Daemon, id: string): Recipe | undefined {
  const found = findRecipe(daemon.projections.get(recipes), id)
  return found && recipesAt(daemon, startOf(daemon, found.project)).find((recipe) => recipe.id === id)
}
