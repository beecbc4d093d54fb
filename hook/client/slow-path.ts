// What the hook's own process does when the daemon is down or silent, or when a program has to be run.

import { spawnOnDemand, startFailure } from '../../client/spawn.js'
import { answers, waitUntil } from '../../client/transport.js'
import { coordinate } from '../../coordination/hook.js'
import { type Paths, pathsFor } from '../../settings/paths.js'
import type { HookEvent } from '../../toolcall/hook-event.js'
import { readHook } from '../payload.js'
import { answerHook, commitAnswer } from '../pipeline.js'
import { daemonWaitMs, type Handover } from '../protocol.js'
import { surroundingsOf } from '../surroundings.js'
import { clientBackend } from './backends.js'

/** How many times the usual wait a starting daemon gets, from the hook's start. Other events lose nothing by not waiting. */
const START_WAITS: Partial<Record<HookEvent['kind'], number>> = { 'before-call': 1.5, 'session-start': 4 }

async function reachDaemon(paths: Paths, handover: Handover, event: HookEvent): Promise<boolean> {
  if (handover === 'needs-client') return true
  const starting = spawnOnDemand(paths)
  const waitMs = (START_WAITS[event.kind] ?? 0) * daemonWaitMs() - performance.now()
  if (!starting || handover === 'silent-daemon' || waitMs <= 0) return false
  await waitUntil(async () => startFailure(paths) !== undefined || (await answers(paths, waitMs)), waitMs)
  return answers(paths, daemonWaitMs() / 5)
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
  const backend = clientBackend(paths, input, env, reached)
  const outcome = await answerHook(hook, surroundings, backend)
  if (outcome === 'needs-client' || (outcome.stdout && !(await print(outcome.stdout)))) return
  await commitAnswer(hook, surroundings, backend, outcome)
  coordinate(hook.payload, env, paths)
}
