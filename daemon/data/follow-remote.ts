import { idOf } from '../../rules/rule.js'
import { formerIds } from '../../settings/checkouts.js'
import type { Instruction } from '../../toolcall/instruction.js'
import type { Move } from '../../toolcall/maintenance.js'
import { projectOf } from '../../toolcall/project.js'
import { checkouts } from '../state/checkouts.js'
import type { Daemon } from '../state/daemon.js'
import { journaledRules, saveRules } from './rules/journal.js'

/** The rules as they are after a move: under the new id or, while another clone has the old one, under both. */
function movedRules(all: Instruction[], { from, to, shared }: Move): Instruction[] {
  const isThere = ({ text, active }: Instruction) =>
    all.some((other) => other.project === to && other.text === text && other.active === active)
  return all
    .filter(({ project }) => project === from)
    .flatMap((rule) => {
      const moved = { ...rule, project: to }
      if (shared) return rule.active && !isThere(rule) ? { ...moved, id: idOf(moved) } : []
      return { ...moved, active: rule.active && !isThere(rule) }
    })
}

/** If the repository around `cwd` has gained or changed its remote, gives its past to its new id. */
export function followRemote(daemon: Daemon, cwd?: string): void {
  if (!cwd) return
  const { id: to, root } = projectOf(cwd)
  if (!root) return
  daemon.workingTrees.set(to, root)
  if (!daemon.projections.isWhole) return
  const { byFolder } = daemon.projections.get(checkouts)
  for (const from of formerIds(byFolder, cwd)) {
    const isInUse = [...byFolder].some(([folder, ids]) => from in ids && projectOf(folder).remote === from)
    const move = { from, to, shared: isInUse ? root : undefined }
    daemon.guarded('Following a remote', () => {
      // The rules of a plain folder hold in all that lies below it, whatever its id.
      if (from !== root) saveRules(daemon, movedRules(journaledRules(daemon), move))
      daemon.append([{ type: 'moved', at: new Date().toISOString(), data: move }], 'past')
      void daemon.projections.rebuild()
    })
  }
}

/** For a store that was split before anyone works in the project again, so that the dashboard shows it whole. */
export async function followAllRemotes(daemon: Daemon): Promise<void> {
  await daemon.projections.current()
  for (const folder of [...daemon.projections.get(checkouts).byFolder.keys()]) followRemote(daemon, folder)
}

/** The ids under which the lessons still know a project, until they are rebuilt after its move. */
export const idsUntilRebuilt = ({ projections, store }: Daemon, project?: string): string[] =>
  projections.isCurrent ? [] : store.catalog.moves.filter(({ to }) => to === project).map(({ from }) => from)
