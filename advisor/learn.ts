import type { JournalRecord, RecordOf } from '../store/records.js'
import { remember } from '../toolcall/bounded.js'
import type { Decision } from '../toolcall/decision.js'
import type { Cause, Observation } from '../toolcall/observation.js'
import { isEdit, summaryOf } from '../toolcall/parameters.js'
import { onlyViews } from '../toolcall/shell/roles.js'
import { type Anatomy, dissect } from './anatomy.js'
import { type Match, matchesOf } from './bearing.js'
import { calibrate } from './chance.js'
import { learnFailure, learnRollback } from './failures.js'
import { learnFeedback } from './feedback.js'
import { learnGateBlock, noteGateAsk } from './gate-blocks.js'
import type { Knowledge, Session } from './knowledge.js'
import { evidenceOf, withdraw } from './lessons.js'
import { isDialogue } from './mistakes.js'
import { ANY_EDIT } from './parts.js'
import { awaitFix, pairFixes } from './remedies.js'
import { retire, retireOnTheWay } from './retire.js'
import { forgetSetback, noteSetback, sessionOf } from './sessions.js'
import { noteWorked, partPrint, workedAt } from './worked.js'

const MAX_PROJECTS = 2000
const MAX_APPROVALS = 5000
const MAX_DISPROVED = 2000

function noteChange(knowledge: Knowledge, { call, steps }: Anatomy): void {
  // Waiting is a way of letting things change.
  const changes = isEdit(call) || steps.some(({ command }) => !onlyViews(command) || command.program === 'sleep')
  if (changes) remember(knowledge.changes, call.project, (knowledge.changes.get(call.project) ?? 0) + 1, MAX_PROJECTS)
}

function learnSuccess(
  knowledge: Knowledge,
  session: Session,
  observation: Observation,
  anatomy: Anatomy,
  matches: Match[],
): void {
  retire(knowledge, session, observation, anatomy, matches)
  if (session.open.length) pairFixes(knowledge, session, observation, anatomy)
  if (observation.origin) return
  noteChange(knowledge, anatomy)
  const proven = anatomy.parts.filter(({ step }) => !step?.guarded)
  noteWorked(
    knowledge,
    observation.project,
    isEdit(observation) ? [...proven, ANY_EDIT] : proven,
    Date.parse(observation.timestamp),
  )
  for (const setback of session.setbacks) if (setback.callKey === anatomy.whole.key) setback.passed = true
}

function learnSetback(
  knowledge: Knowledge,
  session: Session,
  observation: Observation,
  anatomy: Anatomy,
  cause: Cause,
): void {
  const { kind, message } = cause
  if (!observation.origin) noteSetback(session, observation, { callKey: anatomy.whole.key, kind, message })
  const asked = kind === 'refusal' || kind === 'gate' ? knowledge.gateAsks.get(observation.id) : undefined
  const gate = asked ?? (kind === 'gate' && cause.subject ? { name: cause.subject, reason: message } : undefined)
  if (gate && !observation.origin)
    learnGateBlock(knowledge, observation.project, gate, summaryOf(observation), evidenceOf(observation))
  if (kind === 'transient' || kind === 'gate' || (asked && !message)) return
  const { lessons, blamed } = learnFailure(knowledge, observation, anatomy, { ...cause, kind })
  if (blamed) awaitFix(knowledge, session, observation, anatomy, blamed, lessons)
}

/** Takes back what was learned from the outcome that a call was first given. */
function unlearn(
  knowledge: Knowledge,
  session: Session,
  { data, amends }: RecordOf<'observation'>,
  anatomy: Anatomy,
): void {
  const { id, project, outcome, timestamp } = data
  if (outcome === 'SUCCESS') knowledge.disproved.delete(id)
  else remember(knowledge.disproved, id, true, MAX_DISPROVED)
  // An edit that was rolled back did work.
  if (outcome === 'ROLLED_BACK' && amends === 'SUCCESS') return
  forgetSetback(session, id)
  for (const { lesson } of matchesOf(knowledge, anatomy)) withdraw(knowledge, lesson, id)
  for (const { key } of amends === 'SUCCESS' ? anatomy.parts : []) {
    const since = Date.parse(timestamp) - (workedAt(knowledge, project, key) ?? Number.NaN)
    if (since >= 0) knowledge.worked.delete(partPrint(project, key))
  }
}

function learnObservation(knowledge: Knowledge, record: RecordOf<'observation'>): void {
  const observation = record.data
  const { outcome, project, origin } = observation
  if (isDialogue(observation)) return
  const session = sessionOf(knowledge, observation)
  const anatomy = dissect(knowledge, observation)
  if (record.amends) unlearn(knowledge, session, record, anatomy)
  if (observation.blocked_by === 'advice' || outcome === 'CANCELLED') return

  const matches = matchesOf(knowledge, anatomy)
  if (!record.amends && !origin) {
    calibrate(knowledge, observation, anatomy, matches)
    const approved = observation.approved ?? (observation.governance_decision === 'ask' && outcome === 'SUCCESS')
    const print = approved ? partPrint(project, anatomy.whole.key) : undefined
    if (print !== undefined)
      remember(knowledge.approvals, print, (knowledge.approvals.get(print) ?? 0) + 1, MAX_APPROVALS)
  }
  if (outcome === 'SUCCESS') learnSuccess(knowledge, session, observation, anatomy, matches)
  else if (outcome === 'UNKNOWN') noteChange(knowledge, anatomy)
  else if (outcome === 'ROLLED_BACK') {
    noteSetback(session, observation, {
      callKey: `rollback ${summaryOf(observation).slice(0, 300)}`,
      kind: 'rollback',
      message: '',
    })
    learnRollback(knowledge, observation, anatomy)
  } else {
    if (outcome === 'FAILURE') retireOnTheWay(observation, anatomy, matches)
    const fallback = observation.blocked_by ? 'gate' : outcome === 'REFUSED' ? 'refusal' : 'other'
    learnSetback(knowledge, session, observation, anatomy, observation.cause ?? { kind: fallback, message: '' })
  }
}

function learnDecision(
  knowledge: Knowledge,
  { id, project, verdicts, summary, timestamp, session_id }: Decision,
): void {
  const gates = verdicts.filter(({ source }) => source === 'gate')
  const denied = gates.find(({ action }) => action === 'deny')
  const asked = gates.find(({ action }) => action === 'ask')
  if (denied)
    learnGateBlock(knowledge, project, denied, summary, {
      id,
      at: Date.parse(timestamp),
      session: session_id,
      ms: 0,
      lost: 0,
    })
  else if (asked) noteGateAsk(knowledge, id, asked)
}

/** Takes in one journal record of any type. */
export function learn(knowledge: Knowledge, record: JournalRecord): void {
  if (record.type === 'observation') learnObservation(knowledge, record)
  else if (record.type === 'decision') learnDecision(knowledge, record.data)
  else if (record.type === 'feedback') learnFeedback(knowledge, record)
}
