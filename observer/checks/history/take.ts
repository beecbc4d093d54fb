// What each project's checks have done over time: red and flaky tests, broken lint rules, and the time that runs took.
import { readCall } from '../../../commands/call.js'
import { type CheckScope, covers, scopeOf } from '../../../commands/check-scope.js'
import { isDisposable } from '../../../commands/disposable.js'
import { commandsOf } from '../../../commands/parse.js'
import { isInside, placesOf } from '../../../commands/places.js'
import type { Projection } from '../../../store/projection.js'
import { detached, fingerprint, remember } from '../../../toolcall/bounded.js'
import type { StepCheck } from '../../../toolcall/check.js'
import type { Observation } from '../../../toolcall/observation.js'
import { commandOf, isEdit } from '../../../toolcall/parameters.js'
import { checksIn, mayHaveRun } from '../index.js'
import { isSameTest, shortName } from '../names.js'
import { workOf } from '../work.js'
import { type CheckHistory, NO_TIME, type ProjectChecks, type QuietRun, type TestRecord } from './state.js'

const KEPT = {
  projects: 200,
  tests: 300,
  rules: 100,
  days: 400,
  sessions: 100,
  sightings: 4,
  quiet: 6,
  ruleSessions: 50,
}
/** After a longer pause the person may have changed something. */
const MAX_FLIP_GAP_MS = 180_000
/** When more tests than this fail or pass at once, the cause lies outside them. */
const MAX_FLIPPING = 3
/** Linters report these too, but they are no rule that could be kept in mind. */
const NO_RULE = /^(?:typecheck|E0\d{3}|E999|TS\d+|invalid-syntax|parse|format|no-commit-to-branch)$/

/** A test's record, under whichever of its names came first. */
export const recordOf = ({ tests }: ProjectChecks, name: string): [string, TestRecord] | undefined => {
  const own = tests.get(name)
  const short = shortName(name)
  return own ? [name, own] : [...tests].find(([known]) => known.includes(short) && isSameTest(known, name))
}

function changesFiles(call: Observation): boolean {
  if (isEdit(call) && call.outcome !== 'SUCCESS') return false
  const { accesses, places } = readCall(call)
  return accesses.some(
    ({ kind, path }) =>
      kind !== 'read' && isInside(path, places.root) && !isDisposable(path.slice(places.root.length + 1)),
  )
}

/** Worktrees and clones share a history, so a folder counts from its repository. */
function scopeIn(call: Observation, check: StepCheck): CheckScope | undefined {
  const step = commandsOf(call)[check.step]
  const places = placesOf(call, {})
  const scope = step && scopeOf(check, step, places)
  return (
    scope && {
      ...scope,
      folder: isInside(scope.folder, places.root) ? scope.folder.slice(places.root.length) || '/' : '/',
    }
  )
}

/**
 * Whether a run may have included a test.
 * In doubt it did, so that a test which has passed since is not called red.
 */
function mayInclude(run: CheckScope, name: string, { scope }: TestRecord): boolean {
  if (!isInside(scope.folder, run.folder) && !isInside(run.folder, scope.folder)) return false
  const named = [name, ...scope.only].join(' ').toLowerCase()
  const isNamed = (word: string) =>
    word
      .toLowerCase()
      .split(/[|/]|::/)
      .some((part) => part.length > 3 && !/^tests?$/.test(part) && named.includes(part))
  // A name such as `TestTotal` does not say which file or package it is in.
  const mayHoldIt = !/\.\w+(?:::| >|$)/.test(name) && run.only.every((word) => /[./]/.test(word))
  return !run.only.length || mayHoldIt || covers(run, scope) || run.only.some(isNamed)
}

function takeTests(project: ProjectChecks, call: Observation, check: StepCheck, session: string): void {
  const listsAll = check.state === 'red' && check.failing.length >= (check.failures ?? Number.POSITIVE_INFINITY)
  const scope = (check.failing.length || project.tests.size) && scopeIn(call, check)
  if (!scope) return
  const failed = new Set<TestRecord>()
  for (const stated of check.failing) {
    const [name, test] = recordOf(project, stated) ?? [stated, { scope, sightings: [], sessions: 0, flips: 0 }]
    const { id, timestamp } = call
    const seen = test.sightings.find((one) => one.session === session)
    if (seen) seen.last = timestamp
    else {
      test.sightings.push({ session, id, beforeEdits: !project.edited.has(session), first: timestamp, last: timestamp })
      test.sessions++
      if (test.sightings.length > KEPT.sightings) test.sightings.splice(1, 1)
    }
    test.scope = detached(scope)
    failed.add(remember(project.tests, name, test, KEPT.tests))
  }
  if (check.state !== 'green' && !listsAll) return
  for (const [name, test] of project.tests) {
    if (failed.has(test) || !test.sightings.length || !mayInclude(scope, name, test)) continue
    if (test.flips) Object.assign(test, { sightings: [], sessions: 0 })
    else project.tests.delete(name)
  }
}

