import { createTwoFilesPatch } from 'diff'
import type { Agent } from '../../agents/agent.js'
import type { Change } from '../../agents/settings/change.js'
import { hookFileOf } from '../../agents/settings/hook-file.js'
import { isAdvisorCommand, isPortable } from '../../hook/command.js'
import { redact } from '../../secrets/redact.js'
import { oneLine } from '../../toolcall/quote.js'
import { plural } from '../../toolcall/text.js'
import type { ImportSummary } from './import-history.js'

const MAX_FAULTS_SHOWN = 20
const MAX_FAULT_LENGTH = 1000

/** A change as a diff. Its neighbouring lines are the user's, and may hold a key. */
export function diffOf({ file, before = '', after = '' }: Change): string {
  const patch = createTwoFilesPatch(file, file, before, after, undefined, undefined, { context: 1 })
  return redact(patch.slice(patch.indexOf('--- '))).trimEnd()
}

/** The same in a few lines: every event gets one entry, and they all run one command. */
export function describeAddition(agent: Agent, { file, before, after }: Change): string[] {
  const entriesIn = (text?: string) => (text?.trim() ? hookFileOf(agent, isAdvisorCommand).read(text).entries : [])
  const entries = entriesIn(after)
  const command = entries[0]?.command ?? ''
  const events = new Set(entries.map(({ event }) => event))
  const dropped = entriesIn(before).flatMap(({ event }) => (events.has(event) ? [] : event))
  return [
    `${agent.title}: ${before === undefined ? 'create' : 'change'} ${file}`,
    ...(dropped.length > 0 ? [`  - hooks for ${dropped.join(', ')}, which not every client here may know`] : []),
    `  + hooks for ${[...events].join(', ')}`,
    `  + each runs ${isPortable(command) ? 'the launcher that `advisor init` wrote for the user, on any system' : command}`,
    ...(before === undefined ? [] : ['  The rest of the file stays as it is.']),
  ]
}

export function describeImport(summary: ImportSummary): string[] {
  const {
    files,
    added,
    known,
    skipped,
    restored,
    erased,
    spared,
    ignoredCutoffs,
    failures,
    damage,
    invalid,
    passedOver,
  } = summary
  const faults = [
    ...damage.map(({ file, line, reason }) => `Damaged line ${file}:${line}: ${reason}`),
    ...invalid.map(({ file, reason }) => `Left out a call in ${file}: ${reason}`),
    ...passedOver.map(({ file, reason }) => `Passed over ${file}: ${reason}`),
  ]
  const found = [
    `Imported ${plural(added, 'call')} from ${plural(files, 'file')}.`,
    known > 0 && `${known.toLocaleString('en')} already known.`,
    skipped > 0 && `${skipped.toLocaleString('en')} forgotten, expired or opted out.`,
    restored > 0 && `Restored ${plural(restored, 'record')} of feedback or instructions.`,
    erased > 0 && `Erased ${plural(erased, 'call')} that the other store had forgotten by id.`,
    ignoredCutoffs > 0 && "The other store's retention, age and project cut-offs do not apply here.",
    spared > 0 && `Kept ${plural(spared, 'call')} that they erased there.`,
    failures > 0 &&
      `The transcripts show ${plural(failures, 'call')} that failed or ${failures === 1 ? 'was' : 'were'} stopped.`,
  ]
  return [
    files > 0 ? found.filter(Boolean).join(' ') : 'Found no transcripts to import.',
    ...faults.slice(0, MAX_FAULTS_SHOWN).map((fault) => oneLine(fault, MAX_FAULT_LENGTH)),
    ...(faults.length > MAX_FAULTS_SHOWN ? [`${faults.length - MAX_FAULTS_SHOWN} more: --json lists them all.`] : []),
  ]
}
