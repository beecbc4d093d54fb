// Works out which lines of a call's output belong to which of its checks, and reads each check's result.
import { type Check, checkMeantBy, checksRunBy, isTool, runsTests } from '../../commands/checks.js'
import { unlaunched } from '../../commands/launchers.js'
import { commandsOf } from '../../commands/parse.js'
import { hasTrait, onlyViews } from '../../commands/programs.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import type { StepCheck } from '../../toolcall/check.js'
import { type FinishedCall, type FinishedStep, finishedSteps } from '../steps/index.js'
import { echoedText } from '../steps/printed.js'
import { brokenRules, failingTests } from './names.js'
import type { Sign } from './shape.js'
import { countsFaults, shownOf } from './shown.js'
import { checkLines, signsIn } from './signs.js'
import { type Evidence, stateOf } from './state.js'

interface Run extends Pick<Evidence, 'status' | 'shown' | 'countsFaults'> {
  check: Check
  step: ShellCommand
  /** The lines between the `echo` before it and the one after it. */
  from: number
  to: number
}

const MAX_CHECKS = 20
const ANNOUNCES_FAILURE = /^(?:g?make|just|task|mise|turbo|rake)\b/
const MAY_HOLD_SUMMARY =
  /\d (?:tests? )?(?:passed|passing|failed|failing|failures?)\b|^\d+ tests? complete|\bPassed:?\s+\d|^Ran \d+ tests?|^[#ℹ] pass \d|^(?:not )?ok \d|\[ (?:FAIL \d| PASSED )|Tests run: \d|^OK \(\d|All tests passed/m

const WRONG_USE = /^error: (?:unrecognized|no such|unknown) (?:sub)?command|\*\*\* No rule to make target/m
const COMPILING = /^(?:g?cc|[gc]\+\+|clang\S*) .*-[co] |^\S+:\d+:\d+: (?:fatal )?error: /m

const isOfTests = ({ means }: Sign) => /test|limit|cannot-load/.test(means)
const isSummary = ({ means }: Sign) => /^tests-|^no-tests/.test(means)
const isFault = ({ means }: Sign) => means === 'fault' || means === 'faults'

/** npm announces a script: "> shop@1.0.0 lint". */
const BANNER = /^> \S+@\S* (\S+)/

/** Where in the output each `echo` or script of the line starts, by its step. */
function landmarks(steps: ShellCommand[], lines: string[]): Map<number, number> {
  const found = new Map<number, number>()
  let next = 0
  for (const [index, step] of steps.entries()) {
    const [text = '', ...variable] =
      checkLines(hasTrait(step.program, 'printsWords') ? echoedText(step) : '')[0]?.split('$') ?? []
    const isEcho = (line: string) => (variable.length ? line.startsWith(text) : line === text)
    const isBanner = (line: string) => step.args.some(({ value }) => value === BANNER.exec(line)?.[1])
    const isEchoed = text.length >= 3 && steps[index + 1]?.joiner !== '|'
    if (!isEchoed && !hasTrait(step.program, 'nodePackages')) continue
    const line = lines.findIndex((one, at) => at >= next && (isEchoed ? isEcho(one) : isBanner(one)))
    if (line < 0) continue
    found.set(index, line)
    next = line + 1
  }
  return found
}

/** Checks that follow each other, as before and after a fix, end with a summary each. */
function splitAtSummaries(runs: Run[], signs: Sign[]): void {
  const summaries = signs.filter((sign) => isSummary(sign) || sign.means === 'clean' || sign.means === 'faults')
  // "Test Files 1 passed" and "Tests 3 passed" are one summary.
  const ends = summaries.filter((sign, index) => {
    const next = summaries[index + 1]
    return !next || next.line - sign.line > 2 || !isSummary(sign) || !isSummary(next)
  })
  const fits = (cuts: Sign[]) =>
    cuts.length === runs.length &&
    cuts.every((cut, index) =>
      [isSummary(cut) ? 'tests' : cut.kind, 'mixed'].some((kind) =>
        kind ? kind === runs[index]?.check.kind : runs[index]?.check.kind !== 'tests',
      ),
    )
  const cuts = [summaries, ends].find(fits)
  for (const [index, run] of runs.entries()) {
    const [before, own] = [cuts?.[index - 1], cuts?.[index]]
    // A task runner reports the failure after the summary.
    const after = ({ line }: Sign) =>
      (signs.find((sign) => sign.line === line + 1 && sign.means === 'gave-up')?.line ?? line) + 1
    if (before) run.from = after(before)
    if (own && index < runs.length - 1) run.to = after(own)
  }
}

/** Which of the runs that share some lines may have printed this sign. */
function ownersOf(sign: Sign, runs: Run[]): Run[] {
  if (runs.length < 2) return runs
  const ofKind = (among: Run[], ...kinds: unknown[]) => among.filter(({ check }) => kinds.includes(check.kind))
  const first = (...lists: Run[][]) => lists.find((list) => list.length) ?? []
  const isGood = /passed|skipped|ended|clean|warning|no-tests/.test(sign.means)
  const open = isGood ? runs : runs.filter(({ status }) => status !== 'passed')
  if (isOfTests(sign)) return ofKind(first(ofKind(open, 'tests', 'mixed'), runs), 'tests', 'mixed')
  if (!isFault(sign) && !/clean|warning|code|checked/.test(sign.means)) return open
  const alike = sign.kind === 'types' ? ['build', 'mixed'] : sign.kind ? ['mixed'] : ['lint', 'types', 'build', 'mixed']
  return first(ofKind(open, sign.kind), ofKind(open, ...alike), isGood ? [] : open)
}

function kindOf({ kind, name }: Check, signs: Sign[]): StepCheck['kind'] {
  if (kind !== 'mixed') return kind === 'tests' ? 'test' : kind
  // `make check` that stopped at its linter is a red lint.
  const fault = signs.findLast((sign) => isFault(sign) && sign.kind) ?? signs.findLast(isFault)
  const tests = signs.findLast((sign) => isSummary(sign) || /^test-failed|cannot-load/.test(sign.means))
  if (tests && !(fault?.kind && fault.line > tests.line)) return 'test'
  const told = fault ?? signs.find(({ means }) => /clean|warning|all-skipped/.test(means))
  // With nothing to go by, `pre-commit run` lints and `make check` tests.
  return told?.kind ?? (told || isTool(name) ? 'lint' : 'test')
}

function resultOf(run: Run, signs: Sign[], lines: string[]): Omit<StepCheck, 'step'> {
  const { check, status, shown } = run
  // A build that runs the tests, as `mvn package` does, fails with them.
  const kind =
    check.kind === 'build' && signs.some(({ means }) => means === 'tests-failed') ? 'test' : kindOf(check, signs)
  const state = stateOf({
    kind,
    signs,
    lines,
    status,
    shown,
    isRunner: isTool(check.name),
    announcesFailure: ANNOUNCES_FAILURE.test(check.name),
    countsFaults: run.countsFaults,
    picksByName: run.step.text.includes('--test-name-pattern'),
  })
  const isUnseen = state === 'unknown' && (run.shown === 'none' || (kind === 'test' && run.shown === 'start'))
  const passes = state === 'green' ? signs.reduce((sum, { passed = 0 }) => sum + passed, 0) : 0
  if (state !== 'red')
    return {
      kind,
      state,
      failing: [],
      name: check.name,
      ...(passes > 0 && { passes }),
      ...(isUnseen && { unseen: true }),
    }
  const failures = Math.max(
    0,
    ...signs.filter((sign) => isOfTests(sign) === (kind === 'test')).map(({ count }) => count ?? 0),
  )
  const found = kind === 'test' ? { failing: failingTests(signs) } : brokenRules(signs)
  const testsPassed =
    kind === 'test' &&
    signs.some(({ means }) => means === 'tests-passed') &&
    !signs.some(({ means }) => /failed|cannot-load/.test(means))
  return {
    kind,
    state,
    ...found,
    name: check.name,
    ...(failures > 0 && { failures }),
    ...(testsPassed && { failures: 0, failing: [] }),
  }
}

/** A program that nothing marks as a check is one if it prints a test run's summary: `./go.sh`, `docker compose run app`. */
function unnamedRunner(steps: ShellCommand[], output: string): [ShellCommand, Check][] {
  const workers = steps.filter((step) => !onlyViews(step) && step.joiner !== '|')
  const [step] = workers
  const showsFiles = steps.some(
    (one) => one.joiner !== '|' && /^(cat|tail|head|grep|rg|sed|git|gh|curl)$/.test(one.program),
  )
  if (!step || workers.length > 1 || showsFiles || valuesShowLogs(step)) return []
  const { program } = unlaunched(step)
  const meant = checkMeantBy(step)
  if (meant && WRONG_USE.test(output)) return [[step, meant]]
  if (MAY_HOLD_SUMMARY.test(output)) return [[step, { kind: 'tests', name: program, only: [] }]]
  return meant?.kind === 'build' && COMPILING.test(output) ? [[step, meant]] : []
}

/** In `make tests && ./tests`, the target is a program, and may well be up to date. */
const runsWhatMakeBuilt = (steps: ShellCommand[]): boolean =>
  steps.some(
    (step, at) => /^g?make$/.test(steps[at - 1]?.program ?? '') && (step.path.includes('/') || runsTests(step)),
  )

const valuesShowLogs = ({ args }: ShellCommand) => args.some(({ value }) => /^logs?$|\.(log|txt|jsonl?)$/.test(value))

const statusOf = (step?: FinishedStep): Run['status'] => (step?.status === 'ok' ? 'passed' : (step?.status ?? 'hidden'))

/** The checks that a command line reached, in order. It has not `ended` if it timed out or went on in the background. */
export function readChecks(call: FinishedCall, ended: boolean): StepCheck[] {
  const { output = '' } = call
  const commands = commandsOf(call)
  const steps = commands.filter((step) => !step.substitutedInto)
  const named = steps.flatMap((step) => checksRunBy(step).map((check): [ShellCommand, Check] => [step, check]))
  const found = named.length ? named.slice(-MAX_CHECKS) : unnamedRunner(steps, output)
  if (!found.length) return []

  const lines = checkLines(output)
  const marks = landmarks(steps, lines)
  const echoed = new Set(marks.values())
  const isBuilt = ({ means, line }: Sign) =>
    means === 'no-tests' && /^g?make: /.test(lines[line] ?? '') && runsWhatMakeBuilt(steps)
  const signs = signsIn(lines).filter((sign) => !echoed.has(sign.line) && !isBuilt(sign))
  if (!named.length && found[0]?.[1].kind === 'tests' && !signs.some(isSummary) && !WRONG_USE.test(output)) return []
  // Not every agent puts the status of a failed line in its output.
  const lacksStatus = call.outcome === 'FAILURE' && call.exit_code !== 0 && !/^\s*Exit code/.test(output)
  const ends = finishedSteps(lacksStatus ? { ...call, output: `Exit code 1\n${output}` } : call)
  const finished = (step: ShellCommand) => ends[commands.indexOf(step)]
  const reached = found.filter(([step]) => finished(step)?.outcome !== 'not-reached')
  const runs = reached.map(([step, check]): Run => {
    const at = steps.indexOf(step)
    // In `make test > log; echo done; cat log`, the check's lines come after the `echo`.
    const isLogged = step.redirects.some(({ operator }) => /^&?>[>|]?$/.test(operator))
    return {
      check,
      step,
      status: ended ? statusOf(finished(step)) : 'hidden',
      shown: ended ? shownOf(step, steps, output) : 'start',
      countsFaults: countsFaults(step, steps),
      from: ([...marks].findLast(([index]) => index <= at)?.[1] ?? -1) + 1,
      to: (isLogged ? undefined : [...marks].find(([index]) => index > at)?.[1]) ?? lines.length,
    }
  })
  const within = (run: Run, line: number) => line >= run.from && line < run.to
  const visible = runs.filter(({ shown }) => shown !== 'none')
  const groups = visible.map((run) => visible.filter(({ from, to }) => from === run.from && to === run.to))
  for (const [index, group] of groups.entries()) {
    const [first, second] = group
    if (first && second && first === visible[index])
      splitAtSummaries(
        group,
        signs.filter(({ line }) => within(first, line)),
      )
  }
  // In `tsc && npm test`, a sign that the tests ran shows that tsc passed.
  for (const [index, run] of runs.entries()) {
    const next = runs[index + 1]
    const between = next && steps.slice(steps.indexOf(run.step) + 1, steps.indexOf(next.step) + 1)
    if (!next || !between?.length || !between.every(({ joiner }) => joiner === '&&')) continue
    const isTestsAlone = next.check.kind === 'tests' && !/tests|mixed|build/.test(run.check.kind)
    const gaveUp = `script "${next.check.name.replace(/.* /, '')}" exited`
    if (
      (isTestsAlone && signs.some(isSummary) && runs.length === 2) ||
      (next.check.name !== run.check.name && output.includes(gaveUp))
    )
      run.status = 'passed'
  }
  const owners = signs.map((sign) =>
    ownersOf(
      sign,
      runs.filter((run) => within(run, sign.line) && run.shown !== 'none'),
    ),
  )

  const results: StepCheck[] = []
  let stopped: Run | undefined
  for (const run of runs) {
    const own = signs.filter((_, index) => owners[index]?.includes(run))
    const isOnlyIts = (sign: Sign) => owners[signs.indexOf(sign)]?.length === 1
    const chained = stopped && steps.slice(steps.indexOf(stopped.step) + 1, steps.indexOf(run.step) + 1)
    if (chained?.every(({ joiner }) => joiner === '&&' || joiner === '|') && !own.some(isOnlyIts)) {
      const last = results.at(-1)
      const shared = own.some((sign) => isFault(sign) || sign.means === 'tests-failed')
      if (!last || !shared || stopped?.status === 'failed') continue
    }
    const text = lines.filter((_, line) => within(run, line) && !echoed.has(line))
    const result = resultOf(run, own, run.shown === 'none' ? [] : text)
    const bad = own.filter((sign) => isFault(sign) || /failed|gave-up|cannot/.test(sign.means))
    const sharing = bad.length ? Math.min(...bad.map((sign) => owners[signs.indexOf(sign)]?.length ?? 1)) : 1
    const isBad = result.state === 'red' || result.state === 'broken'
    if (!ended && !isBad) Object.assign(result, { state: 'unknown', unseen: true })
    results.push({ ...result, step: commands.indexOf(run.step), ...(isBad && sharing > 1 && { among: sharing }) })
    if (isBad && run.status !== 'hidden' && run.status !== 'passed') stopped = run
  }
  return results
}
