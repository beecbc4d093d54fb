import { assess, briefing, emptyLearnedState, learn, lessonOf, listLessons } from '../../advisor/index.js'
import { observe } from '../../observer/observe.js'
import { emptyTrail, followEdits, undoneBy } from '../../observer/rollbacks.js'
import { sanitiseReport } from '../../secrets/sanitise.js'

export const MINUTE = 60_000
export const DAY = 24 * 60 * MINUTE
export const REFUSAL = "The user doesn't want to proceed with this tool use. The tool use was rejected."

export const edit = (file_path, old_string = 'a', new_string = 'b') => ({
  tool: 'Edit',
  parameters: { file_path, old_string, new_string },
})
export const read = (file_path, rest = {}) => ({ tool: 'Read', parameters: { file_path, ...rest } })

/** A history in memory, fed as the daemon feeds it. A call is a command, or `{tool, parameters}`; each takes a minute. */
export function history(defaults = {}) {
  const learned = emptyLearnedState()
  const trail = emptyTrail()
  const stored = new Map()
  let clock = Date.UTC(2026, 2, 2)
  let sessions = 1
  const now = () => new Date(clock).toISOString()
  const placed = (call, fields) => ({
    project: 'shop',
    cwd: '/work/shop',
    session_id: `s${sessions}`,
    timestamp: now(),
    ...defaults,
    ...(typeof call === 'string' ? { tool: 'Bash', parameters: { command: call } } : call),
    ...fields,
  })
  function take(record) {
    learn(learned, { at: now(), ...record })
    followEdits(trail, { at: now(), ...record })
  }
  function journal(data) {
    take({ type: 'observation', data, amends: stored.get(data.id)?.outcome })
    stored.set(data.id, data)
  }
  function report(call, outcome, output, fields) {
    const data = observe(sanitiseReport({ id: `c${stored.size + 1}`, outcome, output, ...placed(call, fields) }))
    const undone = undoneBy(trail, data)
    journal(data)
    for (const amendment of undone) journal({ ...stored.get(amendment.id), ...amendment })
    clock += MINUTE
    return data.id
  }
  const self = {
    learned,
    stored,
    take,
    report,
    now,
    wait(ms) {
      clock += ms
    },
    nextSession() {
      sessions++
      clock += 60 * MINUTE
    },
    works: (call, fields = {}) => report(call, 'SUCCESS', fields.output ?? '', fields),
    fails: (call, output, fields = {}) => report(call, 'FAILURE', output, fields),
    refused: (call, words = '', fields = {}) =>
      report(
        call,
        'FAILURE',
        words ? `${REFUSAL} To tell you how to proceed, the user said:\n${words}` : REFUSAL,
        fields,
      ),
    assess: (call, fields = {}, probes = {}) => assess(learned, placed(call, fields), probes),
    level: async (call, fields = {}, probes = {}) => (await self.assess(call, fields, probes)).riskLevel,
    pattern: async (call, fields = {}) => (await self.assess(call, fields)).patterns[0],
    fix: async (call, fields = {}, probes = {}) => (await self.assess(call, fields, probes)).fix,
    lessonOf: (id) => lessonOf(learned, stored.get(id)),
    briefing: (project = 'shop', probes = {}) => briefing(learned, project, now(), probes),
    lessons: (options = {}) => listLessons(learned, { now: now(), ...options }),
  }
  return self
}
