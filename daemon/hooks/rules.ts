import { readCall } from '../../commands/call.js'
import type { History } from '../../hook/facts.js'
import type { Surroundings } from '../../hook/surroundings.js'
import {
  advisorCommand,
  holdsIn,
  installCommand,
  type KnownRules,
  requestsIn,
  ruleRemarks,
  rulesAt,
} from '../../rules/index.js'
import { idsAskedIn, listOf } from '../../rules/requests/question.js'
import { ruleFrom } from '../../rules/rule.js'
import type { Remark, Said, SessionState } from '../../session/state.js'
import { DISK } from '../../settings/disk.js'
import { isRecorded } from '../../settings/recording.js'
import type { HookEvent, HookEventOf } from '../../toolcall/hook-event.js'
import { type Instruction, isWaiting } from '../../toolcall/instruction.js'
import type { Observation } from '../../toolcall/observation.js'
import { commandOf } from '../../toolcall/parameters.js'
import { placeCall } from '../../toolcall/project.js'
import { quoted } from '../../toolcall/quote.js'
import { addRule, endRule, journaledRules, proposeRule, saveRules } from '../data/rules/journal.js'
import { findDraft, ruleOf } from '../data/rules/proposals.js'
import { tryRules } from '../data/rules/trial.js'
import type { Daemon } from '../state/daemon.js'
import { RuleVectors } from '../state/rule-vectors.js'

/** The hook is waiting, so the question carries a short trial or none. `rules add` itself prints the whole one. */
const QUICK_TRIAL = { calls: 1000, ms: 200 }

/** The call that runs advisor's `rules` command, if there is one, and what it asks for. */
function readRequest(event: HookEventOf<'before-call'>, { env }: Surroundings) {
  const found = event.calls.find((call) => /\brules\b/.test(commandOf(call) ?? ''))
  if (!found) return undefined
  const call = placeCall(found)
  const { added, proposed, accepted, faults } = requestsIn(readCall(call, env), DISK)
  return {
    call,
    accepted,
    proposed,
    stated: faults.length ? [] : [...added, ...(event.asking === 'impossible' ? proposed : [])],
  }
}

const requests = new WeakMap<HookEvent, ReturnType<typeof readRequest>>()

function requestAt(event: HookEventOf<'before-call'>, surroundings: Surroundings) {
  if (!requests.has(event)) requests.set(event, readRequest(event, surroundings))
  return requests.get(event)
}

/** The question that follows a batch has no room for a long list, so the person is shown it beforehand. */
function listing(event: HookEventOf<'before-call'>, surroundings: Surroundings): Remark {
  const { proposed = [] } = requestAt(event, surroundings) ?? {}
  if (proposed.length < 2) return {}
  return {
    notice: ['advisor: your agent proposes these rules.', ...listOf(proposed, rulesAt(event.cwd, surroundings))].join(
      '\n',
    ),
  }
}

/** The daemon's part in what rules do at a hook: it keeps proposals, counts repeats, and lends the model. */
export class RuleHooks {
  readonly #vectors: RuleVectors

