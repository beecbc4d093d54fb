import { z } from 'zod'
import { orElse } from '../platform/or-else.js'

const modeSchema = z.enum(['off', 'warn', 'enforce'])
export type Mode = z.infer<typeof modeSchema>

const MAX_PATTERN_LENGTH = 1024
const text = z.string().min(1).max(MAX_PATTERN_LENGTH)
const list = z.array(text).default([])
const command = z.string().trim().min(1)

const isRegExp = (source: string): boolean => orElse(false, () => Boolean(new RegExp(source)))

/** `"warn"` is short for `{ "mode": "warn" }`. */
const withShorthand = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((stated) => (typeof stated === 'string' ? { mode: stated } : stated), schema)

const ruleSchema = withShorthand(z.strictObject({ mode: modeSchema.optional(), allow: list }))

/** What every gate has. Without `rules`, any name is accepted as a rule's. */
const common = (mode: Mode, rules?: [string, ...string[]]) => ({
  mode: modeSchema.default(mode),
  allow: list,
  rules: z.partialRecord(rules ? z.enum(rules) : z.string(), ruleSchema).default({}),
})

const gate = <Shape extends z.ZodRawShape>(shape: Shape) => withShorthand(z.strictObject(shape)).prefault({})

const gatesSchema = z.strictObject({
  destructive: gate(
    common('enforce', [
      'remove-root',
      'overwrite',
      'kill-all',
      'disk',
      'permissions',
      'fork-bomb',
      'remove',
      'force-push',
      'delete-ref',
      'reset-hard',
      'clean',
      'discard',
      'history',
      'sql',
      'infrastructure',
      'device',
      'backups',
      'pipe-to-shell',
      'open-shell',
    ]),
  ),
  boundary: gate({
    ...common('enforce', ['credentials', 'protected-path', 'self', 'confine']),
    protectedPaths: list,
    confineWrites: z.boolean().default(false),
  }),
  instructions: gate(common('enforce')),
  'pre-commit': gate({
    ...common('enforce', ['secret', 'lint', 'coverage']),
    linters: z.array(z.strictObject({ files: text.default('*'), command })).default([]),
    coverage: command.optional(),
  }),
  claims: gate(common('enforce', ['contradicted', 'stale', 'unrun', 'weakened'])),
  loops: gate(common('enforce', ['repeat', 'rerun', 'stuck'])),
  approval: gate({
    ...common('off', ['deploy', 'host', 'context']),
    commands: z.array(text).optional(),
    hosts: z.array(text).optional(),
    contexts: z.array(text).optional(),
  }),
  verification: gate({ ...common('off', ['red', 'stale', 'unchecked']), checks: list }),
  pressure: gate({
    ...common('off', ['handoff']),
    level: z.enum(['ELEVATED', 'HIGH', 'CRITICAL']).default('HIGH'),
  }),
  'task-id': gate({
    ...common('off', ['description', 'todo', 'unnamed']),
    pattern: text.refine(isRegExp, 'not a regular expression').default(String.raw`^[A-Z](\.\d+){2,3}:`),
    tracks: list,
    tools: z.array(text).optional(),
  }),
  'session-init': gate({ ...common('off', ['not-passed']), command: command.optional() }),
})
export type GatesSettings = z.infer<typeof gatesSchema>
export type GateName = keyof GatesSettings

const DEFAULT_GOVERNANCE_FILE = '.advisor/governance.md'

export const gateSettings = {
  gates: gatesSchema.prefault({}),
  governance: z
    .strictObject({ enabled: z.boolean().default(false), file: text.default(DEFAULT_GOVERNANCE_FILE) })
    .prefault({}),
}
