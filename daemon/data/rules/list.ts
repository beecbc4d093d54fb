import { isInside } from '../../../commands/places.js'
import { problemsOf } from '../../../gates/rules-health.js'
import { explained } from '../../../rules/describe.js'
import type { Explained } from '../../../rules/schemas.js'
import { isOutdated } from '../../../rules/sources/origin.js'
import { loadSettings } from '../../../settings/load.js'
import { INSTRUCTION_FILE } from '../../../settings/trust.js'
import { paced } from '../../../store/pace.js'
import { type Instruction, isInForce } from '../../../toolcall/instruction.js'
import { projectOf } from '../../../toolcall/project.js'
import type { Daemon } from '../../state/daemon.js'
import { journaledInstructions } from './journal.js'
import { knownTrees } from './trees.js'

/** The user's rules, then those of trusted project files, each with what is amiss. `root` is the tree that the caller is in. */
export async function listRules(daemon: Daemon, root?: string): Promise<Explained[]> {
  const trees = knownTrees(daemon)
  if (root) trees.set(projectOf(root).id, root)
  const own = journaledInstructions(daemon)
  const filed = [...trees].flatMap(([project, top]) =>
    (loadSettings(daemon.paths, top).project?.instructions ?? [])
      .filter(({ id }) => !own.some((rule) => rule.active && rule.id === id))
      .map((rule) => ({ ...rule, project, file: INSTRUCTION_FILE })),
  )
  const now = new Date().toISOString()
  const all: Instruction[] = [...own, ...filed]
  const inForce = all.filter((rule) => isInForce(rule, now))
  const listed: Explained[] = []
  await paced(all, (rule) => {
    const isAbove = rule.project !== undefined && root !== undefined && isInside(root, rule.project)
    const top = rule.project === undefined ? (root ?? '/') : isAbove ? rule.project : trees.get(rule.project)
    const others = inForce.filter(
      (one) => rule.examples && (one.project ?? rule.project) === rule.project && !(top && isOutdated(one, top)),
    )
    const setting = { gates: daemon.settings(top).gates, others, root: top }
    const problems = inForce.includes(rule) ? problemsOf(rule, setting) : []
    listed.push({ ...explained(rule), problems: problems.length ? problems : undefined })
  })
  return listed
}