  constructor(private readonly daemon: Daemon) {
    this.#vectors = new RuleVectors(daemon.indexer.model)
    daemon.guarded('Writing the command for agents', () => installCommand(daemon.paths))
    daemon.on('record', ({ type, data }) => type === 'observation' && this.#takeAnswer(data))
  }

  /** A rule that a call would add is kept as a proposal first, so that it is not lost if nobody answers. */
  keepProposals(event: HookEventOf<'before-call'>, surroundings: Surroundings): void {
    const request = requestAt(event, surroundings)
    if (request && isRecorded(surroundings.loaded.settings, request.call))
      for (const rule of request.stated) proposeRule(this.daemon, rule)
  }

  async recall(
    event: HookEvent,
    surroundings: Surroundings,
    known: { session: SessionState; finished: Observation[] },
  ): Promise<Pick<History, 'remarks' | 'rules'>> {
    const { daemon } = this
    const found = await ruleRemarks(event, { ...surroundings, ...known, compare: this.#vectors.compare })
    const remarks = found.map(({ repeated, ...remark }) =>
      repeated ? { ...remark, said: { ...remark.said, repeated: [repeated] } } : remark,
    )
    if (event.kind === 'session-start') {
      daemon.guarded('Embedding rules', () => this.#vectors.prepare(rulesAt(event.cwd, surroundings)))
      const place = placeCall({ tool: '', parameters: {}, cwd: event.cwd })
      const here = journaledRules(daemon).filter((rule) => holdsIn(rule, place))
      return { remarks: [...remarks, this.#announcement(event, here)] }
    }
    if (event.kind !== 'before-call') return { remarks }
    const rules = await this.#requested(event, surroundings)
    const told = event.asking === 'impossible' ? this.#announcement(event, rules ?? []) : listing(event, surroundings)
    return { remarks: [...remarks, told], rules }
  }

  /** Notes which proposals the person has now heard of, and which rules they said again. */
  commit({ announced = [], repeated = [] }: Said): void {
    if (!announced.length && !repeated.length) return
    const changed = journaledRules(this.daemon).flatMap((rule): Instruction[] => {
      if (announced.includes(rule.id) && rule.proposal === 'new') return [{ ...rule, proposal: 'announced' }]
      return repeated.includes(rule.id) ? [{ ...rule, repeats: (rule.repeats ?? 0) + 1 }] : []
    })
    saveRules(this.daemon, changed)
  }

  /** Tells the person of each proposal once. Under `claude -p` nobody would see it, so it waits for the next session. */
  #announcement({ unattended }: HookEvent, rules: Instruction[]): Remark {
    const fresh = rules.filter(({ proposal }) => proposal === 'new')
    const [first] = fresh
    if (!first || unattended) return {}
    const command = advisorCommand(this.daemon.paths)
    return {
      notice:
        fresh.length === 1
          ? `advisor: a proposed rule waits for you: ${quoted(first.text, 200)}. To put it in force: ${command} rules accept ${first.id}`
          : `advisor: ${fresh.length} proposed rules wait for you. To see them: ${command} rules suggest`,
      said: { announced: fresh.map(({ id }) => id) },
    }
  }

  /** The rules that a call would add or accept, each with its trial on history. */
  async #requested(event: HookEventOf<'before-call'>, surroundings: Surroundings): Promise<KnownRules | undefined> {
    const request = requestAt(event, surroundings)
    if (!request) return undefined
    const { call, stated, accepted } = request
    const drafts = await Promise.allSettled(accepted.map((id) => findDraft(this.daemon, id, call.root ?? call.cwd)))
    const rules = [
      ...journaledRules(this.daemon).filter(
        (rule) => (rule.active || isWaiting(rule)) && stated.some(({ id }) => id === rule.id),
      ),
      ...drafts.flatMap((draft) => (draft.status === 'fulfilled' ? ruleOf(draft.value) : [])),
    ]
    const limits = { latest: QUICK_TRIAL.calls, signal: AbortSignal.timeout(QUICK_TRIAL.ms) }
    const tried = await tryRules(this.daemon, rules, limits).catch(() => [])
    return rules.map((rule, at) => ({ ...rule, trial: tried[at]?.trial }))
  }

  /** The person's answer settles a proposal, even where a sandbox then keeps the command from reaching the daemon. */
  #takeAnswer({ id, outcome, approved, governance_decision }: Observation): void {
    const isAnswered = outcome === 'REFUSED' || (approved && (outcome === 'SUCCESS' || outcome === 'FAILURE'))
    const decision = isAnswered && governance_decision === 'ask' ? this.daemon.store.decision(id) : undefined
    const asked = decision ? idsAskedIn(decision) : []
    for (const rule of asked.length ? journaledRules(this.daemon) : []) {
      if (!asked.includes(rule.id) || !isWaiting(rule)) continue
      if (outcome !== 'REFUSED') addRule(this.daemon, ruleFrom(rule, rule.source))
      // A no to a list may mean "only some", so its rules go on waiting.
      else if (asked.length === 1) endRule(this.daemon, rule)
    }
  }
}
