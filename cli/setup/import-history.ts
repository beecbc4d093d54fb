import type { Damage } from '../../agents/agent.js'
import { readTranscript } from '../../agents/transcript-file.js'
import { connect } from '../../client/connect.js'
import { messageOf } from '../../toolcall/fault.js'
import type { FinishedCall } from '../../toolcall/hook-event.js'
import type { ImportResult } from '../../toolcall/maintenance.js'
import { importExportFile } from '../export-file.js'
import { showProgress } from '../progress.js'
import { glanceAt } from './history-files.js'
import { BATCH_CALLS, sumOf, uploader } from './upload.js'

/** With fewer files than this, an import is over before a progress bar is of use. */
const MANY_FILES = 50

export interface ImportSummary extends ImportResult {
  /** Transcripts and exports that were read. */
  files: number
  /** Of the calls in transcripts, those that the agent reported as failed, refused or blocked. */
  failures: number
  damage: Damage[]
  /** Whole files that were passed over, and single calls that the daemon refused. */
  passedOver: { file: string; reason: string }[]
}

export const NOT_A_HISTORY = 'not a transcript of Claude Code, Codex or Gemini CLI, nor an export'

const timeOf = (call: FinishedCall) => call.timestamp ?? ''
const compare = (a: string, b: string) => Number(a > b) - Number(a < b)
const wentWrong = ({ outcome }: FinishedCall) => outcome === 'FAILURE' || outcome === 'REFUSED' || outcome === 'BLOCKED'

/** Imports transcripts and exports. Lessons depend on order, so the calls of all transcripts are merged by time. */
export async function importHistory(files: string[]): Promise<ImportSummary> {
  const summary: ImportSummary = { files: 0, added: 0, known: 0, skipped: 0, failures: 0, damage: [], passedOver: [] }
  if (files.length === 0) return summary
  const passOver = (file: string, reason: string) => void summary.passedOver.push({ file, reason })
  const take = (damage: Damage[]) => {
    summary.files++
    for (const fault of damage) summary.damage.push(fault)
  }
  const glanced = files.flatMap((file) => {
    try {
      return { file, ...glanceAt(file) }
    } catch (error) {
      return passOver(file, messageOf(error)) ?? []
    }
  })

  const client = await connect()
  // Exports come first, as they may say what was forgotten.
  for (const { file } of glanced.filter(({ kind }) => kind === 'export')) {
    const result = await importExportFile(client, file)
    Object.assign(summary, sumOf(summary, result))
    take(result.damage)
  }

  const transcripts = glanced.filter(({ kind }) => kind === 'other').sort((a, b) => compare(a.start, b.start))
  const upload = uploader(client, (call, reason) => passOver(`call ${call.id}`, reason))
  const progress = transcripts.length >= MANY_FILES ? showProgress() : undefined
  let [waiting, held]: [FinishedCall[], number] = [[], 0]
  try {
    for (const [index, { file }] of transcripts.entries()) {
      const read = await readTranscript(file).catch((error) => passOver(file, messageOf(error)))
      if (read?.agent) take(read.damage)
      else if (read) passOver(file, NOT_A_HISTORY)
      for (const call of read?.calls ?? []) waiting.push({ ...call, imported: true })
      summary.failures += read?.calls.filter(wentWrong).length ?? 0
      progress?.update('Importing transcripts', index + 1, transcripts.length)

      // No later file has a call from before its own start, so what is older than that can go, and memory stays level.
      const next = transcripts[index + 1]?.start
      if (next !== undefined && waiting.length < held + BATCH_CALLS) continue
      waiting.sort((a, b) => compare(timeOf(a), timeOf(b)))
      const ready = next === undefined ? waiting.length : waiting.findLastIndex((call) => timeOf(call) <= next) + 1
      await upload.send(waiting.splice(0, ready))
      held = waiting.length
    }
    return { ...summary, ...sumOf(summary, await upload.finish()) }
  } finally {
    progress?.stop()
  }
}
