// The lesson that a cure teaches: this job, without this cure, goes wrong.

import { operandsOf, optionsIn, targetsOf } from '../../commands/aims.js'
import { runsTests, takesManyTasks } from '../../commands/checks.js'
import { followingOption, isServer } from '../../commands/hangs.js'
import { isSearchPath } from '../../commands/harmless.js'
import { namesSetup } from '../../commands/jobs.js'
import {
  hasUnlikeJobs,
  isEveryday,
  jobOf,
  onlyAsks,
  runsDeclaredTasks,
  runsOwnCode,
  runsSerially,
} from '../../commands/needs.js'
import { isOption, optionName } from '../../commands/options.js'
import { lackedIn, saysItFailed } from '../../observer/errors/lacks.js'
import { isTestPath } from '../../observer/weakening/test-code.js'
import { detached, remember } from '../../toolcall/bounded.js'
import type { Observation } from '../../toolcall/observation.js'
import { oneLine } from '../../toolcall/quote.js'
import { group } from '../lessons/groups.js'
import type { LearnedState } from '../lessons/learned-state.js'
import { lessonAt, lessonId, lessonsOf, openLesson } from '../lessons/lesson.js'
import type { Lesson } from '../lessons/lesson-fields.js'
import { workedAt } from '../lessons/successes.js'
import { addEvidence, retire } from '../lessons/tally.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { MAX_LABEL, type Part, part } from '../parts/part.js'
import type { Step } from '../parts/steps.js'
import type { Attempt, Edit, Failed, Reach } from './cure.js'
import { isAskedIn } from './difference.js'
import {
  addsOnly,
  handsOn,
  hasEdit,
  onlyAdds,
  optionsGone,
  renamesValue,
  stopsWaiting,
  surrounds,
  variablesIn,
  wordsAdded,
  wordsGone,
} from './edits.js'
import { jobMatches, programKey, runnerOf } from './fault.js'
import { hasStarted } from './other-targets.js'
import type { Pair } from './pair.js'
import { reachOf, widened } from './reach.js'
import { noteRemedy } from './remedy.js'
import { haveSameName } from './same-job.js'

const MAX_PROGRAMS = 2000
const MAX_PER_PROGRAM = 20
const IN_FOREGROUND = 'in the foreground'
const STYLES = { cd: 'after a `cd`', pipe: 'piped into a filter', files: 'on single files' }
/** A run that passes in a larger share of the time that it was given was slow, and no hang. */
const QUICK = 0.25

/** Whether the lesson about the part that the error names already says which calls need this cure. */
function isCoveredBy({ part, basis }: Lesson, { kind, state, job }: Attempt, edits: Edit[]): boolean {
  // `git -C` is not the `-C` of `git log`.
  if (part.type === 'style' && hasEdit(edits, 'drop')) return true
  if (basis !== 'named' || state === 'stopped' || hasEdit(edits, 'first', 'reshape') || edits.some(renamesValue))
    return false
  // `make lint test` has the unknown target too, and `flask --app shop` is needed for any verb.
  if (kind === 'unknown-command' && (takesManyTasks(job.program) || (addsOnly(edits) && !hasUnlikeJobs(job.program))))
    return false
  if (/^(?:program|glob|syntax|revision|option|operands|term|host)$/.test(part.type)) return true
  // A name that was put right is at fault wherever it stands. A folder, a launcher or an option is one job's need.
  return !surrounds(edits) && (kind === 'unknown-command' || kind === 'unknown-option' || !edits.every(onlyAdds))
}

/** Whether the cure says something of the next call of this job, and not only of what this call was given. */
function isOfJob({ state, startup }: Attempt, { command }: Step, edits: Edit[]): boolean {
  if (state === 'stopped') return true
  // `timeout 60` ends a call, and `xargs` makes it another.
  const isWrapped = edits.flatMap(wordsAdded).some((word) => word !== 'env' && command.wrappers.includes(word))
  if (runsOwnCode(command) || onlyAsks(command) || isWrapped) return false
  if (state === 'timeout') return true
  // A filter that matched no test may match one tomorrow.
  if (state === 'empty' && !startup && edits.flatMap(optionsGone).length) return false
  return !isEveryday(command)
}

