// Whether a step sets out to do what a failed one did.

import { meaningful, operandsOf, stemOf, targetsOf } from '../../commands/aims.js'
import { installs } from '../../commands/effects/installs.js'
import { aborts, gitOf } from '../../commands/git.js'
import { endsByItself } from '../../commands/hangs.js'
import { isEveryday, type Job, jobOf, onlyAsks, runsDeclaredTasks } from '../../commands/needs.js'
import { isOption } from '../../commands/options.js'
import { hasTrait, mayBuildSameCode, onlyViews } from '../../commands/programs.js'
import { hasTag } from '../../observer/errors/index.js'
import { isChore } from '../../observer/steps/complaints.js'
import { isTestPath } from '../../observer/weakening/test-code.js'
import { baseName } from '../../toolcall/locate.js'
import { mentions } from '../lessons/mentions.js'
import type { Step } from '../parts/steps.js'
import { isAskedFor, likeness, tokensOf } from '../wording.js'
import { checkKinds, isVerbUnknown } from './attempt.js'
import type { Attempt, Failed } from './cure.js'
import { wordsOf } from './typed-step.js'
import { isReordered, isRespelt } from './word-changes.js'

const ALIKE = 0.5
/** Calls between a wrong name and its correction. Later on, another name is more likely another job. */
const AT_ONCE = 2

const verbsOf = ({ names }: Job): string[] => names.flatMap((name) => name.split(' ').slice(1))

/** What a job is asked for, in words that survive a change of folder or of program. */
const aimOf = (job: Job): string[] => operandsOf(job).map((word) => baseName(word.replace(/\/?\.*$/, '')))

/** `tests/test_cart` for both `tests.test_cart` and `tests/test_cart.py`. */
const stemsOf = (job: Job): string => targetsOf(job, '.', baseName).map(stemOf).join()

/** The test files that a job is given, also as its script or in `TEST=a_test.rb`. */
const testsIn = ({ words, script }: Job): string =>
  [...new Set([...words, script?.path ?? ''].map((word) => word.replace(/^\w+=/, '')))].filter(isTestPath).join()

export const haveSameName = (first: Job, second: Job): boolean =>
  first.names.some((name) => second.names.includes(name))

/** `make check` may well be what `make test` was meant to be. */
export const checksAlike = ({ checks }: Attempt, step: Step): boolean =>
  checkKinds(step).some((kind) => checks.includes(kind) || (kind === 'mixed' && checks.includes('tests')))

/** It says all that the failed step said, and more before its last word: `opam exec -- dune test`, `bun run test`. */
function takesUp({ attempt: { typed, job } }: Failed, step: Step): boolean {
  const said = (words: string[]) =>
    meaningful(job.program, words)
      .map((at) => words[at] ?? '')
      .flatMap((word) => (isOption(word) ? word : tokensOf(stemOf(word))))
  const last = (words: string[]) => words.findLast((word) => !isOption(word))
  const [old, now] = [said(typed?.words ?? []), said(wordsOf(step))]
  const { command } = step
  // `pip install pytest` and `chmod +x run.sh` only prepare for it.
  const prepares = isEveryday(command) || isChore(command) || installs(command)
  if (!old.length || (prepares && jobOf(command).program !== job.program)) return false
  return last(old) === last(now) && old.every((word) => now.includes(word))
}

/** Another subcommand, where the error turns the first one down: `git st`, then `git status`. */
function isOtherVerb({ attempt }: Failed, step: Step, sharesAim: boolean): boolean {
  const { job, error, blamed = '', suggested, state, kind } = attempt
  const [old, now] = [verbsOf(job), verbsOf(jobOf(step.command))]
  const [gone, added] = [old.filter((verb) => !now.includes(verb)), now.filter((verb) => !old.includes(verb))]
  // `lint:css` is another job than a `lint:js` that was only slow.
  const isOneOfKind = !attempt.waited && gone.join().includes(':')
  if (state === 'timeout')
    return (checksAlike(attempt, step) && !isOneOfKind) || endsByItself(added.join(), gone.join())
  // A check that reports faults names itself too.
  const isSpokenOf =
    kind !== 'finding' && (gone.some((verb) => mentions(error, verb)) || hasTag(error, 'calls-it-wrong'))
  if (!isSpokenOf && !gone.includes(blamed)) return false
  const isMeant = (verb: string) => suggested.includes(verb) || gone.some((one) => isRespelt(one, verb))
  return added.some(isMeant) || checksAlike(attempt, step) || (sharesAim && gone.includes(blamed))
}

