// Whether a step that has a cure's fault would fail for it here and now.
import { posix } from 'node:path'
import { targetsOf } from '../../commands/aims.js'
import { formats, reportsFaults } from '../../commands/checks.js'
import { commitsCode } from '../../commands/commit-traits.js'
import { declaresScript } from '../../commands/declared-scripts.js'
import { setsUp } from '../../commands/effects/installs.js'
import { isEveryday, jobOf, onlyAsks } from '../../commands/needs.js'
import { isChore } from '../../observer/steps/complaints.js'
import { plannedSteps } from '../../observer/steps/index.js'
import { isTestPath } from '../../observer/weakening/test-code.js'
import { locate } from '../../toolcall/locate.js'
import type { LearnedState, Probes } from '../lessons/learned-state.js'
import type { Match } from '../lessons/lesson-fields.js'
import { workedAt } from '../lessons/successes.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { Step } from '../parts/steps.js'
import type { Edit, Reach } from './cure.js'
import { firstStepOf, hasEdit } from './edits.js'
import { editsOf, isOwnJob, isRunBy } from './fault.js'
import { outputOnDisk } from './first-output.js'
import { cluesIn, type Tree, treeOf } from './on-disk.js'
import { cluesOf, isAimedAlike, reachesTargets } from './other-targets.js'
import { fittedTo } from './reshape.js'
import { wordsOf } from './typed-step.js'

export const targetsAt = ({ name }: ParsedCall, step: Step): string[] =>
  targetsOf(jobOf(step.command), step.folder, name)

/** Whether an earlier step of the line may make what a first step makes. */
function isPrepared({ steps }: ParsedCall, step: Step, reach: Reach, first: string): boolean {
  const makesNothing = ({ command }: Step) => [reportsFaults, isEveryday, isChore, onlyAsks].some((is) => is(command))
  // `make mocks test` has `make mocks` in it.
  const isInStep = first.split(' ').every((word) => wordsOf(step).includes(word))
  return (
    isInStep ||
    steps
      .slice(0, steps.indexOf(step))
      .some(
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
  if (reach.clues.includes(posix.extname(path))) return true
  if (reach.requires.length || !reach.lacked.length) return isTestPath(path) && isTestPath(reach.program)
  return cluesIn(tree, [path], cluesOf(reach, edits, tree, [])).length > 0
}

export function needsCure(learned: LearnedState, match: Match, parsed: ParsedCall, probes: Probes): boolean {
  const { lesson, found } = match
  const [{ reach }, { step }] = [lesson, found]
  if (!reach || !step) return false
  if (reach.state !== 'stopped' && reach.state !== 'timeout' && isTolerated(parsed, step)) return false
  const edits = editsOf(lesson)
  const tree = treeOf({ ...probes, root: probes.root ?? lesson.root })
  const { program, script, names } = jobOf(step.command)
  const scriptPath = script && parsed.name(locate(script.path, step.folder))

  const first = firstStepOf(edits)
  if (first) {
    const output = isPrepared(parsed, step, reach, first)
      ? 'there'
      : reach.formats
        ? undefined
        : outputOnDisk(tree, reach, first)
    // Where no file shows it, it is needed if no session has done without, and this one has not run it.
    const isLikely = reach.formats
      ? commitsCode(parsed.steps.map(({ command }) => command))
      : lesson.sessions > 1 || (output === 'may be missing' && reach.generates)
    const isAssumed = output !== 'there' && isLikely && !reach.lasts && !hasRunFirst(learned, reach, parsed)
    if (output !== 'missing' && !isAssumed) return false
  }
  const earlier = parsed.steps.slice(0, parsed.steps.indexOf(step))
  // The manifest that was missing may have been written since, and the script may now be named by its path.
  const lacked = reach.lacked.map((path) => (path === program && scriptPath) || path)
  if (
    hasEdit(edits, 'folder') &&
    reach.others &&
    (lacked.some(tree.has) || earlier.some(({ command }) => command.program === program && setsUp(command)))
  )
    return false
  for (const edit of edits) {
    if (edit.type === 'setup' && probes.isOnPath?.(locate(`${edit.text.split(' ')[1]}/..`, step.folder))) return false
    if (edit.type === 'reshape') return fittedTo(edit, step.words, tree, parsed.name(step.folder)).length > 0
  }

  const now = targetsAt(parsed, step)
  const isDeclared = (task = '') => declaresScript(program, task, (file) => tree.read(`${reach.place}/${file}`))
  const tasks = reach.requires.length ? reach.requires : step.head.slice(-1)
  if (lesson.kind === 'unknown-command' && !first && tasks.some(isDeclared)) return false
  if (reach.spared.includes(names.join())) return false
  if (scriptPath && program !== reach.program) return reachesScript(reach, edits, scriptPath, tree)
  if (now.length > 0 && now.every((one) => reach.spared.includes(one))) return false
  if (reach.targets === 'any' || (isOwnJob(reach, step) && now.join() === reach.targets.join())) return true
  if (reach.others !== 'undeclared') return reachesTargets(reach, edits, now, tree)
  return probes.readText !== undefined && step.head.length > 1 && !isDeclared(step.head.at(-1))
}

/** Whether a step that worked without the cure shows it to be needless. Otherwise it is only needless for that step. */
export function disproves({ lesson, found: { step } }: Match, parsed: ParsedCall): boolean {
  const { reach } = lesson
  const edits = editsOf(lesson)
  if (!reach || !step || hasEdit(edits, 'first', 'reshape')) return false
  return isOwnJob(reach, step) && isAimedAlike(reach, edits, targetsAt(parsed, step))
}
