// The lesson that a cure teaches: this job, without this cure, goes wrong.

import { isName, operandsOf, targetsOf } from '../../commands/aims.js'
import { compiles, runsTests } from '../../commands/checks.js'
import { followingOption, isServer, meansUnattended, turnsPagerOff } from '../../commands/hangs.js'
import { namesSetup } from '../../commands/jobs.js'
import { unlaunched } from '../../commands/launchers.js'
import {
  hasUnlikeJobs,
  isEveryday,
  isOutputOf,
  jobOf,
  locatesToolchain,
  onlyAsks,
  runsOwnCode,
  runsSerially,
  startsService,
} from '../../commands/needs.js'
import { isOption, optionName, valuesOf } from '../../commands/options.js'
import { hasTrait, isInterpreter } from '../../commands/programs.js'
import { hasTag } from '../../observer/errors/index.js'
import { filesIn, lackedIn, quotedIn, saysItFailed } from '../../observer/errors/lacks.js'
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
import { placeOf } from '../parts/context-parts.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { MAX_LABEL, type Part, part } from '../parts/part.js'
import type { Step } from '../parts/steps.js'
import { isAskedFor } from '../wording.js'
import type { Attempt, Edit, Failed, Reach } from './cure.js'
import { isAskedIn } from './difference.js'
import { hasEdit, onlyAdds, optionsGone, startsOtherwise, surrounds, textsOf, wordsAdded, wordsGone } from './edits.js'
import type { Pair } from './pair.js'
import { jobMatches, programKey, runnerOf } from './reach.js'
import { noteRemedy } from './remedy.js'
import { haveSameName } from './same-job.js'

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

/** `-p core` to `-p shop-core`. */
const renamesValue = (edit: Edit): boolean =>
  edit.type === 'reshape'
    ? edit.after !== undefined
    : edit.type === 'replace' && edit.from.length === 2 && edit.from[0] === edit.to[0] && isOption(edit.to[0] ?? '')

/** Whether the lesson about the part that the error names already says which calls need this cure. */
function isCoveredBy({ part, basis }: Lesson, { kind, state, job }: Attempt, edits: Edit[]): boolean {
  if (basis !== 'named' || state === 'stopped' || hasEdit(edits, 'first', 'reshape') || edits.some(renamesValue))
    return false
  // The scripts of a suite share their runner's options.
  if (job.script && isTestPath(job.script.path)) return false
  if (/^(?:program|glob|syntax|revision|option|operands|term|host)$/.test(part.type) || kind === 'unknown-option')
    return true
  return (
    !hasEdit(edits, 'folder', 'variable') &&
    !startsOtherwise(edits) &&
    (kind === 'unknown-command' || !edits.every(onlyAdds))
  )
}

