import { assess, briefing, handoff, lessonOf, warningText } from '../advisor/index.js'
import { chooseAction } from '../hook/advice.js'
import type { Backend } from '../hook/answer.js'
import type { PlacedCall } from '../hook/before-call.js'
import { type Delivery, spool } from '../hook/delivery.js'
import { type Advice, joined } from '../hook/reply.js'
import { type Assessment, RISK_LEVELS } from '../toolcall/assessment.js'
import type { Asking, HookEventOf, HookOrigin } from '../toolcall/hook-event.js'
import { NO_PROJECT, projectOf } from '../toolcall/project.js'
import { oneLine } from '../toolcall/quote.js'
import type { Daemon } from './daemon.js'
import { HookObserver } from './hook-observer.js'
import { probesFor } from './probes.js'
import { Sessions } from './sessions.js'

const NOTICE_LENGTH = 160

const gravity = ({ riskLevel }: Assessment) => RISK_LEVELS.indexOf(riskLevel)

/** The daemon's side of every hook. */
export class HookBackend {
  readonly observer: HookObserver
  readonly sessions: Sessions

  constructor(private readonly daemon: Daemon) {
    this.observer = new HookObserver(daemon)
    this.sessions = new Sessions(daemon.store)
  }

  /** For a hook that the daemon answers itself, with that hook's PATH. */
  local(path?: string): Backend {
    return {
      adviceSource: (event) => ({
        assess: (calls) =>
          this.assess(calls, path).catch((error) => void this.daemon.log(`Assessing failed: ${error}`)),
        advise: async (assessment) => this.advise(event, event.asking, assessment),
      }),
      brief: async (event) => this.brief(event, path),
      deliver: async (delivery, heard) => this.deliver(delivery, heard),
      hold: async (event, context) => this.sessions.hold(event, context),
      problems: () => this.daemon.problems,
    }
  }

  async assess(calls: PlacedCall[], path?: string): Promise<Assessment | undefined> {
    const { daemon } = this
    const all = await Promise.all(
      calls.map((call) => assess(daemon.memory.learned, call, probesFor(daemon, call.cwd, { path }))),
    )
    return all.sort((a, b) => gravity(b) - gravity(a))[0]
  }

  advise(origin: HookOrigin, asking: Asking, { riskLevel: level, confidence, patterns: all }: Assessment): Advice {
    const { actions, notices } = this.daemon.settings(origin.cwd && projectOf(origin.cwd).root).advice
    const { action, patterns } = chooseAction(level, all, { actions, asking, heard: this.sessions.heard(origin) })
    this.sessions.tell(
      origin,
      patterns.map(({ id }) => id),
      action,
    )
    const [first] = patterns
    const lessons = (first ? patterns : all).map(({ id }) => id)
    // Only the person is told how to mute.
    const notice =
      notices && first
        ? `advisor: ${oneLine(first.description, NOTICE_LENGTH)} (to silence: advisor mute ${first.id})`
        : undefined
    return { level, confidence, lessons, action, text: first && warningText(patterns), notice }
  }

  brief(event: HookEventOf<'session-start'>, path?: string): string | undefined {
    const { learned } = this.daemon.memory
    const project = event.cwd ? projectOf(event.cwd).id : NO_PROJECT
    const { text } = briefing(learned, project, new Date().toISOString(), probesFor(this.daemon, event.cwd, { path }))
    if (event.source !== 'compact' || !event.session_id) return text
    this.sessions.forgetNotes(event)
    return joined([text, handoff(learned, event.session_id)])
  }

  deliver(delivery: Delivery, heard: boolean): string | undefined {
    if (delivery.kind === 'decided') for (const { decision } of delivery.decided) this.sessions.settle(decision)
    try {
      for (const id of this.observer.take(delivery)) this.#holdRemedy(delivery, id)
    } catch (error) {
      // The spool is tried again once the journal takes writes. The reply must not be lost with the record.
      this.daemon.log(`Recording failed: ${error}`)
      this.daemon.guarded('Spooling', () => spool(this.daemon.paths, delivery))
    }
    return heard ? joined(this.sessions.release(delivery)) : undefined
  }

  /** Straight after a failure that was solved before, the model is told how, unless a warning has just said so. */
  #holdRemedy(origin: HookOrigin, id: string): void {
    const observation = this.daemon.store.observation(id)
    if (!observation || observation.outcome === 'SUCCESS' || observation.blocked_by) return
    const pattern = lessonOf(this.daemon.memory.learned, observation)
    if (!pattern?.remedy || this.sessions.heard(origin).noted(pattern.id)) return
    if (this.daemon.settings(observation.root).advice.actions.MEDIUM === 'silent') return
    this.sessions.tell(origin, [pattern.id], 'note')
    this.sessions.hold(origin, warningText([pattern]))
  }
}
