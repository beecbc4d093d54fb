import { isAbsolute } from 'node:path'
import { z } from 'zod'

const MEMBER_NAME = /^[a-z0-9][a-z0-9_-]{0,39}$/

export const isBucket = (store: string): boolean => /^s3:\/\/[a-z0-9][\w.-]*(\/[\w./-]*)?$/.test(store)

export const teamSettings = z
  .strictObject({
    store: z
      .string()
      .refine((store) => isBucket(store) || isAbsolute(store), 'Expected s3://bucket/prefix or an absolute folder')
      .optional(),
    /** The name that the others see. Without one, nothing is shared. */
    member: z.string().regex(MEMBER_NAME, 'Expected up to 40 small letters, digits, - or _').optional(),
    /** The git remotes of the projects that take part. */
    projects: z.array(z.string().min(1)).default([]),
    /** Without it, nothing is synced in the background. */
    syncMinutes: z.number().positive().optional(),
    region: z
      .string()
      .regex(/^[\w-]+$/, 'Expected a region such as eu-west-1')
      .optional(),
    endpoint: z
      .url({ protocol: /^https?$/ })
      .refine((url) => !url.includes('@'), 'Expected an address without a user or password')
      .optional(),
    /** The section of `~/.aws/credentials` that holds the bucket's keys. */
    profile: z.string().min(1).optional(),
    /** Lets the AWS client look for credentials itself, an instance's role included. */
    ambientCredentials: z.boolean().default(false),
  })
  .prefault({})
export type TeamSettings = z.infer<typeof teamSettings>
