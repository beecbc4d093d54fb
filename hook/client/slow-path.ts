// What the hook's own process does when the daemon is down or silent, or when a program has to be run.

import { spawnOnDemand, startFailure } from '../../client/spawn.js'
import { answers, request, waitUntil } from '../../client/transport.js'
import { coordinate } from '../../coordination/hook.js'
import { ruleRemarks } from '../../rules/index.js'
import { readSession, saveSession, sessionFile } from '../../session/file.js'
import { reduce } from '../../session/reduce.js'
import { type Paths, pathsFor } from '../../settings/paths.js'
import { markTold, notRecording, writeProblems } from '../../settings/told.js'
import type { HookEvent } from '../../toolcall/hook-event.js'
import { decide } from '../answer.js'
import { type Commit, deliveryOf, spool } from '../delivery.js'
import type { History } from '../history.js'
import { type Hook, readHook } from '../payload.js'
import { assessProhibited } from '../prohibitions.js'
import { daemonWaitMs, type Handover } from '../protocol.js'
import { type Surroundings, surroundingsOf } from '../surroundings.js'
import { FORWARDED_VARIABLES } from '../variables.js'

/** How many times the usual wait a starting daemon gets, from the hook's start. Other events lose nothing by not waiting. */
const START_WAITS: Partial<Record<HookEvent['kind'], number>> = { 'before-call': 1.5, 'session-start': 4 }

const post = <Answer>(paths: Paths, step: 'consult' | 'commit', body: object): Promise<Answer | undefined> =>
  request<Answer>(paths, 'POST', `/hook/${step}`, { body, timeoutMs: daemonWaitMs() }).catch(() => undefined)

async function reachDaemon(paths: Paths, handover: Handover, event: HookEvent): Promise<boolean> {
  if (handover === 'needs-client') return true
  const starting = spawnOnDemand(paths)
  const waitMs = (START_WAITS[event.kind] ?? 0) * daemonWaitMs() - performance.now()
  if (!starting || handover === 'silent-daemon' || waitMs <= 0) return false
  await waitUntil(async () => startFailure(paths) !== undefined || (await answers(paths, waitMs)), waitMs)
  return answers(paths, daemonWaitMs() / 5)
}

/** Leaves what has happened for the next daemon, and reads the files of the last one. */
async function historyOnDisk({ event, unread }: Hook, { paths, loaded, env }: Surroundings): Promise<History> {
  const problems = [...writeProblems(paths), startFailure(paths) ?? []].flat()
  try {
    const delivery = unread ? undefined : deliveryOf(event, loaded.settings)
    if (delivery) spool(paths, delivery)
  } catch (error) {
    problems.push(notRecording(error))
  }
  const assessment = event.kind === 'before-call' ? await assessProhibited(paths, event.calls) : undefined
  const session = readSession(sessionFile(paths, event.session_id))
  const remarks = await ruleRemarks(event, { paths, loaded, env, session }).catch(() => [])
  return { session, assessment, remarks, problems }
}

/** The next hook may come before the next daemon, so the session's file is told too. */
function commitOnDisk(paths: Paths, commit: Commit): void {
  const { session_id, agent_id, said } = commit
  const file = sessionFile(paths, session_id)
  if (said) saveSession(file, reduce(readSession(file), { type: 'said', agent_id, said }))
  spool(paths, commit)
}

/** `print` tells whether the agent took the reply. */
export async function answerAlone(
  input: Buffer,
  handover: Handover,
  print: (reply: string) => Promise<boolean>,
): Promise<void> {
  const { env } = process
  if (env.ADVISOR_CA_CERTS) env.NODE_EXTRA_CA_CERTS = env.ADVISOR_CA_CERTS
  const paths = pathsFor()
  const hook = await readHook(input, env)
  if (!hook) return
  const reached = await reachDaemon(paths, handover, hook.event).catch(() => false)
  const surroundings = surroundingsOf(paths, hook.event.cwd, env, 'client')
  const forwarded = Object.fromEntries(FORWARDED_VARIABLES.map((name) => [name, env[name] || undefined]))
  const consulted =
    reached && !hook.unread && (await post<History>(paths, 'consult', { input: input.toString(), env: forwarded }))
  const outcome = await decide(hook, surroundings, consulted || (await historyOnDisk(hook, surroundings)))
  if (outcome === 'needs-client' || (outcome.stdout && !(await print(outcome.stdout)))) return

  const { commit, problems } = outcome
  markTold(paths, problems, hook.event.session_id)
  if (commit && !(consulted && (await post(paths, 'commit', commit)))) commitOnDisk(paths, commit)
  coordinate(hook.payload, env, paths)
}
