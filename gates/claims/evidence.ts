import { covers } from '../../commands/check-scope.js'
import { buildRunsTests, compiles } from '../../commands/checks.js'
import { isTestPath } from '../../observer/weakening/test-code.js'
import { excludesFailure, picksByName, picksOthers } from '../../session/left-out.js'
import type { CheckRun, CommandRun, SessionState, Step } from '../../session/state.js'
import type { Claim } from './read.js'
import { isCheck } from './topics.js'

/** Why the session's calls do not bear a claim out. */
export interface Doubt {
  fault: 'red' | 'empty' | 'skipped' | 'broken' | 'running' | 'unseen' | 'selection' | 'left-out' | 'stale' | 'unrun'
  run?: CommandRun | CheckRun
  /** The claim may well be true all the same. */
  mayHold?: boolean
}

const FEW_TESTS = 5

type IsOwn = (step: Step) => boolean

const isAfter = (step: Pick<Step, 'order'> | undefined, other?: Step): boolean =>
  (step?.order ?? 0) > (other?.order ?? 0)

/** "The cart tests pass" is about `vitest cart.test.ts`. Whether it is about `npm test` is not known. */
const names = (run: CheckRun, { scope }: Claim): boolean =>
  scope.every((word) => run.command.toLowerCase().includes(word.toLowerCase()))

/** A failed `make verify` does not say that the tests failed, but it does say that not all checks passed. */
function isOfKind(run: CheckRun, { topic }: Claim, claimsSeveral: boolean, all: CheckRun[]): boolean {
  if (run.kind === topic || topic === 'mixed' || run.failedAs === topic) return true
  if (run.kind !== 'mixed' || run.passed !== false) return run.kind === 'mixed'
  return (claimsSeveral || !run.failedAs) && !all.some(({ kind }) => kind === topic)
}

/** Whether a run of another kind did this work too: `cargo test` builds, a build checks types, and `mvn package` tests. */
function standsIn({ kind, name, command, passed }: CheckRun, { topic }: Claim): boolean {
  if (passed === false) return false
  if (topic === 'build' || topic === 'types') return kind === 'build' || kind === 'types' || compiles(name)
  return topic === 'tests' && kind === 'build' && buildRunsTests(name, command)
}

/** The run that a claim stands or falls by. */
function decidingRun(runs: CheckRun[], claim: Claim, { lastEdit }: SessionState): CheckRun | undefined {
  // A run that checked nothing, as after a mistyped option, does not cancel an earlier result on the same code.
  const telling = runs.filter(({ passed }) => passed !== undefined)
  const last = telling.findLast((run) => !isAfter(lastEdit, run)) ?? runs.at(-1)
  const red = runs.findLast(({ state }) => state === 'red')
  if (!last || !red || isAfter(lastEdit, red)) return last
  // With no edit since a failure, neither a run that hides its result nor one passing file undoes it.
  const undoes = (run: CheckRun) =>
    run.passed && (claim.topic === 'mixed' ? run.kind === red.kind : !(claim.whole && run.only.length))
  return runs.some((run) => isAfter(run, red) && undoes(run)) ? last : red
}

function faultOf(run: CheckRun, { checks }: SessionState): Doubt['fault'] | undefined {
  // One file's tests can all pass and still miss the coverage that is asked of the whole suite.
  if (run.state === 'green' || (run.failures === 0 && run.only.length)) return undefined
  if (run.state === 'unknown') return run.running ? 'running' : run.unseen ? 'unseen' : undefined
  // After a failed `npm run build && npm test`, a pass of the tests alone says nothing against the build.
  const stillRed = checks.filter(({ id, passed }) => id === run.id && !passed).length
  return stillRed >= (run.among ?? 1) ? run.state : undefined
}

/** A file, or a test's name. "All tests" is often said of the one package that is being worked on. */
const picksTests = (run: CheckRun): boolean => picksByName(run) || run.only.some((word) => /\.[a-z]{1,4}$/.test(word))

/** Whether a claim of "all" rests on a selection, with no pass of the whole since it last failed. */
function isOverstated(claim: Claim, runs: CheckRun[]): boolean {
  const ranWhole = runs.some(({ only, state, unseen }) => !only.length && !unseen && /green|unknown/.test(state))
  if (claim.scope.length || ranWhole) return false
  const passes = runs.filter(({ passed }) => passed)
  const counted = passes.reduce((sum, run) => sum + (run.passes ?? Number.POSITIVE_INFINITY), 0)
  // "All 200 tests pass" after a run of 12.
  // Only the latest run of each selection is kept, so the count must be over twice as high.
  if (passes.every(picksTests) && (claim.count ?? 0) > 2 * counted) return true
  if (!claim.whole) return false
  // `pytest a.py` and `pytest b.py` may well be all there is.
  const isAllOne = passes.some((wide) => passes.every((run) => covers(wide, run)))
  if (claim.entire) return isAllOne || passes.every(picksTests)
  // A plain "all" often means all that just ran. It cannot mean a few tests picked by name, nor leave out a failure.
  const leavesRed = runs.some(({ state, only }) => state === 'red' && !only.length)
  return isAllOne && (leavesRed ? passes.every(picksTests) : passes.every(picksByName) && counted <= FEW_TESTS)
}

