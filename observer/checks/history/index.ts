import type { Observation } from '../../../toolcall/observation.js'
import { code, oneLine, quoted } from '../../../toolcall/quote.js'
import { firstFew } from '../../../toolcall/text.js'
import { DAY_MS } from '../../../toolcall/time.js'
import type { CheckHistory, ProjectChecks, RuleRecord, Sighting, TestRecord } from './state.js'

export { type CheckHistory, NO_TIME, type ProjectChecks, type Sighting, type TestRecord } from './state.js'
export { checkHistory, recordOf } from './take.js'

/** Someone may have mended a test that nobody has run for this long. */
const RED_FOR_MS = 14 * DAY_MS
const FLAKY_FOR_MS = 90 * DAY_MS
const RULES_FOR_MS = 60 * DAY_MS
/** One flip may be a change that advisor did not see. */
const MIN_FLIPS = 2
const BRIEFED = { tests: 3, rules: 3, ruleSessions: 3 }

const isWithin = (ms: number, time: string | undefined, at: string): boolean =>
  time !== undefined && Date.parse(at) - Date.parse(time) <= ms

export const isFlaky = ({ flips, lastFlip }: TestRecord, at: string, least = MIN_FLIPS): boolean =>
  flips >= least && isWithin(FLAKY_FOR_MS, lastFlip, at)

/** The other session that saw this test fail before `call`'s session did. */
export function redElsewhere({ sightings }: TestRecord, call: Observation): Sighting | undefined {
  const own = sightings.findIndex(({ session }) => session === call.session_id)
  return sightings.slice(0, Math.max(0, own)).findLast(({ last }) => isWithin(RED_FOR_MS, last, call.timestamp))
}

/** Tests that have failed in more than one session and never passed since, the longest first. */
export const longRed = ({ tests }: ProjectChecks, at: string): [string, TestRecord][] =>
  [...tests]
    .filter(([, { sessions, sightings }]) => {
      const latest = sightings.at(-1)
      return sessions > 1 && isWithin(RED_FOR_MS, latest?.last, at)
    })
    .sort(([, a], [, b]) => b.sessions - a.sessions)

/** Lint rules that were broken in more than one session, the commonest first. */
export const commonRules = ({ rules }: ProjectChecks, at: string): [string, RuleRecord][] =>
  [...rules]
    .filter(([, { sessions, last }]) => sessions.length > 1 && isWithin(RULES_FOR_MS, last, at))
    .sort(([, a], [, b]) => b.sessions.length - a.sessions.length)

export const listedTests = (names: string[], limit = BRIEFED.tests): string =>
  firstFew(names, limit, (name) => code(name, 100))

/** A briefing's lines on tests that are red or flaky already, and on lint rules that keep failing. */
export function checkBriefing(history: CheckHistory, id: string, at: string): string[] {
  const project = history.get(id)
  if (!project) return []
  const red = longRed(project, at).filter(([, test]) => !isFlaky(test, at))
  const since = red
    .map(([, { sightings }]) => sightings[0]?.first ?? '')
    .sort()
    .at(-1)
    ?.slice(0, 10)
  const flaky = [...project.tests].filter(([, test]) => isFlaky(test, at)).map(([name]) => name)
  // `E501` says nothing without its message.
  const rules = commonRules(project, at)
    .filter(
      ([name, { message, sessions }]) => sessions.length >= BRIEFED.ruleSessions && (message || /[-/_]/.test(name)),
    )
    .slice(0, BRIEFED.rules)
    .map(([name, { message }]) => `${oneLine(name, 60)}${message ? ` (${quoted(message, 70)})` : ''}`)
  return [
    red.length && `Already red before your work: ${listedTests(red.map(([name]) => name))}, since ${since}.`,
    flaky.length && `Flaky, passing and failing with no change: ${listedTests(flaky)}.`,
    rules.length && `Lint rules that often fail here: ${rules.join(', ')}.`,
  ].filter((line) => typeof line === 'string')
}
