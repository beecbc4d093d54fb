import { existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import { abilitiesOf, recentCalls } from '../../agents/index.js'
import { checksRunBy } from '../../commands/checks.js'
import { commandsOf } from '../../commands/parse.js'
import type { Delivery } from '../../hook/delivery.js'
import { sanitiseCall } from '../../secrets/sanitise.js'
import type { OpenCall } from '../../session/state.js'
import type { Proposal } from '../../toolcall/call.js'
import type { Decision } from '../../toolcall/decision.js'
import type { FinishedCall, HookEvent, HookEventOf, HookOrigin } from '../../toolcall/hook-event.js'
import type { Observation } from '../../toolcall/observation.js'
import { commandOf, identityOf } from '../../toolcall/parameters.js'
import { definedFields, isSettled, record, withKnownId } from '../data/record.js'
import type { Daemon } from '../state/daemon.js'
import type { Sessions } from '../state/sessions.js'

/** A result reaches the transcript up to a few hundred milliseconds after its hook. */
const TRANSCRIPT_LAG_MS = [150, 500, 3000]
/** Calls of one reply are announced closer together than this. */
const OVERDUE_MS = 1000

const ASYNC_LAG_MS = 100
const POLL_MS = 4

/** A check that was let run, by an agent that may not wait for the hook that reports its result. */
const mayReportLate = ({ call, origin, decision, overdue, awaited }: OpenCall): boolean =>
  !overdue &&
  !awaited &&
  decision.decision === 'allow' &&
  abilitiesOf(origin).async &&
  commandsOf(call).some((command) => checksRunBy(command).length)

/** A call that never ran after an `ask` or `deny` was stopped by whoever gave it, unless a person has had their say. */
function markStopped(observation: Observation, decision: Decision): Observation {
  const unanswered =
    observation.outcome === 'FAILURE' || observation.outcome === 'UNKNOWN' || observation.outcome === 'BLOCKED'
  if (decision.decision === 'allow' || !unanswered) return observation
  const objections = decision.verdicts.filter(({ action }) => action !== 'note')
  if (objections.length && objections.every(({ source }) => source === 'delegate')) {
    return { ...observation, outcome: 'BLOCKED', blocked_by: undefined }
  }
  const blocked = { ...observation, outcome: 'BLOCKED' as const, cause: undefined }
  // A warning quotes other calls, and would outlive their being forgotten.
  return objections.length
    ? { ...blocked, blocked_by: 'gate' }
    : { ...blocked, blocked_by: 'advice', output: 'advisor: stopped on the evidence of earlier calls.' }
}

/** Joins what several hooks and the transcript say about a call into one observation. */
export class HookObserver {
  /** Made-up ids and those that they stand for, as a result can be reported twice. */
  readonly #identified = new LRUCache<string, string>({ max: 1000 })

  constructor(
    private readonly daemon: Daemon,
    private readonly sessions: Sessions,
  ) {}

  /** Records a delivery, and gives the ids of the observations that it added or amended. */
  take(delivery: Delivery): string[] {
    switch (delivery.kind) {
      case 'decided': {
        const { decided, said, ...origin } = delivery
        if (said) this.sessions.apply(origin.session_id, { type: 'said', agent_id: origin.agent_id, said })
        const fresh = decided.filter(({ decision }) => this.#isNew(decision))
        this.daemon.append(fresh.map(({ decision }) => ({ type: 'decision', at: decision.timestamp, data: decision })))
        for (const { call, ...rest } of decided) if (call) this.#keep({ ...rest, call, origin })
        return []
      }
      case 'permission-request': {
        const open = this.#find(delivery, delivery.call)
        if (open) this.#keep({ ...open, asked: true })
        return []
      }
      case 'after-call': {
        const calls = delivery.calls.map((call) =>
          delivery.madeUpIds ? this.#identify(delivery, call) : this.#unlessOnlyPrinted(delivery, call),
        )
        const ids = calls.flatMap((call) => this.#finish(delivery, call, delivery.repeats ?? false))
        if (delivery.repeats && ids.some((id) => this.daemon.store.observation(id)?.outcome === 'UNKNOWN'))
          this.#settleSoon(delivery)
        return ids
      }
      case 'late-outcome':
        this.#settleSoon(delivery)
        return delivery.results.flatMap((result) => {
          const stored = this.daemon.store.observation(result.id)
          const call = stored && { tool: stored.tool, parameters: stored.parameters, ...result }
          return call && record(this.daemon, call).recorded === 'amended' ? [result.id] : []
        })
      case 'turn-boundary':
        this.#settleSoon(delivery)
        return []
    }
  }

  /** Some agents fire no hook after a failed or refused call. Takes such calls from the transcript, before the next decision. */
  async catchUp(event: HookEvent): Promise<string[]> {
    const isOld = ({ call }: OpenCall) => Date.now() - Date.parse(call.timestamp) > OVERDUE_MS
    // Several reads and searches run side by side, but an agent's commands mostly run in turn.
    const isDue = (open: OpenCall) => !open.overdue && (isOld(open) || commandOf(open.call) !== undefined)
    const ownCalls = () => this.#openIn(event).filter(({ origin }) => origin.agent_id === event.agent_id)
    // In one reply, `git commit` can be announced while the asynchronous hook after `npm test | tail` is still starting.
    const isOnItsWay = (open: OpenCall) => mayReportLate(open) && !this.daemon.store.observation(open.call.id)
    for (let waited = 0; waited < ASYNC_LAG_MS && ownCalls().some(isOnItsWay); waited += POLL_MS) await sleep(POLL_MS)
    for (const open of ownCalls().filter(isOnItsWay)) this.#keep({ ...open, awaited: true })
    const own = ownCalls()
    const due = event.kind === 'before-call' ? own.filter(isDue) : own
    for (const open of due.filter(isOld)) this.#keep({ ...open, overdue: true })
    // The end of a background check may have reached the model in the middle of its turn, with no hook.
    const hasJobs =
      event.kind === 'turn-end' && this.sessions.get(event.session_id).checks.some(({ running }) => running)
    const caughtUp = due.length || hasJobs ? await this.#readTranscript(event) : []
    if (hasJobs && event.noJobs) this.sessions.apply(event.session_id, { type: 'jobs-ended' })
    return caughtUp
  }

  async #readTranscript(origin: HookOrigin): Promise<string[]> {
    return (await recentCalls(origin)).flatMap((call) => this.#finish(origin, withKnownId(this.daemon, call), true))
  }

  #openIn({ session_id }: HookOrigin): OpenCall[] {
    return this.sessions.get(session_id).open
  }

  #keep(open: OpenCall): void {
    this.sessions.apply(open.origin.session_id, { type: 'opened', open })
  }

  /** By id or, for an event that has none of the agent's, the latest like call of the same agent. */
  #find(origin: HookOrigin, stated: Proposal & { id?: string }): OpenCall | undefined {
    const open = this.#openIn(origin)
    const exact = open.find(({ call }) => call.id === stated.id)
    const identity = exact ? '' : identityOf(sanitiseCall(stated))
    const isAlike = ({ call, rewritten = call.parameters }: OpenCall) =>
      identityOf(call) === identity || identityOf({ ...call, parameters: rewritten }) === identity
    return exact ?? open.findLast((one) => one.origin.agent_id === origin.agent_id && isAlike(one))
  }

  /** Finds the open call that a result belongs to. If none is equal, as after another hook's rewrite, it is the agent's only one of that tool. */
  #identify(origin: HookOrigin, report: FinishedCall): FinishedCall {
    const [only, other] = this.#openIn(origin).filter(
      (open) =>
        open.call.tool === report.tool && open.origin.agent_id === origin.agent_id && open.decision.decision !== 'deny',
    )
    const id = this.#identified.get(report.id) ?? (this.#find(origin, report) ?? (other ? undefined : only))?.call.id
    this.#identified.set(report.id, id)
    return { ...report, id: id ?? report.id }
  }

  /**
   * A second-hand report has no error flag, so a refusal in it may be a command's output. If nobody was asked, the
   * call's own hook or the transcript decides.
   */
  #unlessOnlyPrinted(event: HookEventOf<'after-call'>, report: FinishedCall): FinishedCall {
    if (report.outcome !== 'REFUSED' || !event.repeats || !existsSync(event.transcript ?? '')) return report
    const open = this.#find(event, report)
    return open?.asked || open?.decision.decision === 'ask' ? report : { ...report, outcome: 'UNKNOWN', output: '' }
  }

  /** A client that gave up waiting spools what the daemon may have taken in after all. */
  #isNew(decision: Decision): boolean {
    const known = this.daemon.store.decision(decision.id)
    return (
      !this.daemon.tombstones.covers(decision) &&
      !(known?.decision === decision.decision && known.summary === decision.summary)
    )
  }

  /** `secondHand` reports are the only word on calls that never ran. */
  #finish(origin: HookOrigin, report: FinishedCall, secondHand: boolean): string[] {
    const { store } = this.daemon
    const stored = store.observation(report.id)
    if (secondHand && isSettled(stored)) return []
    const byId = store.decision(report.id)
    const open = byId || !stored ? this.#find(origin, report) : undefined
    const decision = byId ?? open?.decision
    const wasAsked = open?.asked || decision?.decision === 'ask'
    // A transcript shows the original even where the fix ran.
    const ranFix =
      open?.rewritten && (secondHand || identityOf(report) === identityOf({ ...report, parameters: open.rewritten }))
    const advice = decision?.advice?.level === 'LOW' ? undefined : decision?.advice
    const { recorded } = record(
      this.daemon,
      {
        ...report,
        // The folder that a command ended in says less than the one it started in.
        ...(open && { cwd: open.call.cwd, root: open.call.root, project: open.call.project, branch: open.call.branch }),
        // Where another hook turned `gh pr diff` into `rtk gh pr diff`, the first is what the agent will propose again.
        ...(open?.call.id === report.id && open.call.tool === report.tool && { parameters: open.call.parameters }),
        ...(ranFix && { parameters: open.rewritten }),
        ...definedFields({
          agent: origin.agent,
          governance_decision: decision?.decision,
          services_invoked: decision?.ran,
          context: decision?.context && { ...decision.context, ...report.context },
          // Of two hooks that rewrite a call, only the later one has its way.
          advice: advice && open?.rewritten && !ranFix ? { ...advice, action: 'note' as const } : advice,
          approved: (wasAsked && !secondHand) || undefined,
        }),
        imported: undefined,
      },
      {
        secondHand,
        adjust: (observation) =>
          secondHand && decision && !stored?.approved ? markStopped(observation, decision) : observation,
      },
    )
    if (open && !(secondHand && report.outcome === 'UNKNOWN'))
      this.sessions.apply(origin.session_id, { type: 'closed', id: open.call.id })
    return recorded === 'added' || recorded === 'amended' ? [report.id] : []
  }

  /** Takes from the transcript what no hook carried. It looks again for as long as a call of the session stays open. */
  #settleSoon(origin: HookOrigin, [delay, ...later] = TRANSCRIPT_LAG_MS): void {
    if (!origin.transcript || delay === undefined) return
    const settle = async () => {
      const openOrigins = this.#openIn(origin).map((open) => open.origin)
      // Each subagent has a transcript of its own.
      for (const each of new Map([origin, ...openOrigins].map((one) => [one.agent_id, one])).values())
        await this.#readTranscript(each)
      if (this.#openIn(origin).length) this.#settleSoon(origin, later)
    }
    setTimeout(() => this.daemon.guarded('Reading a transcript', settle), delay)
  }
}