/** Which of the program's other jobs have the fault too. `moves`: the cure leads to another folder, by a `cd` or an option. */
function othersOf(attempt: Attempt, edits: Edit[], moves: boolean): Reach['others'] {
  const { job, error, lines, kind, state, checks, blamed } = attempt
  if (state === 'stopped') return edits.some((edit) => optionsGone(edit).length) ? 'all' : undefined
  const isTurnedDown = kind === 'unknown-command' || job.names.some((name) => name.endsWith(` ${blamed}`))
  if (isTurnedDown && (hasUnlikeJobs(job.program) || !edits.every(onlyAdds)))
    return (startsOtherwise(edits) || moves) && hasUnlikeJobs(job.program) && hasTag(error, 'missing-script')
      ? 'undeclared'
      : undefined
  if (edits.some(renamesValue)) return 'all'
  const started = state === 'red' || state === 'timeout'
  if (started || hasTrait(job.program, 'forge')) return undefined
  const [first = ''] = edits.flatMap((edit) => (edit.type === 'first' ? edit.text : []))
  const isBeforeVerb = edits.some(
    (edit) => edit.type === 'replace' && onlyAdds(edit) && [runnerOf(job), 'run'].includes(edit.from[0] ?? ''),
  )
  const isOfStart =
    surrounds(edits) || isBeforeVerb || (first !== '' && lackedIn(lines).some((name) => name.includes('/')))
  // The subcommands of `manage.py` all start in the same way, and so do the scripts of a suite.
  if (!hasUnlikeJobs(job.program) && (isOfStart || isTestPath(job.script?.path ?? ''))) return 'all'
  const files = filesIn(lines)
  const adds = edits.length > 0 && edits.every(onlyAdds)
  const isLost = hasTag(error, 'no-project', 'wrong-version') || variablesIn(edits).some(locatesToolchain)
  // Sources that did not compile for one job do not for another, and nor are missing packages there for it.
  const isOfSources =
    (compiles(`${job.program} `) &&
      !files.some(isTestPath) &&
      (state === 'broken' || checks.includes('build') || checks.includes('types'))) ||
    isOutputOf(first, 'vendor')
  return (isLost && (isOfStart || adds)) || (moves && !files.length) || ((adds || isOfStart) && isOfSources)
    ? 'project'
    : undefined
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
  const { job, state, brief, lines, startup, suggested, named, blamed, waited, evidence } = attempt
  if (state === 'timeout') return waited || stopsWaiting(edits) || duration_ms < evidence.ms * QUICK
  if (state === 'stopped' || startup || attempt.kind === 'unknown-command' || hasEdit(edits, 'first', 'reshape'))
    return true
  const [added, gone] = [edits.flatMap(wordsAdded), edits.flatMap(wordsGone)]
  const isNamed =
    added.some((word) => suggested.includes(word)) ||
    gone.some((word) => word === blamed || (!isOption(word) && named.includes(word)))
  if (isNamed || isAskedIn(attempt, added)) return true
  const isDeliberate = surrounds(edits) || added.map(optionName).some(namesSetup) || runsSerially(added.join(' '))
  // A whole suite that passes with another option was as likely flaky. Without an option, it may have been asked for less.
  const mayHaveRun = (state === 'red' && attempt.checks.join() !== 'build') || !(brief || lackedIn(lines).length)
  const isChance = mayHaveRun
    ? gone.length > 0 || !operandsOf(job).some(isTestPath)
    : gone.some(isOption) && state !== 'broken'
  return !steps.length && (isDeliberate || !isChance)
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

function reachOf(failed: Failed, { name }: ParsedCall, edits: Edit[], pair?: Pair): Reach {
  const { attempt, folder = '.' } = failed
  const { job, lines, error, place, waited, traits, checks, isCheck } = attempt
  // What passes once the cure is made had no fault. Unless tests were seen to fail, none of it had run.
  const ranTests =
    (!checks.length || checks.includes('tests')) &&
    (attempt.ranTests ||
      !attempt.brief ||
      lines.some((line) => hasTag(line, 'finding') && !hasTag(line, 'bare-verdict')))
  const state = attempt.state === 'red' && !ranTests ? 'broken' : attempt.state
  const { convention, first = [] } = pair ?? {}
  const named = (path: string) => (path.startsWith('/') ? name(path) : path)
  const files = filesIn(lines).map((file) => name(locate(file, folder)))
  const own = targetsOf(job, folder, name)
  const unfound = lackedIn([error, ...lines]).map(named)
  // "Failed to load a_test.dart" only leads up to what that file lacked.
  const lacked = unfound.filter((one, at) => at === unfound.length - 1 || !(own.includes(one) || isTestPath(one)))
  const isOfOperand =
    operandsOf(job).some((word) => /\w/.test(word) && isAskedFor(error, [word])) ||
    files.some((file) => own.includes(file))
  // An error that speaks of no target is about none, unless all that it says is that there was nothing to do.
  const isOfAnyName =
    !isOfOperand && state !== 'empty' && !hasEdit(edits, 'first') && (attempt.brief || attempt.startup)
  // `cargo run --bin api` is a server, which says nothing of `--bin report`.
  const picksProgram =
    !isCheck && own.length > 0 && hasUnlikeJobs(job.program) && job.names.some((name) => name.endsWith(' run'))
  const isOfAnyTarget =
    state === 'stopped' ||
    traits.length > 0 ||
    (state === 'timeout' && !picksProgram && (waited || stopsWaiting(edits) || (!isCheck && edits.every(onlyAdds))))
  // "-race requires cgo" says nothing of a run without that option.
  const needy = hasEdit(edits, 'variable')
    ? attempt.named.filter((word) => isOption(word) && mentions(error, word))
    : []
  // `--` goes before an option, which a step without that option has no use for.
  const handedOn = edits.flatMap((edit) =>
    edit.type === 'replace' && edit.to[0] === '--' ? edit.from.filter(isOption) : [],
  )
  // `java -cp out` needs what `javac -d out` makes, and `php -S` and `git rebase -i` are jobs of their own.
  const isMade = (word: string) => first.some(({ text }) => text?.split(' ').includes(word))
  const waitsForEditor =
    state === 'timeout' && hasTrait(job.program, 'forge') && !edits.flatMap(textsOf).some(turnsPagerOff)
  const hasModes = waitsForEditor || (isInterpreter(job.program) && job.names[0] === job.program)
  const modes = failed.words.filter(
    (word, at) => isOption(word) && (isMade(failed.words[at + 1] ?? '') || (!at && hasModes)),
  )
  const requires = [...modes, ...edits.flatMap(startsOtherwise(edits) ? optionsGone : wordsGone), ...needy, ...handedOn]
  // A prompt is the program's own, and a watch mode or a server is one project's.
  const prompts =
    state === 'timeout' && !isCheck && (!hasUnlikeJobs(job.program) || edits.flatMap(textsOf).some(meansUnattended))
  const isAnywhere = state === 'stopped' || traits.length > 0 || prompts
  const moves = pair !== undefined && name(placeOf(pair.step)) !== place
  // `--with pyyaml` is an option of `uv run`, which `python -m pytest` has no use for.
  const handed = pair ? valuesOf(unlaunched(pair.step.command).args) : []
  const isOfLauncher = edits.flatMap(wordsAdded).some((word) => isOption(word) && !handed.includes(word))
  const changesLookup =
    (isOfLauncher && job.launch !== '') ||
    (!edits.length && state !== 'timeout') ||
    startsOtherwise(edits) ||
    variablesIn(edits).some((variable) => variable.endsWith('PATH'))
  return {
    program: job.program,
    names: job.names,
    others: convention ? undefined : othersOf({ ...attempt, state }, edits, moves),
    barred: pair?.barred,
    launch: changesLookup ? job.launch : undefined,
    place: isAnywhere ? undefined : place,
    requires,
    isOfForm: state !== 'red' && state !== 'timeout' && (isOfAnyName || requires.length > modes.length),
    state,
    isCheck,
    // A whole suite that is red says so of the files that it names.
    targets: isOfAnyTarget ? 'any' : own.every(isName) && state === 'red' ? [...own, ...files] : own,
    spared: [],
    clues: [
      ...variablesIn(edits),
      ...(lines.join().match(/\b[A-Z]+_[A-Z_]+\b/g) ?? []).slice(0, 2),
      ...(lacked.length || state === 'red' ? lacked : quotedIn(error).filter((word) => !failed.words.includes(word))),
      // A test that needs `-tags integration` says `integration`.
      ...edits.flatMap((edit) => /(?:^| )-[\w-]+[ =]([a-z][\w-]+)$/i.exec(wordsAdded(edit).join(' '))?.[1] ?? []),
    ],
    lacked: [...lacked, ...first.flatMap(({ wrote = [] }) => wrote.map(named))],
    files,
    convention,
    firstKey: first.at(-1)?.key,
    generates: first.some(({ prepares, text = '' }) => prepares && !startsService(text)),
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
  const key = programKey(project, reach.barred && reach.barred !== 'cd' ? reach.barred : runnerOf(job))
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
  const isOtherWay =
    attempt.startup ||
    attempt.waited ||
    attempt.state === 'stopped' ||
    (!failed.steps.length && /^(?:failed|broken|empty)$/.test(attempt.state) && runsTests(pair.step.command))
  const isExample =
    pair.unattended ||
    pair.barred ||
    (pair.differs && isOtherWay && !haveSameName(attempt.job, jobOf(pair.step.command)))
  if (!recovery || observation.origin || attempt.kind === 'refusal' || !(edits.length || convention || isExample))
    return undefined
  if (!convention && blamed && isCoveredBy(blamed, attempt, edits)) return undefined
  if (!convention && !isOfJob(attempt, pair.step, edits)) return undefined
  // An output that only sounds like an error is borne out by nothing less than another way to start the program.
  const isFaint =
    attempt.doubtful &&
    attempt.state !== 'timeout' &&
    !attempt.startup &&
    !saysItFailed(attempt.error) &&
    !lackedIn(attempt.lines).length
  if (isFaint && !convention && attempt.blamed === undefined && !surrounds(edits)) return undefined
  const tentative = !convention && !pair.unattended && !isClear(failed, edits, observation)
  // Another name that worked was most likely another job.
  const renames = edits.flatMap(wordsGone).some((word) => !isOption(word))
  if (tentative && (attempt.state === 'timeout' || renames)) return undefined
  const lesson = open(learned, failed, observation, lackOf(edits, pair), {
    ...reachOf(failed, parsed, edits, pair),
    tentative,
  })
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
  const targets = option || isServer(command) ? 'any' : targetsOf(failed.attempt.job, failed.folder ?? '.', parsed.name)
  const lack = option ? `with \`${option}\`` : IN_FOREGROUND
  open(learned, failed, observation, lack, { ...reach, targets, requires: option ? [option] : [] })
}
