import type { StoredCall } from '../../stats/schema.js'
import type { AdviceAction, AdviceSummary, Verdict } from '../../toolcall/decision.js'
import type { LessonSummary } from '../../toolcall/lesson.js'
import { sentenceCase } from '../format.js'
import { linkTo, linkToCall } from '../state/place.js'
import { causeOf } from './lesson-words.js'
import { Facts, type Parent, Prose } from './widgets.js'

const ADVICE: Record<AdviceAction, string> = {
  silent: 'nothing was said, as the session had been told or this level is silenced',
  note: 'the agent was told',
  rewrite: 'the call was corrected',
  ask: 'you were asked',
  pause: 'the call was paused once',
  deny: 'the call was denied',
}
const VERDICTS: Record<Verdict['action'], string> = { note: 'noted', ask: 'asked', deny: 'denied' }

/** A gate's reason without the gate's name and rule in front. */
export const withoutLead = (reason: string): string => reason.replace(/^advisor gate [\w-]+:\s*(\[[\w-]+\]\s*)?/, '')

export const Reason = ({ lead, children }: Parent & { lead: string }) => (
  <p class="reason">
    <b>{lead}</b> {children}
  </p>
)

function LessonLink({ lesson }: { lesson?: LessonSummary }) {
  if (!lesson) return <>Its lesson is no longer kept. </>
  return (
    <>
      Lesson on{' '}
      <a href={linkTo('show', { id: lesson.id })}>
        <Prose text={lesson.subject} />
      </a>
      : {causeOf(lesson)}{' '}
    </>
  )
}

function AdviceReason({ advice, given, lessons }: { advice: AdviceSummary; given?: string; lessons: LessonSummary[] }) {
  const { level, action, fix } = advice
  return (
    <Reason lead={`${sentenceCase(level)} risk: ${ADVICE[action]}.`}>
      {advice.lessons.map((id) => (
        <LessonLink lesson={lessons.find((known) => known.id === id)} />
      ))}
      {fix && (
        <span class="fix">
          {action === 'rewrite' && given ? <code>{given}</code> : 'Offered'}
          {action === 'rewrite' && given ? ' ran as ' : ' '}
          <code>{fix.summary}</code>
        </span>
      )}
    </Reason>
  )
}

function VerdictReason({ verdict: { source, name, rule, action, reason, evidence = [] } }: { verdict: Verdict }) {
  const isRule = source === 'gate' && name === 'instructions' && rule !== 'confirm' && rule !== 'source'
  return (
    <Reason lead={`${isRule ? 'Your rule' : `${sentenceCase(source)} ${name}`} ${VERDICTS[action]}.`}>
      <Prose text={withoutLead(reason)} />{' '}
      {isRule && rule && <a href={linkTo('rules', { rule, project: undefined })}>Open the rule</a>}
      {evidence.length > 0 && (
        <Facts
          items={evidence.map((id, index) => (
            <a href={linkTo('show', { id })}>Evidence{evidence.length > 1 && ` ${index + 1}`}</a>
          ))}
        />
      )}
    </Reason>
  )
}

/** Why advisor answered a call as it did. `lessons` are those that its advice may name. */
export function Reasons({ call: { observation, decision }, lessons }: { call: StoredCall; lessons: LessonSummary[] }) {
  const advice = (decision ?? observation)?.advice
  const after = decision?.after
  return (
    <>
      {advice && advice.level !== 'LOW' && !after && (
        <AdviceReason advice={advice} given={decision?.summary} lessons={lessons} />
      )}
      {decision?.verdicts.map((verdict) => (
        <VerdictReason verdict={verdict} />
      ))}
      {after && (
        <Reason lead={after.as === 'fix' ? 'The agent took the fix' : 'The agent repeated the call'}>
          after <a href={linkToCall({ id: after.id, session_id: decision.session_id })}>the pause</a>.
        </Reason>
      )}
      {decision?.decision === 'ask' && observation?.approved && <Reason lead="You accepted." />}
    </>
  )
}
