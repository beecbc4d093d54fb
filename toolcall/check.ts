import { z } from 'zod'

const CHECK_KINDS = ['test', 'lint', 'types', 'build'] as const
/** The worst first. */
export const CHECK_STATES = ['red', 'broken', 'empty', 'skipped', 'unknown', 'green'] as const

/** How a run of tests, a linter, a type checker or a build ended. */
export const checkSchema = z.object({
  kind: z.enum(CHECK_KINDS),
  state: z.enum(CHECK_STATES),
  /** The names of the failing tests, or the codes of the broken rules, that the output shows. */
  failing: z.array(z.string()),
})
export type CheckResult = z.infer<typeof checkSchema>
export type CheckState = CheckResult['state']

/** One of the checks that a call ran. */
export const stepCheckSchema = checkSchema.extend({
  /** The same however it is launched or narrowed: `pytest`, `npm test`. */
  name: z.string(),
  /** The position of its step among the commands of the line. */
  step: z.number().int().nonnegative(),
  /** How many failures the output counts, which may be more than it names. 0 where all tests of a red run passed. */
  failures: z.number().optional(),
  /** How many tests a green run counts. */
  passes: z.number().optional(),
  /** The linter's own words for each code in `failing`. */
  messages: z.record(z.string(), z.string()).optional(),
  /** Its state is unknown because its end was never shown: it went to a file, or on in the background. */
  unseen: z.boolean().optional(),
  /** One of so many checks failed, and the output does not tell which. */
  among: z.number().optional(),
})
export type StepCheck = z.infer<typeof stepCheckSchema>
