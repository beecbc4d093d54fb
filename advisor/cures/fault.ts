// Which steps have the fault that a cure removed, as far as their words tell. need.ts goes on to ask the disk.

import { isInProject, optionsIn, pathOf } from '../../commands/aims.js'
import { reportsFaults } from '../../commands/checks.js'
import { installs, setsUp } from '../../commands/effects/installs.js'
import { cannotHang, followingOption, turnsPagerOff } from '../../commands/hangs.js'
import { easesCheck } from '../../commands/harmless.js'
import {
  allowsForAbsence,
  hasNoUseFor,
  type Job,
  jobOf,
  needsProject,
  onlyAsks,
  runsDeclaredTasks,
  runsOwnCode,
  settingsOf,
} from '../../commands/needs.js'
import { hasOption, isOption } from '../../commands/options.js'
import { isShell, onlyViews } from '../../commands/programs.js'
import { isChore } from '../../observer/steps/complaints.js'
import { baseName } from '../../toolcall/locate.js'
import type { LearnedState } from '../lessons/learned-state.js'
import { lessonAt } from '../lessons/lesson.js'
import { editsOf, type Lesson, type Match } from '../lessons/lesson-fields.js'
import { placeOf } from '../parts/context-parts.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { Step } from '../parts/steps.js'
import { hasStyle } from './attempt.js'
import { breaksConvention } from './convention.js'
import type { Edit, Reach } from './cure.js'
import { firstStepOf, hasEdit, startsOtherwise, textsOf, wordsAdded } from './edits.js'
import { hasCure, isActivated } from './has-cure.js'
import { withOptionAsIn } from './reshape.js'
import { stepsBefore, wordsOf } from './typed-step.js'

export const programKey = (project: string, program: string): string => `${project}\n${program}`

export const runnerOf = ({ script, program }: Job): string =>
  script && isShell(script.interpreter) ? 'sh' : (script?.interpreter ?? program)

export const isOwnJob = ({ names }: Reach, { command }: Step): boolean =>
  jobOf(command).names.some((name) => names.includes(name))

/** Whether a line has the step's program and subcommands. */
export const isRunBy = ({ head }: Step, line: string): boolean =>
  head.every((word) => line.split(' ').some((one) => one.endsWith(word)))

function coversJob(reach: Reach, edits: Edit[], step: Step): boolean {
  const { program, others } = reach
  const job = jobOf(step.command)
  if (job.program !== program && !job.script) return false
  if (isOwnJob(reach, step)) return true
  // "Use the Gradle wrapper" is not about `gradle --version` or `gradle init`.
  if (reach.state === 'stopped' && !reach.requires.length && (onlyAsks(step.command) || setsUp(step.command)))
    return false
  // The step that had to run first needs no first step.
  const first = firstStepOf(edits)
  if (first && (isRunBy(step, first) || installs(step.command))) return false
  // Any check needs the packages, but `npm run docs` may be a plain `cat`.
  if (first && runsDeclaredTasks(program) && !reportsFaults(step.command)) return false
  return others === 'project' ? needsProject(step.command) : others !== undefined
}

/** Whether the step has the words that an edit puts right: `-p core`, and not `-p api`. */
function fits(edit: Edit, words: string[]): boolean {
  if (edit.type === 'reshape') return words.some((word) => new RegExp(edit.from).test(word))
  // What goes before `./test.sh` does not go into `sh ./test.sh`.
  if (edit.type === 'replace' && edit.leads && edit.from[0]?.startsWith('./')) return !isShell(words[0] ?? '')
  const isOfValue =
    edit.type === 'replace' && edit.from.length > 1 && (isOption(edit.from[0] ?? '') || edit.from[0] === edit.to[0])
  return !isOfValue || `${words.join(' ')} `.includes(`${edit.from.join(' ')} `)
}

/** `pip install rich`, or the `chmod +x run.sh` before `./run.sh`. */
function readies({ command, words }: Step, program: string): boolean {
  const changesIt = isChore(command) && !onlyViews(command) && words.map(baseName).includes(baseName(program))
  return changesIt || installs(command)
}