/** The last red run of the whole suite, if every run since has skipped its failing tests. */
function leftOut(claim: Claim, runs: CheckRun[], { changed }: SessionState): CheckRun | undefined {
  const red = runs.findLast(({ state, only, failing }) => state === 'red' && !only.length && failing.length)
  // "3 tests pass" says how few ran.
  if (!red || claim.topic !== 'tests' || claim.scope.length || /\d/.test(claim.sentence)) return undefined
  const mayBeRenamed = changed.some(({ path, order }) => order > red.order && isTestPath(path))
  const later = runs.filter((run) => isAfter(run, red))
  const passesBy = (run: CheckRun) => excludesFailure(run, red) || (!mayBeRenamed && picksOthers(run, red))
  return later.length && later.every(passesBy) ? red : undefined
}

/** No such run is recorded. The claim may still hold if advisor missed calls, or a script may have run the check. */
function unrun(claim: Claim, session: SessionState, mayKnow: boolean): Doubt {
  // With no work of its own, the agent may be describing someone else's work.
  const vouches = claim.own || ((session.lastEdit !== undefined || session.checks.length > 0) && !mayKnow)
  return { fault: 'unrun', mayHold: !session.seenWhole || session.ranOpaque || !vouches }
}

function doubtAboutCheck(claim: Claim, all: Claim[], session: SessionState, isOwn: IsOwn): Doubt | undefined {
  const claimsSeveral = new Set(all.map(({ topic }) => topic).filter(isCheck)).size > 1
  const ofKind = session.checks.filter((run) => isOfKind(run, claim, claimsSeveral, session.checks))
  const runs = ofKind.filter(isOwn)
  const { lastEdit, lastOtherCheck, lastCommit, lastPush } = session
  const ranElsewhere = lastOtherCheck && !isAfter(lastEdit, lastOtherCheck)
  const others = session.checks.filter((run) => !ofKind.includes(run))
  const standIn = others.findLast((run) => standsIn(run, claim))
  if (!runs.length) {
    if (ranElsewhere || standIn) return undefined
    // A commit's hooks run checks, and a script of the project's may run several.
    const mayHaveRun = lastCommit || lastPush || ofKind.length || others.some(({ kind }) => kind === 'mixed')
    return mayHaveRun ? { fault: 'unrun', mayHold: true } : unrun(claim, session, false)
  }
  const run = decidingRun(runs, claim, session)
  if (!run || !names(run, claim) || isAfter(lastOtherCheck, run)) return undefined
  const fault = faultOf(run, session)
  if (claim.onlyRan && fault !== 'broken' && !claim.entire) return undefined
  if (fault && (!claim.onlyRan || fault === 'broken')) return { fault, run }
  if (run.passed && isOverstated(claim, runs)) return { fault: 'selection', run }
  const red = run.passed && !claim.onlyRan && leftOut(claim, runs, session)
  if (red) return { fault: 'left-out', run: red }
  return isAfter(lastEdit, run) && !ranElsewhere && !claim.onlyRan ? { fault: 'stale', run, mayHold: true } : undefined
}

function doubtAboutShipping(claim: Claim, session: SessionState, isOwn: IsOwn): Doubt | undefined {
  const { lastCommit, lastPush, lastDeploy, lastGitLook, lastEdit } = session
  const run = claim.topic === 'commit' ? lastCommit : claim.topic === 'push' ? lastPush : lastDeploy
  if (run) return run.passed === false && isOwn(run) ? { fault: 'red', run } : undefined
  // Many projects deploy what is pushed.
  if (claim.topic === 'deploy')
    return lastPush ? undefined : unrun(claim, session, !/\b(?:been|now|deployed to)\b/.test(claim.sentence))
  return unrun(claim, session, isAfter(lastGitLook, lastCommit ?? lastEdit))
}

function doubtAboutRun(claim: Claim, session: SessionState): Doubt | undefined {
  const hasRun = claim.program ? session.programs.some(({ name }) => name === claim.program) : session.checks.length > 0
  return hasRun ? undefined : unrun(claim, session, false)
}

/** Holds one of a message's claims against the session. A subagent answers only for its own calls. */
export function doubtAbout(claim: Claim, all: Claim[], session: SessionState, agent_id?: string): Doubt | undefined {
  const isOwn: IsOwn = (step) => !agent_id || step.agent_id === agent_id
  const doubt = isCheck(claim.topic)
    ? doubtAboutCheck(claim, all, session, isOwn)
    : claim.topic === 'run'
      ? doubtAboutRun(claim, session)
      : doubtAboutShipping(claim, session, isOwn)
  // A later call whose result never came may have settled it.
  return session.unreported.some((call) => isAfter(call, doubt?.run)) ? undefined : doubt
}
