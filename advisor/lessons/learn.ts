import { onlyViews } from '../../commands/programs.js'
import { hasStepTrait } from '../../commands/step-traits.js'
import { checksIn, mayHaveRun } from '../../observer/checks/index.js'
import { reasonOfHook, silentHookIn } from '../../observer/errors/index.js'
import { quietTrouble, troubleIn } from '../../observer/troubles.js'
import type { JournalRecord, RecordOf } from '../../store/records.js'
import { detached, remember } from '../../toolcall/bounded.js'
import type { Decision } from '../../toolcall/decision.js'
import type { Cause, Observation } from '../../toolcall/observation.js'
import { isEdit, summaryOf } from '../../toolcall/parameters.js'
import { awaitCure, pairCures } from '../cures/watch.js'
import { withdrawFailed } from '../cures/withdraw.js'
import { type ParsedCall, parseCall } from '../parts/parsed-call.js'
import { ANY_EDIT, type FoundPart } from '../parts/part.js'
import { adapt } from '../risk/probability.js'
import { learnFailure, learnRollback } from './failures.js'
import { learnFeedback } from './feedback.js'
import { learnGateBlock, noteGateAsk } from './gate-blocks.js'
import type { LearnedState, Session } from './learned-state.js'
import { type Match, matchesOf } from './lesson-match.js'
import { isDialogue } from './mistakes.js'
import { retireOnTheWay, retireProved } from './retire.js'
import { forgetSetback, noteExports, noteSetback, sessionOf } from './sessions.js'
import { forgetWorked, noteWorked, partPrint, workedAt } from './successes.js'
import { evidenceOf, withdraw } from './tally.js'

const CHANGES_NOTHING = /^(?:Read|Grep|Glob|LS|Web\w+|Todo\w+|Task\w+|ToolSearch|Bash|PowerShell)$/
const MAX_PROJECTS = 2000
const MAX_APPROVALS = 5000
const MAX_DISPROVED = 2000
/** An edit that is checked and taken back within this time was an experiment. */
const TRIAL_MS = 300_000

function noteChange(learned: LearnedState, { call, steps }: ParsedCall): void {
  const changes = steps.length
    ? steps.some(({ command, head }) => !onlyViews(command) || hasStepTrait(head, 'letsTimePass'))
    : !CHANGES_NOTHING.test(call.tool)
  if (changes) remember(learned.changes, call.project, (learned.changes.get(call.project) ?? 0) + 1, MAX_PROJECTS)
}

function learnSuccess(
  learned: LearnedState,
  session: Session,
  observation: Observation,
  parsed: ParsedCall,
  matches: Match[],
): void {
  const trouble = quietTrouble(observation, parsed.steps)
  const isSound = ({ step }: FoundPart) => !trouble || step !== trouble.step
  retireProved(
    learned,
    session,
    observation,
    parsed,
    matches.filter(({ found }) => isSound(found)),
  )
  awaitCure(learned, session, observation, parsed, { trouble })
  if (observation.origin) return
  noteChange(learned, parsed)
  noteExports(session, parsed)
  const proven = parsed.parts.filter((found) => !found.step?.guarded && isSound(found))
  noteWorked(
    learned,
    observation.project,
    isEdit(observation) ? [...proven, ANY_EDIT] : proven,
    Date.parse(observation.timestamp),
  )
  for (const setback of session.setbacks) if (setback.callKey === parsed.whole.key) setback.passed = true
}

function learnSetback(
  learned: LearnedState,
  session: Session,
  observation: Observation,
  parsed: ParsedCall,
  stated: Cause,
): void {
  const { cause, step } = troubleIn(observation, parsed.steps, stated)
  const { kind } = cause
  const hook = kind === 'blocked' ? silentHookIn(observation.output ?? '') : undefined
  const message = hook === undefined ? cause.message : reasonOfHook(hook)
  if (!observation.origin) noteSetback(session, observation, { callKey: parsed.whole.key, kind, message })
  const asked = kind === 'refusal' || kind === 'gate' ? learned.gateAsks.get(observation.id) : undefined
  const gate = asked ?? (kind === 'gate' && cause.subject ? { name: cause.subject, reason: message } : undefined)
  if (gate && !observation.origin)
    learnGateBlock(learned, observation.project, gate, summaryOf(observation), evidenceOf(observation))
  if (kind === 'transient' || kind === 'gate' || (asked && !message)) return
  const { lessons, blamed } = learnFailure(learned, observation, parsed, { ...cause, kind, message }, step)
  if (!blamed || !lessons[0]) return
  withdrawFailed(learned, observation, parsed, blamed, lessons[0])
  const trouble = blamed.step && { step: blamed.step, kind, message, blamed: blamed.word }
  awaitCure(learned, session, observation, parsed, { trouble, blamed, lessons })
}

