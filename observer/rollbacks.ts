import type { JournalRecord } from '../store/records.js'
import { detached, fingerprint, remember } from '../toolcall/bounded.js'
import { locate } from '../toolcall/locate.js'
import type { Observation } from '../toolcall/observation.js'
import { fileOf, isEdit, textOf } from '../toolcall/parameters.js'
import { DAY_MS, HOUR_MS } from '../toolcall/time.js'
import { type GitMove, gitMoves, stepsBack } from './git-moves.js'

const MAX_PROJECTS = 40
const MAX_EDITS = 150
const MAX_COMMITS = 5
/** People commit without their agent, so an older edit may no longer be what a checkout discards. */
const PENDING_MS = DAY_MS
const PENDING_ACROSS_SESSIONS_MS = 2 * HOUR_MS

interface Edit {
  id: string
  file: string
  at: number
  session?: string
  /** The fingerprint of the edit that would undo this one. */
  inverse?: number
  /** The call that began to take back the edits before and around it, one by one. */
  series?: string
  staged?: boolean
  /** Git does not know the file, so no checkout or reset touches it. */
  untracked?: boolean
}

interface Work {
  pending: Edit[]
  /** Latest first. */
  commits: { sha?: string; edits: Edit[] }[]
}

/** The edits that could still be undone, as plain data that `v8.serialize` can keep. */
export interface EditTrail {
  edits: Map<string, Work>
}

export const emptyTrail = (): EditTrail => ({ edits: new Map() })

const change = (from: unknown, to: unknown): number | undefined =>
  textOf(from) === undefined || textOf(to) === undefined || from === to ? undefined : fingerprint(`${from}\0${to}`)

type Step = { work: Work; undone: Edit[]; series?: string }

function afterEdit({ pending, commits }: Work, observation: Observation, file: string): Step {
  const { old_string: before, new_string: after } = observation.parameters
  const made = change(before, after)
  const undone =
    made === undefined ? undefined : pending.findLast((edit) => edit.inverse === made && edit.file === file)
  // An undoing is not itself an edit that can be undone, or toggling a line would count twice.
  if (undone) {
    const { series = observation.id } = undone
    const left = pending.flatMap((edit) => (edit === undone ? [] : { series, ...edit }))
    return { work: { commits, pending: left }, undone: [undone], series }
  }
  const edit = {
    id: observation.id,
    file,
    at: Date.parse(observation.timestamp),
    session: observation.session_id,
    inverse: change(after, before),
    untracked: observation.created ?? pending.findLast((earlier) => earlier.file === file)?.untracked,
  }
  return { work: { commits, pending: [...pending.slice(1 - MAX_EDITS), edit] }, undone: [] }
}

function afterMove({ pending, commits }: Work, move: GitMove, spared: string[] = []): Step {
  // A commit of what is staged may follow a `git add` that was not seen.
  const takesUntracked = move.kind === 'stage' ? move.untracked : move.kind === 'commit' && !move.all
  const covered = pending.filter(
    ({ id, file, untracked }) => move.covers(file) && (takesUntracked || !(untracked || spared.includes(id))),
  )
  const without = (gone: Edit[]) => pending.filter((edit) => !gone.includes(edit))
  switch (move.kind) {
    case 'stage': {
      const marked = pending.map((edit) =>
        covered.includes(edit) ? { ...edit, staged: true, untracked: false } : edit,
      )
      return { work: { commits, pending: marked }, undone: [] }
    }
    case 'stash':
      return { work: { commits, pending: without(covered) }, undone: [] }
    case 'commit': {
      const staged = pending.filter((edit) => edit.staged)
      const edits = move.all || !staged.length ? covered : staged
      const latest = [detached({ sha: move.sha, edits }), ...commits].slice(0, MAX_COMMITS)
      return { work: { commits: latest, pending: without(edits) }, undone: [] }
    }
    case 'discard': {
      const lost = covered.filter((edit) => move.staged || !edit.staged)
      const committed = commits
        .slice(0, move.commits)
        .flatMap(({ edits }) => edits.filter(({ file }) => move.covers(file)))
      return { work: { commits: commits.slice(move.commits), pending: without(lost) }, undone: [...lost, ...committed] }
    }
    case 'revert': {
      const { revision } = move
      const bySha = commits.find(({ sha }) => sha && (sha.startsWith(revision) || revision.startsWith(sha)))
      const reverted = bySha ?? commits[stepsBack(revision) ?? -1]
      const rest = commits.map((commit) => (commit === reverted ? { edits: [] } : commit))
      return {
        work: { commits: [{ edits: [] }, ...rest].slice(0, MAX_COMMITS), pending },
        undone: reverted?.edits ?? [],
      }
    }
  }
}

/** What a call makes of its project's edits, or nothing if it leaves them alone. */
function advance(trail: EditTrail, observation: Observation): Step | undefined {
  if (observation.origin || (observation.outcome !== 'SUCCESS' && observation.outcome !== 'UNKNOWN')) return undefined
  const file = isEdit(observation) ? fileOf(observation) : undefined
  const moves = gitMoves(observation, () => trail.edits.get(observation.project)?.pending.map(({ file }) => file) ?? [])
  if (file === undefined && !moves.length) return undefined
  const known = trail.edits.get(observation.project) ?? { pending: [], commits: [] }
  const now = Date.parse(observation.timestamp)
  const recent = ({ at, session }: Edit) =>
    now - at <= (session === observation.session_id ? PENDING_MS : PENDING_ACROSS_SESSIONS_MS)
  const work = { ...known, pending: known.pending.filter(recent) }
  if (file !== undefined) return afterEdit(work, observation, locate(file, observation.cwd))
  let step: Step = { work, undone: [] }
  for (const move of moves) {
    const next = afterMove(step.work, move, observation.spared)
    step = { work: next.work, undone: [...step.undone, ...next.undone] }
  }
  return step
}

/** The edits that a shell call seems to have undone. */
export const editsDiscardedBy = (trail: EditTrail, observation: Observation): { id: string; file: string }[] =>
  (!isEdit(observation) && advance(trail, observation)?.undone) || []

/** The amendments to the edits that this call undid. Asked before `followEdits` sees the call. */
export function undoneBy(trail: EditTrail, observation: Observation): (Partial<Observation> & { id: string })[] {
  const { undone = [], series = observation.id } = advance(trail, observation) ?? {}
  return undone.map(({ id }) => ({ id, outcome: 'ROLLED_BACK', rolled_back_by: series }))
}

export function followEdits(trail: EditTrail, record: JournalRecord): void {
  if (record.type !== 'observation') return
  const { id, project, outcome } = record.data
  if (record.amends === 'SUCCESS' || record.amends === 'UNKNOWN') {
    const work = trail.edits.get(project)
    if (work && outcome !== 'SUCCESS') work.pending = work.pending.filter((edit) => edit.id !== id)
    return
  }
  const step = advance(trail, record.data)
  if (step) remember(trail.edits, project, step.work, MAX_PROJECTS)
}
