import { modeOf } from '../../gates/verdicts.js'
import { type Delivery, deliveryOf, spool } from '../../hook/delivery.js'
import type { History, Recorded } from '../../hook/facts.js'
import type { Backend } from '../../hook/pipeline.js'
import { assessAll } from '../../hook/prohibitions.js'
import type { Surroundings } from '../../hook/surroundings.js'
import { writeProblems } from '../../settings/told.js'
import type { HookEvent } from '../../toolcall/hook-event.js'
import type { Observation } from '../../toolcall/observation.js'
import { projectOf } from '../../toolcall/project.js'
import { followRemote, idsUntilRebuilt } from '../data/follow-remote.js'
import type { Daemon } from '../state/daemon.js'
import type { Sessions } from '../state/sessions.js'
import { HookObserver } from './observer.js'
import { probesFor } from './probes.js'
import { RedRuns } from './red-runs.js'
import { lessonRemarks } from './remarks.js'
import { RuleHooks } from './rules.js'

/** What is decided at these depends on how the session's earlier calls ended. */
const NEEDS_RESULTS = new Set<HookEvent['kind']>(['before-call', 'prompt', 'turn-end'])

/** Nobody reads the reply to an asynchronous PostToolUse, so its result is remarked on at the PostToolBatch that repeats it. */
function resultsAt(event: HookEvent, { reported }: Recorded): string[] {
  if (event.async) return []
  return event.kind === 'after-call' && event.repeats ? event.calls.map(({ id }) => id) : reported
}

/** The pipeline's backend inside the daemon. A part that fails is logged, and the reply goes without it. */
export class HookBackend implements Backend {
  readonly sessions: Sessions
  readonly #observer: HookObserver
  readonly #rules: RuleHooks
  readonly #redRuns: RedRuns

  constructor(private readonly daemon: Daemon) {
    this.sessions = daemon.sessions
    this.#observer = new HookObserver(daemon, this.sessions)
    this.#rules = new RuleHooks(daemon)
    this.#redRuns = new RedRuns(daemon.log)
  }

  async record(event: HookEvent, surroundings: Surroundings): Promise<Recorded> {
    const caughtUp = NEEDS_RESULTS.has(event.kind)
      ? await this.#observer.catchUp(event).catch(this.#logged('Reading a transcript'))
      : []
    // Not after a call: `git remote add` itself is still to be recorded under the old id.
    if (event.kind !== 'after-call') followRemote(this.daemon, event.cwd)
    if (event.kind === 'before-call')
      this.daemon.guarded('Keeping a proposal', () => this.#rules.keepProposals(event, surroundings))
    const delivery = deliveryOf(this.#withoutKnown(event), surroundings.loaded.settings)
    const recorded = { caughtUp: caughtUp ?? [], reported: delivery ? this.#takeOrSpool(delivery) : [] }
    if (modeOf(surroundings.loaded.settings.gates, 'claims', 'weakened') !== 'off') {
      const finished = this.#stored([...recorded.caughtUp, ...recorded.reported])
      this.#redRuns.follow(event, finished, this.sessions.get(event.session_id), surroundings.env)
      await this.#redRuns.settled(event)
    }
    return recorded
  }

  async recall(event: HookEvent, surroundings: Surroundings, recorded: Recorded): Promise<History> {
    const { daemon } = this
    const probes = probesFor(daemon, event.cwd, { path: surroundings.env.PATH })
    const former = idsUntilRebuilt(daemon, event.cwd && projectOf(event.cwd).id)
    const assessment =
      event.kind === 'before-call'
        ? await assessAll(daemon.memory.learned, event.calls, probes, former).catch(this.#logged('Assessing'))
        : undefined
    const session = this.sessions.get(event.session_id)
    const results = this.#stored(resultsAt(event, recorded))
    const finished = this.#stored([...recorded.caughtUp, ...recorded.reported])
    const learned = await lessonRemarks(event, { ...surroundings, daemon, session, probes, results })
    const ruled = await this.#rules
      .recall(event, surroundings, { session, finished })
      .catch(this.#logged('Reading rules'))
    const remarks = [...(ruled?.remarks ?? []), ...learned]
    const problems = [...writeProblems(daemon.paths), ...daemon.problems]
    const weakened = event.kind === 'turn-end' ? await this.#redRuns.weakened(event) : undefined
    return { session, assessment, rules: ruled?.rules, weakened, remarks, problems }
  }

  commit(commit: Delivery): void {
    this.#takeOrSpool(commit)
  }

  /** Takes in a delivery, fresh or from the spool. Throws if the journal refuses it. */
  take(delivery: Delivery): string[] {
    const ids = this.#observer.take(delivery)
    if (delivery.kind === 'decided' && delivery.said) this.#rules.commit(delivery.said)
    return ids
  }

  /** A batch mostly repeats results that are stored, and redacting them again is most of its cost. */
  #withoutKnown(event: HookEvent): HookEvent {
    if (event.kind !== 'after-call' || !event.repeats || event.madeUpIds) return event
    const isOpen = ({ id }: { id: string }) => (this.daemon.store.observation(id)?.outcome ?? 'UNKNOWN') === 'UNKNOWN'
    return { ...event, calls: event.calls.filter(isOpen) }
  }

  #stored(ids: string[]): Observation[] {
    return ids.flatMap((id) => this.daemon.store.observation(id) ?? [])
  }

  #takeOrSpool(delivery: Delivery): string[] {
    try {
      return this.take(delivery)
    } catch (error) {
      // The spool is tried again once the journal takes writes. The reply must not be lost with the record.
      this.#logged('Recording')(error)
      this.daemon.guarded('Spooling', () => spool(this.daemon.paths, delivery))
      return []
    }
  }

  #logged(step: string): (error: unknown) => undefined {
    return (error) => void this.daemon.log(`${step} failed: ${error}`)
  }
}
