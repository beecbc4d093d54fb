// Picks the command to recommend for a job, from all the ways in which sessions have run it.
import { declaresTask } from '../../commands/declared-scripts.js'
import { locate } from '../../toolcall/locate.js'
import type { Probes } from '../lessons/learned-state.js'
import type { Demand, Entry, Preparation, Project, Spelling, Way } from './state.js'

/** A session counts this much less for each one after it. */
const DECAY = 0.9
const MAX_ALSO = 2
const MAX_FIRST = 3
/** A hook's demand that no later commit can confirm is kept for this many sessions, for each session that met it. */
const DEMAND_SESSIONS = 15

export interface Choice {
  main?: Way
  oneFile?: Way
  also: Way[]
  first: Preparation[]
  demands: Demand[]
  /** The share of recent sessions that did this job. */
  share: number
  /** Why no command can be recommended any more. */
  lapsed?: 'stopped-working' | 'gone'
}

export interface Checking {
  probes: Probes
  /** Whether a command may be said: no secret, no bypass, and no rule against it. */
  mayBeSaid(spelling: Spelling): boolean
}

const weightOf = (sessions: Iterable<number>, latest: number): number =>
  [...new Set(sessions)].reduce((sum, session) => sum + DECAY ** (latest - session), 0)

/** Whether the files and tasks that a step needs exist. True if the project is not on this machine. */
function isOnDisk({ folder, needs, task }: Spelling, { root, pathExists, readText }: Probes, isMade = false): boolean {
  if (!root || !pathExists?.(root)) return true
  const has = (path: string) => pathExists(locate(path, root))
  const declared = task && readText && declaresTask(task, (file) => readText(locate(`${folder}/${file}`, root)))
  return isMade || (has(folder) && needs.every(has) && declared !== false)
}

/** Steps that cured a failure, or that came before the job in at least half of its recent sessions. */
function firstSteps(
  entry: Entry,
  way: Way | undefined,
  latest: number,
  { probes, mayBeSaid }: Checking,
): Preparation[] {
  const sessions = [...entry.ways.values()].flatMap(({ passed, sessions }) => (passed ? sessions : []))
  const weight = weightOf(sessions, latest)
  const since = (own: number[]) => new Set(sessions.filter((session) => session > Math.max(...own))).size
  return entry.first
    .filter((step) => step.origin === way?.origin && step.text !== way?.text)
    .filter(({ proven, kind, sessions: own }) =>
      proven ? since(own) < (kind === 'named' || own.length > 1 ? 10 : 3) : weightOf(own, latest) >= 0.45 * weight,
    )
    .filter((step) => isOnDisk(step, probes) && mayBeSaid(step))
    .slice(-MAX_FIRST)
}

/** Recent sessions count, and less so for a spelling that was only red, narrowed or filtered. Runs break a tie. */
const scoreOf = ({ sessions, passed, reach, whole, runs }: Way, latest: number): number =>
  weightOf(sessions, latest) *
  (passed ? 1 : 0.3) *
  (reach === 'part' ? 0.15 : 1) *
  (whole ? 1 : 0.3) *
  (1 + Math.log10(runs) / 10)

/** Other tools and tasks that do the job about as often, such as `make test-integration` beside `make test`. */
function othersBeside(lead: Way, ways: Way[], latest: number, { mayBeSaid }: Checking): Way[] {
  const others: Way[] = []
  for (const way of ways) {
    const isNew = ![lead, ...others].some(({ name }) => name === way.name)
    const isCommon = scoreOf(way, latest) >= 0.4 * scoreOf(lead, latest) && (way.sessionCount > 1 || latest <= 2)
    const isAlike = way.origin === lead.origin && way.reach === 'all' && way.passed
    if (others.length < MAX_ALSO && isNew && isCommon && isAlike && mayBeSaid(way)) others.push(way)
  }
  return others
}

export function choose(entry: Entry, { sessions: latest }: Project, checking: Checking): Choice {
  const { probes, mayBeSaid } = checking
  const all = [...entry.ways.values()]
  const score = (way: Way) => scoreOf(way, latest)
  // A command that never passed may itself be wrong, so it counts only if several sessions used it.
  const working = all
    .filter((way) => !way.stopped && !way.flagged && (way.passed || way.sessionCount > 1))
    .sort((a, b) => Number(!!a.origin) - Number(!!b.origin) || score(b) - score(a) || b.at - a.at)
  const isMade = entry.first.some((step) => isOnDisk(step, probes) && /venv|build/.test(step.key))
  const present = working.filter((way) =>
    isOnDisk(way, probes, isMade && way.needs.every((path) => !/\.\w+$/.test(path))),
  )
  const best = (fits: (way: Way) => boolean) => present.find((way) => fits(way) && mayBeSaid(way))

  const isSuite = ({ reach, sessionCount, text }: Way) =>
    reach === 'all' || (reach === 'part' && (sessionCount > 2 || latest <= 2 || /tests?\/?(?: -|$)/i.test(text)))
  const asked = entry.demands.flatMap(({ marks }) => marks).filter((mark) => mark !== 'branch')
  const main = best((way) => isSuite(way) && asked.every((mark) => way.name.split(',').includes(mark)))
  const byFile = ({ reach, origin }: Way) => reach === 'file' && (!main || origin === main.origin)
  const part = main ? undefined : best(({ reach }) => reach === 'part')
  const oneFile =
    entry.job === 'test' || !main ? (best((way) => byFile(way) && way.name === main?.name) ?? best(byFile)) : undefined
  const lead = main ?? (oneFile ? undefined : part)
  const also = lead && entry.job !== 'commit' ? othersBeside(lead, present, latest, checking) : []
  const demands = entry.demands.filter(
    ({ marks, session, sessionCount }) => marks.length > 0 || latest - session < DEMAND_SESSIONS * sessionCount,
  )
  const said = lead ?? oneFile
  const sessions =
    entry.job === 'commit' || !said
      ? all.flatMap((way) => way.sessions)
      : [lead, oneFile].flatMap((way) => way?.sessions ?? [])
  const everyone = (1 - DECAY ** Math.max(1, latest)) / (1 - DECAY)
  const choice = {
    also,
    demands,
    first: firstSteps(entry, said, latest, checking),
    share: weightOf(sessions, latest) / everyone,
  }
  if (said || demands.length) return { ...choice, main: lead, oneFile }
  const gone = working.find((way) => !present.includes(way) && mayBeSaid(way))
  const stopped = all.findLast((way) => way.stopped && way.passed && mayBeSaid(way))
  return { ...choice, main: gone ?? stopped, lapsed: gone ? 'gone' : 'stopped-working' }
}
