// What is said with a red run's result: what history knows of its tests, and that the same fix keeps failing.
import { basename } from 'node:path'
import { modeOf } from '../../gates/verdicts.js'
import {
  type CheckHistory,
  isFlaky,
  listedTests,
  recordOf,
  redElsewhere,
  type TestRecord,
} from '../../observer/checks/history/index.js'
import { checksIn } from '../../observer/checks/index.js'
import { shortName } from '../../observer/checks/names.js'
import { agentIn, type Remark, type SessionState } from '../../session/state.js'
import type { Settings } from '../../settings/schema.js'
import { digest } from '../../settings/state-files.js'
import type { Observation } from '../../toolcall/observation.js'
import { code } from '../../toolcall/quote.js'

/** So many red runs in a row, with an edit before each but the first. */
const STUCK_RUNS = 5
const MAX_FILES = 4

/** The words by which a test and a file are seen to be about one thing: `tax` in `test_tax.py` and `TestTaxRate`. */
const wordsOf = (text: string): string[] =>
  (
    text
      .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
      .toLowerCase()
      .match(/[a-z]{3,}/g) ?? []
  ).filter((word) => !/^(tests?|spec|src|index|tsx|mjs|the)$/.test(word))

/** Fail, edit, rerun is the usual way to mend a test, and needs no remark. */
function isWorkedOn(name: string, { changed, checks }: SessionState): boolean {
  const words = wordsOf(name)
  const picked = checks.flatMap(({ only, failing }) => (failing.includes(name) ? only : []))
  return picked.length > 0 || changed.some(({ path }) => wordsOf(basename(path)).some((word) => words.includes(word)))
}

function knownOf(name: string, test: TestRecord, call: Observation, session: SessionState): string | undefined {
  if (isFlaky(test, call.timestamp))
    return `flaky here: passed and failed with no change in between, ${test.flips} times`
  if (isFlaky(test, call.timestamp, 1)) return 'perhaps flaky here: passed and failed with no change in between, once'
  const elsewhere = redElsewhere(test, call)
  if (elsewhere)
    return `already red in an earlier session, on ${elsewhere.last.slice(0, 10)}, and not seen to pass since`
  const own = test.sightings.find((one) => one.session === call.session_id)
  const wasRed = own?.beforeEdits && own.id !== call.id && session.lastEdit && !isWorkedOn(name, session)
  return wasRed ? "already red before this session's edits" : undefined
}

function pastOf(call: Observation, history: CheckHistory, session: SessionState, told: string[]): Remark {
  const project = history.get(call.project)
  const failing = checksIn(call).flatMap((check) => (check.kind === 'test' ? check.failing : []))
  const keyOf = (name: string) => `red:${digest(shortName(name))}`
  const known = new Map<string, string[]>()
  for (const name of new Set(failing)) {
    const [, test] = (project && !told.includes(keyOf(name)) && recordOf(project, name)) || []
    const fact = test && knownOf(name, test, call, session)
    if (fact) known.set(fact, [...(known.get(fact) ?? []), name])
  }
  if (!known.size) return {}
  const sentences = [...known].slice(0, 2).map(([fact, names]) => `${listedTests(names)}: ${fact}.`)
  return { context: `advisor: ${sentences.join('\n')}`, said: { told: [...known.values()].flat().map(keyOf) } }
}

function stuck(call: Observation, { checks, changed }: SessionState, told: string[]): Remark {
  const run = checks.find(({ id, streak }) => id === call.id && (streak?.runs ?? 0) >= STUCK_RUNS)
  const key = `stuck:${run?.streak?.fault}`
  if (!run?.streak || told.includes(key)) return {}
  const { runs, from } = run.streak
  const files = changed.filter(({ order }) => order > from).map(({ path }) => basename(path))
  const what = run.failing.length ? `on ${listedTests(run.failing)}` : 'with the same output'
  return {
    context:
      `advisor: ${code(run.name)} has failed ${what} ${runs} times in a row, through ${runs - 1} rounds of edits to ${listedTests([...new Set(files)], MAX_FILES)}. ` +
      'The cause may lie elsewhere: check what you assume about it, or tell the person where it stands.',
    said: { told: [key] },
  }
}

/** `results` are the calls that the model is about to read. */
export function checkRemarks(
  results: Observation[],
  history: CheckHistory,
  session: SessionState,
  settings: Settings,
): Remark[] {
  return results
    .filter((call) => checksIn(call).some(({ state }) => state === 'red'))
    .flatMap((call) => {
      const { told } = agentIn(session, call.agent_id)
      return [
        settings.advice.actions.MEDIUM === 'silent' ? {} : pastOf(call, history, session, told),
        modeOf(settings.gates, 'loops', 'stuck') === 'off' ? {} : stuck(call, session, told),
      ]
    })
}
