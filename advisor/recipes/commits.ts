// How a commit gets past this project's hooks.
import { skipsGitHooks } from '../../commands/effects/bypasses.js'
import { COMMIT, gitOf, isCommit, reusesMessage } from '../../commands/git.js'
import { messageOf } from '../../commands/messages.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import { demandsIn, demandsInScript, isSampleHook } from '../../observer/errors/hook-demands.js'
import type { FinishedStep } from '../../observer/steps/index.js'
import { detached } from '../../toolcall/bounded.js'
import { KEPT_ANSWERED, KEPT_EVIDENCE, type Learning, noteRun, openEntry, sessionNumber } from './entries.js'
import { noteFirst, preparedSince } from './preparations.js'
import { quote } from './spelling.js'
import { type Demand, type Entry, type Refusal, type Session, withLast } from './state.js'

const MAX_DEMANDS = 4
const MAX_TRAILERS = 3
const SIGNING = [
  ['-s', '--signoff'],
  ['-S', '--gpg-sign'],
] as const
const ON_TRUNK = /^\[(?:main|master) [0-9a-f]{7}/m
const PREFIX = /^(?:\[[^\]\n]{1,30}\]|[A-Z][A-Z\d]{1,9}-\d+:?|#\d+:?|[\w/-]{1,20}(?:\([^)\n]{1,30}\))?!?:)(?= )/
const TRAILER = /^([A-Z][\w-]{1,30}): \S.{0,60}$/
/** Agents and their tools add these by themselves. */
const ATTRIBUTION = /^(?:Co-authored-by|Generated-(?:by|with)|[\w-]*(?:Session|Checkpoint)[\w-]*|Note)$/i

export const commits = (command: ShellCommand): boolean => {
  const git = gitOf(command)
  return git !== undefined && isCommit(git)
}

/** What a hook could check in a commit (`prefix`, `-s`), and a template such as `git commit -s -m "fix: SUBJECT"`. */
interface Shape {
  marks: string[]
  /** Missing where the line does not show the message. */
  text?: string
}

/** `SHOP-12` becomes `SHOP-N`, since the next session has another ticket. */
const withoutNumbers = (text: string): string => text.replace(/(?<=[A-Z]-|#)\d+/g, 'N')

function shapeOf({ branched }: Session, command: ShellCommand): Shape {
  const [subject = '', ...body] = (messageOf(command)?.text ?? '').split('\n')
  const prefix = PREFIX.exec(subject)?.[0]
  const nameOf = (line: string) => TRAILER.exec(line)?.[1] ?? ''
  const trailers = body
    .slice(body.lastIndexOf('') + 1)
    .filter((line) => nameOf(line) && !ATTRIBUTION.test(nameOf(line)))
    .slice(0, MAX_TRAILERS)
  const options = SIGNING.flatMap(([short, long]) => (gitOf(command)?.options.has(short, long) ? short : []))
  const words = [
    ...options,
    `-m ${prefix ? quote(`${withoutNumbers(prefix)} SUBJECT`) : '"SUBJECT"'}`,
    ...trailers.map((line) => `${trailers.length > 1 ? '--trailer' : '-m'} ${quote(withoutNumbers(line))}`),
  ]
  const marks = [
    branched && 'branch',
    prefix && 'prefix',
    ...options,
    ...trailers.map((line) => `trailer ${nameOf(line)}`),
  ]
  return {
    marks: marks.flatMap((mark) => mark || []),
    text: subject && !subject.includes('$') ? `${COMMIT} ${words.join(' ')}` : undefined,
  }
}

const sameWords = (a: string, b: string): boolean =>
  a.replace(/\d+|"[^"]*"|'[^']*'/g, '') === b.replace(/\d+|"[^"]*"|'[^']*'/g, '')

function noteDemand(learning: Learning, entry: Entry, message: string): Demand {
  const { id, origin } = learning.call
  const session = sessionNumber(learning)
  const known = entry.demands.find((demand) => sameWords(demand.message, message) && demand.origin === origin)
  const demand = known ?? detached<Demand>({ message, marks: [], session: 0, sessionCount: 0, evidence: [], origin })
  if (demand.session !== session) demand.sessionCount++
  demand.session = session
  demand.evidence = withLast(demand.evidence, detached(id), KEPT_EVIDENCE)
  if (!known) entry.demands = [...entry.demands, demand].slice(-MAX_DEMANDS)
  return demand
}

/** Learns a hook's demands from a step that prints its script. An agent that reads it first meets no refusal to learn from. */
export function learnFromHook(learning: Learning, { output, outcome }: FinishedStep): void {
  if (outcome === 'failed' || !output || isSampleHook(output)) return
  const entry = openEntry(learning, 'commit', '.')
  entry.hookWasRead ||= output.includes('#!')
  for (const message of demandsInScript(output)) noteDemand(learning, entry, message)
}

function learnRefusal(learning: Learning, step: FinishedStep, { marks }: Shape): void {
  const { call, session } = learning
  for (const said of demandsIn(step.output, step.cause)) {
    const entry = openEntry(learning, 'commit', '.')
    const { message } = noteDemand(learning, entry, said)
    entry.answered = withLast(entry.answered, detached(call.id), KEPT_ANSWERED)
    const refusal = detached({ id: call.id, message, marks, at: session.clock })
    session.refusals = [...session.refusals, refusal].slice(-2 * MAX_DEMANDS)
  }
}

/** If a commit was refused and the next one added `-s`, the hook's message is taken to ask for `-s`. */
function markDemands({ demands }: Entry, refusals: Refusal[], passed: Shape): void {
  for (const [at, { id, message, marks }] of refusals.entries()) {
    const next = refusals.slice(at + 1).find((other) => other.id !== id)
    const demand = demands.find((one) => one.message === message)
    if (demand && next?.message !== message)
      demand.marks = (next ?? passed).marks.filter((mark) => !marks.includes(mark))
  }
}

function learnPassed(learning: Learning, { output }: FinishedStep, shape: Shape): void {
  const { call, session } = learning
  const { marks, text } = shape
  const entry = openEntry(learning, 'commit', '.')
  const [first] = session.refusals
  markDemands(entry, session.refusals, shape)
  if (first) noteFirst(learning, entry, preparedSince(session, first.at), [])
  session.refusals = []
  // A commit that passes without what a hook once asked for shows that it asks no longer.
  const lacks = (mark: string) => (mark === 'branch' ? ON_TRUNK.test(output) : text && !marks.includes(mark))
  if (!call.origin) entry.demands = entry.demands.filter((demand) => !demand.marks.length || !demand.marks.every(lacks))
  if (!text) return
  // Commits with the same marks count as one way, shown as the latest of them.
  const name = marks.filter((mark) => mark !== 'branch').join()
  const way = noteRun(learning, entry, { folder: '.', text: name, needs: [], name, reach: 'all' })
  Object.assign(way, { text: detached(text), passed: true, whole: true })
}

export function learnCommit(learning: Learning, step: FinishedStep): void {
  const { command, outcome } = step
  if (learning.tree(step.folder) === undefined || skipsGitHooks(command)) return
  const shape = shapeOf(learning.session, command)
  if (outcome === 'failed') learnRefusal(learning, step, shape)
  else if (outcome === 'worked' && (!reusesMessage(gitOf(command)) || learning.session.refusals.length))
    learnPassed(learning, step, shape)
}
