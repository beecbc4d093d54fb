// Whether a step that has a cure's fault would fail for it here and now.
import { posix } from 'node:path'
import { isFile, isName } from '../../commands/aims.js'
import { formats, reportsFaults, takesManyTasks } from '../../commands/checks.js'
import { commitsCode } from '../../commands/commit-traits.js'
import { declaresScript } from '../../commands/declared-scripts.js'
import { setsUp } from '../../commands/effects/installs.js'
import { isEveryday, jobOf, onlyAsks, runsDeclaredTasks } from '../../commands/needs.js'
import { hasTag } from '../../observer/errors/index.js'
import { isChore } from '../../observer/steps/complaints.js'
import { plannedSteps } from '../../observer/steps/index.js'
import { isTestPath } from '../../observer/weakening/test-code.js'
import { locate } from '../../toolcall/locate.js'
import type { LearnedState, Probes } from '../lessons/learned-state.js'
import { editsOf, type Lesson, type Match } from '../lessons/lesson-fields.js'
import { workedAt } from '../lessons/successes.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { Step } from '../parts/steps.js'
import type { Edit, Reach } from './cure.js'
import { firstStepOf, hasEdit } from './edits.js'
import { isOwnJob, isRunBy } from './fault.js'
import { outputOnDisk } from './first-output.js'
import { cluesIn, type Tree, treeOf } from './on-disk.js'
import { cluesOf, isAimedAlike, reachesTargets } from './other-targets.js'
import { fittedTo } from './reshape.js'
import { stepsBefore, targetsAt, wordsOf } from './typed-step.js'

/** Whether an earlier step of the line may make what a first step makes. */
function isPrepared(parsed: ParsedCall, step: Step, reach: Reach, first: string): boolean {
  const makesNothing = ({ command }: Step) => [reportsFaults, isEveryday, isChore, onlyAsks].some((is) => is(command))
  // `make mocks test` has `make mocks` in it.
  const isInStep = first.split(' ').every((word) => wordsOf(step).includes(word))
  return (
    isInStep ||
    stepsBefore(parsed, step).some(
      (one) => one.works && (isRunBy(one, first) || (reach.formats && formats(one.command)) || !makesNothing(one)),
    )
  )
}

export function hasRunFirst(learned: LearnedState, { firstKey = '' }: Reach, { call }: ParsedCall): boolean {
  const began = learned.sessions.get(call.session_id ?? '')?.since ?? Number.POSITIVE_INFINITY
  return (workedAt(learned, call.project, firstKey) ?? 0) > began - 1000
}

/** `./sync.sh || true`: its author does not mind a failure. */
const isTolerated = ({ call }: ParsedCall, { guarded, command }: Step): boolean =>
  guarded && !reportsFaults(command) && plannedSteps(call).some((one) => one.command === command && one.tolerated)

/** Another script needs the same if it loads what the first one lacked, is of the kind that was refused, or is of its suite. */
function reachesScript(reach: Reach, edits: Edit[], path: string, tree: Tree): boolean {
  if (reach.state === 'stopped') return reach.others === 'all' && !reach.requires.length
  if (reach.clues.includes(posix.extname(path))) return true
  if (reach.requires.length || !reach.lacked.length) return isTestPath(path) && isTestPath(reach.program)
  return cluesIn(tree, [path], cluesOf(reach, edits, tree, [])).length > 0
}

/** A step of the call in hand, the lesson whose fault it has, and the working tree. */
interface Site {
  lesson: Lesson
  reach: Reach
  edits: Edit[]
  parsed: ParsedCall
  step: Step
  tree: Tree
}

/** Whether the first step has to run. Its output on the disk decides, or else whether earlier sessions needed it. */
function needsFirst(learned: LearnedState, { lesson, reach, parsed, step, tree }: Site, first: string): boolean {
  if (isPrepared(parsed, step, reach, first)) return false
  const output = reach.formats ? undefined : outputOnDisk(tree, reach, first)
  if (output === 'there' || output === 'missing') return output === 'missing'
  const isLikely = reach.formats
    ? commitsCode(parsed.steps.map(({ command }) => command))
    : lesson.sessions > 1 || (output === 'may be missing' && reach.generates === true)
  return isLikely && !reach.lasts && !hasRunFirst(learned, reach, parsed)
}

