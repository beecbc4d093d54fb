import { createReadStream } from 'node:fs'
import { join } from 'node:path'
import { entriesIn } from '../platform/disk.js'
import type { FinishedCall, HookEnv } from '../toolcall/hook-event.js'
import { linesOf, MAX_LINE_LENGTH } from '../toolcall/lines.js'
import type { Agent, Damage, TranscriptReader, TypedPrompt } from './agent.js'
import { type Fields, parseFields } from './fields.js'
import { AGENTS, withRealShell } from './registry.js'

const CHUNK_BYTES = 1024 * 1024

/** Links to folders are not followed, so a loop of them cannot trap the search. */
export const filesUnder = (folder: string): string[] =>
  entriesIn(folder).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(join(folder, entry.name)) : join(folder, entry.name),
  )

/** The transcripts that an agent keeps, its subagents' included. */
export const transcriptsOf = ({ files, transcripts }: Agent, env: HookEnv): string[] =>
  transcripts?.folders
    .flatMap((name) => filesUnder(join((transcripts.root ?? files.folder)(env), name)))
    .filter((file) => transcripts.pattern.test(file)) ?? []

function faultOf(line: string): string {
  if (line.length > MAX_LINE_LENGTH) return `longer than ${MAX_LINE_LENGTH / 1024 / 1024} MB`
  return line.startsWith('{') && !line.endsWith('}') ? 'cut short' : 'not a JSON object'
}

/** Reads any agent's transcript, keeping all that is whole. Without `agent`, the file is no agent's transcript. */
export async function readTranscript(
  file: string,
): Promise<{ agent?: string; calls: FinishedCall[]; prompts: TypedPrompt[]; damage: Damage[] }> {
  const damage: Damage[] = []
  const { name, transcripts } =
    AGENTS.find(({ transcripts }) => transcripts?.rows && transcripts.pattern.test(file)) ?? {}
  if (transcripts?.rows) {
    const reader = transcripts.reader(file)
    for await (const row of transcripts.rows(file)) reader.take(row)
    return { agent: name, calls: reader.calls(), prompts: reader.prompts(), damage }
  }
  let found: { agent: string; reader: TranscriptReader } | undefined
  /** The lines of a file that is one indented document. */
  let document: string[] | undefined
  let [number, records] = [0, 0]

  function take(record: Fields | undefined, line: number, reason: () => string) {
    if (!record) return damage.push({ file, line, reason: reason() })
    const agent = found ? undefined : AGENTS.findLast(({ transcripts }) => transcripts?.recognises(record))
    if (agent?.transcripts) found = { agent: agent.name, reader: agent.transcripts.reader(file) }
    return found?.reader.take(record)
  }

  for await (const lines of linesOf(createReadStream(file, { highWaterMark: CHUNK_BYTES }))) {
    for (const line of lines.map((raw) => raw.trim())) {
      number++
      if (!line) continue
      if (records++ === 0 && line === '{') document = []
      if (document) document.push(line)
      else take(parseFields(line), number, () => faultOf(line))
    }
  }
  if (document) take(parseFields(document.join('')), 1, () => 'not a whole JSON document')
  const calls = withRealShell(found?.agent, found?.reader.calls() ?? [])
  return { agent: found?.agent, calls, prompts: found?.reader.prompts() ?? [], damage }
}
