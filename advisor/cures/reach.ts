// Whether a step has the fault that a cure removed, and lacks that cure.

import { posix } from 'node:path'
import { holds, isName, parentOf, pathOf, targetsOf } from '../../commands/aims.js'
import { reportsFaults } from '../../commands/checks.js'
import { declaresScript } from '../../commands/declared-scripts.js'
import { installs } from '../../commands/effects/installs.js'
import { cannotHang, turnsPagerOff } from '../../commands/hangs.js'
import { plainProgram } from '../../commands/harmless.js'
import { unlaunched } from '../../commands/launchers.js'
import {
  allowsForAbsence,
  isEveryday,
  isLoadedByAll,
  type Job,
  jobOf,
  needsProject,
  onlyAsks,
  runsOwnCode,
} from '../../commands/needs.js'
import { hasLikeOption, hasOption, isOption, optionName } from '../../commands/options.js'
import { isChore } from '../../observer/steps/complaints.js'
import { plannedSteps } from '../../observer/steps/index.js'
import { isTestPath } from '../../observer/weakening/test-code.js'
import { locate } from '../../toolcall/locate.js'
import type { LearnedState, Probes } from '../lessons/learned-state.js'
import { lessonAt } from '../lessons/lesson.js'
import type { Lesson, Match } from '../lessons/lesson-fields.js'
import { workedAt } from '../lessons/successes.js'
import { placeOf } from '../parts/context-parts.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { Step } from '../parts/steps.js'
import { traitsOf } from './attempt.js'
import type { Edit, Reach } from './cure.js'
import { addsVerb, hasEdit, onlyAdds, startsOtherwise, surrounds, textsOf, wordsAdded } from './edits.js'
import { cluesIn, filesNamed, ignoredOutputs, outputOnDisk, type Tree, treeOf } from './on-disk.js'
import { fittedTo } from './reshape.js'
import { isAssignment, setupOf, wordsOf } from './typed-step.js'

export const programKey = (project: string, program: string): string => `${project}\n${program}`

export const runnerOf = ({ script, program }: Job): string => script?.interpreter ?? program

const SETTINGS_FILE = /\/[^/]*(?:\.(?:ini|toml|json|ya?ml|cfg|xml)|config\.\w+)$/

const USUAL_FOLDER = /^(?:tests?|spec|t|src|\.)$/

const isFile = (path: string): boolean => /\w\.\w+$/.test(path)

const isPathLike = (word: string): boolean => !isOption(word) && (word.includes('/') || isFile(word))

const editsOf = ({ remedy }: Lesson): Edit[] => remedy?.correction?.edits ?? []

/** Whether a step already has what an edit would add: the variable, an activated environment, the option. */
export function hasCure(edit: Edit, parsed: ParsedCall, step: Step): boolean {
  const words = wordsOf(step)
  const setup = [...parsed.exported, ...setupOf(parsed, step)]
  const assigned = [...setup, ...words, ...Object.entries(unlaunched(step.command).env).map((pair) => pair.join('='))]
  const sets = (name: string) => assigned.some((text) => text.startsWith(`${name}=`))
  // `--root ui`, `-c ui/pytest.ini`, `-Iui` and `SETTINGS=ui` may all lead to the same place.
  const placeIn = (word: string) => locate(word.replace(/^.*=|^-\w(?=\w)/, '').replace(SETTINGS_FILE, ''))
  const values = assigned.filter((word, at) => /=|^-\w\w/.test(word) || isOption(assigned[at - 1] ?? '')).map(placeIn)
  if (edit.type === 'folder') return values.includes(locate(edit.route))
  if (edit.type === 'first' || !onlyAdds(edit)) return false
  const added = wordsAdded(edit)
  const [, value] = /[ =](?!true|false)([a-z.][\w./-]{2,})$/i.exec(added.join(' ')) ?? []
  if (value && edit.type !== 'setup' && !startsOtherwise([edit]) && values.includes(placeIn(value))) return true
  if (edit.type === 'variable' || edit.type === 'setup')
    return sets(edit.type === 'setup' ? 'PATH' : optionName(edit.text)) || setup.some((text) => !isAssignment(text))
  const option = added.find((word) => isOption(word) && word !== '--')
  if (option) return hasOption(words, option) || hasLikeOption(words, option)
  // A step that names a project file of its own needs no other.
  if (added.every(isFile) && !startsOtherwise([edit]) && jobOf(step.command).words.some(isPathLike)) return true
  return added.every((word) => words.includes(word) || sets(optionName(word)))
}

