// What the hook's own process does when the daemon is down or silent, or when a program has to be run.
import { spawnOnDemand, startFailure } from '../client/spawn.js'
import { answers, request, waitUntil } from '../client/transport.js'
import { coordinate } from '../coordination/hook.js'
import { type Paths, pathsFor } from '../settings/paths.js'
import { messageOf } from '../toolcall/fault.js'
import type { HookEvent } from '../toolcall/hook-event.js'
import { answerHook, type Backend } from './answer.js'
import { originOf, spool } from './delivery.js'
import { readHook } from './payload.js'
import { daemonWaitMs, type Handover } from './protocol.js'
import { surroundingsOf } from './surroundings.js'

/** How many times the usual wait a starting daemon gets, from the hook's start. Other events lose nothing by not waiting. */
const START_WAITS: Partial<Record<HookEvent['kind'], number>> = { 'before-call': 1.5, 'session-start': 4 }

interface Told {
  context?: string
  problems: string[]
}

const notRecording = (error: unknown): string =>
  `Calls are not being recorded (${messageOf(error).split(',')[0]}). Run \`advisor doctor\`.`

function remoteBackend(paths: Paths, reachable: boolean, problems: string[]): Backend {
  let up = reachable

  async function ask<Answer>(route: string, body: object): Promise<Answer | undefined> {
    if (!up) return undefined
    try {
      return await request<Answer>(paths, 'POST', `/hook/${route}`, { body, timeoutMs: daemonWaitMs() })
    } catch {
      up = false
      return undefined
    }
  }

  return {
    adviceSource: (event) => ({
      assess: (calls) => ask('assess', { calls, path: process.env.PATH }),
      advise: (assessment) => ask('advise', { origin: originOf(event), asking: event.asking, assessment }),
    }),
    async brief(event) {
      const answer = await ask<Told>('brief', { event, path: process.env.PATH })
      problems.push(...(answer?.problems ?? []))
      return answer?.context
    },
    hold: async (event, context) => void (await ask('hold', { origin: originOf(event), context })),
    async deliver(delivery, heard) {
      const answer = await ask<Told>('deliver', { delivery, heard })
      problems.push(...(answer?.problems ?? []))
      try {
        if (!answer) spool(paths, delivery)
      } catch (error) {
        problems.push(notRecording(error))
      }
      return answer?.context
    },
    problems: () => problems,
  }
}

async function reachDaemon(paths: Paths, handover: Handover, event: HookEvent): Promise<boolean> {
  if (handover === 'needs-client') return true
  const starting = spawnOnDemand(paths)
  const waitMs = (START_WAITS[event.kind] ?? 0) * daemonWaitMs() - performance.now()
  if (!starting || handover === 'silent-daemon' || waitMs <= 0) return false
  await waitUntil(async () => startFailure(paths) !== undefined || (await answers(paths, waitMs)), waitMs)
  return answers(paths, daemonWaitMs() / 5)
}

export async function answerAlone(input: Buffer, handover: Handover): Promise<string> {
  const { env } = process
  if (env.ADVISOR_CA_CERTS) env.NODE_EXTRA_CA_CERTS = env.ADVISOR_CA_CERTS
  const paths = pathsFor()
  const hook = await readHook(input, env)
  if (!hook) return ''
  const reached = await reachDaemon(paths, handover, hook.event).catch(notRecording)
  const problems = [reached, startFailure(paths)].filter((problem) => typeof problem === 'string')
  const backend = remoteBackend(paths, reached === true, problems)
  const reply = await answerHook(hook, surroundingsOf(paths, hook.event.cwd, env, 'client'), backend)
  try {
    await coordinate(hook.payload, env, paths)
  } catch {
    // An event for a coordinator is not worth a gate's answer.
  }
  return reply
}