/** The tests whose result differs between two runs on the same files. */
function flippedBetween(before: QuietRun, now: QuietRun, only: string[]): string[] {
  if (before.work === now.work) return now.isGreen ? before.failing : before.isGreen ? now.failing : []
  // A different command counts only if it names the test, and only with the same variables, since new ones may be the cure.
  if (!now.isGreen || before.setting !== now.setting) return []
  return before.failing.filter((name) => only.some((word) => word.includes(shortName(name))))
}

function takeFlips(project: ProjectChecks, call: Observation, now: QuietRun, check: StepCheck): void {
  const began = Date.parse(call.timestamp) - (call.duration_ms ?? 0)
  const earlier = project.quiet.filter(
    ({ session, at }) => session === now.session && began - Date.parse(at) <= MAX_FLIP_GAP_MS,
  )
  const scope = [now, ...earlier].some(({ failing }) => failing.length) && scopeIn(call, check)
  if (!scope) return
  const counted = new Set<string>()
  for (const before of earlier.toReversed()) {
    const flipped = flippedBetween(before, now, scope.only)
    for (const stated of Math.max(before.failing.length, flipped.length) > MAX_FLIPPING ? [] : flipped) {
      const [name, test] = recordOf(project, stated) ?? [stated, { scope, sightings: [], sessions: 0, flips: 0 }]
      // A second pass after one failure is no second flip.
      if (counted.has(name) || (test.lastFlip && test.lastFlip > before.at)) continue
      counted.add(name)
      const flip = { flips: test.flips + 1, lastFlip: call.timestamp, flipped: [before.id, call.id] }
      remember(project.tests, name, Object.assign(test, flip), KEPT.tests)
    }
    if (before.work === now.work) break
  }
}

function takeTime({ days, quiet }: ProjectChecks, call: Observation, isCheck: boolean, run?: QuietRun): void {
  const day = call.timestamp.slice(0, 10)
  const time = days.get(day) ?? remember(days, day, { ...NO_TIME }, KEPT.days)
  const ms = call.duration_ms ?? 0
  const last = quiet.at(-1)
  time.shellMs += ms
  if (isCheck) Object.assign(time, { runs: time.runs + 1, ms: time.ms + ms })
  if (run && last?.work === run.work && last.line !== run.line && last.session === run.session)
    Object.assign(time, { reruns: time.reruns + 1, rerunMs: time.rerunMs + ms })
}

function takeRules({ rules }: ProjectChecks, { failing, messages }: StepCheck, session: string, at: string): void {
  for (const code of failing.filter((code) => !NO_RULE.test(code))) {
    const known = rules.get(code)
    const sessions = [...new Set([...(known?.sessions ?? []), session])].slice(-KEPT.ruleSessions)
    // Keeps the shortest message, which is the least likely to name one variable or file.
    const worded = [known?.message, messages && Object.hasOwn(messages, code) ? messages[code] : undefined]
    const [message] = worded.filter((text) => text !== undefined).sort((a, b) => a.length - b.length)
    remember(rules, code, { message: detached(message), sessions, last: at }, KEPT.rules)
  }
}

function take(history: CheckHistory, call: Observation, isAmended: boolean): void {
  const command = commandOf(call)
  // A team-mate's red test is red in their working tree.
  if (call.origin || !mayHaveRun(call)) return
  const project =
    history.get(call.project) ??
    remember(
      history,
      call.project,
      { tests: new Map(), rules: new Map(), days: new Map(), edited: new Map(), quiet: [] },
      KEPT.projects,
    )
  const session = call.session_id ?? call.timestamp.slice(0, 10)
  const checks = checksIn(call)
  const work = workOf(call)
  if (work === 'changes' && !project.edited.has(session) && changesFiles(call))
    remember(project.edited, session, true, KEPT.sessions)

  const tests = checks.filter(({ kind }) => kind === 'test')
  const run: QuietRun | undefined =
    typeof work === 'object' && !isAmended
      ? {
          id: call.id,
          session,
          at: call.timestamp,
          work: work.checks,
          setting: work.setting,
          line: fingerprint(command ?? ''),
          isGreen: tests.length > 0 && tests.every(({ state }) => state === 'green'),
          failing: tests.flatMap(({ failing }) => failing),
        }
      : undefined
  if (command !== undefined && !isAmended) takeTime(project, call, checks.length > 0, run)
  // A build may be what the tests lacked.
  const builds = checks.some(({ kind }) => kind === 'build') && project.quiet.at(-1)?.work !== run?.work
  if (work !== 'none' && (!run || builds)) project.quiet = []
  if (run && tests[0]) takeFlips(project, call, run, tests[0])
  if (run) project.quiet = [...project.quiet, run].slice(-KEPT.quiet)
  for (const check of tests) takeTests(project, call, check, session)
  for (const check of checks) if (check.kind === 'lint') takeRules(project, check, session, call.timestamp)
}

export const checkHistory: Projection<CheckHistory> = {
  name: 'checks',
  reads: ['observation'],
  empty: () => new Map(),
  take: (history, record) => record.type === 'observation' && take(history, record.data, record.amends !== undefined),
}
