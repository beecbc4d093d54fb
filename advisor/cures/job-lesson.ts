// The lesson that a cure teaches: this job, without this cure, goes wrong.

import { followingOption, isServer, meansUnattended } from '../../commands/hangs.js'
import { hasUnlikeJobs, isEveryday, type Job, jobOf, locatesToolchain, runsOwnCode } from '../../commands/needs.js'
import { hasTag } from '../../observer/errors/index.js'
import { filesIn, lackedIn } from '../../observer/errors/lacks.js'
import { isTestPath } from '../../observer/weakening/test-code.js'
import { detached, remember } from '../../toolcall/bounded.js'
import { locate } from '../../toolcall/locate.js'
import type { Observation } from '../../toolcall/observation.js'
import { oneLine } from '../../toolcall/quote.js'
import { group } from '../lessons/groups.js'
import type { LearnedState } from '../lessons/learned-state.js'
import { lessonAt, lessonId, lessonsOf, openLesson } from '../lessons/lesson.js'
import type { Lesson } from '../lessons/lesson-fields.js'
import { mentions } from '../lessons/mentions.js'
import { addEvidence, retire } from '../lessons/tally.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { MAX_LABEL, type Part, part } from '../parts/part.js'
import type { Step } from '../parts/steps.js'
import type { Attempt, Edit, Reach } from './cure.js'
import type { Failed } from './difference.js'
import { hasEdit, onlyAdds, optionsGone, startsOtherwise, textsOf, wordsAdded, wordsGone } from './edits.js'
import type { Pair } from './pair.js'
import { jobMatches, programKey } from './reach.js'
import { noteRemedy } from './remedy.js'
import { haveSameName } from './same-job.js'
import { isName, targetsOf } from './targets.js'
import { isOption, optionName } from './typed-step.js'

const MAX_PROGRAMS = 2000
const MAX_PER_PROGRAM = 20
const MAX_LISTED = 12
const IN_FOREGROUND = 'in the foreground'
/** A run that passes in a larger share of the time that it was given was slow, and no hang. */
const QUICK = 0.25

const variablesIn = (edits: Edit[]): string[] =>
  edits.flatMap((edit) => (edit.type === 'variable' ? optionName(edit.text) : []))
const stopsWaiting = (edits: Edit[]): boolean =>
  hasEdit(edits, 'parameter') || edits.flatMap(textsOf).some(meansUnattended)

/** `npx jest` to `npx vitest run`, and `node a.ts` to `node --import tsx a.ts`. */
const changesRunner = (edit: Edit, { program, script }: Job): boolean =>
  edit.type === 'replace' && (script ? edit.from[0] === script.interpreter : wordsGone(edit).includes(program))

/** Whether the lesson about the part that the error names already says which calls need this cure. */
function isCoveredBy({ part, basis }: Lesson, { kind, state }: Attempt, edits: Edit[]): boolean {
  if (basis !== 'named' || state === 'stopped' || hasEdit(edits, 'first', 'prefix')) return false
  if (/^(?:program|glob|syntax|revision|option|operands|term|host)$/.test(part.type) || kind === 'unknown-option')
    return true
  return (
    !hasEdit(edits, 'folder', 'variable') &&
    !startsOtherwise(edits) &&
    (kind === 'unknown-command' || !edits.every(onlyAdds))
  )
}

