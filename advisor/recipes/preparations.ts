// The steps that have to come before a job.
import { posix } from 'node:path'
import { actsOutside } from '../../commands/harmless.js'
import { headOf } from '../../commands/head.js'
import { unlaunched } from '../../commands/launchers.js'
import type { FinishedStep } from '../../observer/steps/index.js'
import { detached } from '../../toolcall/bounded.js'
import { KEPT_SESSIONS, type Learning, sessionNumber } from './entries.js'
import { spell } from './spelling.js'
import { type Entry, type Preparation, type Session, withLast } from './state.js'
import { withoutIncidentals } from './words.js'

const TOOL = /\.sh$|(?:^|\/)(?:tools?|scripts?|hack)\//
const MAX_PREPARED = 8
const MAX_FIRST = 6
/** With more steps than this between a failure and its passing, nobody can say which of them helped. */
const MAX_PROVEN = 3

export function notePreparation(
  { call, session, tree }: Learning,
  step: FinishedStep,
  kind: Preparation['kind'],
): void {
  if (actsOutside(step.command) || step.command.stdin !== undefined) return
  const spelling = spell(step, withoutIncidentals(step.command), { tree, tool: call.tool })
  if (!spelling) return
  const inner = unlaunched(step.command)
  const script = spelling.needs.at(-1)
  const building = inner.argv.some(({ value }) => value === '--build')
  const key =
    script && !/(^|\/)bin\//.test(script) ? `${script} ${headOf(inner).slice(2)}` : `${headOf(inner)} ${building}`
  const others = session.prepared.filter((other) => other.key !== key)
  // `[ -f out ] || ./gen.sh` stands there because the job needs it, whether or not it ran.
  const isGuarded = step.command.joiner === '||'
  const ranWell =
    step.outcome === 'worked' ||
    (step.outcome === 'unknown' && step.status !== 'maybe-failed' && call.outcome !== 'CANCELLED')
  if (step.outcome === 'failed') session.prepared = others
  if (!ranWell && !(isGuarded && step.outcome === 'not-reached')) return
  if (script && kind === 'script' && session.written.includes(script)) return
  const isBare =
    TOOL.test(script ?? '') && (inner.argv.at(-1)?.value ?? inner.path).endsWith(posix.basename(script ?? ''))
  const prepared = { ...spelling, key, kind: isGuarded ? 'named' : kind, at: session.clock, call: call.id, isBare }
  session.prepared = [...others, detached(prepared)].slice(-MAX_PREPARED)
}

/** The steps since a job failed, if they are few enough to tell that they fixed it. */
export function preparedSince({ prepared }: Session, at: number): Session['prepared'] {
  const since = prepared.filter((step) => step.at > at)
  const named = since.filter(({ kind }) => kind === 'named')
  return since.length <= MAX_PROVEN ? since : named.length <= MAX_PROVEN ? named : []
}

/** Notes what came before a job that passed. `likely` are steps that it may not have needed. */
export function noteFirst(learning: Learning, entry: Entry, proven: Preparation[], likely: Preparation[]): void {
  const { call, session } = learning
  for (const { at: _at, call: _call, isBare: _isBare, ...step } of session.prepared) {
    const isProven = proven.some(({ key }) => key === step.key)
    if (!isProven && !likely.some(({ key }) => key === step.key)) continue
    const known = entry.first.find(({ key, origin }) => key === step.key && origin === call.origin)
    const sessions = withLast(known?.sessions ?? [], sessionNumber(learning), KEPT_SESSIONS)
    const noted = { ...step, sessions, proven: isProven || known?.proven === true, origin: call.origin }
    // A later session that only builds must not put the build before the step that configures it.
    entry.first = known ? entry.first.map((other) => (other === known ? noted : other)) : [...entry.first, noted]
  }
  while (entry.first.length > MAX_FIRST)
    entry.first.splice(
      Math.max(
        0,
        entry.first.findIndex(({ proven }) => !proven),
      ),
      1,
    )
}