const isOwnJob = ({ names }: Reach, { command }: Step): boolean =>
  jobOf(command).names.some((name) => names.includes(name))

function isSameJob(reach: Reach, job: Job, step: Step): boolean {
  const { names, others, state, requires } = reach
  // `build:prod` is a kind of `build`.
  const hasKinds = state !== 'timeout' && state !== 'stopped' && !requires.length
  if (isOwnJob(reach, step) || (hasKinds && job.names.some((name) => names.includes(name.replace(/:.*/, '')))))
    return true
  return others === 'project' ? needsProject(step.command) : others !== undefined
}

/** It adds or changes no option. A cure that is only an example takes the step's place. */
const isAround = (edits: Edit[]): boolean => !edits.length || surrounds(edits) || hasEdit(edits, 'first')

const isLike = ({ head }: Step, line: string): boolean =>
  head.every((word) => line.split(' ').some((one) => one.endsWith(word)))

function hasFault(lesson: Lesson, reach: Reach, parsed: ParsedCall, step: Step): boolean {
  const { command } = step
  const { launch, place, requires, convention, state, barred } = reach
  const [job, edits] = [jobOf(command), editsOf(lesson)]
  if (barred) return barred === 'cd' ? command.directories.length > 0 : barred === plainProgram(command.program)
  // The step that had to run first needs no first step.
  if (
    !isOwnJob(reach, step) &&
    edits.some((edit) => edit.type === 'first' && (isLike(step, edit.text) || installs(command)))
  )
    return false
  if (state !== 'stopped' && runsOwnCode(command)) return false
  if (job.program !== reach.program && !job.script) return false
  if (!isSameJob(reach, job, step)) return false
  if (convention) {
    const traits = traitsOf(parsed, step)
    const isKnown = traits.some((trait) => trait.includes('branch') === convention.trait.includes('branch'))
    return isKnown && traits.includes(convention.trait) !== convention.wanted
  }
  if ((launch ?? job.launch) !== job.launch || (place !== undefined && parsed.name(placeOf(step)) !== place))
    return false
  if (state !== 'stopped' && (onlyAsks(command) || allowsForAbsence(command))) return false
  // An activated environment does what a launcher does.
  if (launch !== undefined && state !== 'stopped' && hasCure({ type: 'setup', text: '' }, parsed, step)) return false
  if (state === 'timeout' && cannotHang(parsed.call, command, edits.flatMap(textsOf).some(turnsPagerOff))) return false
  const words = wordsOf(step)
  const fits = (edit: Edit) =>
    edit.type === 'reshape'
      ? words.some((word) => new RegExp(edit.from).test(word))
      : edit.type !== 'replace' ||
        edit.from.length < 2 ||
        !isOption(edit.from[0] ?? '') ||
        `${words.join(' ')} `.includes(`${edit.from.join(' ')} `)
  return (
    requires.every((option) => hasOption(words, option)) &&
    edits.every((edit) => fits(edit) && !hasCure(edit, parsed, step))
  )
}

/** The lessons about a job that one of these steps does without its cure. */
export function jobMatches(learned: LearnedState, parsed: ParsedCall): Match[] {
  const { project } = parsed.call
  if (!learned.jobLessons.size) return []
  return parsed.parts.flatMap((found) => {
    const { step } = found
    if (found.type !== 'step' || !step || step.command.remote) return []
    const programs = new Set([runnerOf(jobOf(step.command)), plainProgram(step.command.program)])
    const keys = [...programs].flatMap((program) => learned.jobLessons.get(programKey(project, program)) ?? [])
    return keys.flatMap((key) => {
      const lesson = lessonAt(learned, project, key)
      return lesson?.reach && hasFault(lesson, lesson.reach, parsed, step) ? [{ lesson, found }] : []
    })
  })
}

export const targetsAt = ({ name }: ParsedCall, step: Step): string[] =>
  targetsOf(jobOf(step.command), step.folder, name)

