import { showsHook } from '../../commands/commit-traits.js'
import { createsBranch } from '../../commands/git.js'
import { editsFiles, preparationOf } from '../../commands/jobs.js'
import { commandsOf } from '../../commands/parse.js'
import { onlyViews } from '../../commands/programs.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import { checksIn } from '../../observer/checks/index.js'
import { type FinishedStep, finishedSteps, plannedSteps, type Step } from '../../observer/steps/index.js'
import type { JournalRecord, RecordOf } from '../../store/records.js'
import { detached, remember } from '../../toolcall/bounded.js'
import { locate } from '../../toolcall/locate.js'
import type { Observation } from '../../toolcall/observation.js'
import { commandOf, fileOf, isEdit } from '../../toolcall/parameters.js'
import { commits, learnCommit, learnFromHook } from './commits.js'
import { findRecipe, idsOf, type Learning } from './entries.js'
import { notePreparation } from './preparations.js'
import { learnRun, runOf, wayOf } from './runs.js'
import { type Project, type Recipes, type Session, withLast } from './state.js'
import { noteTop, treeOf } from './tree.js'

const MAX_PROJECTS = 500
const MAX_SESSIONS = 200
const MAX_WRITTEN = 30
const MAX_STEPS = 100

function learningOf({ projects, sessions }: Recipes, call: Observation): Learning {
  const project = projects.get(call.project) ?? { entries: new Map(), sessions: 0, tops: new Map() }
  remember<string, Project>(projects, call.project, project, MAX_PROJECTS)
  noteTop(project, call)
  const key = `${call.project}\n${call.session_id ?? call.timestamp.slice(0, 10)}`
  const session = sessions.get(key) ?? { clock: 0, editedAt: 0, written: [], prepared: [], setbacks: [], refusals: [] }
  remember<string, Session>(sessions, key, session, MAX_SESSIONS)
  return { call, project, session, tree: treeOf(project, call) }
}

function noteEdit({ session, tree }: Learning, created?: string): void {
  session.editedAt = ++session.clock
  const path = created && tree(created)
  if (path) session.written = withLast(session.written, detached(path), MAX_WRITTEN)
}

function createdBy({ command, folder }: Step): string | undefined {
  const target = command.redirects.find(({ operator }) => operator === '>')?.resolved.value
  return target && locate(target, folder)
}

const onlyLooks = (command: ShellCommand): boolean => onlyViews(command) && !showsHook(command)

function learnStep(learning: Learning, step: Step, steps: Step[]): void {
  const { call, session, tree } = learning
  const { command, index } = step
  // Most steps have no part in a job, and working out what became of them takes most of the time.
  const finished = () => finishedSteps(call)[index] as FinishedStep
  session.clock++
  if (showsHook(command)) learnFromHook(learning, finished())
  else if (commits(command)) learnCommit(learning, finished())
  else if (createsBranch(command)) session.branched ||= finished().outcome === 'worked'
  else if (editsFiles(command)) noteEdit(learning, createdBy(step))
  else {
    const printsTests = checksIn(call).some((check) => check.step === index)
    const run = runOf(step, steps, { tree, tool: call.tool }, printsTests)
    if (run) learnRun(learning, finished(), run)
    const kind = preparationOf(command)
    if (kind) notePreparation(learning, finished(), kind)
  }
}

function learnCall(recipes: Recipes, call: Observation): void {
  if (isEdit(call) && call.outcome === 'SUCCESS') {
    const created = call.tool === 'Write' ? fileOf(call) : undefined
    noteEdit(learningOf(recipes, call), created && locate(created, call.cwd))
  }
  if (commandOf(call) === undefined) return
  const learning = learningOf(recipes, call)
  const commands = commandsOf(call)
  if (commands.length > MAX_STEPS || commands.every(onlyLooks)) return
  const steps = plannedSteps(call)
  for (const step of steps)
    if (!onlyLooks(step.command) && !step.command.substitutedInto) learnStep(learning, step, steps)
}

function learnFeedback(recipes: Recipes, { data }: RecordOf<'feedback'>): void {
  const { projects, muted } = recipes
  const { action, target, call } = data
  if (action === 'mute') muted.add(target)
  if (action === 'unmute') {
    const found = findRecipe(recipes, target)
    for (const id of found ? idsOf(recipes, found.project, found.entry) : [target]) muted.delete(id)
  }
  const project = call && projects.get(call.project)
  if (action === 'flag' && call && project) {
    const steps = plannedSteps(call)
    for (const run of steps.flatMap(
      (step) => runOf(step, steps, { tree: treeOf(project, call), tool: call.tool }) ?? [],
    )) {
      const way = wayOf(project, call, run)
      if (way) way.flagged = target
    }
  }
  if (action !== 'unflag') return
  for (const { entries } of projects.values())
    for (const { ways } of entries.values())
      for (const way of ways.values()) if (way.flagged === target) way.flagged = undefined
}

export function learnRecipes(recipes: Recipes, record: JournalRecord): void {
  if (record.type === 'feedback') learnFeedback(recipes, record)
  if (record.type === 'moved') {
    const { from, to } = record.data
    const formerOf = (project: string) => recipes.formerIds.get(project) ?? []
    recipes.formerIds.set(to, [...new Set([...formerOf(to), ...formerOf(from), from])])
  }
  // A call comes a second time when its outcome changes. One that was running in the background has then ended.
  if (record.type === 'observation' && record.data.outcome !== 'ROLLED_BACK') learnCall(recipes, record.data)
}
