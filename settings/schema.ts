import { z } from 'zod'
import { coordinationSettings } from './coordination.js'
import { gateSettings } from './gates.js'
import { teamSettings } from './team.js'

/** Seconds that an agent gives a hook before it lets the call run: the budget for the user's own commands. */
export const HOOK_TIMEOUT_SECONDS = 120

const action = z.enum(['silent', 'note', 'ask', 'deny'])

const delegateSchema = z.strictObject({
  /** Tool names, as a regular expression over the whole name. Missing, empty or `*` is every tool. */
  matcher: z.string().optional(),
  command: z.string().min(1),
  /** Seconds. */
  timeout: z.number().positive().max(HOOK_TIMEOUT_SECONDS).default(10),
  onError: z.enum(['ask', 'deny', 'ignore']).default('ask'),
})
export type Delegate = z.infer<typeof delegateSchema>

const minutes = z.number().positive().max(10_080)

export const settingsSchema = z.strictObject({
  advice: z
    .strictObject({
      actions: z
        .strictObject({ MEDIUM: action.default('note'), HIGH: action.default('ask'), CRITICAL: action.default('ask') })
        .prefault({}),
      /** A one-line notice to the person whenever the model is warned. */
      notices: z.boolean().default(true),
      briefing: z.boolean().default(true),
      /** `false` turns them into notes. */
      rewrites: z.boolean().default(true),
      pauses: z.boolean().default(true),
    })
    .prefault({}),
  /** How often in a session the model is offered to record a rule. */
  rules: z.strictObject({ notesPerSession: z.number().int().min(0).default(5) }).prefault({}),
  delegates: z.array(delegateSchema).default([]),
  /** `false` records nothing. In a project's file, it opts that project out. */
  record: z.boolean().default(true),
  ...gateSettings,

  // The rest is the user's alone: a project's file never sets it.
  /** Projects, by id or folder, in which nothing is recorded. */
  ignoreProjects: z.array(z.string().min(1)).default([]),
  retentionDays: z.number().positive().optional(),
  http: z.strictObject({ requireToken: z.boolean().default(true) }).prefault({}),
  daemon: z.strictObject({ idleMinutes: minutes.default(60), sleepMinutes: minutes.default(3) }).prefault({}),
  embeddings: z.strictObject({ model: z.string().min(1).default('Xenova/all-MiniLM-L6-v2') }).prefault({}),
  coordination: coordinationSettings,
  team: teamSettings,
})
export type Settings = z.infer<typeof settingsSchema>

export const USER_ONLY_KEYS = [
  'ignoreProjects',
  'retentionDays',
  'http',
  'daemon',
  'embeddings',
  'coordination',
  'team',
]
