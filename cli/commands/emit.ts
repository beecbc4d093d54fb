import type { Command } from 'commander'
import { spawnOnDemand } from '../../client/spawn.js'
import { answers } from '../../client/transport.js'
import { isEvidenceRef } from '../../coordination/allowed-data.js'
import { type DispatchResult, refusal } from '../../coordination/event.js'
import { launchVariableIn } from '../../coordination/launch-context.js'
import { outboxIn, sendOrEnqueue, waitingFor } from '../../coordination/outbox.js'
import { destinationOf, postOrMerge } from '../../coordination/post.js'
import { isKnownHook, readSignal } from '../../coordination/signal.js'
import { redact } from '../../secrets/redact.js'
import { loadSettings } from '../../settings/load.js'
import { pathsFor } from '../../settings/paths.js'
import { Fault, messageOf } from '../../toolcall/fault.js'
import { isRecord, parseJson } from '../../toolcall/json.js'
import { code } from '../../toolcall/quote.js'
import { type JsonFlag, jsonOption, remark, report } from '../output.js'

const MAX_PAYLOAD_BYTES = 1 << 20
/** A launcher may leave stdin open with nothing to send. */
const STDIN_WAIT_MS = 2000
const PING_MS = 1000

async function readPayload(): Promise<unknown> {
  if (process.stdin.isTTY) return {}
  const chunks: Buffer[] = []
  let size = 0
  await new Promise<void>((resolve, reject) => {
    const silence = setTimeout(resolve, STDIN_WAIT_MS).unref()
    process.stdin.on('end', resolve).on('error', reject)
    process.stdin.on('data', (chunk: Buffer) => {
      silence.refresh()
      chunks.push(chunk)
      size += chunk.length
      if (size > MAX_PAYLOAD_BYTES) reject(new Fault('too_large', 'It is over 1 MB. Send only what the event needs.'))
    })
  }).finally(() => process.stdin.destroy())
  const text = new TextDecoder().decode(Buffer.concat(chunks))
  return text.trim() ? parseJson(text) : {}
}

function withEvidence(payload: unknown, evidence: string[]): unknown {
  if (!isRecord(payload)) return payload
  const evidenceRefs = [payload.evidenceRefs ?? payload.evidence_refs ?? [], evidence].flat()
  const [first, ...others] = evidenceRefs.filter((ref) => !isEvidenceRef(ref))
  if (first !== undefined) {
    const more = others.length ? ` and ${others.length} more` : ''
    remark(`Left out, as no allowed form of evidence: ${code(redact(JSON.stringify(first)), 80)}${more}.`)
  }
  return { ...payload, evidenceRefs }
}

async function emit(hookName: string, evidence: string[]): Promise<DispatchResult> {
  let payload: unknown
  try {
    payload = isKnownHook(hookName) && launchVariableIn(process.env) ? await readPayload() : {}
  } catch (error) {
    return refusal('REJECTED', `The payload on stdin cannot be read. ${messageOf(error)}`)
  }
  const signal = readSignal(hookName, withEvidence(payload, evidence), process.env)
  if ('code' in signal) return signal

  const paths = pathsFor()
  for (const problem of loadSettings(paths).problems) remark(problem)
  const destination = destinationOf(paths)
  if (!destination.sinks.length) remark(`Events go nowhere until ${paths.config} sets coordination.file or .webhook.`)
  const result = postOrMerge(signal, destination, sendOrEnqueue)
  const needsDaemon = destination.sinks.some(
    (sink) => result.code === 'MERGED' || waitingFor(outboxIn(paths.home), sink).length,
  )
  if (needsDaemon && !(await answers(paths, PING_MS))) spawnOnDemand(paths)
  return result
}

export function register(program: Command): void {
  program
    .command('emit')
    .description('tell a coordinator of a hook that no agent fires; its payload is optional JSON on stdin')
    .argument('<hook>', 'such as TestStart or ReadyForReview')
    .option('--evidence <ref...>', 'for ReadyForReview: ARTIFACT-*, RUN-* or a path such as ./out/report.md')
    .addOption(jsonOption())
    .action(async (hookName: string, { json, evidence = [] }: JsonFlag & { evidence?: string[] }) => {
      const result = await emit(hookName, evidence)
      report({ json }, result, () => [result.code, result.eventType ?? []].flat().join(' '))
      if (result.reason) remark(`advisor: ${result.reason}`)
      // Without a launcher there is nobody to tell, which is no fault of the script.
      if (!result.ok && launchVariableIn(process.env)) process.exitCode = 1
    })
}
