import { type Command, Option } from 'commander'
import { connectCaughtUp } from '../../client/connect.js'
import type { Recipe, RecipeList } from '../../toolcall/recipe.js'
import { LEFT_OUT } from '../../toolcall/recipe-words.js'
import { plural } from '../../toolcall/text.js'
import { parseProject } from '../options.js'
import { type JsonFlag, jsonOption, report } from '../output.js'
import { projectNames } from '../projects.js'

const NONE = 'No recipe yet. Advisor learns them as agents test, lint, build and commit.'

function describeRecipe(
  { id, description, runs, sessions, last_worked, left_out }: Recipe,
  project?: string,
): string[] {
  const facts = [
    project,
    last_worked && `${plural(runs, 'run')} in ${plural(sessions, 'session')}, last on ${last_worked.slice(0, 10)}`,
    left_out ? `not briefed: ${LEFT_OUT[left_out]}` : 'briefed',
  ]
  return [`${id}  ${description}`, `          ${facts.filter(Boolean).join('; ')}`]
}

export function register(program: Command): void {
  program
    .command('recipes')
    .description('list how this project is tested, linted, built, run and committed')
    .option('--project <project>', 'another project, by name, id or folder', parseProject)
    .addOption(new Option('--everywhere', 'every project').conflicts('project'))
    .addOption(jsonOption())
    .action(async ({ json, project, everywhere }: JsonFlag & { project?: string; everywhere?: boolean }) => {
      const client = await connectCaughtUp()
      const names = await projectNames(client)
      const place = everywhere ? {} : project ? { project: names.idOf(project) } : { cwd: process.cwd() }
      report({ json }, await client.get<RecipeList>('/recipes', place), ({ recipes }) =>
        recipes.length
          ? recipes.flatMap((recipe) => describeRecipe(recipe, everywhere ? names.nameOf(recipe.project) : undefined))
          : NONE,
      )
    })
}