/** Whether the step needs no cure: it only asks for help, has its own setup, or cannot hang. None of that gets past a hook. */
function escapes(
  { state, launch, settings, options, requires, clues, lacked }: Reach,
  edits: Edit[],
  parsed: ParsedCall,
  step: Step,
): boolean {
  const { command } = step
  // The only parameter that cures a step is `run_in_background`.
  if (state === 'stopped') return hasEdit(edits, 'parameter') && parsed.call.parameters.run_in_background === true
  if (runsOwnCode(command) || onlyAsks(command) || allowsForAbsence(command)) return true
  if (edits.flatMap(wordsAdded).some((option) => hasNoUseFor(command, option))) return true
  // An activated environment does what a launcher does.
  const isReadied = () => stepsBefore(parsed, step).some((one) => readies(one, command.path))
  const mayBeInstalled = startsOtherwise(edits) || !edits.length || lacked.length > 0
  if (launch !== undefined && (isActivated(parsed, step) || (mayBeInstalled && isReadied()))) return true
  // `CURRENCY=USD node a.js` needs no `--env-file`, where the error asked for that variable.
  if (!hasEdit(edits, 'variable') && clues.some((name) => Object.hasOwn(command.env, name))) return true
  // It may well skip the test that was red.
  if (state === 'red' && wordsOf(step).some(easesCheck)) return true
  // `prove -Ilib` may well do what `prove -l` did.
  if (settings && settingsOf(command).some((name) => !settings.includes(name))) return true
  if (options && optionsIn(jobOf(command)).some((option) => !options.includes(option))) return true
  // In `docker compose -f a.yml logs`, that option names a file.
  if (state === 'timeout' && requires.includes('-f') && !followingOption(command)) return true
  return state === 'timeout' && cannotHang(parsed.call, command, edits.flatMap(textsOf).some(turnsPagerOff))
}

function hasFault(lesson: Lesson, reach: Reach, parsed: ParsedCall, step: Step): boolean {
  const { command } = step
  const words = wordsOf(step)
  const edits = editsOf(lesson).map((edit) => withOptionAsIn(words, edit))
  const { launch, place, requires, convention } = reach
  // A hook is against `cd web && git …` whatever the subcommand, and against a pipe after one job.
  if (reach.style && !hasStyle(reach.style, lesson.message, parsed, step)) return false
  if (reach.style && reach.state === 'stopped') return reach.style === 'cd' || isOwnJob(reach, step)
  if (!coversJob(reach, edits, step)) return false
  // Another repository has git hooks of its own.
  if (reach.formats && !isInProject(parsed.name(step.folder))) return false
  if (convention) return breaksConvention(convention, parsed, step)
  if (launch !== undefined && launch !== jobOf(command).launch) return false
  if (place !== undefined && place !== parsed.name(placeOf(step))) return false
  return (
    !escapes(reach, edits, parsed, step) &&
    requires.every((word) => hasOption(words, word) || words.some((one) => one.endsWith(`=${word}`))) &&
    edits.every((edit) => fits(edit, words) && !hasCure(edit, parsed, step, [reach.targets].flat().map(pathOf)))
  )
}

/** The lessons about a job that one of these steps does without its cure. */
export function jobMatches(learned: LearnedState, parsed: ParsedCall): Match[] {
  const { project } = parsed.call
  if (!learned.jobLessons.size) return []
  return parsed.parts.flatMap((found) => {
    const { step } = found
    if (found.type !== 'step' || !step || step.command.remote) return []
    const job = jobOf(step.command)
    const programs = new Set([runnerOf(job), job.program])
    const keys = [...programs].flatMap((program) => learned.jobLessons.get(programKey(project, program)) ?? [])
    return keys.flatMap((key) => {
      const lesson = lessonAt(learned, project, key)
      return lesson?.reach && hasFault(lesson, lesson.reach, parsed, step) ? [{ lesson, found }] : []
    })
  })
}
