// Prompts are never stored. An import notes which transcripts state a rule, and those are read again for suggestions.
import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { LRUCache } from 'lru-cache'
import { readTranscript } from '../../../agents/transcript-file.js'
import { draftFrom, rulesInPrompt } from '../../../rules/proposals/from-text.js'
import { ruleFrom } from '../../../rules/rule.js'
import type { Draft } from '../../../rules/schemas.js'
import { replaceFile } from '../../../settings/files.js'
import { readState } from '../../../settings/state-files.js'
import { placeCall } from '../../../toolcall/project.js'
import type { Daemon } from '../../state/daemon.js'
import { admission } from '../admission.js'

const MAX_TRANSCRIPTS = 200

const listOf = ({ paths }: Daemon) => join(paths.home, 'transcripts-with-rules.json')
const noted = (daemon: Daemon): string[] =>
  (readState<string[]>(listOf(daemon)) ?? []).filter((file) => existsSync(file))

export function noteTranscripts(daemon: Daemon, files: string[]): void {
  replaceFile(listOf(daemon), JSON.stringify([...new Set([...noted(daemon), ...files])].slice(-MAX_TRANSCRIPTS)))
}

async function statementsIn(file: string) {
  const { prompts } = await readTranscript(file)
  return prompts.flatMap(({ text, ...place }) =>
    rulesInPrompt(text).map((rule) => ({
      rule,
      call: { ...placeCall({ tool: '', parameters: {}, ...place }), id: file },
    })),
  )
}

const read = new LRUCache<string, ReturnType<typeof statementsIn>>({ max: MAX_TRANSCRIPTS })

/** The most often said first. Projects that were forgotten or have opted out give none. */
export async function transcriptDrafts(daemon: Daemon): Promise<Draft[]> {
  const mayUse = admission(daemon)
  const drafts = new Map<string, Draft>()
  for (const file of noted(daemon)) {
    const key = `${file} ${statSync(file).mtimeMs}`
    const statements = read.get(key) ?? statementsIn(file).catch(() => [])
    read.set(key, statements)
    const inFile = new Set<string>()
    for (const { rule: text, call } of (await statements).filter(({ call }) => mayUse(call))) {
      const rule = ruleFrom({ text, project: call.project }, 'transcript')
      const { occurrences = 0, sessions = 0 } = drafts.get(rule.id) ?? {}
      const counts = { occurrences: occurrences + 1, sessions: sessions + Number(!inFile.has(rule.id)) }
      drafts.set(rule.id, draftFrom(rule, { file, ...counts, last_occurrence: call.timestamp }))
      inFile.add(rule.id)
    }
  }
  const weight = ({ checks, sessions }: Draft) => sessions + Math.sign(checks.length)
  return [...drafts.values()].sort(
    (a, b) => weight(b) - weight(a) || b.last_occurrence.localeCompare(a.last_occurrence),
  )
}
