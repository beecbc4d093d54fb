// The Node client's backends: the daemon over its socket, and the disk when no daemon answers.
import { rmSync } from 'node:fs'
import { startFailure } from '../../client/spawn.js'
import { request } from '../../client/transport.js'
import { ruleRemarks } from '../../rules/index.js'
import { readSession, saveSession, sessionFile } from '../../session/file.js'
import { reduce, type SessionEvent } from '../../session/reduce.js'
import type { SessionState } from '../../session/state.js'
import type { Paths } from '../../settings/paths.js'
import { notRecording, writeProblems } from '../../settings/told.js'
import type { HookEnv } from '../../toolcall/hook-event.js'
import { deliveryOf, spool } from '../delivery.js'
import type { History } from '../facts.js'
import type { Backend } from '../pipeline.js'
import { assessProhibited } from '../prohibitions.js'
import { daemonWaitMs } from '../protocol.js'
import { FORWARDED_VARIABLES } from '../variables.js'

/** Only a write shows that a disk is full. */
function canSave(paths: Paths, session: SessionState): boolean {
  const probe = sessionFile(paths, `probe-${process.pid}`)
  try {
    saveSession(probe, session)
    rmSync(probe, { force: true })
    return true
  } catch {
    return false
  }
}

/** Leaves what has happened for the next daemon, and reads the files of the last one. */
export function diskBackend(paths: Paths): Backend<{ faults: string[] }> {
  return {
    async record(event, { loaded }) {
      try {
        const delivery = deliveryOf(event, loaded.settings)
        if (delivery) spool(paths, delivery)
        return { faults: [] }
      } catch (error) {
        return { faults: [notRecording(error)] }
      }
    },

    async recall(event, surroundings, { faults }) {
      const session = readSession(sessionFile(paths, event.session_id))
      return {
        session,
        cannotRemember: event.kind === 'before-call' && !canSave(paths, session),
        assessment: event.kind === 'before-call' ? await assessProhibited(paths, event.calls) : undefined,
        remarks: await ruleRemarks(event, { ...surroundings, session }).catch(() => []),
        problems: [...writeProblems(paths), startFailure(paths) ?? [], ...faults].flat(),
      }
    },

    commit(commit) {
      // The next hook may come before the next daemon, so the session's file is told too.
      const { said, decided, ...origin } = commit
      const file = sessionFile(paths, origin.session_id)
      const before = readSession(file)
      const events: SessionEvent[] = decided.flatMap(({ call, decision }) =>
        call ? { type: 'opened', open: { call, decision, origin } } : [],
      )
      if (said) events.push({ type: 'said', agent_id: origin.agent_id, said })
      const after = events.reduce(reduce, before)
      if (said || after.unreported !== before.unreported) saveSession(file, after)
      spool(paths, commit)
    },
  }
}

/**
 * Has the daemon record and recall for the hook with this `input`, in one request. Where there is none, or once it fails
 * to answer, the disk takes over.
 */
export function clientBackend(paths: Paths, input: Buffer, env: HookEnv, hasDaemon: boolean): Backend<History> {
  const disk = diskBackend(paths)
  const forwarded = Object.fromEntries(FORWARDED_VARIABLES.map((name) => [name, env[name] || undefined]))
  const hook = { input: input.toString(), env: forwarded }
  let isDown = !hasDaemon
  async function post<Answer>(step: string, body: object): Promise<Answer | undefined> {
    if (isDown) return undefined
    return request<Answer>(paths, 'POST', `/hook/${step}`, { body, timeoutMs: daemonWaitMs() }).catch(() => {
      isDown = true
      return undefined
    })
  }
  return {
    record: async (event, surroundings) =>
      (await post<History>('history', hook)) ??
      disk.recall(event, surroundings, await disk.record(event, surroundings)),
    recall: async (_event, _surroundings, history) => history,
    async commit(commit) {
      if (!(await post('commit', commit))) await disk.commit(commit)
    },
  }
}
