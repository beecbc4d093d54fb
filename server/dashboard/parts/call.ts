import type { Decision } from '../../../toolcall/decision.js'
import type { Observation, Outcome } from '../../../toolcall/observation.js'
import { commandOf, fileOf, summaryOf, textOf } from '../../../toolcall/parameters.js'
import type { Timeline } from '../../stats/schema.js'
import { duration } from '../../stats/text.js'
import { type Child, h, span } from '../dom.js'
import { moment, projectName, sentenceCase } from '../format.js'
import { linkTo } from '../place.js'
import { badge, disclosure, facts, type Tone } from './widgets.js'

type Call = Timeline['calls'][number]

const SUMMARY_LENGTH = 300
const TONES: Record<Outcome, Tone> = {
  SUCCESS: 'good',
  FAILURE: 'bad',
  REFUSED: 'warn',
  BLOCKED: 'warn',
  ROLLED_BACK: 'warn',
  CANCELLED: 'plain',
  UNKNOWN: 'plain',
}

function outcomeBadge({ observation, decision }: Call): HTMLElement {
  if (!observation) return decision?.decision === 'deny' ? badge('Blocked', 'warn') : badge('No result')
  if (observation.cause?.kind === 'finding') return badge('Check failed')
  return badge(sentenceCase(observation.outcome), TONES[observation.outcome])
}

/** What says most about a call of a tool that takes no file. */
const TELLING_PARAMETERS = ['pattern', 'url', 'query', 'description', 'subject']

/** The call in one line, with a file's path from the top of its tree. */
function lineOf(observation: Observation): string {
  const { tool, parameters, root, cwd } = observation
  const [file, top] = [fileOf(observation), `${root ?? cwd}/`]
  const telling = TELLING_PARAMETERS.map((name) => textOf(parameters[name])).find(Boolean)
  const target = file?.startsWith(top) ? file.slice(top.length) : (file ?? telling)
  return (commandOf(observation) ?? (target ? `${tool} ${target}` : summaryOf(observation))).slice(0, SUMMARY_LENGTH)
}

function parametersOf({ parameters }: Observation): string {
  const shown = (value: unknown) => textOf(value)?.replaceAll('\n', '\n  ') ?? JSON.stringify(value)
  return Object.entries(parameters)
    .map(([name, value]) => `${name}: ${shown(value)}`)
    .join('\n')
}

const labelled = (label: string, text: string | undefined): Child =>
  text && [h('h4', {}, label), h('pre', { tabIndex: 0 }, text)]

function decisionLine({ decision, ran, duration_ms }: Decision): string {
  const answer = { allow: 'No objection', ask: 'Asked', deny: 'Denied' }[decision]
  const took = duration_ms === undefined ? '' : ` in ${duration(duration_ms)}`
  return `${answer}${took}. Checked by ${ran.join(', ') || 'no gate'}.`
}

function detailsOf({ observation, decision }: Call, inTimeline: boolean): Child {
  const { id, timestamp, project, session_id, agent_id } = observation ?? decision ?? {}
  const command = observation && commandOf(observation)
  return [
    observation
      ? labelled(command ? 'Command' : observation.tool, command ?? parametersOf(observation))
      : labelled('Call', decision?.summary),
    labelled('Output', observation?.output),
    decision && h('p', {}, decisionLine(decision)),
    facts(
      timestamp && moment(timestamp),
      project && projectName(project),
      observation?.branch,
      observation?.duration_ms !== undefined && `took ${duration(observation.duration_ms)}`,
      agent_id && `subagent ${agent_id}`,
      observation?.origin && `shared by ${observation.origin}`,
      h('code', {}, id),
      !inTimeline &&
        !observation?.origin &&
        session_id &&
        h('a', { href: linkTo('timeline', { session: session_id }) }, 'Open its session'),
    ),
  ]
}

function row(call: Call, aside: Child, below: Child, inTimeline: boolean): HTMLElement {
  const line = [
    outcomeBadge(call),
    h('code', { className: 'line' }, call.observation ? lineOf(call.observation) : call.decision?.summary),
    span('aside', aside),
  ]
  const error = call.observation?.cause?.message
  return h(
    'li',
    { className: 'call' },
    disclosure('call-row', [line, error && span('cause', error)], () => detailsOf(call, inTimeline)),
    below,
  )
}

/** A call that was found by a search, or is a lesson's evidence. */
export const foundCall = (observation: Observation, aside: Child, below?: Child): HTMLElement =>
  row({ observation }, aside, below, false)

export const timelineCall = (call: Call, aside: Child, reasons: Child): HTMLElement => row(call, aside, reasons, true)
