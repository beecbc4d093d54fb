// Recipes as people and models see them, and which of them a briefing tells.

import { COMMIT } from '../../commands/git.js'
import { isGuessable } from '../../commands/jobs.js'
import { cached } from '../../toolcall/cache.js'
import { liesIn } from '../../toolcall/locate.js'
import { JOBS, type Recipe } from '../../toolcall/recipe.js'
import { isSafeToQuote } from '../cures/guard.js'
import type { Probes } from '../lessons/learned-state.js'
import { isoTime } from '../messages/describe.js'
import { saysCommand } from '../messages/documented.js'
import { type Choice, choose } from './choose.js'
import { describeRecipe, type Told } from './describe.js'
import { idsOf } from './entries.js'
import { quote } from './spelling.js'
import type { Entry, Recipes, Spelling } from './state.js'
import { withoutFile } from './words.js'

/** The share of recent sessions that must have done a job for it to be worth a line. */
const MIN_SHARE = 0.15
const PACKAGES_PER_JOB = 3

/** What is known of the place where a session starts. */
export interface Place {
  /** `probes.root` is the top of its working tree. */
  probes: Probes
  /** The session's folder, from that top. */
  folder?: string
  /** The text of the instruction files that the agent reads there. */
  instructions?: string
  /** Whether a standing rule stops this command. */
  isForbidden?(command: string): boolean
}

const isSafe = cached(2000, isSafeToQuote)

const fromTop = ({ folder, text, powerShell }: Spelling): string =>
  (folder === '.' ? '' : `cd ${quote(folder)}${powerShell ? ';' : ' &&'} `) + (powerShell ?? text)

/** Why the commit recipe is not briefed. If no hook asked for a trailer or a sign-off, every session must have used it. */
function commitLeftOut(
  { ways, hookWasRead }: Entry,
  { main, demands }: Choice,
  instructions: string,
): Recipe['left_out'] {
  if (demands.length)
    return demands.every(({ message }) => instructions.includes(message.replace(/^\S+: /, '')))
      ? 'documented'
      : undefined
  const sessions = new Set([...ways.values()].flatMap((way) => way.sessions)).size
  const isKept = /trailer|-[sS]\b/.test(main?.name ?? '') && sessions > 1
  return main?.name && main.sessions.length === sessions && (isKept || hookWasRead) ? undefined : 'guessable'
}

function reasonToLeaveOut(entry: Entry, choice: Choice, recipe: Recipe, place: Place): Recipe['left_out'] {
  const { folder = '.', instructions = '' } = place
  const { main, oneFile, also, first } = choice
  if (recipe.muted) return 'muted'
  if (choice.lapsed) return choice.lapsed
  if (!liesIn(entry.folder, folder) && !liesIn(folder, entry.folder)) return 'elsewhere'
  if (entry.job === 'commit') return commitLeftOut(entry, choice, instructions)
  const steps = [main ?? oneFile, ...first].flatMap((step) => step ?? [])
  const isWritten = (step: Spelling) =>
    saysCommand(instructions, withoutFile(step.text)) &&
    (step.folder === '.' || step.folder === folder || instructions.includes(step.folder))
  if (steps.every(isWritten)) return 'documented'
  const hadTrouble = entry.answered.length > 0 && [...entry.ways.values()].some(({ stopped }) => stopped)
  const isPlain = (step: Spelling) => step.folder === folder && isGuessable(withoutFile(step.text))
  if ([...steps, ...also].every(isPlain) && !hadTrouble) return 'guessable'
  const isHere = folder !== '.' && entry.folder === folder
  // A linter that was run on the files in hand says little about how the project is linted.
  if (!main && entry.job !== 'test' && entry.job !== 'check') return 'rare'
  const isOnce = recipe.sessions < 2 && choice.share < 0.3
  return (choice.share < MIN_SHARE || isOnce) && !isHere ? 'rare' : undefined
}

function recipeOf(recipes: Recipes, name: string, entry: Entry, choice: Choice): Recipe | undefined {
  const { main, oneFile, also, first, demands } = choice
  const way = main ?? oneFile
  if (!way && !demands.length) return undefined
  const told: Told = {
    job: entry.job,
    package: entry.package,
    command: main && fromTop(main),
    one_file: oneFile && fromTop(oneFile),
    also: also.map(fromTop),
    first: first.map(fromTop),
    hooks: demands.map(({ message }) => message),
    origin: way?.origin ?? demands.find(({ origin }) => origin)?.origin,
  }
  return {
    id: entry.id,
    project: name,
    folder: entry.folder,
    ...told,
    description: describeRecipe(told, choice),
    muted: idsOf(recipes, name, entry).some((id) => recipes.muted.has(id)),
    runs: way?.runs ?? 0,
    sessions: way?.sessionCount ?? 0,
    last_worked: way ? isoTime(way.at) : undefined,
    evidence: [
      ...new Set([...(way?.evidence.toReversed() ?? []), ...demands.flatMap(({ evidence }) => evidence.toReversed())]),
    ],
  }
}

/** A project's recipes in the order of a briefing. Those without `left_out` are told. */
export function listRecipes(recipes: Recipes, name: string, place: Place): Recipe[] {
  const project = recipes.projects.get(name)
  if (!project) return []
  const { probes } = place
  const mayBeSaid = (spelling: Spelling) => {
    const command = fromTop({ ...spelling, powerShell: undefined })
    return isSafe(command) && (command.startsWith(COMMIT) || !place.isForbidden?.(command))
  }
  const found = [...project.entries.values()]
    .flatMap((entry) => {
      const choice = choose(entry, project, { probes, mayBeSaid })
      const recipe = recipeOf(recipes, name, entry, choice)
      if (recipe) recipe.left_out = reasonToLeaveOut(entry, choice, recipe, place)
      return recipe
        ? [{ recipe, rank: choice.share + Number(entry.folder === place.folder && place.folder !== '.') }]
        : []
    })
    .sort((a, b) => JOBS.indexOf(a.recipe.job) - JOBS.indexOf(b.recipe.job) || b.rank - a.rank)
    .map(({ recipe }) => recipe)
  // However seldom tests are run, the commonest way is worth knowing.
  const tests = found.find(
    ({ job, left_out }) => job === 'test' && !/^(?:stopped-working|gone|elsewhere)$/.test(left_out ?? ''),
  )
  if (tests?.left_out === 'rare') tests.left_out = undefined
  for (const job of JOBS)
    for (const extra of found.filter((recipe) => recipe.job === job && !recipe.left_out).slice(PACKAGES_PER_JOB))
      extra.left_out = 'rare'
  return found
}
