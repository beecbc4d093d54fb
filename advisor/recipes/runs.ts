// What the run of a check, or the start of a program, teaches.
import { type Check, type CheckKind, checksRunBy } from '../../commands/checks.js'
import { easesCheck, onlyChecks } from '../../commands/harmless.js'
import { headOf } from '../../commands/head.js'
import { inputOfStart, isToolsOwnVerb, runsWhatWasBuilt, testsPickedBy } from '../../commands/jobs.js'
import { valuesOf } from '../../commands/options.js'
import { hasTrait } from '../../commands/programs.js'
import { checksIn } from '../../observer/checks/index.js'
import type { FinishedStep, Step } from '../../observer/steps/index.js'
import { detached } from '../../toolcall/bounded.js'
import type { Call } from '../../toolcall/call.js'
import type { Job } from '../../toolcall/recipe.js'
import { entryId, KEPT_ANSWERED, type Learning, noteRun, openEntry, wayKey } from './entries.js'
import { noteFirst, preparedSince } from './preparations.js'
import { type Site, spell } from './spelling.js'
import { type Project, type Session, type Setback, type Spelling, type Way, withLast } from './state.js'
import { type Widened, widened, withoutIncidentals } from './words.js'

const JOB_OF: Record<CheckKind, Job> = { tests: 'test', mixed: 'check', lint: 'lint', types: 'types', build: 'build' }
const MAX_SETBACKS = 8
/** How many steps after a setback its cure may come. */
const SETBACK_STEPS = 25
const NO_FAULT_OF_THE_CALL = /^(?:transient|timeout|finding)$/
/** The call was wrong whichever tests it picked. */
const WRONG_ANYWAY = /^(?:missing-program|unknown-command)$/

export type Run = Omit<Widened, 'words'> & { job: Job; name: string; spelling: Spelling }

/** `docker compose exec web` for the `pytest` that it runs. */
function containerOf({ command, index }: Step, steps: Step[]): Step | undefined {
  const outer = steps[index - 1]
  const isOuter = outer && !outer.command.remote && hasTrait(outer.command.program, 'containers')
  return command.remote && command.wrappers.length === 1 && isOuter ? outer : undefined
}

/** A check that was made easier to pass is not how the project checks. A group of tests is the project's own choice. */
function isEased({ command, variables }: Step, words: string[]): boolean {
  const options = words.filter((word) => testsPickedBy(command.program, word.split('=', 1).join()) !== 'group')
  return [...Object.entries(variables).map(([name, value]) => `${name}=${value}`), ...options].some(easesCheck)
}

/** The job that a step does. `printsTests`: nothing in its name says so, but its output was a test run's. */
export function runOf(step: Step, steps: Step[], site: Site, printsTests = false): Run | undefined {
  const command = { ...step.command, argv: withoutIncidentals(step.command), redirects: [] }
  const named = checksRunBy(step.command)
  const input = named.length ? undefined : inputOfStart(command)
  if (named.length ? !onlyChecks(command) : input === undefined && !printsTests) return undefined
  if (command.stdin !== undefined || named.some(({ only }) => isToolsOwnVerb(only[0] ?? ''))) return undefined
  const name = named[0]?.name ?? headOf(command).join(' ')
  const only = valuesOf(command.argv).filter((word) => /test|spec/i.test(word) && word !== command.argv[0]?.value)
  const checks: Check[] = named.length ? named : [{ kind: 'tests', name, only }]
  const { words, ...narrowed }: Widened =
    input === undefined
      ? widened(command, checks)
      : { words: command.argv.slice(0, command.argv.length - input), reach: 'all', filtered: false }
  // For an unknown test runner, a path may be a fixed argument or this run's input, so nothing is learned.
  if (!named.length && input === undefined && words.slice(1).some(({ value }) => value.includes('/'))) return undefined
  if (input === undefined && isEased(step, valuesOf(words))) return undefined
  const spelling = spell(step, words, site, containerOf(step, steps))
  const [kind = 'tests', other] = new Set(checks.map(({ kind }) => kind))
  return spelling && { ...narrowed, job: input === undefined ? JOB_OF[other ? 'mixed' : kind] : 'run', name, spelling }
}

