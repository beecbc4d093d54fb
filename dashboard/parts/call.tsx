import type { ComponentChildren } from 'preact'
import type { StoredCall } from '../../stats/schema.js'
import { END_OF_TURN } from '../../stats/stops.js'
import { duration } from '../../stats/text.js'
import type { Decision } from '../../toolcall/decision.js'
import type { Observation, Outcome } from '../../toolcall/observation.js'
import { commandOf, fileOf, summaryOf, textOf } from '../../toolcall/parameters.js'
import { moment, sentenceCase } from '../format.js'
import { linkTo, linkToCall } from '../state/place.js'
import { useProjectName } from '../state/projects.js'
import { Disclosure } from './disclosure.js'
import { CheckBadge, failedStepOf, Steps } from './steps.js'
import { Badge, Facts, type Parent, type Tone } from './widgets.js'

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

/** What a call's observation and its decision both say. A stored call has at least one of them. */
export const basicsOf = ({ observation, decision }: StoredCall) => (observation ?? decision) as Observation | Decision

export function OutcomeBadge({ call: { observation, decision } }: { call: StoredCall }) {
  const isDenied = decision?.decision === 'deny'
  if (decision?.tool === END_OF_TURN) return isDenied ? <Badge tone="warn">Sent back</Badge> : <Badge>Claim</Badge>
  if (isDenied && decision.advice?.action === 'pause') return <Badge tone="accent">Paused</Badge>
  if (!observation) return isDenied ? <Badge tone="warn">Blocked</Badge> : <Badge>No result</Badge>
  // Behind `| tail`, a red run exits 0.
  if (
    observation.cause?.kind === 'finding' ||
    (observation.outcome === 'SUCCESS' && observation.check?.state === 'red')
  )
    return <Badge>Check failed</Badge>
  return <Badge tone={TONES[observation.outcome]}>{sentenceCase(observation.outcome)}</Badge>
}

/** What says most about a call of a tool that takes no file. */
const TELLING_PARAMETERS = ['pattern', 'url', 'query', 'description', 'subject']

/** The call in one line, with a file's path from the top of its tree. */
export function lineOf(observation: Observation): string {
  const { tool, parameters, root, cwd } = observation
  const [file, top] = [fileOf(observation), `${root ?? cwd}/`]
  const telling = TELLING_PARAMETERS.map((name) => textOf(parameters[name])).find(Boolean)
  const target = file?.startsWith(top) ? file.slice(top.length) : (file ?? telling)
  return (commandOf(observation) ?? (target ? `${tool} ${target}` : summaryOf(observation))).slice(0, SUMMARY_LENGTH)
}

export function parametersOf({ parameters }: Observation): string {
  const shown = (value: unknown) => textOf(value)?.replaceAll('\n', '\n  ') ?? JSON.stringify(value)
  return Object.entries(parameters)
    .map(([name, value]) => `${name}: ${shown(value)}`)
    .join('\n')
}

const Labelled = ({ label, text }: { label: string; text?: string }) =>
  text ? (
    <div>
      <div class="label">{label}</div>
      <pre>{text}</pre>
    </div>
  ) : null

function decisionLine({ decision, ran, duration_ms }: Decision): string {
  const answer = { allow: 'No objection', ask: 'Asked', deny: 'Denied' }[decision]
  const took = duration_ms === undefined ? '' : ` in ${duration(duration_ms)}`
  return `${answer}${took}. Checked by ${ran.join(', ') || 'no gate'}.`
}

/** The one page that a call's details need not link to. */
type Home = 'timeline' | 'show'

export function CallDetails({ call, home }: { call: StoredCall; home?: Home }) {
  const { observation, decision } = call
  const basics = basicsOf(call)
  const { id, timestamp, project, session_id, agent_id, tool } = basics
  const command = observation && commandOf(observation)
  const hasSession = session_id && !observation?.origin
  return (
    <>
      <Labelled
        label={tool === END_OF_TURN ? 'The agent said' : command ? 'Command' : tool}
        text={observation ? (command ?? parametersOf(observation)) : decision?.summary}
      />
      <Steps call={call} />
      <Labelled label="Output" text={observation?.output} />
      {decision && <p class="footnote">{decisionLine(decision)}</p>}
      <Facts
        items={[
          moment(timestamp),
          useProjectName()(project),
          observation?.branch,
          observation?.duration_ms !== undefined && `took ${duration(observation.duration_ms)}`,
          agent_id && `subagent ${agent_id}`,
          observation?.origin && `shared by ${observation.origin}`,
          home === 'show' ? <code>{id}</code> : <a href={linkTo('show', { id })}>{<code>{id}</code>}</a>,
          hasSession && (
            <a href={linkToCall(basics)}>{home === 'timeline' ? 'Link to this call' : 'Open in its session'}</a>
          ),
        ]}
      />
    </>
  )
}

interface Props extends Parent {
  call: StoredCall
  aside: ComponentChildren
  /** In place of its outcome. */
  badge?: ComponentChildren
  home?: Home
  isTarget?: boolean
}

/** One call of a list. Its children stand below it, open or not. */
export function CallRow({ call, aside, badge, home, isTarget, children }: Props) {
  const { observation, decision } = call
  const cause = observation?.blocked_by && decision ? undefined : observation?.cause?.message
  const [check, step] = [observation?.check, failedStepOf(call)]
  const summary = (
    <>
      {badge ?? <OutcomeBadge call={call} />}
      {decision?.tool === END_OF_TURN ? (
        <q class="line">{decision.summary}</q>
      ) : (
        <code class="line">{observation ? lineOf(observation) : decision?.summary}</code>
      )}
      <span class="aside">{aside}</span>
      {(check || cause || step) && (
        <span class="cause">
          {check && <CheckBadge check={check} />} {[step, cause].filter(Boolean).join(': ')}
        </span>
      )}
    </>
  )
  return (
    <li class={isTarget ? 'call marked' : 'call'}>
      <Disclosure id={`call ${basicsOf(call).id}`} class="call-row" summary={summary} isTarget={isTarget}>
        <CallDetails call={call} home={home} />
      </Disclosure>
      {children}
    </li>
  )
}

/** Calls of any session, each with its date. */
export const CallList = ({ calls }: { calls: StoredCall[] }) => (
  <ol class="card list">
    {calls.map((call) => (
      <CallRow key={basicsOf(call).id} call={call} aside={moment(basicsOf(call).timestamp)} />
    ))}
  </ol>
)
