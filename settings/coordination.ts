import { z } from 'zod'

const DEFAULT_RATE_LIMIT_MS = 5000
export const rateLimitSchema = z.number().min(0).max(3_600_000).default(DEFAULT_RATE_LIMIT_MS)

const webhookSchema = z
  .url({ protocol: /^https?$/, error: 'expected an http or https URL' })
  .refine((url) => !/^\w+:\/\/[^/]*@/.test(url), 'put credentials in `headers`, not in the URL')

/** Nothing is sent until `file` or `webhook` is set. */
export const coordinationSettings = z
  .strictObject({
    /** JSON Lines. A relative path starts at `ADVISOR_HOME`. */
    file: z.string().min(1).optional(),
    webhook: webhookSchema.optional(),
    /** Sent with each request to the webhook. */
    headers: z.record(z.string().regex(/^[\w-]+$/), z.string().regex(/^[ -~]*$/)).default({}),
    rateLimitMs: rateLimitSchema,
  })
  .prefault({})
export type CoordinationSettings = z.infer<typeof coordinationSettings>