const isDeclared = ({ reach, tree }: Site, task: string): boolean =>
  declaresScript(reach.program, task, (file) => tree.read(`${reach.place}/${file}`))

/** The task or the manifest that was missing is there by now, or the line makes it, or names the script by its path. */
function isThereNow(site: Site, scriptPath?: string): boolean {
  const { lesson, reach, edits, parsed, step, tree } = site
  const tasks = reach.requires.length ? reach.requires : step.head.slice(-1)
  if (lesson.kind === 'unknown-command' && !hasEdit(edits, 'first') && tasks.some((task) => isDeclared(site, task)))
    return true
  if (!hasEdit(edits, 'folder') || !reach.others) return false
  const isMade = stepsBefore(parsed, step).some(({ command }) => command.program === reach.program && setsUp(command))
  return isMade || reach.lacked.some((path) => tree.has((path === reach.program && scriptPath) || path))
}

export function needsCure(learned: LearnedState, match: Match, parsed: ParsedCall, probes: Probes): boolean {
  const { lesson, found } = match
  const [{ reach }, { step }] = [lesson, found]
  if (!reach || !step) return false
  if (reach.state !== 'stopped' && reach.state !== 'timeout' && isTolerated(parsed, step)) return false
  const edits = editsOf(lesson)
  const tree = treeOf(parsed, probes, probes.root ?? lesson.root)
  const site = { lesson, reach, edits, parsed, step, tree }
  const { program, script, names } = jobOf(step.command)
  const scriptPath = script && parsed.name(locate(script.path, step.folder))
  const first = firstStepOf(edits)
  if ((first && !needsFirst(learned, site, first)) || isThereNow(site, scriptPath)) return false
  for (const edit of edits) {
    // `source .venv/bin/activate` puts `.venv/bin` on the PATH.
    if (edit.type === 'setup' && probes.isOnPath?.(locate(`${edit.text.split(' ')[1]}/..`, step.folder))) return false
    if (edit.type !== 'reshape') continue
    const isAlike = !scriptPath || program === reach.program || reachesScript(reach, edits, scriptPath, tree)
    return isAlike && fittedTo(edit, parsed, step, tree).length > 0
  }

  const now = targetsAt(parsed, step)
  if (reach.spared.includes(names.join())) return false
  // `tsc a.ts` is given its files, and so needs no project file.
  if (hasTag(lesson.message, 'no-project') && !reach.targets.length && !hasEdit(edits, 'folder') && now.some(isFile))
    return false
  if (scriptPath && program !== reach.program) return reachesScript(reach, edits, scriptPath, tree)
  if (now.length > 0 && now.every((one) => reach.spared.includes(one))) return false
  // In `make docs test`, `docs` is another task, and no target of the tests.
  const aimed = takesManyTasks(program) && runsDeclaredTasks(program) ? now.filter((one) => !isName(one)) : now
  if (reach.targets === 'any' || (isOwnJob(reach, step) && [now, aimed].map(String).includes(String(reach.targets))))
    return true
  // Without the manifest, nobody can tell which tasks it lacks.
  if (reach.others === 'undeclared') return probes.readText !== undefined && step.head.length > 1
  return reachesTargets(reach, edits, now, tree)
}

/** Whether a step that worked without the cure shows it to be needless. Otherwise it is only needless for that step. */
export function disproves({ lesson, found: { step } }: Match, parsed: ParsedCall): boolean {
  const { reach } = lesson
  const edits = editsOf(lesson)
  if (!reach || !step || hasEdit(edits, 'first', 'reshape')) return false
  return isOwnJob(reach, step) && isAimedAlike(reach, edits, targetsAt(parsed, step))
}
