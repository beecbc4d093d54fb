import { adviceAfter, handoff, type Probes, warningText } from '../../advisor/index.js'
import { type Commit, type Delivery, deliveryOf, spool } from '../../hook/delivery.js'
import type { History } from '../../hook/history.js'
import { assessAll, saveProhibitions } from '../../hook/prohibitions.js'
import { joined } from '../../hook/reply.js'
import type { Surroundings } from '../../hook/surroundings.js'
import { rulesAt } from '../../rules/index.js'
import { agentIn, type Remark } from '../../session/state.js'
import { writeProblems } from '../../settings/told.js'
import type { HookEvent, HookEventOf } from '../../toolcall/hook-event.js'
import { NO_PROJECT, projectOf } from '../../toolcall/project.js'
import type { Daemon } from '../state/daemon.js'
import { Sessions } from '../state/sessions.js'
import { lessonBriefing } from './briefing.js'
import { HookObserver } from './observer.js'
import { probesFor } from './probes.js'
import { RuleHooks } from './rules.js'

const DECIDED_ON_RESULTS = new Set<HookEvent['kind']>(['before-call', 'prompt', 'turn-end'])
const SAVE_PROHIBITIONS_MS = 1000

/** A success can end a prohibition, but only a person's word makes one, and that must be on disk at once. */
function keepProhibitions(daemon: Daemon): void {
  let timer: NodeJS.Timeout | undefined
  function save(): void {
    clearTimeout(timer)
    timer = undefined
    daemon.guarded('Saving prohibitions', () => saveProhibitions(daemon.paths, daemon.memory.learned))
  }
  daemon.on('record', ({ type, data }) => {
    if (type === 'feedback' || (type === 'observation' && data.outcome === 'REFUSED' && !data.imported)) save()
    else if (type === 'observation') timer ??= setTimeout(save, SAVE_PROHIBITIONS_MS)
  })
  daemon.on('rebuilt', save).on('stop', () => timer && save())
  daemon.guarded('Learning', () => daemon.memory.settled().then(save))
}

/** The daemon's side of every hook: it is consulted before the decision, and takes the commit after the reply. */
export class HookBackend {
  readonly observer: HookObserver
  readonly sessions: Sessions
  readonly #rules: RuleHooks

  constructor(private readonly daemon: Daemon) {
    this.sessions = new Sessions(daemon)
    this.observer = new HookObserver(daemon, this.sessions)
    this.#rules = new RuleHooks(daemon)
    keepProhibitions(daemon)
  }

  /** Records what the event reports, and looks up what bears on it. Asking again does no harm. */
  async consult(event: HookEvent, surroundings: Surroundings): Promise<History> {
    const { daemon } = this
    const {
      loaded: { settings },
      env,
    } = surroundings
    const logged = (step: string) => (error: unknown) => void daemon.log(`${step} failed: ${error}`)
    const probes = probesFor(daemon, event.cwd, { path: env.PATH })
    const caughtUp = DECIDED_ON_RESULTS.has(event.kind)
      ? await this.observer.catchUp(event).catch(logged('Reading a transcript'))
      : []
    const delivery = deliveryOf(event, settings)
    const recorded = delivery ? this.#take(delivery) : []
    // What an asynchronous hook has recorded is answered by the next one that the agent waits for.
    const repeated = event.kind === 'after-call' && event.repeats ? event.calls.map(({ id }) => id) : undefined
    const told = settings.advice.actions.MEDIUM === 'silent' || event.async ? [] : (repeated ?? recorded)
    const remarks = await Promise.all(told.map((id) => this.#remedyFor(id, event, probes)))
    const isStart = event.kind === 'session-start' || event.kind === 'subagent-start'
    if (isStart && settings.advice.briefing) remarks.push(this.#brief(event, surroundings, probes))
    const assessment =
      event.kind === 'before-call'
        ? await assessAll(daemon.memory.learned, event.calls, probes).catch(logged('Assessing'))
        : undefined
    const finished = [...(caughtUp ?? []), ...recorded].flatMap((id) => daemon.store.observation(id) ?? [])
    const problems = [...writeProblems(daemon.paths), ...daemon.problems]
    const session = this.sessions.get(event.session_id)
    const ruled = await this.#rules.consult(event, surroundings, { session, finished }).catch(logged('Reading rules'))
    remarks.unshift(...(ruled?.remarks ?? []))
    return { session, assessment, finished, rules: ruled?.rules, remarks, problems }
  }

  commit(commit: Commit): void {
    this.#take(commit)
  }

  #take(delivery: Delivery): string[] {
    try {
      return this.observer.take(delivery)
    } catch (error) {
      // The spool is tried again once the journal takes writes. The reply must not be lost with the record.
      this.daemon.log(`Recording failed: ${error}`)
      this.daemon.guarded('Spooling', () => spool(this.daemon.paths, delivery))
      return []
    }
  }

  #brief(event: HookEventOf<'session-start' | 'subagent-start'>, surroundings: Surroundings, probes: Probes): Remark {
    const { learned } = this.daemon.memory
    const project = event.cwd ? projectOf(event.cwd).id : NO_PROJECT
    const { text } = lessonBriefing(
      this.daemon,
      rulesAt(event.cwd, surroundings),
      project,
      new Date().toISOString(),
      probes,
    )
    const isCompacted = event.kind === 'session-start' && event.source === 'compact'
    return {
      context: joined([text, isCompacted && event.session_id && handoff(learned, event.session_id)]),
    }
  }

  /** Straight after a failure that was solved before, the model is told how, unless a warning has just said so. */
  async #remedyFor(id: string, { session_id, agent_id }: HookEvent, probes: Probes): Promise<Remark> {
    const observation = this.daemon.store.observation(id)
    if (!observation || observation.outcome === 'SUCCESS' || observation.blocked_by) return {}
    const pattern = await adviceAfter(this.daemon.memory.learned, observation, probes)
    if (!pattern?.remedy || agentIn(this.sessions.get(session_id), agent_id).told.includes(pattern.id)) return {}
    return { context: warningText([pattern]), said: { told: [pattern.id] } }
  }
}