/** Takes back what was learned from the outcome that a call was first given. */
function unlearn(
  learned: LearnedState,
  session: Session,
  { data, amends }: RecordOf<'observation'>,
  parsed: ParsedCall,
): void {
  const { id, project, outcome, timestamp } = data
  if (outcome === 'SUCCESS') learned.disproved.delete(id)
  else remember(learned.disproved, id, true, MAX_DISPROVED)
  // An edit that was rolled back did work.
  if (outcome === 'ROLLED_BACK' && amends === 'SUCCESS') return
  forgetSetback(session, id)
  for (const { lesson } of matchesOf(learned, parsed)) withdraw(learned, lesson, id)
  for (const { key } of amends === 'SUCCESS' ? parsed.parts : []) {
    const since = Date.parse(timestamp) - (workedAt(learned, project, key) ?? Number.NaN)
    if (since >= 0) forgetWorked(learned, project, key)
  }
}

function learnObservation(learned: LearnedState, record: RecordOf<'observation'>): void {
  const observation = record.data
  const { outcome, project, origin } = observation
  if (isDialogue(observation)) return
  const session = sessionOf(learned, observation)
  const parsed = parseCall(learned, observation)
  if (record.amends) unlearn(learned, session, record, parsed)
  else if (parsed.steps.length) session.folder = detached(parsed.steps.at(-1)?.folder)
  if (observation.blocked_by === 'advice') return
  if (outcome === 'CANCELLED') {
    const trouble = quietTrouble(observation, parsed.steps)
    awaitCure(learned, session, observation, parsed, { trouble })
    return
  }

  const matches = matchesOf(learned, parsed)
  if (parsed.steps.length && checksIn(observation).length) session.checkedAt = Date.parse(observation.timestamp)
  // A lesson learns its cure first, so that the cured step is not taken for proof that the lesson is over.
  if (session.open.length && mayHaveRun(observation)) pairCures(learned, session, observation, parsed)
  if (!record.amends && !origin) {
    adapt(learned, observation, parsed, matches)
    const approved = observation.approved ?? (observation.governance_decision === 'ask' && outcome === 'SUCCESS')
    const print = approved ? partPrint(project, parsed.whole.key) : undefined
    if (print !== undefined) remember(learned.approvals, print, (learned.approvals.get(print) ?? 0) + 1, MAX_APPROVALS)
  }
  if (outcome === 'SUCCESS') learnSuccess(learned, session, observation, parsed, matches)
  else if (outcome === 'UNKNOWN') noteChange(learned, parsed)
  else if (outcome === 'ROLLED_BACK') {
    noteSetback(session, observation, {
      callKey: `rollback ${summaryOf(observation).slice(0, 300)}`,
      kind: 'rollback',
      message: '',
    })
    const madeAt = Date.parse(observation.timestamp)
    const trial = (session.checkedAt ?? 0) > madeAt && Date.parse(record.at) - madeAt < TRIAL_MS
    learnRollback(learned, observation, parsed, trial)
  } else {
    if (outcome === 'FAILURE') retireOnTheWay(observation, parsed, matches)
    const fallback = observation.blocked_by ? 'gate' : outcome === 'REFUSED' ? 'refusal' : 'other'
    learnSetback(learned, session, observation, parsed, observation.cause ?? { kind: fallback, message: '' })
  }
}

function learnDecision(
  learned: LearnedState,
  { id, project, verdicts, summary, timestamp, session_id }: Decision,
): void {
  const gates = verdicts.filter(({ source }) => source === 'gate')
  const denied = gates.find(({ action }) => action === 'deny')
  const asked = gates.find(({ action }) => action === 'ask')
  if (denied)
    learnGateBlock(learned, project, denied, summary, {
      id,
      at: Date.parse(timestamp),
      session: session_id,
      ms: 0,
      lost: 0,
    })
  else if (asked) noteGateAsk(learned, id, asked)
}

/** Takes in one journal record of any type. */
export function learn(learned: LearnedState, record: JournalRecord): void {
  if (record.type === 'observation') learnObservation(learned, record)
  else if (record.type === 'decision') learnDecision(learned, record.data)
  else if (record.type === 'feedback') learnFeedback(learned, record)
  else if (record.type === 'moved') {
    const { from, to } = record.data
    const formerOf = (project: string) => learned.formerIds.get(project) ?? []
    learned.formerIds.set(
      to,
      [...new Set([...formerOf(to), ...formerOf(from), from])].filter((id) => id !== to),
    )
  }
}
