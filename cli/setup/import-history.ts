import type { Damage } from '../../agents/agent.js'
import { readTranscript } from '../../agents/transcript-file.js'
import { connect } from '../../client/connect.js'
import { rulesInPrompt } from '../../rules/proposals/from-text.js'
import { loadSettings } from '../../settings/load.js'
import { pathsFor } from '../../settings/paths.js'
import { hadIgnoredRemote, isRecorded } from '../../settings/recording.js'
import { messageOf } from '../../toolcall/fault.js'
import type { FinishedCall } from '../../toolcall/hook-event.js'
import { describeIssues } from '../../toolcall/issues.js'
import { addImportResult, emptyImportResult, type ImportResult } from '../../toolcall/maintenance.js'
import { reportSchema } from '../../toolcall/observation.js'
import { placeCall } from '../../toolcall/project.js'
import { importExportFile } from '../export-file.js'
import { showProgress } from '../progress.js'
import { sendImport } from '../send-import.js'
import { glanceAt } from './history-files.js'
import { lostFolderPlacer } from './lost-folders.js'
import { inTimeOrder } from './time-order.js'

/** With fewer files than this, an import is over before a progress bar is of use. */
const MANY_FILES = 50

export interface ImportSummary extends ImportResult {
  /** Transcripts and exports that were read. */
  files: number
  /** Of the calls in transcripts, those that the agent reported as failed, refused or blocked. */
  failures: number
  damage: Damage[]
  /** Calls that are past a limit. */
  invalid: { file: string; reason: string }[]
  /** Files that could not be read, or are no history. */
  passedOver: { file: string; reason: string }[]
}

export const NOT_A_HISTORY = 'not a transcript of a known agent, nor an export'

const wentWrong = ({ outcome }: FinishedCall) => outcome === 'FAILURE' || outcome === 'REFUSED' || outcome === 'BLOCKED'

function noteRead(summary: ImportSummary, damage: Damage[]): void {
  summary.files++
  summary.damage = summary.damage.concat(damage)
}

async function callsIn(file: string, summary: ImportSummary, withRules: string[]): Promise<FinishedCall[]> {
  const passOver = (reason: string) => void summary.passedOver.push({ file, reason })
  const read = await readTranscript(file).catch((error) => passOver(messageOf(error)))
  if (!read) return []
  if (!read.agent) return passOver(NOT_A_HISTORY) ?? []
  noteRead(summary, read.damage)
  if (read.prompts.some(({ text }) => rulesInPrompt(text).length)) withRules.push(file)
  summary.failures += read.calls.filter(wentWrong).length
  return read.calls.flatMap((call) => {
    const { error } = reportSchema.safeParse(call)
    if (error) summary.invalid.push({ file, reason: describeIssues(error) })
    return error ? [] : { ...call, imported: true }
  })
}

/** Like the hooks, it passes no call of a session that began in a project that has opted out. Give it calls in order. */
function recordedSessionFilter(): (call: FinishedCall) => boolean {
  const paths = pathsFor()
  const { settings } = loadSettings(paths)
  const sessions = new Map<string, boolean>()
  return (call) => {
    if (!call.session_id) return true
    const recorded =
      sessions.get(call.session_id) ??
      (!hadIgnoredRemote(paths, settings, call.cwd) && isRecorded(settings, placeCall(call)))
    sessions.set(call.session_id, recorded)
    return recorded
  }
}

/** Imports transcripts and exports, and tells what was found. A file that cannot be read does not stop the others. */
export async function importHistory(files: string[]): Promise<ImportSummary> {
  const summary: ImportSummary = {
    files: 0,
    ...emptyImportResult(),
    failures: 0,
    damage: [],
    invalid: [],
    passedOver: [],
  }
  const glanced = files.flatMap((file) => {
    try {
      return { file, ...glanceAt(file) }
    } catch (error) {
      summary.passedOver.push({ file, reason: messageOf(error) })
      return []
    }
  })
  if (glanced.length === 0) return summary

  const client = await connect()
  // Exports come first, as they may say what was forgotten.
  for (const { file } of glanced.filter(({ kind }) => kind === 'export')) {
    const result = await importExportFile(client, file)
    addImportResult(summary, result)
    noteRead(summary, result.damage)
  }

  const transcripts = glanced.filter(({ kind }) => kind === 'other')
  const progress = transcripts.length >= MANY_FILES ? showProgress() : undefined
  let opened = 0
  const withRules: string[] = []
  const isOfRecordedSession = recordedSessionFilter()
  const placeLost = lostFolderPlacer([process.cwd(), ...transcripts.flatMap(({ cwd }) => cwd ?? [])])
  const calls = inTimeOrder(transcripts, async ({ file }) => {
    progress?.update('Importing transcripts', ++opened, transcripts.length)
    const found = placeLost(await callsIn(file, summary, withRules))
    const kept = found.filter(isOfRecordedSession)
    summary.skipped += found.length - kept.length
    return kept
  })
  addImportResult(summary, await sendImport(client, calls).finally(progress?.stop))
  if (withRules.length) await client.post('/import/transcripts-with-rules', withRules)
  return summary
}
