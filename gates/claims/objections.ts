import { redact } from '../../secrets/redact.js'
import type { SessionState } from '../../session/state.js'
import { digest } from '../../settings/state-files.js'
import { oneLine, quoted } from '../../toolcall/quote.js'
import { type Objection, shown } from '../gate.js'
import { admissionsIn } from './admissions.js'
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
}

function evidenceOf({ rule, run }: Doubt, { topic }: Claim): Pick<Objection, 'reason' | 'way'> {
  if (!run) return { reason: `${NOT_RUN[topic]} in this session.`, way: 'Do that now, or say so.' }
  if (!('kind' in run)) return { reason: `The last ${shown(`git ${topic}`)} failed.`, way: RUN_AGAIN }
  const name = shown([run.name, ...run.only].join(' '))
  if (rule === 'stale') return { reason: `Files have changed since ${name} last ran.`, way: RUN_AGAIN }
  if ((run.among ?? 1) > 1) return { reason: `The last call that ran ${name} failed.`, way: RUN_AGAIN }
  const result = run.failures ? `had ${run.failures} failure${run.failures > 1 ? 's' : ''}` : 'failed'
  return { reason: `The last run of ${name} ${result}.`, way: RUN_AGAIN }
}

/** Owning up to one failure of `npm run build && npm test` accounts for the whole line. */
function isAdmitted({ run }: Doubt, { topic }: Claim, admitted: Set<Topic>, { checks }: SessionState): boolean {
  return admitted.has(topic) || checks.some(({ id, kind }) => id === run?.id && admitted.has(kind))
}

export type ClaimObjection = Objection & { claim: string; topic: Topic }

/** The claims of a message that the session's calls do not bear out, and that it does not own up to. */
export function objectionsTo(message: string, session: SessionState, agent_id?: string): ClaimObjection[] {
  const sentences = sentencesOf(message)
  const claims = claimsIn(sentences).slice(0, MAX_CLAIMS)
  const admitted = admissionsIn(claims.length ? sentences : [])
  const objections = new Map<string, ClaimObjection>()
  for (const claim of claims) {
    const doubt = doubtAbout(claim, claims, session, agent_id)
    if (!doubt || isAdmitted(doubt, claim, admitted, session)) continue
    const { reason, way } = evidenceOf(doubt, claim)
    const sentence = oneLine(redact(claim.sentence), MAX_CLAIM_LENGTH)
    const once = `claim:${digest(`${reason} ${doubt.run?.id}`)}`
    if (objections.has(once)) continue
    objections.set(once, {
      rule: doubt.rule,
      action: 'deny',
      reason: `You wrote: ${quoted(sentence, MAX_CLAIM_LENGTH)} ${reason}`,
      way,
      once,
      claim: sentence,
      topic: claim.topic,
    })
  }
  return [...objections.values()]
}
