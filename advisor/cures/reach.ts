// How far a cure reaches: from one failure and its cure, which other steps are taken to have the same fault.

import { posix } from 'node:path'
import { isName, isPathLike, operandsOf, optionsIn, targetsOf } from '../../commands/aims.js'
import { compiles } from '../../commands/checks.js'
import { turnsPagerOff } from '../../commands/hangs.js'
import { isSearchPath } from '../../commands/harmless.js'
import { picksPackage, testsPickedBy } from '../../commands/jobs.js'
import { unlaunched } from '../../commands/launchers.js'
import {
  hasUnlikeJobs,
  isForeignScript,
  isOutputOf,
  locatesToolchain,
  runsDeclaredTasks,
  startsService,
} from '../../commands/needs.js'
import { isOption, optionName, valuesOf } from '../../commands/options.js'
import { hasTrait, isInterpreter } from '../../commands/programs.js'
import { hasTag } from '../../observer/errors/index.js'
import { filesIn, lackedIn, quotedIn } from '../../observer/errors/lacks.js'
import { isTestPath } from '../../observer/weakening/test-code.js'
import { locate } from '../../toolcall/locate.js'
import { mentions } from '../lessons/mentions.js'
import { placeOf } from '../parts/context-parts.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { isAskedFor, programOf } from '../wording.js'
import { isVerbUnknown } from './attempt.js'
import type { Attempt, Edit, Failed, Reach } from './cure.js'
import { isAskedIn } from './difference.js'
import {
  addsOnly,
  firstStepOf,
  handsOn,
  hasEdit,
  onlyAdds,
  optionsGone,
  renamesValue,
  startsOtherwise,
  stopsWaiting,
  surrounds,
  textsOf,
  variablesIn,
  wordsAdded,
  wordsGone,
} from './edits.js'
import { runnerOf } from './fault.js'
import { hasStarted } from './other-targets.js'
import type { Pair } from './pair.js'

const MAX_LISTED = 12

/** Changes `red` to `broken` if no test really ran, as when a module could not be loaded. */
function stateOnceCured({ state, checks, ranTests, brief, lines, error }: Attempt): Attempt['state'] {
  const reportsFinding = lines.some((line) => hasTag(line, 'finding') && !hasTag(line, 'bare-verdict'))
  const hasRun = (!checks.length || checks.includes('tests')) && (ranTests || !brief || reportsFinding)
  // Node's runner counts a file that it could not load as a failed test.
  return state === 'red' && (!hasRun || hasTag(error, 'missing-module', 'cannot-start')) ? 'broken' : state
}

/** The cure is about how the program starts: `uv run` before it, `--app shop` before its verb, a file that it loads. */
function isOfStart({ job, lines }: Attempt, edits: Edit[]): boolean {
  const isBeforeVerb = (edit: Edit) =>
    edit.type === 'replace' && onlyAdds(edit) && [runnerOf(job), 'run'].includes(edit.from[0] ?? '')
  const madeFile = hasEdit(edits, 'first') && lackedIn(lines).some((name) => name.includes('/'))
  return surrounds(edits) || edits.some(isBeforeVerb) || madeFile
}

/** No job gets far without the toolchain, the project, its packages, or sources that compile. */
function isOfProject({ job, error, lines, state, checks }: Attempt, edits: Edit[]): boolean {
  const first = firstStepOf(edits) ?? ''
  const isLost = hasTag(error, 'no-project', 'wrong-version') || variablesIn(edits).some(locatesToolchain)
  const didNotBuild =
    state === 'broken' ||
    (state === 'failed' && checks.length > 0) ||
    checks.includes('build') ||
    checks.includes('types')
  const isOfSources = compiles(`${job.program} `) && didNotBuild && !filesIn(lines).some(isTestPath)
  // `terraform init` and `meson setup` ready all of their program's jobs, and a bare `make` stands for all targets.
  const readiesProgram = runsDeclaredTasks(job.program)
    ? first !== '' && job.names[0] === job.program
    : programOf(first) === job.program && !compiles(`${job.program} `)
  return isLost || isOfSources || readiesProgram || isOutputOf(first, 'vendor')
}