/** Whether a step is aimed at what failed, or at more than that. Its success then shows that the cure is needless. */
export function isAimedAlike({ targets, state, place = '.' }: Reach, edits: Edit[], now: string[]): boolean {
  if (targets === 'any') return true
  const [paths, oldPaths] = [now.filter((one) => !isName(one)), targets.filter((one) => !isName(one))]
  const isAll = now.every((one) => one === place)
  if (!oldPaths.length && !paths.length)
    return (!targets.length && isAll) || now.some((one) => targets.includes(one)) || (isAll && state === 'red')
  if (now.some((one) => oldPaths.some((old) => holds(old, one) && (old !== place || isAll)))) return true
  // `go test ./...` passes over a package that needs tags, and fails with one that needs a variable.
  const isOfFile = oldPaths.some(isFile)
  const selects = state !== 'timeout' && state !== 'red' && (!isOfFile || state === 'empty') && !isAround(edits)
  return !selects && (isAll || now.some((one) => oldPaths.some((old) => holds(one, old))))
}

/** What a file names if it needs the cure. A path that leads to one of a package's modules leads to all of them. */
function cluesOf(reach: Reach, edits: Edit[], tree: Tree, failed: string[]): string[] {
  const [first] = edits.flatMap((edit) => (edit.type === 'first' ? edit.text : []))
  const wider = first
    ? ignoredOutputs(tree, reach, first).entries
    : reach.lacked.map((name) => /^\w+(?=[./:\\]+\w+)/.exec(name)?.[0] ?? '')
  return [...reach.clues, ...wider, ...reach.files.filter((file) => !isTestPath(file) && !failed.includes(file))]
}