/** What is already known of this spelling of the job. */
export const wayOf = (project: Project, call: Call & { origin?: string }, run: Run): Way | undefined =>
  project.entries
    .get(entryId(call.project, run.job, run.spelling.folder, run.package))
    ?.ways.get(wayKey(call, run.spelling))

/** `ran`: it started, and how it ended is not known. */
function resultOf(
  { call }: Learning,
  step: FinishedStep,
  { job }: Run,
): 'green' | 'red' | 'broken' | 'ran' | undefined {
  if (step.outcome === 'not-reached') return undefined
  const states = checksIn(call).flatMap((check) => (check.step === step.index && !check.among ? check.state : []))
  if (states.includes('broken') || states.includes('empty')) return 'broken'
  if (states.includes('red') || states.includes('skipped')) return 'red'
  if (states.includes('green')) return 'green'
  if (step.outcome === 'failed') {
    const kind = step.cause?.kind ?? ''
    // A program that starts and then fails was started the right way.
    return (job === 'run' ? WRONG_ANYWAY.test(kind) : !NO_FAULT_OF_THE_CALL.test(kind)) ? 'broken' : undefined
  }
  if (step.outcome === 'worked') return step.basis === 'status' || job === 'run' ? 'green' : 'ran'
  return job === 'run' && call.outcome !== 'FAILURE' ? 'ran' : undefined
}

/** The setbacks that a passing run has ended, apart from the usual loop of red, an edit and green. */
function setbacksEndedBy({ job, name }: Run, session: Session): Setback[] {
  const recent = session.setbacks.filter(({ at }) => session.clock - at <= SETBACK_STEPS)
  const own = recent.filter(
    (other) => other.job === job && (other.name === name || (other.state === 'broken' && job === 'test')),
  )
  session.setbacks = recent.filter((setback) => !own.includes(setback))
  return own.filter(({ state, at }) => state === 'broken' || session.editedAt < at)
}

/** What passed after a setback shows what was missing: a step before it, or another spelling. */
function notePassing(learning: Learning, step: FinishedStep, run: Run, way: Way): void {
  const { call, project, session } = learning
  const entry = openEntry(learning, run.job, run.spelling.folder, run.package)
  const ended = setbacksEndedBy(run, session)
  for (const setback of ended) {
    const earlier = project.entries.get(setback.entry)?.ways.get(setback.way)
    // Tests that pass in one folder say nothing of those that were red in another.
    const isSameWork = setback.entry === entry.id && !run.filtered && run.reach === 'all' && earlier?.reach === 'all'
    if (earlier && earlier !== way && isSameWork && (!earlier.passed || way.text.endsWith(earlier.text)))
      earlier.stopped = true
    entry.answered = withLast(entry.answered, setback.id, KEPT_ANSWERED)
  }
  const isOther = ({ text }: Spelling) => text !== run.spelling.text
  const [first] = ended
  // After an edit, a step in between may have had no part in it.
  const proven = (first ? preparedSince(session, first.at) : []).filter(
    ({ kind, at }) => kind === 'named' || ended.some((setback) => setback.at < at && session.editedAt < setback.at),
  )
  const likely = session.prepared.filter(({ kind, call: id, isBare }) =>
    kind === 'build'
      ? runsWhatWasBuilt(step.command)
      : kind === 'named' || (kind === 'script' && (isBare || id === call.id)),
  )
  noteFirst(
    learning,
    entry,
    proven.filter(isOther),
    run.job === 'lint' || run.job === 'types' ? [] : likely.filter(isOther),
  )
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
  way.whole ||= !run.filtered
  if (result !== 'green') return
  way.passed = true
  way.stopped = false
  notePassing(learning, step, run, way)
}
