import type { Probes } from '../../advisor/index.js'
import { modeOf } from '../../gates/verdicts.js'
import { type Delivery, deliveryOf, spool } from '../../hook/delivery.js'
import type { History } from '../../hook/facts.js'
import type { Backend } from '../../hook/pipeline.js'
import { assessAll, assessProhibited } from '../../hook/prohibitions.js'
import type { Surroundings } from '../../hook/surroundings.js'
import { writeProblems } from '../../settings/told.js'
import type { Assessment } from '../../toolcall/assessment.js'
import type { HookEvent, HookEventOf } from '../../toolcall/hook-event.js'
import type { Observation } from '../../toolcall/observation.js'
import { projectOf } from '../../toolcall/project.js'
import { followRemote, idsUntilRebuilt } from '../data/follow-remote.js'
import { isSettled } from '../data/record.js'
import type { Daemon } from '../state/daemon.js'
import type { Sessions } from '../state/sessions.js'
import { HookObserver } from './observer.js'
import { probesFor } from './probes.js'
import { RedRuns } from './red-runs.js'
import { lessonRemarks } from './remarks.js'
import { RuleHooks } from './rules.js'

/** What is decided at these depends on how the session's earlier calls ended. */
const NEEDS_RESULTS = new Set<HookEvent['kind']>(['before-call', 'prompt', 'turn-end'])

interface Recorded {
  /** The calls that the event added or amended, with those that only the transcript had, such as a refusal. */
  finished: Observation[]
  /** The calls whose results the model is about to read. */
  results: Observation[]
}

/** The pipeline's backend inside the daemon. A part that fails is logged, and the reply goes without it. */
export class HookBackend implements Backend<Recorded> {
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
    const own = this.#takeEvent(event, surroundings)
    const finished = [...this.#stored(caughtUp ?? []), ...own.finished]
    if (modeOf(surroundings.loaded.settings.gates, 'claims', 'weakened') !== 'off') {
      this.#redRuns.follow(event, finished, this.sessions.get(event.session_id), surroundings.env)
      await this.#redRuns.settled(event)
    }
    return { ...own, finished }
  }

  async recall(event: HookEvent, surroundings: Surroundings, { finished, results }: Recorded): Promise<History> {
    const { daemon } = this
    const probes = probesFor(daemon, event.cwd, { path: surroundings.env.PATH })
    const assessment =
      event.kind === 'before-call' ? await this.#assess(event, probes).catch(this.#logged('Assessing')) : undefined
    const session = this.sessions.get(event.session_id)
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

  async #assess({ cwd, calls }: HookEventOf<'before-call'>, probes: Probes): Promise<Assessment | undefined> {
    const { daemon } = this
    const project = cwd && projectOf(cwd).id
    // Just after an upgrade, only the last daemon's file knows what a person forbade here.
    const isBehind = project && daemon.projections.hasBacklog(project)
    const prohibited = isBehind ? await assessProhibited(daemon.paths, calls) : undefined
    return prohibited ?? assessAll(daemon.memory.learned, calls, probes, idsUntilRebuilt(daemon, project))
  }

  /** Stores what the event itself reports. */
  #takeEvent(event: HookEvent, { loaded }: Surroundings): Recorded {
    const take = (news: HookEvent) => {
      const delivery = deliveryOf(news, loaded.settings)
      return this.#stored(delivery ? this.#takeOrSpool(delivery) : [])
    }
    if (event.kind !== 'after-call' || !event.repeats) {
      const finished = take(event)
      // Nobody reads the reply to an asynchronous PostToolUse, so its result is remarked on at the batch that repeats it.
      return { finished, results: event.async ? [] : finished }
    }
    // A batch mostly repeats results that are stored, and redacting them again would be most of its cost.
    const earlier = new Map(this.#stored(event.calls.map(({ id }) => id)).map((call) => [call.id, call]))
    const finished = take({ ...event, calls: event.calls.filter(({ id }) => !isSettled(earlier.get(id))) })
    const results = event.calls.flatMap(({ id }) => finished.find((call) => call.id === id) ?? earlier.get(id) ?? [])
    return { finished, results }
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
