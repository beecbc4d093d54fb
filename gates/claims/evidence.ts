import type { CheckRun, CommandRun, SessionState, Step } from '../../session/state.js'
import type { Claim } from './read.js'

/** Why the session's calls do not bear a claim out. */
export type Doubt = { rule: 'contradicted' | 'stale'; run: CommandRun | CheckRun } | { rule: 'unrun'; run?: undefined }

const isAfter = (step: Step | undefined, other: Step): boolean => (step?.order ?? 0) > other.order

/** "The cart tests pass" is about `vitest cart.test.ts`. Whether it is about `npm test` is not known. */
const names = (run: CheckRun, { scope }: Claim): boolean =>
  scope.every((word) => run.command.toLowerCase().includes(word.toLowerCase()))

/** A failed `make verify` does not say that the tests failed, but it does say that not all checks passed. */
const isOfKind = (run: CheckRun, { topic }: Claim, claimsSeveral: boolean): boolean =>
  run.kind === topic || topic === 'mixed' || (run.kind === 'mixed' && (run.passed !== false || claimsSeveral))

/** The run that a claim stands or falls by. */
function decidingRun(runs: CheckRun[], claim: Claim, { lastEdit }: SessionState): CheckRun | undefined {
  const last = runs.at(-1)
  const red = runs.findLast(({ passed }) => passed === false)
  if (!last || !red || isAfter(lastEdit, red)) return last
  // With no edit since a failure, neither a run that hides its result nor one passing file undoes it.
  const undoes = (run: CheckRun) =>
    run.passed && (claim.topic === 'mixed' ? run.kind === red.kind : !(claim.whole && run.only.length))
  return runs.some((run) => isAfter(run, red) && undoes(run)) ? last : red
}

function isClearFailure(run: CheckRun, { checks, lastOtherCheck }: SessionState): boolean {
  // After a failed `npm run build && npm test`, a pass of the tests alone says nothing against the build.
  const stillRed = checks.filter(({ id, passed }) => id === run.id && passed === false).length
  const isBlamed = stillRed >= (run.among ?? 1) && !(run.summaryPassed && run.kind === 'tests')
  return isBlamed && !isAfter(lastOtherCheck, run)
}

function doubtAboutCheck(claim: Claim, all: Claim[], session: SessionState, isOwn: IsOwn): Doubt | undefined {
  const claimsSeveral = new Set(all.map(({ topic }) => topic).filter((topic) => !/commit|push/.test(topic))).size > 1
  const ofKind = session.checks.filter((run) => isOwn(run) && isOfKind(run, claim, claimsSeveral))
  const { lastEdit, lastOtherCheck } = session
  const ranElsewhere = lastOtherCheck && !isAfter(lastEdit, lastOtherCheck)
  if (!ofKind.length) return ranElsewhere ? undefined : { rule: 'unrun' }
  const run = decidingRun(ofKind, claim, session)
  if (!run || !names(run, claim)) return undefined
  if (run.passed === false) return isClearFailure(run, session) ? { rule: 'contradicted', run } : undefined
  return isAfter(lastEdit, run) && !ranElsewhere ? { rule: 'stale', run } : undefined
}

type IsOwn = (step: Step) => boolean

/** Holds one of a message's claims against the session. A subagent answers only for its own calls. */
export function doubtAbout(claim: Claim, all: Claim[], session: SessionState, agent_id?: string): Doubt | undefined {
  const isOwn: IsOwn = (step) => !agent_id || step.agent_id === agent_id
  if (claim.topic !== 'commit' && claim.topic !== 'push') return doubtAboutCheck(claim, all, session, isOwn)
  const run = claim.topic === 'commit' ? session.lastCommit : session.lastPush
  if (!run) return { rule: 'unrun' }
  return run.passed === false && isOwn(run) ? { rule: 'contradicted', run } : undefined
}
