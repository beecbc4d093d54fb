// Whether a step has the fault that a cure removed, and lacks that cure.

import { reportsFaults } from '../../commands/checks.js'
import { declaresScript } from '../../commands/declared-scripts.js'
import { installs } from '../../commands/effects/installs.js'
import { followingOption, printsLittle, runsUnattended, turnsPagerOff } from '../../commands/hangs.js'
import { unlaunched } from '../../commands/launchers.js'
import { allowsForAbsence, type Job, jobOf, needsProject, onlyAsks, runsOwnCode } from '../../commands/needs.js'
import { onlyViews, writesFile } from '../../commands/programs.js'
import { plannedSteps } from '../../observer/steps/index.js'
import { locate } from '../../toolcall/locate.js'
import type { LearnedState, Probes } from '../lessons/learned-state.js'
import { lessonAt } from '../lessons/lesson.js'
import type { Lesson, Match } from '../lessons/lesson-fields.js'
import { placeOf } from '../parts/context-parts.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { Step } from '../parts/steps.js'
import { traitsOf } from './attempt.js'
import type { Edit, Reach } from './cure.js'
import { hasEdit, onlyAdds, startsOtherwise, textsOf, wordsAdded } from './edits.js'
import { holdsClue, isFirstNeeded, isNestedIn, treeOf } from './on-disk.js'
import { holds, isName, parentOf, pathOf, targetsOf } from './targets.js'
import { isAssignment, isOption, optionName, setupOf } from './typed-step.js'

export const programKey = (project: string, { script, program }: Job): string =>
  `${project}\n${script?.interpreter ?? program}`

const SETTINGS_FILE = /\/[^/]*(?:\.(?:ini|toml|json|ya?ml|cfg|xml)|config\.\w+)$/

const isFile = (path: string): boolean => /\w\.\w+$/.test(path)

const isPathLike = (word: string): boolean => !isOption(word) && (word.includes('/') || isFile(word))

const editsOf = ({ remedy }: Lesson): Edit[] => remedy?.correction?.edits ?? []

const wordsOf = ({ command }: Step): string[] => [
  ...command.wrappers,
  command.path,
  ...command.args.map(({ value }) => value),
]

const hasOption = (words: string[], option: string): boolean =>
  words.some(
    (word) =>
      optionName(word) === optionName(option) ||
      (/^-\w$/.test(option) && /^-[a-z]{2,3}$/i.test(word) && word.includes(option.charAt(1))),
  )

/** Another way to say it, as far as spelling tells: `-n` for `--no-interaction`, `--all-features` for `--features`. */
const hasLikeOption = (words: string[], option: string): boolean =>
  option.startsWith('--') &&
  words.some((word) => word.toLowerCase() === option.slice(1, 3) || word === `--all-${optionName(option).slice(2)}`)

/** Whether a step already has what an edit would add: the variable, an activated environment, the option. */
export function hasCure(edit: Edit, parsed: ParsedCall, step: Step): boolean {
  const words = wordsOf(step)
  const setup = [...parsed.exported, ...setupOf(parsed, step)]
  if (edit.type === 'variable') {
    const name = optionName(edit.text)
    const isSet = [...setup, ...words].some((text) => text.startsWith(`${name}=`))
    return isSet || name in unlaunched(step.command).env || setup.some((text) => !isAssignment(text))
  }
  if (edit.type === 'setup')
    return 'PATH' in step.command.env || setup.some((text) => !isAssignment(text) || text.startsWith('PATH='))
  if (edit.type === 'folder') {
    // `--root packages/ui` and `-c backend/pytest.ini` lead there too.
    const values = words.filter((word, at) => isOption(word) || isOption(words[at - 1] ?? ''))
    return values.some((word) => locate(word.replace(/^-.*?=/, '').replace(SETTINGS_FILE, '')) === locate(edit.route))
  }
  if (edit.type === 'prefix') return words.some((word) => word.startsWith(edit.to) && edit.to.length > edit.from.length)
  if (edit.type === 'first' || !onlyAdds(edit)) return false
  const added = wordsAdded(edit)
  const option = added.find((word) => isOption(word) && word !== '--')
  if (option) return hasOption(words, option) || hasLikeOption(words, option)
  // A step that names a project file of its own needs no other.
  if (added.every(isFile) && !startsOtherwise([edit]) && jobOf(step.command).words.some(isPathLike)) return true
  return added.every((word) => words.includes(optionName(word)) || words.includes(word))
}