/** Whether one pair is enough: the error bears the cure out, or nothing else happened that could have helped. */
function isClear({ attempt, steps }: Failed, edits: Edit[], { duration_ms = 0 }: Observation): boolean {
  const { job, state, brief, lines, startup, suggested, blamed, waited, evidence } = attempt
  if (state === 'timeout') return waited || stopsWaiting(edits) || duration_ms < evidence.ms * QUICK
  if (state === 'stopped' || startup || attempt.kind === 'unknown-command' || hasEdit(edits, 'first', 'reshape'))
    return true
  const [added, gone] = [edits.flatMap(wordsAdded), edits.flatMap(wordsGone)]
  const isAtFault = (word: string) => word === blamed || (!isOption(word) && attempt.named.includes(word))
  if (gone.some(isAtFault) || added.some((word) => suggested.includes(word)) || isAskedIn(attempt, added)) return true
  if (steps.length) return false
  // Nobody makes these changes by chance.
  if (surrounds(edits) || edits.some(handsOn) || added.map(optionName).some(namesSetup)) return true
  if (runsSerially(added.join(' '))) return true
  // A whole suite that passes with another option was as likely flaky. Without an option, it may have been asked for less.
  const mayHaveRun = (state === 'red' && attempt.checks.join() !== 'build') || !(brief || lackedIn(lines).length)
  const isOfFewTests = operandsOf(job).some((word) => isTestPath(word) || /^Test|(?:Test|IT)$/.test(word))
  return mayHaveRun ? !gone.length && isOfFewTests : state === 'broken' || !gone.some(isOption)
}

/** No edit leads to the step that worked, but it is the way to do the job: `bin/test` for `rspec`, or the same with `yes |`. */
function isExample({ attempt, steps }: Failed, { step, differs, unattended, style }: Pair): boolean {
  const { job, state, startup, waited } = attempt
  if (unattended || style) return true
  const isOtherRunner = !steps.length && !hasStarted(attempt) && runsTests(step.command)
  const hadToGiveWay = startup || waited || state === 'stopped' || isOtherRunner
  return differs === true && hadToGiveWay && !haveSameName(job, jobOf(step.command))
}

/** Whether the evidence is too weak: the output only looked like an error, and the retry changed only the step's words. */
function isFaint({ doubtful, state, startup, error, lines, blamed }: Attempt, edits: Edit[]): boolean {
  const isPlain = state === 'timeout' || startup || blamed !== undefined || saysItFailed(error)
  return doubtful === true && !isPlain && !lackedIn(lines).length && !surrounds(edits)
}

/** Whether a pair says anything of later calls that the failure's own lesson does not. */
function teachesJob(learned: LearnedState, failed: Failed, parsed: ParsedCall, pair: Pair, edits: Edit[]): boolean {
  const { attempt } = failed
  const [blamed] = lessonsOf(learned, failed)
  if (pair.convention) return true
  // `CGO_ENABLED=1` for `CGO_ENABLED=0` says nothing of a step without that variable. A search path is needed either way.
  const given = attempt.typed?.variables.map(optionName) ?? []
  if (variablesIn(edits).some((name) => given.includes(name) && !isSearchPath(name))) return false
  if (!edits.length && !isExample(failed, pair)) return false
  if ((blamed && isCoveredBy(blamed, attempt, edits)) || isFaint(attempt, edits)) return false
  // Where commits have passed the hook before, the code is mostly in order without its formatter.
  const own = parsed.parts.findLast(({ type, step }) => type === 'command' && step === pair.step)
  const hasPassed = workedAt(learned, parsed.call.project, own?.key ?? '') !== undefined
  return !(hasPassed && pair.first?.some(({ formats }) => formats)) && isOfJob(attempt, pair.step, edits)
}

/** How the lesson names the calls that it is about, after the job's name. */
function lackOf(edits: Edit[], { convention, style }: Pair): string {
  if (style) return STYLES[style]
  if (convention)
    return `${convention.wanted ? 'without' : 'with'} ${convention.trait}`.replace(
      /^with the branch (.*)/,
      'on branch `$1`',
    )
  const [edit] = edits
  const gone = edits.flatMap(optionsGone)
  if (!edit) return ''
  if (edit.type === 'parameter') return IN_FOREGROUND
  if (edit.type === 'folder') return `outside \`${edit.name}\``
  if (edit.type === 'first') return `before \`${oneLine(edit.text, 60)}\``
  if (gone.length) return `with \`${gone.join(' ')}\``
  return onlyAdds(edit) ? `without \`${oneLine(wordsAdded(edit).join(' '), 60)}\`` : ''
}

