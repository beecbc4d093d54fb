// What the run of a check, or the start of a program, teaches.
import { type CheckKind, checksRunBy } from '../../commands/checks.js'
import { onlyChecks } from '../../commands/harmless.js'
import { headOf } from '../../commands/head.js'
import { inputOfStart, runsWhatWasBuilt } from '../../commands/jobs.js'
import { hasTrait } from '../../commands/programs.js'
import { checksIn } from '../../observer/checks/index.js'
import type { FinishedStep, Step } from '../../observer/steps/index.js'
import { detached } from '../../toolcall/bounded.js'
import type { Call } from '../../toolcall/call.js'
import type { Job } from '../../toolcall/recipe.js'
import { entryId, type Learning, noteRun, openEntry, wayKey } from './entries.js'
import { noteFirst, preparedSince } from './preparations.js'
import { type Narrowed, spell, widened, withoutIncidentals } from './spelling.js'
import { type Project, type Spelling, type Way, withLast } from './state.js'
import type { Tree } from './tree.js'

const JOB_OF: Record<CheckKind, Job> = { tests: 'test', mixed: 'check', lint: 'lint', types: 'types', build: 'build' }
const MAX_SETBACKS = 8
const MAX_ANSWERED = 20
/** The call was wrong whichever tests it picked. */
const WRONG_ANYWAY = /^(?:missing-program|unknown-command)$/

export type Run = Omit<Narrowed, 'words'> & { job: Job; name: string; spelling: Spelling }

/** `docker compose exec web` for the `pytest` that it runs. */
function containerOf({ command, index }: Step, steps: Step[]): Step | undefined {
  const outer = steps[index - 1]
  const isOuter = outer && !outer.command.remote && hasTrait(outer.command.program, 'containers')
  return command.remote && command.wrappers.length === 1 && isOuter ? outer : undefined
}

/** The job that a step does. `printsTests`: nothing in its name says so, but its output was a test run's. */
export function runOf(step: Step, steps: Step[], tree: Tree, printsTests = false): Run | undefined {
  const { command } = step
  const checks = checksRunBy(command)
  const input = checks.length ? undefined : inputOfStart(command)
  const [check] = checks
  if (check ? !onlyChecks({ ...command, redirects: [] }) : input === undefined && !printsTests) return undefined
  const bare = { ...command, argv: command.argv.slice(0, command.argv.length - (input ?? 0)) }
  const { words, ...narrowed }: Narrowed = check
    ? widened(command, checks)
    : { words: withoutIncidentals(bare), reach: 'all', filtered: false }
  const spelling = command.stdin === undefined && spell(step, words, tree, containerOf(step, steps))
  if (!spelling) return undefined
  const kinds = new Set(checks.map(({ kind }) => kind))
  const job = check ? JOB_OF[kinds.size > 1 ? 'mixed' : check.kind] : input === undefined ? 'test' : 'run'
  return { ...narrowed, job, name: check?.name ?? headOf(command).join(' '), spelling }
}

/** The way that a run is one of, if it is known. */
export const wayOf = (project: Project, call: Call & { origin?: string }, run: Run): Way | undefined =>
  project.entries.get(entryId(call.project, run.job, run.spelling.folder, run.package))?.ways.get(wayKey(call, run.spelling))

/** `ran`: it started, and how it ended is not known. */
function resultOf({ call }: Learning, step: FinishedStep, { job }: Run): 'green' | 'red' | 'broken' | 'ran' | undefined {
  if (step.outcome === 'not-reached') return undefined
  const states = checksIn(call).flatMap((check) => (check.step === step.index && !check.among ? check.state : []))
  if (states.includes('broken') || states.includes('empty')) return 'broken'
  if (states.includes('red') || states.includes('skipped')) return 'red'
  if (states.includes('green')) return 'green'
  if (step.outcome === 'failed') return step.cause?.kind === 'transient' || step.cause?.kind === 'timeout' ? undefined : job === 'run' && !WRONG_ANYWAY.test(step.cause?.kind ?? '') ? undefined : 'broken'
  if (step.outcome === 'worked') return step.basis === 'status' || job === 'run' ? 'green' : 'ran'
  return job === 'run' && call.outcome !== 'FAILURE' ? 'ran' : undefined
}

/** What passed after a setback shows what was missing: a step before it, or another spelling. */
function noteRecovery(learning: Learning, step: FinishedStep, run: Run, way: Way): void {
  const { call, project, session } = learning
  const entry = openEntry(learning, run.job, run.spelling.folder, run.package)
  const own = session.setbacks.filter(({ job, name, state }) => job === run.job && (state === 'broken' || name === run.name))
  // Red, an edit and green is the usual loop, and shows nothing about how to run the job.
  const cured = own.filter(({ state, at }) => state === 'broken' || session.editedAt < at)
  session.setbacks = session.setbacks.filter((setback) => !own.includes(setback))
  for (const setback of cured) {
    const earlier = project.entries.get(setback.entry)?.ways.get(setback.way)
    if (earlier && earlier !== way && !run.filtered && earlier.reach === way.reach && run.reach === 'all') earlier.stopped = true
    entry.answered = withLast(entry.answered, setback.id, MAX_ANSWERED)
  }
  const [failed] = cured
  const inOneCall = (id: string) => id === call.id
  const likely = session.prepared.filter(({ kind, call: id }) =>
    kind === 'build' ? runsWhatWasBuilt(step.command) : kind === 'named' || (kind === 'script' && inOneCall(id)),
  )
  const isOwnJob = (text: string) => text === run.spelling.text
  const between = failed ? preparedSince(session, failed.at) : []
  // After an edit, or with other words, a step in between may have had no part in it.
  const isClear = failed && session.editedAt < failed.at && cured.at(-1)?.way === wayKey(call, run.spelling)
  const proven = between.filter(({ kind, text }) => !isOwnJob(text) && (isClear || kind === 'named'))
  const wanted = run.job === 'test' || run.job === 'check' || run.job === 'build' || run.job === 'run'
  noteFirst(learning, entry, proven, wanted ? likely.filter(({ text }) => !isOwnJob(text)) : [])
}

export function learnRun(learning: Learning, step: FinishedStep, run: Run): void {
  const { call, project, session } = learning
  const { job, name, reach, spelling } = run
  const known = wayOf(project, call, run)
  const isForbidden = call.outcome === 'BLOCKED' ? !call.blocked_by : call.outcome === 'REFUSED' && call.cause?.message
  if (known && isForbidden && (call.cause?.message ?? '').includes(step.command.program)) known.stopped = true
  const result = resultOf(learning, step, run)
  if (!result) return
  if (result === 'broken' || result === 'red') {
    const entry = entryId(call.project, job, spelling.folder, run.package)
    const setback = { id: call.id, job, entry, way: wayKey(call, spelling), name, state: result, at: session.clock }
    const isNarrow = run.filtered || reach !== 'all'
    if (result === 'broken' && known && (!isNarrow || WRONG_ANYWAY.test(step.cause?.kind ?? ''))) known.stopped = true
    session.setbacks = [...session.setbacks, detached(setback)].slice(-MAX_SETBACKS)
    if (result === 'broken') return
  }
  if (spelling.needs.some((path) => session.written.includes(path)) && reach !== 'file' && !known) return
  const way = noteRun(learning, openEntry(learning, job, spelling.folder, run.package), { ...spelling, name, reach })
  if (result !== 'green') return
  way.passed = true
  way.stopped = false
  noteRecovery(learning, step, run, way)
}
