// What the rules have to say at a hook, apart from the gate: the briefing, a rule that bears on the moment, and the note.

import { readCall } from '../commands/call.js'
import { readStop } from '../observer/errors/stops.js'
import { redact } from '../secrets/redact.js'
import { agentIn, type Remark, type SessionState } from '../session/state.js'
import { DISK } from '../settings/disk.js'
import type { LoadedSettings } from '../settings/load.js'
import type { Paths } from '../settings/paths.js'
import type { FinishedCall, HookEnv, HookEvent } from '../toolcall/hook-event.js'
import { type Instruction, MAX_INSTRUCTION_LENGTH } from '../toolcall/instruction.js'
import { fileOf, summaryOf, type ToolUse, textOf } from '../toolcall/parameters.js'
import { placeCall } from '../toolcall/project.js'
import { quoted } from '../toolcall/quote.js'
import { hasNoCheck, ruleBriefing } from './briefing.js'
import { correctionsIn } from './corrections/context.js'
import { nominatedIn } from './corrections/cues.js'
import { instructionEdits } from './corrections/edits.js'
import { noteFor, type Occasion, repeatNote } from './corrections/note.js'
import { repeatedRule } from './corrections/repeats.js'
import { rulesAbout } from './kinds-of-work.js'
import { advisorCommand } from './requests/command.js'
import { requestsIn } from './requests/read.js'
import { type Compare, closestRule } from './similarity.js'
import { instructionsInForce } from './sources/in-force.js'
import { nameIn } from './sources/origin.js'

const BEARS_ON = { cosine: 0.35, overlap: 0.25 }
const COMPARED_LENGTH = 500

export interface RuleRemark extends Remark {
  /** The id of the rule that the person has said again. */
  repeated?: string
}

export interface RuleSurroundings {
  paths: Paths
  loaded: LoadedSettings
  env: HookEnv
  session: SessionState
  /** Missing when the daemon is down. */
  compare?: Compare
  /** The calls that the daemon has just recorded. A refusal may be known only from the transcript. */
  finished?: FinishedCall[]
}

type Moment = RuleSurroundings & { rules: Instruction[]; told: string[] }

const keyOf = ({ id }: Instruction) => `rule:${id}`

export const rulesAt = (
  cwd: string | undefined,
  surroundings: Pick<RuleSurroundings, 'paths' | 'loaded'>,
): Instruction[] => instructionsInForce(surroundings, placeCall({ tool: '', parameters: {}, cwd }))

function brief({ kind }: HookEvent, { rules, loaded: { settings } }: Moment): RuleRemark {
  if (!settings.advice.briefing) return {}
  const { text, told } = ruleBriefing(rules)
  // The governance text lists the rules itself.
  const isListed = settings.governance.enabled && kind === 'session-start'
  return { context: isListed ? undefined : text, said: { told: told.map(keyOf) } }
}

/** Of the rules without a check that this agent has not been given, the one that bears on a prompt or a call. */
async function remind(text: string, { rules, told, compare, loaded }: Moment): Promise<RuleRemark> {
  const untold = rules.filter((rule) => hasNoCheck(rule) && !told.includes(keyOf(rule)))
  if (!untold.length || !loaded.settings.advice.briefing) return {}
  const rule = await closestRule(
    [redact(text.slice(0, 4 * COMPARED_LENGTH)).slice(0, COMPARED_LENGTH)],
    untold,
    BEARS_ON,
    compare,
  )
  if (!rule) return {}
  const context = `advisor: a standing rule of the user may bear on this: ${quoted(rule.text, MAX_INSTRUCTION_LENGTH)}`
  return { context, said: { told: [keyOf(rule)] } }
}

/** A rule for a kind of work is said when such a file is first touched, though the briefing has had it. */
function remindOfWork(call: ToolUse & { cwd?: string }, { rules, told, loaded }: Moment): RuleRemark {
  const file = fileOf(call)
  const untold = file ? rules.filter((rule) => hasNoCheck(rule) && !told.includes(`touch:${rule.id}`)) : []
  if (!file || !untold.length || !loaded.settings.advice.briefing) return {}
  const due = rulesAbout(nameIn(placeCall(call).root ?? call.cwd, file), untold).slice(0, 3)
  if (!due.length) return {}
  const texts = due.map(({ text }) => quoted(text, 600)).join(' ')
  const said = { told: due.flatMap((rule) => [`touch:${rule.id}`, keyOf(rule)]) }
  return { context: `advisor: the user has a standing rule for this kind of work: ${texts}`, said }
}