function othersOf({ job, error, lines, startup, kind, state }: Attempt, edits: Edit[]): Reach['others'] {
  if (state === 'stopped') {
    // "Use `uv run`, not python3" is about every script.
    const isOfInterpreter = job.script && startsOtherwise(edits) && error.includes(job.script.interpreter)
    return isOfInterpreter || edits.some((edit) => optionsGone(edit).length) ? 'all' : undefined
  }
  if (kind === 'unknown-command')
    return startsOtherwise(edits) && hasTag(error, 'missing-script') ? 'undeclared' : undefined
  const lacked = lackedIn(lines)
  // Of the other scripts, those that name what this one lacked.
  if (job.script && lacked.length && edits.some((edit) => changesRunner(edit, job))) return 'all'
  // An option may lead to the project as well as a `cd` does.
  if (hasTag(error, 'no-project') && edits.length && edits.every((edit) => onlyAdds(edit) && !('text' in edit)))
    return 'project'
  if (!startup && state === 'broken' && hasEdit(edits, 'folder') && lacked.some((name) => /^[\w-]+\.\w+$/.test(name)))
    return 'project'
  if (!startup || !(startsOtherwise(edits) || hasEdit(edits, 'variable', 'folder'))) return undefined
  if (!hasUnlikeJobs(job.program)) return 'all'
  const isOfProject = hasTag(error, 'no-project', 'wrong-version') || variablesIn(edits).some(locatesToolchain)
  return isOfProject && !job.names.some((name) => name.endsWith(' commit')) ? 'project' : undefined
}

/** Whether the cure says something of the next call of this job, and not only of what this call was given. */
function isOfJob({ state, startup }: Attempt, { command }: Step, edits: Edit[]): boolean {
  if (state === 'stopped') return true
  // `timeout 60` ends a call, and `xargs` makes it another.
  const isWrapped = edits.flatMap(wordsAdded).some((word) => word !== 'env' && command.wrappers.includes(word))
  if (runsOwnCode(command) || isWrapped) return false
  if (state === 'timeout') return true
  // A filter that matched no test may match one tomorrow.
  if (state === 'empty' && !startup && edits.flatMap(optionsGone).length) return false
  return !isEveryday(command)
}

/** Whether one pair is enough: the error bears the cure out, or the cure is of a kind that nobody adds by chance. */
function isClear({ attempt, steps }: Failed, edits: Edit[], { duration_ms = 0 }: Observation): boolean {
  const { job, state, startup, error, suggested, waited, evidence } = attempt
  if (state === 'timeout') return waited || stopsWaiting(edits) || duration_ms < evidence.ms * QUICK
  if (state === 'stopped' || startup || attempt.kind === 'unknown-command' || hasEdit(edits, 'first', 'prefix'))
    return true
  const isNamed =
    edits
      .flatMap(textsOf)
      .some(
        (word) =>
          suggested.includes(word) ||
          (isOption(word) && [error, ...attempt.lines].some((line) => mentions(line, word))),
      ) || edits.flatMap(wordsGone).some((word) => !isOption(word) && attempt.named.includes(word))
  const isDeliberate =
    hasEdit(edits, 'variable', 'folder') ||
    startsOtherwise(edits) ||
    (state !== 'red' && edits.some((edit) => changesRunner(edit, job)))
  return (
    isNamed ||
    (!steps.length &&
      (isDeliberate ||
        (edits.every(onlyAdds) &&
          (attempt.checks.length > 0 || lackedIn(attempt.lines).length > 0) &&
          state !== 'red')))
  )
}

