import { resolve } from 'node:path'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { z } from 'zod'
import { ownVersion } from '../../settings/package.js'
import type { Assessment } from '../../toolcall/assessment.js'
import { nameSchema } from '../../toolcall/call.js'
import type { LessonList } from '../../toolcall/lesson.js'
import { projectOf } from '../../toolcall/project.js'
import { JOBS, type RecipeList } from '../../toolcall/recipe.js'
import { type SearchResponse, searchFiltersSchema, searchRequestSchema } from '../../toolcall/search.js'
import type { Client } from '../connect.js'
import { asRecords, briefLessons, briefRecipes, briefSearch } from './results.js'

const MAX_ITEMS = 50
const INSTRUCTIONS =
  'Advisor remembers the tool calls of earlier sessions: what failed, why, and what worked instead. ' +
  'Use it to learn how a project is tested and built, before repeating a costly command, or when an error may have been met before.'

const annotations = { readOnlyHint: true, openWorldHint: false }
const limit = z.number().int().min(1).max(MAX_ITEMS).default(10)
const place = {
  project: nameSchema.optional().describe('A project id, as results show it. Default: the one that `cwd` lies in.'),
  cwd: nameSchema.optional().describe('Default: the folder that the session started in.'),
}

/** Serves on stdio until the agent closes it. It connects for each call, as the daemon may have left in between. */
export async function serveMcp(connect: () => Promise<Client>, folder: string): Promise<void> {
  const version = ownVersion()
  const server = new McpServer({ name: 'advisor', version }, { instructions: INSTRUCTIONS })

  server.registerTool(
    'search',
    {
      description:
        'Find past tool calls and their outcomes, in all projects, by meaning, keywords and recency. A result with `match: false` is only a nearest guess.',
      inputSchema: {
        query: searchRequestSchema.shape.query.describe(
          'An error, a flag, or what a call was for. May be left out with the filter `check` or `failing`, which lists those runs.',
        ),
        limit,
        offset: searchRequestSchema.shape.offset,
        filters: searchFiltersSchema.optional(),
      },
      annotations,
    },
    async (request) => asRecords(briefSearch(await (await connect()).post<SearchResponse>('/search', request))),
  )

  server.registerTool(
    'assess',
    {
      description: 'Ask what history says about a call before making it. Runs and records nothing, and checks no gate.',
      inputSchema: {
        tool: nameSchema.default('Bash').describe('Such as Bash, Edit, Write or Read.'),
        parameters: z
          .record(z.string(), z.unknown())
          .describe('`{"command":…}` for Bash, `{"file_path":…}` for a file.'),
        ...place,
      },
      annotations,
    },
    async ({ cwd = folder, ...call }) =>
      asRecords(await (await connect()).post<Assessment>('/assess', { ...call, cwd: resolve(folder, cwd) })),
  )

  server.registerTool(
    'lessons',
    {
      description: 'List the mistakes that recur in a project, and what worked instead.',
      inputSchema: { ...place, limit },
      annotations,
    },
    async ({ cwd = folder, project = projectOf(resolve(folder, cwd)).id, limit }) => {
      const lessons = await (await connect()).get<LessonList>('/lessons', { project })
      return asRecords({ project, ...briefLessons(lessons, limit) })
    },
  )

  server.registerTool(
    'recipes',
    {
      description:
        'How tests, lint, type checks, builds, runs and commits have worked in a project: the whole command for each package, and what has to come first.',
      inputSchema: { ...place, job: z.enum(JOBS).optional().describe('Default: every job.') },
      annotations,
    },
    async ({ cwd = folder, project, job }) => {
      const recipes = await (await connect()).get<RecipeList>(
        '/recipes',
        project ? { project } : { cwd: resolve(folder, cwd) },
      )
      return asRecords(briefRecipes(recipes, job))
    },
  )

  await server.connect(new StdioServerTransport())
}
