import { setImmediate } from 'node:timers/promises'
import { z } from 'zod'
import type { Store } from '../../store/store.js'
import { nameSchema, timestampSchema } from '../../toolcall/call.js'
import { type Decision, decisionSchema, governanceDecisionSchema } from '../../toolcall/decision.js'
import { outcomeSchema } from '../../toolcall/observation.js'

const MAX_ENTRIES = 10_000
/** Hooks are answered between this many records. */
const RECORDS_PER_TURN = 200

export const auditQuerySchema = z.object({
  project: nameSchema.optional(),
  session_id: nameSchema.optional(),
  tool: nameSchema.optional(),
  since: timestampSchema.optional(),
  /** `stopped` is `ask` or `deny`. */
  decision: z.enum([...governanceDecisionSchema.options, 'stopped']).optional(),
  /** Only calls to which this gate objected. */
  gate: nameSchema.optional(),
  rule: nameSchema.optional(),
  limit: z.coerce.number().int().min(1).max(MAX_ENTRIES).default(50),
})

export const auditEntrySchema = decisionSchema.extend({
  outcome: outcomeSchema.optional(),
  /** What the person said, where one was asked. */
  answer: z.enum(['approved', 'refused']).optional(),
})
export type AuditEntry = z.infer<typeof auditEntrySchema>

function withEnding(store: Store, decision: Decision): AuditEntry {
  const { outcome, approved } = store.observation(decision.id) ?? {}
  const answer = outcome === 'REFUSED' ? 'refused' : approved ? 'approved' : undefined
  return { ...decision, outcome, answer }
}

export async function audit(store: Store, query: z.infer<typeof auditQuerySchema>): Promise<AuditEntry[]> {
  const { decision, gate, rule, limit, ...filter } = query
  const isWanted = ({ decision: given, verdicts }: Decision) =>
    (decision === 'stopped' ? given !== 'allow' : given === (decision ?? given)) &&
    (!(gate ?? rule) || verdicts.some((each) => each.name === (gate ?? each.name) && each.rule === (rule ?? each.rule)))
  const entries: AuditEntry[] = []
  let read = 0
  for (const { data } of store.select({ ...filter, type: 'decision' }, 'newest-first')) {
    if (isWanted(data) && entries.push(withEnding(store, data)) === limit) break
    if (++read % RECORDS_PER_TURN === 0) await setImmediate()
  }
  return entries
}
