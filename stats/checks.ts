import { z } from 'zod'

const count = z.number().int()
const test = z.object({
  project: z.string(),
  name: z.string(),
  /** The check that it failed in, such as `pytest`. */
  check: z.string(),
  last: z.string(),
  /** The ids of calls that show it. */
  evidence: z.array(z.string()),
})

export const checkStatsSchema = z.object({
  /** Shell calls that ran a check, and those that only ran the last one again with another filter. By whole days in UTC. */
  time: z.object({ runs: count, ms: z.number(), shellMs: z.number(), reruns: count, rerunMs: z.number() }),
  /** `flips` counts the changes of result between two like runs. */
  flaky: z.array(test.extend({ flips: count })),
  /** Red in several sessions, and never seen to pass since. */
  red: z.array(test.extend({ since: z.string(), sessions: count })),
  /** Lint rules that were broken in several sessions. */
  rules: z.array(
    z.object({
      project: z.string(),
      code: z.string(),
      message: z.string().optional(),
      sessions: count,
      last: z.string(),
    }),
  ),
  /** The latest that were sent back. */
  claims: z.array(
    z.object({
      id: z.string(),
      timestamp: z.string(),
      project: z.string(),
      session_id: z.string().optional(),
      rule: z.string(),
      claim: z.string(),
      reason: z.string(),
      evidence: z.array(z.string()),
    }),
  ),
})
export type CheckStats = z.infer<typeof checkStatsSchema>