/** `key` is for an occasion that two hooks report. */
async function offer(occasion: Occasion, sentences: string[], moment: Moment, key?: string): Promise<RuleRemark> {
  const { rules, told, compare, paths, session, loaded } = moment
  if (!sentences.length || (key && told.includes(key))) return {}
  const keys = key ? [key] : []
  const repeated = await repeatedRule(
    sentences.map((sentence) => redact(sentence)),
    rules,
    compare,
  )
  if (repeated && occasion === 'edit' && sentences.length === 1) return {}
  if (repeated && occasion !== 'edit') {
    const context = repeatNote(repeated, advisorCommand(paths))
    return { context, repeated: repeated.id, said: { told: [...keys, keyOf(repeated)] } }
  }
  const notes = Number(session.marks.ruleNotes ?? 0)
  // Corrections without a cue word get only half of the session's notes, so that some are left for a later "never".
  const share = occasion === 'edit' || nominatedIn(sentences.join('\n')).length ? 1 : 0.5
  if (notes >= share * loaded.settings.rules.notesPerSession) return {}
  return {
    context: noteFor(occasion, advisorCommand(paths)),
    said: { told: keys, marks: { ruleNotes: `${notes + 1}` } },
  }
}

/** After a refusal, offers to record its reason as a rule, unless the refused call was itself a `rules add`. */
function offerOnRefusal(call: FinishedCall, moment: Moment): Promise<RuleRemark> | [] {
  const stop = call.outcome === 'SUCCESS' ? undefined : readStop(call, call.output ?? '')
  if (stop?.outcome !== 'REFUSED' || requestsIn(readCall(call), DISK).added.length) return []
  return offer(
    'refusal',
    correctionsIn(stop.cause?.message ?? '', { ...moment.session, stopped: call.id }),
    moment,
    `refusal:${call.id}`,
  )
}

function offerOnEdit(call: FinishedCall, moment: Moment): Promise<RuleRemark> | [] {
  const edit = instructionEdits(call, moment.env, 'after').find(({ rules }) => rules.length)
  return edit && call.outcome === 'SUCCESS' ? offer('edit', edit.rules, moment, edit.key) : []
}

/** A call in words: its own description, its command or file, and the start of what it writes. */
function topicOf(call: ToolUse): string {
  const { description, new_string, content } = call.parameters
  // Paths keep their last three names. The pattern is quadratic, so the text is cut first.
  const summary = summaryOf(call)
    .slice(0, 2 * COMPARED_LENGTH)
    .replace(/\S*\/(?=[^\s/]+\/[^\s/]+\/[^\s/]+)/g, '')
  return [textOf(description), summary.slice(0, COMPARED_LENGTH), textOf(new_string ?? content)]
    .filter(Boolean)
    .join('\n')
}

async function remarksOn(event: HookEvent, moment: Moment): Promise<RuleRemark[]> {
  switch (event.kind) {
    case 'session-start':
    case 'subagent-start':
      return [brief(event, moment)]
    case 'prompt': {
      const offered = await offer('prompt', correctionsIn(event.text, moment.session), moment)
      return offered.repeated ? [offered] : [await remind(event.text, moment), offered]
    }
    case 'before-call': {
      // An edit that adds no rule is marked as told now.
      // After a Write, the old text is gone and every rule would look new.
      const edits = event.calls.flatMap((call) => instructionEdits(call, moment.env, 'before'))
      const said = { told: edits.flatMap(({ key, rules }) => (rules.length ? [] : key)) }
      const due = event.calls.map((call) => remindOfWork(call, moment)).filter(({ context }) => context)
      return [{ said }, ...(due.length ? due : [await remind(event.calls.map(topicOf).join('\n'), moment)])]
    }
    case 'after-call':
      return Promise.all(event.calls.flatMap((call) => offerOnEdit(call, moment)))
    default:
      return []
  }
}

/** Only what a person typed is read for rules: never a tool's output, a notification or a file that was read. */
export async function ruleRemarks(event: HookEvent, surroundings: RuleSurroundings): Promise<RuleRemark[]> {
  const { session, finished = event.kind === 'after-call' ? event.calls : [] } = surroundings
  const moment = {
    ...surroundings,
    told: agentIn(session, event.agent_id).told,
    rules: rulesAt(event.cwd, surroundings),
  }
  const refusals = await Promise.all(finished.flatMap((call) => offerOnRefusal(call, moment)))
  return [...(await remarksOn(event, moment)), ...refusals]
}