/** How the lesson names the calls that it is about, after the job's name. */
function lackOf(edits: Edit[], { convention }: Pick<Pair, 'convention'>): string {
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

function reachOf(failed: Failed, { name }: ParsedCall, edits: Edit[], pair: Omit<Pair, 'step'>): Reach {
  const { attempt, folder = '.' } = failed
  const { job, state, lines, error, place, waited, suggested, traits } = attempt
  const { convention, first = [] } = pair
  const named = (path: string) => (path.startsWith('/') ? name(path) : path)
  const files = filesIn(lines).map((file) => name(locate(file, folder)))
  const own = targetsOf(job, folder, name)
  const unfound = lackedIn([error, ...lines]).map(named)
  // "Failed to load a_test.dart" only leads up to what that file lacked.
  const lacked = unfound.filter((one, at) => at === unfound.length - 1 || !(own.includes(one) || isTestPath(one)))
  const isOfOperand = attempt.named.some(
    (word) => !isOption(word) && error.includes(word) && !job.names.join().includes(word),
  )
  const isProposed = !isOfOperand && edits.flatMap(textsOf).some((word) => isOption(word) && suggested.includes(word))
  const isOfAnyTarget =
    state === 'stopped' || traits.length > 0 || (state === 'timeout' && (waited || stopsWaiting(edits)))
  // "-race requires cgo" says nothing of a run without that option.
  const needy = hasEdit(edits, 'variable')
    ? attempt.named.filter((word) => isOption(word) && mentions(error, word))
    : []
  const requires = [...edits.flatMap(startsOtherwise(edits) ? optionsGone : wordsGone), ...needy]
  const isAnywhere = state === 'stopped' || traits.length > 0
  const changesLookup =
    (!edits.length && state !== 'timeout') ||
    startsOtherwise(edits) ||
    variablesIn(edits).some((variable) => variable.endsWith('PATH'))
  return {
    program: job.program,
    names: job.names,
    others: convention ? undefined : othersOf(attempt, edits),
    launch: changesLookup ? job.launch : undefined,
    place: isAnywhere ? undefined : place,
    requires,
    isOfForm: state !== 'red' && state !== 'timeout' && (isProposed || requires.length > 0),
    state,
    // A whole suite that is red says so of the files that it names.
    targets: isOfAnyTarget ? 'any' : own.every(isName) && state === 'red' ? [...own, ...files] : own,
    spared: [],
    clues: [...variablesIn(edits), ...lacked],
    lacked: [...lacked, ...first.flatMap(({ wrote = [] }) => wrote.map(named))],
    files,
    convention,
    firstKey: first.at(-1)?.key,
  }
}

/** A second failure with the same cure widens what the first one showed. */
function widened(known: Reach | undefined, now: Reach): Reach {
  if (!known) return now
  const both = (old: string[], added: string[]) => [...new Set([...old, ...added])].slice(-MAX_LISTED)
  const targets = known.targets === 'any' || now.targets === 'any' ? 'any' : both(known.targets, now.targets)
  const [clues, files] = [both(known.clues, now.clues), both(known.files, now.files)]
  return {
    ...now,
    targets,
    clues,
    files,
    lasts: known.lasts,
    spared: known.spared.filter((one) => !targets.includes(one)),
  }
}

function open(
  learned: LearnedState,
  failed: Failed,
  { project, root }: Observation,
  lack: string,
  reach: Reach,
): Lesson {
  const { job, kind, error, line, evidence } = failed.attempt
  const owner = job.names.join(', ')
  const blamed: Part = part('job', owner, lack, undefined, `${reach.place ?? ''} ${lack} ${reach.launch ?? ''}`)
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
  lesson.reach = detached(widened(known?.reach, reach))
  addEvidence(lesson, evidence)
  const key = programKey(project, job)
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
  const [blamed] = lessonsOf(learned, failed)
  const isOtherWay = attempt.state === 'stopped' || attempt.startup || attempt.waited
  const isExample = pair.differs && isOtherWay && !haveSameName(attempt.job, jobOf(pair.step.command))
  if (!recovery || observation.origin || attempt.kind === 'refusal' || !(edits.length || convention || isExample))
    return undefined
  if (!convention && blamed && isCoveredBy(blamed, attempt, edits)) return undefined
  if (!convention && !isOfJob(attempt, pair.step, edits)) return undefined
  const tentative = !convention && !isClear(failed, edits, observation)
  // Another name that worked was most likely another job.
  const renames = edits.flatMap(wordsGone).some((word) => !isOption(word))
  if (tentative && (attempt.state === 'timeout' || renames)) return undefined
  const lesson = open(learned, failed, observation, lackOf(edits, pair), {
    ...reachOf(failed, parsed, edits, pair),
    tentative,
  })
  noteRemedy(learned, lesson, recovery, observation)
  // What was known of a hang before its cure gives way to this lesson.
  for (const key of learned.jobLessons.get(programKey(observation.project, attempt.job)) ?? []) {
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
  const reach = reachOf(failed, parsed, [], {})
  const targets = option || isServer(command) ? 'any' : targetsOf(failed.attempt.job, failed.folder ?? '.', parsed.name)
  const lack = option ? `with \`${option}\`` : IN_FOREGROUND
  open(learned, failed, observation, lack, { ...reach, targets, requires: option ? [option] : [] })
}