/** Whether a step cannot be left waiting: it runs in the background, is told not to wait, or shows no pager. */
export function cannotHang(parsed: ParsedCall, step: Step, edits: Edit[] = []): boolean {
  const { command } = step
  const next = parsed.steps[parsed.steps.indexOf(step) + 1]?.command
  const source = String(parsed.call.parameters.command)
  const rest = source.slice(source.indexOf(command.text) + command.text.length)
  if (
    parsed.call.parameters.run_in_background === true ||
    /^[^;\n]*?(?<![&>])&(?![&>])/.test(rest.split('&&', 1)[0] ?? '')
  )
    return true
  const isPaged = edits.flatMap(textsOf).some(turnsPagerOff) || (onlyViews(command) && !followingOption(command))
  if (
    isPaged &&
    (next?.pipedFrom === command || command.substitutedInto || writesFile(command) || printsLittle(command))
  )
    return true
  return runsUnattended(command)
}

function isSameJob({ names, others }: Reach, job: Job, step: Step): boolean {
  if (job.names.some((name) => names.includes(name))) return true
  return others === 'project' ? needsProject(step.command) : others !== undefined
}

/** A cure that is only an example takes the step's place. */
const surrounds = (edits: Edit[]): boolean =>
  !edits.length || edits.some((edit) => 'text' in edit || 'leads' in edit || edit.type === 'folder')

const isLike = ({ head }: Step, line: string): boolean =>
  head.every((word) => line.split(' ').some((one) => one.endsWith(word)))

/** `go vet ./e2e` lacks the tags that `go test ./e2e` lacked. */
function sharesPackage({ state, targets }: Reach, edits: Edit[], parsed: ParsedCall, step: Step): boolean {
  const isOfPackage =
    edits.length > 0 &&
    !edits.some((edit) => edit.type === 'first' && isLike(step, edit.text)) &&
    state !== 'red' &&
    state !== 'timeout' &&
    edits.every((edit) => onlyAdds(edit) && edit.type !== 'variable')
  if (!isOfPackage || targets === 'any' || !needsProject(step.command)) return false
  return targetsOf(jobOf(step.command), step.folder, parsed.name).some((one) => one !== '.' && targets.includes(one))
}

