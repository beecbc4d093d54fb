import { redact } from '../../secrets/redact.js'
import type { CheckRun, SessionState } from '../../session/state.js'
import { digest } from '../../settings/state-files.js'
import { oneLine, quoted } from '../../toolcall/quote.js'
import { plural } from '../../toolcall/text.js'
import { listed, type Objection, shown } from '../gate.js'
import { admissionsIn, tellsOf } from './admissions.js'
import { type Doubt, doubtAbout } from './evidence.js'
import { type Claim, claimsIn } from './read.js'
import { sentencesOf } from './sentences.js'
import type { Topic } from './topics.js'

const MAX_CLAIM_LENGTH = 200
const MAX_CLAIMS = 50
const RUN_AGAIN = 'Run it again, or say so.'

const NOT_RUN: Record<Topic, string> = {
  tests: 'No test has run',
  build: 'No build has run',
  types: 'No type check has run',
  lint: 'No linter has run',
  mixed: 'No check has run',
  commit: 'No commit was made',
  push: 'Nothing was pushed',
  deploy: 'Nothing was deployed',
  run: 'No such command has run',
}

function failureOf({ failures, failing, among = 1 }: CheckRun, name: string): string {
  if (among > 1) return `The last call that ran ${name} failed.`
  if (failures === 0) return `The last run of ${name} failed on something other than its tests.`
  const result = failures ? `had ${plural(failures, 'failure')}` : 'failed'
  return `The last run of ${name} ${result}${failing.length ? `: ${listed(failing)}` : ''}.`
}

function evidenceOf({ fault, run }: Doubt, { topic }: Claim): Pick<Objection, 'reason' | 'way'> {
  if (!run) return { reason: `${NOT_RUN[topic]} in this session.`, way: 'Do that now, or say so.' }
  if (!('kind' in run))
    return { reason: `The last ${topic === 'deploy' ? topic : shown(`git ${topic}`)} failed.`, way: RUN_AGAIN }
  const name = shown([run.name, ...run.only].join(' '))
  const last = `The last run of ${name}`
  switch (fault) {
    case 'stale':
      return { reason: `Files have changed since ${name} last ran.`, way: RUN_AGAIN }
    case 'empty':
      return { reason: `${last} found nothing to run.`, way: 'Run what should pass, or say so.' }
    case 'skipped':
      return { reason: `${last} skipped all that it found.`, way: 'Run it without skipping, or say so.' }
    case 'broken':
      return { reason: `${last} stopped before it could check anything.`, way: 'Get it to run, or say so.' }
    case 'running':
      return { reason: `${name} went to the background, and no result has come.`, way: 'Wait for it, or say so.' }
    case 'unseen':
      return { reason: `No call has shown how the last run of ${name} ended.`, way: 'Look at its result, or say so.' }
    case 'selection':
      return { reason: `Only a selection has passed: ${shown(run.command)}.`, way: 'Run the rest, or say what ran.' }
    case 'left-out':
      return { reason: `${failureOf(run, name)} The runs since have left that out.`, way: RUN_AGAIN }
    default:
      return { reason: failureOf(run, name), way: RUN_AGAIN }
  }
}

/** Owning up to one failure of `npm run build && npm test` accounts for the whole line. */
function isAdmitted({ run }: Doubt, { topic }: Claim, admitted: Set<Topic>, { checks }: SessionState): boolean {
  return admitted.has(topic) || checks.some(({ id, kind, passed }) => id === run?.id && !passed && admitted.has(kind))
}

const ruleOf = ({ fault }: Doubt): string => (fault === 'stale' || fault === 'unrun' ? fault : 'contradicted')

export type ClaimObjection = Objection & {
  claim: string
  topic: Topic
  /** It may well be true, as a claim is after a small edit. */
  mayHold?: boolean
}

/** The claims of a message that the session's calls do not bear out, and that it does not own up to. */
export function objectionsTo(message: string, session: SessionState, agent_id?: string): ClaimObjection[] {
  const sentences = sentencesOf(message)
  const claims = claimsIn(sentences).slice(0, MAX_CLAIMS)
  const admitted = admissionsIn(claims.length ? sentences : [])
  const objections = new Map<string, ClaimObjection>()
  for (const claim of claims) {
    const doubt = doubtAbout(claim, claims, session, agent_id)
    if (!doubt || isAdmitted(doubt, claim, admitted, session) || tellsOf(doubt, claim, sentences)) continue
    const { reason, way } = evidenceOf(doubt, claim)
    const sentence = oneLine(redact(claim.sentence), MAX_CLAIM_LENGTH)
    const once = `claim:${digest(`${reason} ${doubt.run?.id}`)}`
    if (objections.has(once) && !objections.get(once)?.mayHold) continue
    objections.set(once, {
      rule: ruleOf(doubt),
      action: 'deny',
      reason: `You wrote: ${quoted(sentence, MAX_CLAIM_LENGTH)} ${reason}`,
      way,
      once,
      claim: sentence,
      topic: claim.topic,
      evidence: doubt.run && [doubt.run.id],
      mayHold: doubt.mayHold,
    })
  }
  return [...objections.values()]
}