/** Which of the program's other jobs have the fault too. `moves`: the cure leads to another folder, by a `cd` or an option. */
function othersOf(attempt: Attempt, edits: Edit[], moves: boolean): Reach['others'] {
  const { job, error, lines, state } = attempt
  const hasLikeJobs = !hasUnlikeJobs(job.program)
  const adds = addsOnly(edits)
  // "Run Python through uv" holds for every script.
  const isOfInterpreter = job.script && startsOtherwise(edits) && !mentions(error, job.program)
  // So does "Always use the Gradle wrapper" for every task.
  const [, ...verbs] = job.names.join(' ').split(' ')
  const isWrapped = startsOtherwise(edits) && edits.flatMap(textsOf).some((word) => word.includes(job.program))
  const isOfProgram = isWrapped && isAskedFor(error, [job.program]) && !verbs.some((verb) => isAskedFor(error, [verb]))
  if (state === 'stopped')
    return isOfInterpreter || isOfProgram || edits.flatMap(optionsGone).length ? 'all' : undefined
  // `make test` that gave way to `just test` tells of every target that no Makefile declares.
  if (isVerbUnknown(attempt) && !hasEdit(edits, 'first') && !(hasLikeJobs && adds))
    return (startsOtherwise(edits) || moves) && hasTag(error, 'missing-script') ? 'undeclared' : undefined
  // `ruff a.py` lacked a subcommand, which its other jobs have.
  if (isVerbUnknown(attempt) && isPathLike(attempt.blamed ?? '')) return undefined
  if (edits.some(renamesValue) || (job.script && hasEdit(edits, 'reshape'))) return 'all'
  if (hasStarted(attempt) || hasTrait(job.program, 'forge')) return undefined
  // The subcommands of `manage.py` all start in the same way, and so do the scripts of a suite.
  if (hasLikeJobs && (isOfStart(attempt, edits) || isTestPath(job.script?.path ?? ''))) return 'all'
  // A package that is a project of its own says nothing of the rest.
  const isOfOnePath = operandsOf(job).some((word) => /\w/.test(word) && isPathLike(word)) && !lackedIn(lines).length
  if (moves && !filesIn(lines).length && !isOfOnePath) return 'project'
  return (adds || isOfStart(attempt, edits)) && isOfProject(attempt, edits) ? 'project' : undefined
}

/** The words without which a step has not the fault. */
function requiredWords({ attempt, words }: Failed, edits: Edit[]): string[] {
  const { named, error, blamed, isCheck, job } = attempt
  // "-race requires cgo" says nothing of a run without that option.
  const needy = hasEdit(edits, 'variable') ? named.filter((word) => isOption(word) && mentions(error, word)) : []
  // `--` goes before an option, which a step without that option has no use for.
  const handedOn = edits.filter(handsOn).flatMap(textsOf).slice(1).filter(isOption)
  const isKept = blamed !== undefined && addsOnly(edits) && !hasEdit(edits, 'first') && !isPathLike(blamed)
  // A package that was not found says nothing of another. A filter that was turned down does: `-Dtest=Cart`.
  const unfound = job.words.filter((word) => isKept && (isCheck ? word.endsWith(`=${blamed}`) : word === blamed))
  // "No tests were executed! Set -DfailIfNoTests=false" is about runs with a filter.
  const isAsked = attempt.state === 'empty' && addsOnly(edits) && isAskedIn(attempt, edits.flatMap(wordsAdded))
  const filters = job.words.filter((word) => isAsked && testsPickedBy(job.program, optionName(word)))
  // "No library targets found in package `cli`" says nothing of `-p core --lib`.
  const isPicked = (word: string, at: number) => picksPackage(job.program, words[at - 1] ?? '') && mentions(error, word)
  const packages = edits.flatMap(optionsGone).length ? words.filter(isPicked) : []
  return [
    ...packages,
    ...filters,
    ...edits.flatMap(startsOtherwise(edits) ? optionsGone : wordsGone),
    ...needy,
    ...handedOn,
    ...unfound,
  ]
}

