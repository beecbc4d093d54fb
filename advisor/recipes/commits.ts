// How a commit gets past this project's hooks.
import { skipsGitHooks } from '../../commands/effects/bypasses.js'
import { gitOf, isCommit } from '../../commands/git.js'
import { messageOf } from '../../commands/messages.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import { demandsIn, demandsInScript } from '../../observer/errors/hook-demands.js'
import type { FinishedStep } from '../../observer/steps/index.js'
import { detached } from '../../toolcall/bounded.js'
import { KEPT_EVIDENCE, type Learning, noteRun, openEntry, sessionNumber } from './entries.js'
import { noteFirst, preparedSince } from './preparations.js'
import { quote } from './spelling.js'
import { type Demand, type Entry, withLast } from './state.js'

const MAX_DEMANDS = 4
const PREFIX = /^(?:\[[^\]\n]{1,30}\]|[A-Z][A-Z\d]{1,9}-\d+:?|#\d+:?|[\w/-]{1,20}(?:\([^)\n]{1,30}\))?!?:)(?= )/
const TRAILER = /^([A-Z][\w-]{1,30}): \S.{0,60}$/
/** Agents and their tools add these by themselves. */
const ATTRIBUTION = /^(?:Co-authored-by|Generated-(?:by|with)|[\w-]*(?:Session|Checkpoint)[\w-]*|Note)$/i
const HOOK_FILE = /(?:hooks|\.husky)\/(?:pre-commit|commit-msg|\*)$/

export const commits = (command: ShellCommand): boolean => {
  const git = gitOf(command)
  return git !== undefined && isCommit(git)
}

export const showsHook = ({ program, argv }: ShellCommand): boolean =>
  program === 'cat' && argv.some(({ value }) => HOOK_FILE.test(value))

/** What a hook could look at in a commit, and the command with nothing else in it. */
function shapeOf({ session }: Learning, command: ShellCommand): { marks: string[]; text: string; isKnown: boolean } {
  const [subject = '', ...body] = (messageOf(command)?.text ?? '').split('\n')
  const prefix = PREFIX.exec(subject)?.[0]
  const lastParagraph = body.slice(body.lastIndexOf('') + 1)
  const trailers = lastParagraph
    .filter((line) => TRAILER.test(line) && !ATTRIBUTION.test(TRAILER.exec(line)?.[1] ?? ''))
    .slice(0, 3)
  const options = [
    ['-s', '--signoff'],
    ['-S', '--gpg-sign'],
  ].flatMap((names) => (gitOf(command)?.options.has(...names) ? (names[0] ?? []) : []))
  const messages = [`${prefix ? `${prefix} ` : ''}SUBJECT`, ...(trailers.length ? [trailers.join('\n')] : [])]
  return {
    marks: [
      ...(session.branched ? ['branch'] : []),
      ...(prefix ? ['prefix'] : []),
      ...options,
      ...trailers.map((line) => `trailer ${line.split(':', 1)}`),
    ],
    text: [
      'git commit',
      ...options,
      ...messages.slice(0, 1).map((text) => `-m ${quote(text).replace(/^SUBJECT$/, '"SUBJECT"')}`),
      ...trailers.map((line) => (trailers.length > 1 ? `--trailer ${quote(line)}` : `-m ${quote(line)}`)),
    ].join(' '),
    isKnown: subject !== '' && !subject.includes('$'),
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

/** A model that reads the hook before it commits is never refused, and the next one would have to read it again. */
export function learnFromHook(learning: Learning, { output }: FinishedStep): void {
  for (const message of demandsInScript(output)) noteDemand(learning, openEntry(learning, 'commit', '.'), message)
}

export function learnCommit(learning: Learning, step: FinishedStep): void {
  const { call, session, tree } = learning
  if (tree(step.folder) === undefined || skipsGitHooks(step.command)) return
  const { marks, text, isKnown } = shapeOf(learning, step.command)
  if (step.outcome === 'failed') {
    for (const message of demandsIn(step.output, step.cause)) {
      const entry = openEntry(learning, 'commit', '.')
      const demand = noteDemand(learning, entry, message)
      entry.answered = withLast(entry.answered, detached(call.id), 20)
      // What the next try changed is what the refusal before it asked for.
      session.refusals = [
        ...session.refusals,
        detached({ id: call.id, message: demand.message, marks, at: session.clock }),
      ].slice(-MAX_DEMANDS * 2)
    }
    return
  }
  if (
    step.outcome !== 'worked' ||
    (gitOf(step.command)?.options.has('--amend', '--fixup', '--no-edit') === true && !session.refusals.length)
  )
    return
  const entry = openEntry(learning, 'commit', '.')
  const { refusals } = session
  for (const [at, refusal] of refusals.entries()) {
    const next = refusals.slice(at + 1).find(({ id }) => id !== refusal.id)
    const demand = entry.demands.find(({ message }) => message === refusal.message)
    if (demand && next?.message !== refusal.message)
      demand.marks = (next?.marks ?? marks).filter((mark) => !refusal.marks.includes(mark))
  }
  // A commit that passes without what a hook once asked for shows that it asks no longer.
  const lacks = (mark: string) =>
    mark === 'branch'
      ? !session.branched && /^(?:main|master)$/.test(call.branch ?? '')
      : isKnown && !marks.includes(mark)
  if (!call.origin) entry.demands = entry.demands.filter((demand) => !demand.marks.length || !demand.marks.every(lacks))
  if (refusals[0]) noteFirst(learning, entry, preparedSince(session, refusals[0].at), [])
  session.refusals = []
  if (!isKnown) return
  // One way for each shape: the words of the latest commit stand for it.
  const name = marks.filter((mark) => mark !== 'branch').join()
  const way = noteRun(learning, entry, { folder: '.', text: name, needs: [], name, reach: 'all' })
  Object.assign(way, { text: detached(text), passed: true, whole: true })
}
