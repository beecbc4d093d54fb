import { readCall } from '../commands/call.js'
import { isInside, shortPath } from '../commands/places.js'
import { checksOf, scoped, unfinished } from '../rules/index.js'
import type { Marks, SessionState } from '../session/state.js'
import type { Call } from '../toolcall/call.js'
import type { Verdict } from '../toolcall/decision.js'
import { code, quoted } from '../toolcall/quote.js'
import { type GateSurroundings, type Objection, shown, type Views } from './gate.js'
import { verdictsOf } from './verdicts.js'

/** The session's last step at the end of the turn before. */
const MARK = 'turnEnded'

/** The rules with `--before-finish` that a turn has not met, and what the session has to keep for the next. */
export function judgeFinish(
  stop: Call,
  surroundings: Pick<GateSurroundings & Views, 'loaded' | 'env' | 'sessionProject' | 'rulesFor'> & {
    session: SessionState
  },
): { verdicts: Verdict[]; marks?: Marks } {
  const { session, rulesFor, env, sessionProject: home } = surroundings
  const since = Number(session.marks[MARK] ?? 0)
  // A subagent's changes are held against the turn that started it.
  if (stop.agent_id || !session.changed.some(({ order }) => order > since)) return { verdicts: [] }
  const trees = [{ call: stop, loaded: surroundings.loaded }]
  if (home && home.root !== stop.root)
    trees.push({ call: { ...stop, project: home.id, root: home.root }, loaded: home.loaded })

  const verdicts = trees.flatMap(({ call, loaded }) => {
    const { places, ...rest } = readCall(call, env)
    const changed = session.changed.filter(({ path }) => isInside(path, places.root))
    const read = { ...rest, places, session: { ...session, changed } }
    const objections = rulesFor(call, loaded).flatMap((rule) =>
      checksOf(rule).flatMap((check): Objection[] => {
        const left = check.kind === 'finish' && unfinished(check, scoped(read, rule.folder), since)
        if (!left) return []
        const reason = `This turn changed ${shown(shortPath(left.path, places))}, and the user has a standing instruction: ${quoted(rule.text, 600)}.`
        const way = left.missing.length
          ? `Run ${left.missing.map((step) => code(step)).join(' and ')} before you finish. If it cannot pass, say so.`
          : 'See to that before you finish.'
        return [{ rule: rule.id, action: rule.persistence === 'LOW' ? 'note' : 'deny', reason, way, path: left.path }]
      }),
    )
    return verdictsOf('instructions', objections, loaded.settings.gates, places)
  })
  return { verdicts, marks: { [MARK]: `${session.steps}` } }
}