/** Options that make a job of their own: `php -S`, `git rebase -i`, and the `-cp out` that needs `javac -d out`. */
function modesOf({ attempt: { job, state }, words }: Failed, edits: Edit[]): string[] {
  const waitsForEditor =
    state === 'timeout' && hasTrait(job.program, 'forge') && !edits.flatMap(textsOf).some(turnsPagerOff)
  const leadsMode = waitsForEditor || (isInterpreter(job.program) && job.names[0] === job.program)
  const made = firstStepOf(edits)?.split(' ') ?? []
  return words.filter((word, at) => isOption(word) && (made.includes(words[at + 1] ?? '') || (!at && leadsMode)))
}

/** Whether it hangs whatever it is aimed at. `cargo run --bin api` is a server, which says nothing of `--bin report`. */
function alwaysHangs({ job, waited, isCheck }: Attempt, edits: Edit[]): boolean {
  const picksProgram =
    !isCheck && operandsOf(job).length > 0 && hasUnlikeJobs(job.program) && job.names[0]?.endsWith(' run')
  return (
    !picksProgram &&
    ((waited && !(isCheck && addsOnly(edits))) || stopsWaiting(edits) || (!isCheck && edits.every(onlyAdds)))
  )
}

/** Whether other options may make it another job, as `-l` does for `unzip`. A check does the same job with any. */
const hasModes = ({ job, state, isCheck }: Attempt, edits: Edit[]): boolean =>
  job.names[0] === job.program &&
  !isCheck &&
  state !== 'stopped' &&
  addsOnly(edits) &&
  !surrounds(edits) &&
  !hasEdit(edits, 'first', 'parameter')

/** A hook and a prompt are met in any folder. A watch mode or a server is one project's. */
function isAnywhere({ job, state, traits, isCheck, blamed }: Attempt, edits: Edit[]): boolean {
  const saysNotToWait = stopsWaiting(edits) && !hasEdit(edits, 'parameter')
  const prompts =
    state === 'timeout' && !isCheck && (saysNotToWait || blamed !== undefined || !hasUnlikeJobs(job.program))
  return state === 'stopped' || traits.length > 0 || prompts || edits.some((edit) => 'after' in edit)
}

/** Whether the cure changes where programs and modules are found, which a step with another launcher has done too. */
function changesLookup({ job, state, kind }: Attempt, edits: Edit[], pair?: Pair): boolean {
  if (!edits.length) return state !== 'timeout'
  // `uv run pytest` does not miss `.venv/bin/pytest`.
  if (kind.startsWith('missing-') && job.launch.includes('/')) return true
  // `--with pyyaml` is an option of `uv run`, which `python -m pytest` has no use for.
  const handed = pair ? valuesOf(unlaunched(pair.step.command).args) : []
  const isOfLauncher = edits.flatMap(wordsAdded).some((word) => isOption(word) && !handed.includes(word))
  const setsPath = variablesIn(edits).some(isSearchPath)
  return (isOfLauncher && job.launch !== '') || startsOtherwise(edits) || setsPath
}

/** What a file would name if it needed the cure too: a variable, what was not found, or else what the error quotes. */
function cluesFrom({ attempt, words }: Failed, edits: Edit[], lacked: string[]): string[] {
  const { job, lines, error, state } = attempt
  const quoted = lacked.length || state === 'red' ? [] : quotedIn(error).filter((word) => !words.includes(word))
  // A test that needs `-tags integration` says `integration`.
  const values = edits.flatMap(
    (edit) => /(?:^| )-[\w-]+[ =]([a-z][\w-]+)$/i.exec(wordsAdded(edit).join(' '))?.[1] ?? [],
  )
  const variables = [...variablesIn(edits), ...(lines.join().match(/\b[A-Z]+_[A-Z_]+\b/g) ?? []).slice(0, 2)]
  // `django.core.exceptions.ImproperlyConfigured` is met by what imports `django`.
  const library = /\b([a-z]\w+)\.[a-z_.]+\.[A-Z]\w+: /.exec(lines.join())?.slice(1) ?? []
  const kind = isForeignScript(job) && !lacked.length && startsOtherwise(edits) ? [posix.extname(job.program)] : []
  return [...kind, ...variables, ...library, ...lacked, ...quoted.slice(0, 1), ...values]
}

