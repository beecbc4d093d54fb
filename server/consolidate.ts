import { homedir } from 'node:os'
import { join } from 'node:path'
import { draftsOf } from '../instructions/proposals/from-lessons.js'
import { asInstruction, isNew, rank } from '../instructions/proposals/rank.js'
import { review } from '../instructions/proposals/review.js'
import { onTrial, type Tried, tryCall } from '../instructions/proposals/trial.js'
import type { Consolidation, Draft, ReviewFinding } from '../instructions/schemas.js'
import { rulesIn } from '../instructions/sources/marked-block.js'
import { checksOf } from '../instructions/wording/read.js'
import { loadSettings } from '../settings/load.js'
import { readText } from '../settings/read-text.js'
import { paced } from '../store/pace.js'
import { isInForce } from '../toolcall/instruction.js'
import { projectOf } from '../toolcall/project.js'
import type { Daemon } from './daemon.js'
import { journaledInstructions } from './governance.js'

const AGENT_FILES = ['CLAUDE.md', 'AGENTS.md', 'GEMINI.md']

export interface Scope {
  /** Only what holds in this project. */
  project?: string
  /** The working tree whose instruction file and marked blocks count too. */
  root?: string
  at: string
  limit: number
}

function statedIn({ paths }: Daemon, root?: string) {
  if (root === undefined) return { filed: [], written: [] }
  const project = projectOf(root).id
  return {
    filed: (loadSettings(paths, root).project?.instructions ?? []).map((each) => ({ ...each, project })),
    written: AGENT_FILES.flatMap((name) => rulesIn(readText(join(root, name)).text ?? '')),
  }
}

/** A denied call may have left a decision and no observation. */
async function triggeredRules({ store }: Daemon): Promise<Set<string>> {
  const rules = new Set<string>()
  await paced(store.select({ type: 'decision' }), ({ data }) => {
    for (const { name, rule } of data.verdicts) if (name === 'instructions' && rule) rules.add(rule)
  })
  return rules
}

/** Drafts rules from the lessons, and runs them and the instructions in force over the user's whole history. */
export async function consolidate(daemon: Daemon, { project, root, at, limit }: Scope): Promise<Consolidation> {
  const applies = (rule: { project?: string }) => !project || (rule.project ?? project) === project
  const { filed, written } = statedIn(daemon, root)
  const inForce = [...journaledInstructions(daemon), ...filed].filter((each) => isInForce(each, at) && applies(each))
  const drafts = draftsOf(daemon.memory.learned, Date.parse(at)).filter(applies)
  const proposed: { draft: Draft; tried: Tried }[] = []
  await paced(drafts, (draft) => {
    if (isNew(draft, inForce, written)) proposed.push({ draft, tried: onTrial(asInstruction(draft)) })
  })

  const standing = inForce.map(onTrial)
  const checkable = [...proposed.map(({ tried }) => tried), ...standing].filter(
    ({ instruction }) => checksOf(instruction).length,
  )
  const env = { HOME: homedir() }
  const history = checkable.length ? daemon.store.select({ type: 'observation' }, 'newest-first') : []
  await paced(history, ({ data }) => tryCall(checkable, data, env))

  const triggered = standing.length ? await triggeredRules(daemon) : new Set<string>()
  const findings: ReviewFinding[] = []
  await paced(standing, (one) => findings.push(...review(one, inForce, triggered)))
  const suggestions = proposed.map(({ draft, tried }) =>
    draft.checks.length ? { ...draft, trial: tried.trial } : draft,
  )
  return { suggestions: rank(suggestions).slice(0, limit), findings }
}