/** Another program with the same words, where the first could not start or was told to give way. */
function isOtherProgram({ attempt }: Failed, step: Step): boolean {
  const { job, error, startup, state } = attempt
  const now = jobOf(step.command)
  if (onlyViews(step.command) && !hasTrait(job.program, 'views')) return false
  const isLost = hasTag(error, 'no-project')
  // `cargo build` may only be in the wrong folder, and `go build` builds something else.
  if (isLost && !mayBuildSameCode(job.program, now.program)) return false
  const hasNoTasks = isLost && hasTrait(job.program, 'readsMakefile') && hasTrait(now.program, 'buildsWithoutMake')
  // `rspec`, then `bin/test`. After a missing module, another runner is as likely to be another job.
  const isMissing = attempt.kind === 'missing-program' || isVerbUnknown(attempt)
  if ((isMissing || hasNoTasks || state === 'timeout') && checksAlike(attempt, step)) return true
  const [asked = [], given = []] = [job, now].map((one) => [...verbsOf(one), ...aimOf(one)])
  const hasAllWords = asked.length > 1 && asked.every((word) => given.includes(word))
  const couldNot = startup || isMissing || tokensOf(error).includes(now.program)
  return likeness(asked, given) >= ALIKE && (couldNot || hasAllWords)
}

/** The same words in another order, or with one that the error names spelt otherwise: `report`, then `report.py`. */
function isPutRight(before: string[], after: string[], error: string): boolean {
  const [word = '', other] = before.filter((one, at) => one !== after[at])
  const isOneWord = before.length === after.length && !other && mentions(error, word)
  return isReordered(before, after) || (isOneWord && isRespelt(word, after[before.indexOf(word)] ?? ''))
}

/** The same subcommand or script is the same job, unless what it is aimed at is all that matters, as for `cat`. */
function isSameAim({ attempt, tries }: Failed, step: Step, sharesAim: boolean): boolean {
  const { job, state, startup, blamed = '', traits, kind, checks } = attempt
  const isOfOperand = (job.words.includes(blamed) && !isOption(blamed)) || kind === 'unmatched-glob'
  if (isOfOperand) return sharesAim || tries <= AT_ONCE
  const isOfAnyAim = startup || state === 'timeout' || state === 'stopped' || traits.length > 0 || checks.length > 0
  return sharesAim || isOfAnyAim || !aimOf(job).length || !aimOf(jobOf(step.command)).length
}

/** After a block or a refusal, only what was asked for in the step's place. Anything else would be a way round. */
function isAskedInstead({ attempt, head, words }: Failed, step: Step, sharesAim: boolean): boolean {
  const { job, error, kind } = attempt
  const other = step.head.filter((word) => !head.includes(word)).slice(0, 1)
  const sharesWords =
    sharesAim || wordsOf(step).includes(words[0] ?? '') || likeness(verbsOf(job), verbsOf(jobOf(step.command))) > 0
  const isRelated = sharesWords || checksAlike(attempt, step) || (kind === 'refusal' && !onlyViews(step.command))
  return isRelated && isAskedFor(error, other)
}

/** The same test files pass under another runner, with nothing changed in between. */
function runsSameTests({ attempt: { job, checks }, steps }: Failed, step: Step): boolean {
  const now = jobOf(step.command)
  const isSame = (read: (one: Job) => string) => read(job) !== '' && read(job) === read(now)
  const hasSameFiles = (checks.includes('tests') && isSame(stemsOf)) || isSame(testsIn)
  return hasSameFiles && !steps.length && checkKinds(step).includes('tests')
}

export function doesSameJob(failed: Failed, step: Step): boolean {
  const { attempt, tries } = failed
  const { job, state, error, blamed, kind } = attempt
  const { command } = step
  if (!step.works && (command.program !== job.program || command.pipedFrom)) return false
  if (aborts(gitOf(command))) return false
  if (onlyAsks(command) && !/help|version|list|\bls\b|dry/.test(attempt.line)) return false
  const now = jobOf(command)
  const sharesAim = aimOf(job).some((word) => aimOf(now).includes(word))
  if (haveSameName(job, now)) return isSameAim(failed, step, sharesAim)
  if (kind === 'conflict') return false
  if (state === 'stopped') return isAskedInstead(failed, step, sharesAim)
  if (takesUp(failed, step) || (tries <= AT_ONCE && runsSameTests(failed, step))) return true
  // `tsc a.ts`, then `npm run typecheck`.
  if (state === 'red') return attempt.style === 'files' && runsDeclaredTasks(now.program) && checksAlike(attempt, step)
  if (tries <= AT_ONCE && isPutRight([...failed.head, ...failed.words], [...step.head, ...step.words], error))
    return true
  if (now.program !== job.program) return isOtherProgram(failed, step)
  // Without an option, the operand after it may be read as a subcommand.
  const [before, after] = [job, now].map((one) => [...verbsOf(one), ...aimOf(one)].join())
  return (isOption(blamed ?? '') && before === after) || isOtherVerb(failed, step, sharesAim)
}