export function reachOf(failure: Failed, { name }: ParsedCall, edits: Edit[], pair?: Pair): Reach {
  const attempt = { ...failure.attempt, state: stateOnceCured(failure.attempt) }
  const failed = { ...failure, attempt }
  const { job, state, lines, error, place, traits, isCheck, brief, startup } = attempt
  const { convention, first = [] } = pair ?? {}
  const { folder = '.' } = failed
  const named = (path: string) => (path.startsWith('/') ? name(path) : path)
  const files = filesIn(lines).map((file) => name(locate(file, folder)))
  const own = targetsOf(job, folder, name)
  const unfound = lackedIn([error, ...lines]).map(named)
  // "Failed to load a_test.dart" only leads up to what that file lacked.
  const lacked = unfound.filter((one, at) => at === unfound.length - 1 || !(own.includes(one) || isTestPath(one)))
  const required = requiredWords(failed, edits)
  // An error that names no operand or file holds for any target. "No tests found" is the exception.
  const speaksOfTarget =
    operandsOf(job).some((word) => isAskedFor(error, [word])) || files.some((file) => own.includes(file))
  const isOfAnyName = !speaksOfTarget && state !== 'empty' && !hasEdit(edits, 'first') && (brief || startup)
  const isOfAnyTarget =
    state === 'stopped' || pair?.style || traits.length > 0 || (state === 'timeout' && alwaysHangs(attempt, edits))
  // A whole suite that is red says so of the files that it names.
  const targets = own.every(isName) && state === 'red' ? [...own, ...files] : own
  const moves = pair !== undefined && name(placeOf(pair.step)) !== place
  const others = convention ? undefined : othersOf(attempt, edits, moves)
  // No setting makes up for a manifest.
  const setsUp = moves
    ? others !== 'project'
    : startsOtherwise(edits) || addsOnly(edits) || hasTag(error, 'missing-module')
  return {
    program: job.program,
    names: job.names,
    others,
    style: pair?.style,
    launch: changesLookup(attempt, edits, pair) ? job.launch : undefined,
    place: isAnywhere(attempt, edits) ? undefined : place,
    requires: [...modesOf(failed, edits), ...required],
    options: hasModes(attempt, edits) ? optionsIn(job) : undefined,
    settings: setsUp ? attempt.settings : undefined,
    isOfForm: (!hasStarted(attempt) && (isOfAnyName || required.length > 0)) || edits.some(handsOn),
    state,
    isCheck,
    targets: isOfAnyTarget ? 'any' : targets,
    spared: [],
    clues: cluesFrom(failed, edits, lacked),
    lacked: [...lacked, ...first.flatMap(({ wrote = [] }) => wrote.map(named))],
    files,
    clashes: lines.some((line) => hasTag(line, 'clash')),
    convention,
    firstKey: first.at(-1)?.key,
    formats: first.some(({ formats }) => formats),
    generates: first.some(({ prepares, text = '' }) => prepares && !startsService(text)),
  }
}

/** A second failure with the same cure widens what the first one showed. */
export function widened(known: Reach | undefined, now: Reach): Reach {
  if (!known) return now
  const both = (old: string[], added: string[]) => [...new Set([...old, ...added])].slice(-MAX_LISTED)
  const targets = known.targets === 'any' || now.targets === 'any' ? 'any' : both(known.targets, now.targets)
  const [clues, files] = [both(known.clues, now.clues), both(known.files, now.files)]
  const spared = known.spared.filter((one) => !targets.includes(one))
  return { ...now, targets, clues, files, spared, lasts: known.lasts }
}
