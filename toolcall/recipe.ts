import { z } from 'zod'

/** In the order of a briefing. `check` is a task that runs several kinds of check, such as `make verify`. */
export const JOBS = ['test', 'check', 'lint', 'types', 'build', 'run', 'commit'] as const
export type Job = (typeof JOBS)[number]

/** How a job is done in one package of a project. Every command is written to be run from the project's top. */
export const recipeSchema = z.object({
  id: z.string(),
  project: z.string(),
  job: z.enum(JOBS),
  /** Where it runs, from the top of the project. */
  folder: z.string(),
  /** The member of a workspace that it picks: `api` for `pnpm --filter api test`. */
  package: z.string().optional(),
  /** Missing where only runs on single files were seen, or no commit has passed the hooks yet. */
  command: z.string().optional(),
  /** The same for one file, with `FILE` in its place. */
  one_file: z.string().optional(),
  /** Other tools and tasks that do this job here about as often. */
  also: z.array(z.string()),
  /** The steps that come first, in order. */
  first: z.array(z.string()),
  /** What the commit hooks ask for, in their own words. */
  hooks: z.array(z.string()),
  /** All of it, as a line of the briefing. */
  description: z.string(),
  /** Why a briefing leaves it out, if one does. */
  left_out: z.enum(['muted', 'stopped-working', 'gone', 'documented', 'guessable', 'rare', 'elsewhere']).optional(),
  muted: z.boolean(),
  runs: z.number().int(),
  sessions: z.number().int(),
  last_worked: z.string().optional(),
  /** Observation ids, latest first. */
  evidence: z.array(z.string()),
  /** The team member whose calls these are. */
  origin: z.string().optional(),
})
export type Recipe = z.infer<typeof recipeSchema>

export const recipeListSchema = z.object({ recipes: z.array(recipeSchema), total: z.number().int() })
export type RecipeList = z.infer<typeof recipeListSchema>