function open(
  learned: LearnedState,
  failed: Failed,
  { id, project, root }: Observation,
  lack: string,
  reach: Reach,
  shape = '',
): Lesson {
  const { job, kind, error, line, evidence } = failed.attempt
  const owner = job.names.join(', ')
  const blamed: Part = part('job', owner, lack, undefined, `${reach.place ?? ''} ${lack} ${reach.launch ?? ''}${shape}`)
  const known = lessonAt(learned, project, blamed.key)
  const lesson = openLesson(learned, project, blamed, {
    kind: kind === 'finding' ? 'other' : kind,
    message: error,
    example: oneLine(line, MAX_LABEL),
    by: failed.head.join(' '),
    basis: 'shared',
    folder: failed.attempt.place,
    root,
  })
  // A wrong try on the way to a cure fails for reasons of its own. The first failure shows what needs the cure.
  if (known?.remedy?.evidence !== id) lesson.reach = detached(widened(known?.reach, reach))
  addEvidence(lesson, evidence)
  const key = programKey(project, runnerOf(job))
  const others = (learned.jobLessons.get(key) ?? []).filter((one) => one !== blamed.key)
  remember(learned.jobLessons, key, [...others.slice(1 - MAX_PER_PROGRAM), lesson.part.key], MAX_PROGRAMS)
  group(learned, [lesson, ...lessonsOf(learned, failed)])
  // Earlier releases blamed the step's set of options for what it lacked.
  for (const form of failed.circumstances) learned.aliases.set(lessonId(project, form.key), lesson.id)
  return lesson
}

/** Learns which calls need a cure. Returns the lesson if one pair is enough for it. */
export function learnJob(
  learned: LearnedState,
  failed: Failed,
  observation: Observation,
  parsed: ParsedCall,
  pair: Pair,
) {
  const { recovery, convention } = pair
  const { attempt } = failed
  const edits = recovery?.correction?.edits ?? []
  if (!recovery || observation.origin || attempt.kind === 'refusal') return undefined
  if (!teachesJob(learned, failed, parsed, pair, edits)) return undefined
  const tentative = !convention && !pair.unattended && !pair.style && !isClear(failed, edits, observation)
  // Another name that worked was most likely another job.
  const renames = edits.flatMap(wordsGone).some((word) => !isOption(word))
  if (tentative && (attempt.state === 'timeout' || renames)) return undefined
  // `go test cart` and `go test cart/a_test.go` are two mistakes of one job, and so are two wrong values of an option.
  const shape =
    edits.find((edit) => edit.type === 'reshape')?.from ?? edits.filter(renamesValue).flatMap(wordsGone).join()
  const reach = { ...reachOf(failed, parsed, edits, pair), tentative }
  const lesson = open(learned, failed, observation, lackOf(edits, pair), reach, shape)
  noteRemedy(learned, lesson, recovery, observation)
  // What was known of a hang before its cure gives way to this lesson.
  for (const key of learned.jobLessons.get(programKey(observation.project, runnerOf(attempt.job))) ?? []) {
    const other = lessonAt(learned, observation.project, key)
    if (other && !other.remedy && other.evidence[0]?.id === failed.id) retire(other, observation.id)
  }
  return tentative ? undefined : lesson
}

/** A server or a watch mode will not end the next time either, whether or not anybody finds a cure. */
export function learnHang(
  learned: LearnedState,
  failed: Failed,
  observation: Observation,
  parsed: ParsedCall,
  { command }: Step,
) {
  const isCured = jobMatches(learned, parsed).some(
    ({ lesson, found }) => found.step?.command === command && lesson.remedy,
  )
  if (!failed.attempt.waited || observation.origin || isCured) return
  const option = followingOption(command)
  const reach = reachOf(failed, parsed, [])
  const own = targetsOf(failed.attempt.job, failed.folder ?? '.', parsed.name)
  // A script that waits when it is given nothing has that in its own words.
  const isEndless = option || isServer(command) || (!own.length && runsDeclaredTasks(command.program))
  const targets = isEndless ? 'any' : own
  // A new option may well be the answer to its prompt.
  const options = option || isServer(command) || failed.attempt.isCheck ? undefined : optionsIn(failed.attempt.job)
  const lack = option ? `with \`${option}\`` : IN_FOREGROUND
  open(learned, failed, observation, lack, { ...reach, targets, options, requires: option ? [option] : [] })
}
