import { join } from 'node:path'
import { INSTRUCTION_FILES } from '../../agents/index.js'
import { stopsCalls } from '../../rules/checks/check.js'
import { covers } from '../../rules/checks/overlap.js'
import { asInstruction, isNew, rank } from '../../rules/proposals/rank.js'
import { review } from '../../rules/proposals/review.js'
import type { Consolidation, Draft, ReviewFinding, Suggestion } from '../../rules/schemas.js'
import { rulesIn } from '../../rules/sources/marked-block.js'
import { checksOf } from '../../rules/wording/read.js'
import { loadSettings } from '../../settings/load.js'
import { readText } from '../../settings/read-text.js'
import { paced } from '../../store/pace.js'
import { type Instruction, isInForce } from '../../toolcall/instruction.js'
import { projectOf } from '../../toolcall/project.js'
import type { Daemon } from '../state/daemon.js'
import { journaledInstructions } from './rules/journal.js'
import { allDrafts } from './rules/proposals.js'
import { tryRules } from './rules/trial.js'

export interface Scope {
  /** Only what holds in this project. */
  project?: string
  /** The working tree whose instruction files and marked blocks count too. */
  root?: string
  at: string
}

function statedIn({ paths }: Daemon, root?: string) {
  if (root === undefined) return { filed: [], written: [] }
  const project = projectOf(root).id
  return {
    filed: (loadSettings(paths, root).project?.instructions ?? []).map((each) => ({ ...each, project })),
    written: INSTRUCTION_FILES.flatMap((name) => rulesIn(readText(join(root, name)).text ?? '')),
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

/** The rules in force, and the drafts that say something new: in a person's words, or from lessons. */
async function candidates(daemon: Daemon, { project, root, at }: Scope, atOnce = false) {
  const applies = (rule: { project?: string }) => !project || (rule.project ?? project) === project
  const { filed, written } = statedIn(daemon, root)
  const inForce: Instruction[] = [...journaledInstructions(daemon), ...filed].filter(
    (each) => isInForce(each, at) && applies(each),
  )
  const [worded, learned]: [Draft[], Draft[]] = [[], []]
  const { drafts, unread } = await allDrafts(daemon, { root, now: Date.parse(at), atOnce })
  await paced(drafts.filter(applies), (draft) => {
    // The person may have been told this one's id, so it is always listed.
    if (draft.source === 'agent' || draft.source === 'person') return worded.push(draft)
    const isRetold = worded.some((earlier) => covers(asInstruction(earlier), asInstruction(draft)))
    if (!isRetold && isNew(draft, inForce, written)) (draft.source === 'lesson' ? learned : worded).push(draft)
  })
  return { inForce, worded, learned, unread: unread.length ? unread : undefined }
}

async function withTrials(daemon: Daemon, drafts: Draft[], standing: Instruction[] = []) {
  const tried = await tryRules(daemon, [...drafts.map(asInstruction), ...standing])
  const suggestions = drafts.map(
    (draft, at): Suggestion => (checksOf(draft).some(stopsCalls) ? { ...draft, trial: tried[at]?.trial } : draft),
  )
  return { suggestions, standing: tried.slice(drafts.length) }
}

/** How many suggestions there are. Only those from lessons have to be tried for that. */
export async function countWaiting(daemon: Daemon, scope: Scope): Promise<number> {
  const { worded, learned } = await candidates(daemon, scope)
  return worded.length + rank((await withTrials(daemon, learned)).suggestions).length
}

/** The suggestions that need no look at the history. */
export async function suggestAtOnce(daemon: Daemon, scope: Scope, limit: number): Promise<Consolidation> {
  const { worded, unread } = await candidates(daemon, scope, true)
  const more = worded.length - limit
  return { suggestions: worded.slice(0, limit), findings: [], unread, ...(more > 0 && { more }) }
}

/** Runs the drafts and the instructions in force over the user's history. */
export async function consolidate(daemon: Daemon, scope: Scope, limit: number): Promise<Consolidation> {
  const { inForce, worded, learned, unread } = await candidates(daemon, scope)
  const shown = worded.slice(0, limit)
  const { suggestions, standing } = await withTrials(daemon, [...shown, ...learned], inForce)
  const triggered = standing.length ? await triggeredRules(daemon) : new Set<string>()
  const findings: ReviewFinding[] = []
  await paced(standing, (one) => findings.push(...review(one, inForce, triggered)))
  const ranked = rank(suggestions.slice(shown.length))
  const more = worded.length + ranked.length - limit
  return {
    suggestions: [...suggestions.slice(0, shown.length), ...ranked].slice(0, limit),
    findings,
    unread,
    ...(more > 0 && { more }),
  }
}
