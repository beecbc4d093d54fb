import { checkHistory, commonRules, isFlaky, longRed, NO_TIME } from '../../observer/checks/history/index.js'
import type { CheckStats } from '../../stats/checks.js'
import type { Scope } from '../../stats/schema.js'
import type { Decision } from '../../toolcall/decision.js'
import type { Daemon } from '../state/daemon.js'

const MAX_LISTED = 50

/** `sentBack` are the decisions in scope that sent a claim back, the latest first. */
export function checkStats(daemon: Daemon, scope: Scope, sentBack: Decision[]): CheckStats {
  const now = new Date().toISOString()
  const since = new Date(scope.since ?? 0).toISOString()
  const projects = [...daemon.projections.get(checkHistory)].filter(([id]) => !scope.project || id === scope.project)
  const top = <Row extends { last: string }>(rows: Row[], weight: (row: Row) => number) =>
    rows
      .filter(({ last }) => Date.parse(last) >= Date.parse(since))
      .sort((a, b) => weight(b) - weight(a))
      .slice(0, MAX_LISTED)

  const time = { ...NO_TIME }
  for (const [day, spent] of projects.flatMap(([, { days }]) => [...days]))
    if (day >= since.slice(0, 10)) for (const key of Object.keys(time) as (keyof typeof time)[]) time[key] += spent[key]
  const flaky = projects.flatMap(([project, { tests }]) =>
    [...tests]
      .filter(([, test]) => isFlaky(test, now))
      .map(([name, { scope, flips, lastFlip = '', flipped = [] }]) => ({
        project,
        name,
        check: scope.name,
        flips,
        last: lastFlip,
        evidence: flipped,
      })),
  )
  const red = projects.flatMap(([project, checks]) =>
    longRed(checks, now).map(([name, { scope, sessions, sightings }]) => ({
      project,
      name,
      check: scope.name,
      sessions,
      since: sightings[0]?.first ?? '',
      last: sightings.at(-1)?.last ?? '',
      evidence: sightings.map(({ id }) => id),
    })),
  )
  const rules = projects.flatMap(([project, checks]) =>
    commonRules(checks, now).map(([code, { message, sessions, last }]) => ({
      project,
      code,
      message,
      sessions: sessions.length,
      last,
    })),
  )
  const claims = sentBack.flatMap(({ id, timestamp, project, session_id, summary, verdicts }) =>
    verdicts
      .filter(({ name, action }) => name === 'claims' && action === 'deny')
      .map(({ rule = '', claim = summary, reason, evidence = [] }) => ({
        id,
        timestamp,
        project,
        session_id,
        rule,
        claim,
        reason,
        evidence,
      })),
  )
  return {
    time,
    flaky: top(flaky, ({ flips }) => flips),
    red: top(red, ({ sessions }) => sessions),
    rules: top(rules, ({ sessions }) => sessions),
    claims,
  }
}