function hasFault(lesson: Lesson, reach: Reach, parsed: ParsedCall, step: Step): boolean {
  const { command } = step
  const { launch, place, requires, convention, state } = reach
  const [job, edits] = [jobOf(command), editsOf(lesson)]
  if (state !== 'stopped' && runsOwnCode(command)) return false
  if (!isSameJob(reach, job, step) && !sharesPackage(reach, edits, parsed, step)) return false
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
  if (state === 'timeout' && cannotHang(parsed, step, edits)) return false
  const words = wordsOf(step)
  const fits = (edit: Edit) => edit.type !== 'prefix' || words.some((word) => word.startsWith(edit.from))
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
    return (learned.jobLessons.get(programKey(project, jobOf(step.command))) ?? []).flatMap((key) => {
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
  const selects = state !== 'timeout' && state !== 'red' && (!isOfFile || state === 'empty') && !surrounds(edits)
  return !selects && (isAll || now.some((one) => oldPaths.some((old) => holds(one, old))))
}

/** Whether a step that is aimed elsewhere would meet the fault too, as far as the files and the kind of failure tell. */
function reachesOther(lesson: Lesson, reach: Reach, parsed: ParsedCall, step: Step, probes: Probes): boolean {
  const edits = editsOf(lesson)
  const tree = treeOf(lesson, probes)
  const isPath = (one: string) => !isName(one) || tree.has(pathOf(one))
  const all = reach.targets === 'any' ? [] : reach.targets
  const [now, old] = [targetsAt(parsed, step).filter(isPath).map(pathOf), all.filter(isPath).map(pathOf)]
  const [edit] = edits
  if (edit?.type === 'folder') {
    const isThere = (path: string) =>
      !tree.has(path) && tree.has(locate(path.replace(`${reach.place}/`, ''), edit.name).replace(/^\.\//, ''))
    return now.length
      ? now.every((path) => (edit.name !== '.' && holds(edit.name, path)) || isThere(path))
      : !old.length || reach.others !== undefined
  }
  if (reach.others === 'undeclared') {
    const verb = step.head.at(-1) ?? ''
    return (
      probes.readText !== undefined &&
      step.head.length > 1 &&
      !declaresScript(reach.program, verb, (file) => tree.read(`${reach.place}/${file}`))
    )
  }
  if (isAimedAlike({ ...reach, targets: old }, edits, now) && old.length > 0 && now.length > 0) return true
  const isAround = surrounds(edits)
  const neverStarted = reach.state !== 'red' && reach.state !== 'timeout'
  // `yarn install zod` has the fault of `yarn install ms`, and a bare `yarn install` has not.
  if (reach.isOfForm) return !all.length || old.length > 0 || targetsAt(parsed, step).length > 0
  if (!now.length || !old.length) return neverStarted && (isAround || !all.length) && (!old.length || isAround)
  if (neverStarted && (startsOtherwise(edits) || !edits.length)) return true
  if (neverStarted && now.some((path) => reach.files.some((file) => holds(path, file)))) return true
  const clues = [...reach.clues, ...reach.files.filter((file) => !old.some((path) => holds(path, file)))]
  const telling = clues.filter((clue) => old.some((path) => holdsClue(tree, path, clue)))
  if (telling.length) return now.some((path) => telling.some((clue) => holdsClue(tree, path, clue)))
  if (neverStarted && isAround && !reach.files.some((file) => old.some((path) => path !== file && holds(path, file))))
    return true
  // `test/db/users.js` is likely to need what `test/db/orders.js` needed. `test/cart.js` has only the suite in common.
  // A runner that does not look into a folder, or cannot load a file from there, treats all of its files alike.
  // A missing module concerns only the files that import it.
  const isOfFolder = reach.state === 'empty' || (reach.state === 'broken' && !reach.lacked.length && !isAround)
  return now.some(
    (path) =>
      (parentOf(path).includes('/') || (isOfFolder && parentOf(path) !== '.' && !hasEdit(edits, 'first'))) &&
      old.some((one) => isFile(one) && parentOf(one) === parentOf(path)),
  )
}

/** Whether an earlier step of the line may make what a first step makes. */
function isPrepared({ steps }: ParsedCall, step: Step, first: string): boolean {
  return steps.slice(0, steps.indexOf(step)).some((earlier) => {
    const { command, head, works } = earlier
    return (
      works &&
      (isLike(earlier, first) ||
        installs(command) ||
        (!reportsFaults(command) && /gen|setup|prepare|bootstrap/.test(head.join(' '))))
    )
  })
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
  const edits = editsOf(lesson)
  const isTolerated =
    step.guarded && plannedSteps(parsed.call).some((one) => one.command === step.command && one.tolerated)
  if (isTolerated && reach.state !== 'stopped' && reach.state !== 'timeout' && !reportsFaults(step.command))
    return false
  const tree = treeOf(lesson, probes)
  for (const edit of edits) {
    if (
      edit.type === 'first' &&
      (isPrepared(parsed, step, edit.text) || !isFirstNeeded(learned, lesson, edit.text, parsed, tree))
    )
      return false
    // The manifest that was missing may have been written since.
    if (edit.type === 'folder' && reach.others && reach.lacked.some((path) => tree.has(path))) return false
    if (edit.type === 'setup' && probes.isOnPath?.(locate(`${edit.text.split(' ')[1]}/..`, step.folder))) return false
    if (edit.type === 'prefix')
      return wordsOf(step).some((word) => isNestedIn(tree, edit, word, parsed.name(step.folder)))
  }
  const { program, script } = jobOf(step.command)
  // Another script needs the same environment if it imports what the first one lacked.
  if (program !== reach.program && !script) return false
  if (script && program !== reach.program && reach.state !== 'stopped')
    return reach.clues.some((clue) => holdsClue(tree, parsed.name(locate(script.path, step.folder)), clue))
  const now = targetsAt(parsed, step)
  if (now.length > 0 && now.every((one) => reach.spared.includes(one))) return false
  const isPlain = edits[0]?.type !== 'folder' && reach.others !== 'undeclared'
  const isSame =
    reach.targets === 'any' ||
    (isSameJob({ ...reach, others: undefined }, jobOf(step.command), step) && now.join() === reach.targets.join())
  return isSame || (isPlain && isAimedAlike(reach, edits, now)) || reachesOther(lesson, reach, parsed, step, probes)
}

/** Whether a step that worked without the cure shows it to be needless. Otherwise it is only needless for that step. */
export function disproves({ lesson, found: { step } }: Match, parsed: ParsedCall): boolean {
  const { reach } = lesson
  const edits = editsOf(lesson)
  if (!reach || !step || hasEdit(edits, 'first', 'prefix')) return false
  const isOwnJob = jobOf(step.command).names.some((name) => reach.names.includes(name))
  return isOwnJob && isAimedAlike(reach, edits, targetsAt(parsed, step))
}