/** Whether a step that is aimed elsewhere would meet the fault too, as far as the files and the kind of failure tell. */
function reachesOther(reach: Reach, edits: Edit[], targets: string[], tree: Tree): boolean {
  const { state, files, place } = reach
  const all = reach.targets === 'any' ? [] : reach.targets
  const pathsIn = (some: string[]) => some.filter((one) => !isName(one) || tree.has(pathOf(one))).map(pathOf)
  const [now, old] = [pathsIn(targets), pathsIn(all)]
  const [edit] = edits
  if (edit?.type === 'folder') {
    const isThere = (path: string) =>
      !tree.has(path) && tree.has(locate(path.replace(`${place}/`, ''), edit.name).replace(/^\.\//, ''))
    return now.length
      ? now.every((path) => (edit.name !== '.' && holds(edit.name, path)) || isThere(path))
      : !old.length || reach.others !== undefined
  }
  const neverStarted = state !== 'red' && state !== 'timeout'
  if (old.length > 0 && now.length > 0 && isAimedAlike({ ...reach, targets: old }, edits, now)) return true
  // `yarn install zod` has the fault of `yarn install ms`, and a bare `yarn install` has not.
  const isFormMet = !all.length || (reach.isCheck && old.length > 0) || targets.length > 0
  if (reach.isOfForm && reach.requires.length) return isFormMet

  // A run of everything failed for the files that it names, unless every test loads one of them.
  const isWhole = reach.isCheck && all.every((one) => one === place) && now.length > 0 && !files.some(isLoadedByAll)
  // Filters stand for the files that they pick.
  const filesOf = (paths: string[], names: string[]) =>
    paths.length || !reach.isCheck ? paths : names.flatMap((name) => filesNamed(tree, name))
  const [picked, failed] = [filesOf(now, targets), isWhole ? files : filesOf(old, all)]
  if (picked.some((path) => failed.includes(path) || (neverStarted && files.some((file) => holds(path, file)))))
    return true
  const telling = picked.length ? cluesIn(tree, failed, cluesOf(reach, edits, tree, old)) : []
  if (telling.length) return cluesIn(tree, picked, telling).length > 0
  // What could not load one kind of file may well load another.
  const kindsOf = (paths: string[]) => paths.filter(isFile).map((path) => posix.extname(path))
  if (kindsOf(old).length && kindsOf(now).length && !kindsOf(now).some((kind) => kindsOf(old).includes(kind)))
    return false
  if (reach.isOfForm) return isFormMet || reach.isCheck
  if (edits.some(addsVerb) || (neverStarted && state !== 'empty' && (startsOtherwise(edits) || !edits.length)))
    return true
  if (!now.length || !old.length) return neverStarted && (isAround(edits) || (!all.length && state !== 'empty'))
  if (neverStarted && isAround(edits) && !files.some((file) => old.some((path) => path !== file && holds(path, file))))
    return true
  // `test/db/users.js` is likely to need what `test/db/orders.js` needed. `test/cart.js` has only the suite in common.
  // A runner that does not look into a folder, or cannot load a file from there, treats all of its files alike.
  const isOfFolder =
    neverStarted && !isAround(edits) && (state !== 'empty' || !old.some((path) => USUAL_FOLDER.test(parentOf(path))))
  return now.some(
    (path) =>
      (parentOf(path).includes('/') || isOfFolder) &&
      old.some((one) => isFile(one) && parentOf(one) === parentOf(path)),
  )
}

/** Whether an earlier step of the line may make what a first step makes. */
const isPrepared = ({ steps }: ParsedCall, step: Step, first: string): boolean =>
  steps.slice(0, steps.indexOf(step)).some((earlier) => {
    const { command, works } = earlier
    return (
      works &&
      (isLike(earlier, first) ||
        !(reportsFaults(command) || isEveryday(command) || isChore(command) || onlyAsks(command)))
    )
  })

export function hasRunFirst(learned: LearnedState, { firstKey = '' }: Reach, { call }: ParsedCall): boolean {
  const began = learned.sessions.get(call.session_id ?? '')?.since ?? Number.POSITIVE_INFINITY
  return (workedAt(learned, call.project, firstKey) ?? 0) > began - 1000
}

/** Whether a step that has the fault would fail for it here and now. */
export function needsCure(
  learned: LearnedState,
  { lesson, found: { step } }: Match,
  parsed: ParsedCall,
  probes: Probes,
): boolean {
  const { reach } = lesson
  if (!reach || !step) return false
  if (reach.barred) return true
  const edits = editsOf(lesson)
  const isTolerated =
    step.guarded && plannedSteps(parsed.call).some((one) => one.command === step.command && one.tolerated)
  if (isTolerated && reach.state !== 'stopped' && reach.state !== 'timeout' && !reportsFaults(step.command))
    return false
  const tree = treeOf({ ...probes, root: probes.root ?? lesson.root })
  for (const edit of edits) {
    if (edit.type === 'first') {
      const output = isPrepared(parsed, step, edit.text) ? 'there' : outputOnDisk(tree, reach, edit.text)
      // Where no file shows it, it is needed if no session has done without, and this one has not run it.
      const isLikely = lesson.sessions > 1 || (output === 'may be missing' && reach.generates)
      if (
        output !== 'missing' &&
        (output === 'there' || !isLikely || reach.lasts || hasRunFirst(learned, reach, parsed))
      )
        return false
    }
    // The manifest that was missing may have been written since.
    if (edit.type === 'folder' && reach.others && reach.lacked.some((path) => tree.has(path))) return false
    if (edit.type === 'setup' && probes.isOnPath?.(locate(`${edit.text.split(' ')[1]}/..`, step.folder))) return false
    if (edit.type === 'reshape') return fittedTo(edit, step.words, tree, parsed.name(step.folder)).length > 0
  }
  const { program, script, names } = jobOf(step.command)
  if (reach.spared.includes(names.join())) return false
  // Another script needs the same environment if it imports what the first one lacked. A suite's scripts share their options.
  if (script && program !== reach.program) {
    if (reach.requires.length || !reach.lacked.length) return isTestPath(script.path) && isTestPath(reach.program)
    return cluesIn(tree, [parsed.name(locate(script.path, step.folder))], cluesOf(reach, edits, tree, [])).length > 0
  }
  const now = targetsAt(parsed, step)
  if (now.length > 0 && now.every((one) => reach.spared.includes(one))) return false
  if (reach.targets === 'any' || (isOwnJob(reach, step) && now.join() === reach.targets.join())) return true
  if (reach.others === 'undeclared') {
    const isDeclared = declaresScript(program, step.head.at(-1) ?? '', (file) => tree.read(`${reach.place}/${file}`))
    return probes.readText !== undefined && step.head.length > 1 && !isDeclared
  }
  return (edits[0]?.type !== 'folder' && isAimedAlike(reach, edits, now)) || reachesOther(reach, edits, now, tree)
}

/** Whether a step that worked without the cure shows it to be needless. Otherwise it is only needless for that step. */
export function disproves({ lesson, found: { step } }: Match, parsed: ParsedCall): boolean {
  const { reach } = lesson
  const edits = editsOf(lesson)
  if (!reach || !step || hasEdit(edits, 'first', 'reshape')) return false
  return isOwnJob(reach, step) && isAimedAlike(reach, edits, targetsAt(parsed, step))
}
