import { copyFile, mkdtemp, rm } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setImmediate as breathe } from 'node:timers/promises'
import type { FinishedCall } from '../../toolcall/hook-event.js'
import type { TranscriptFormat, TranscriptReader, TypedPrompt } from '../agent.js'
import { type Fields, fields, isoTime, parseFields, text } from '../fields.js'
import { homeOf, isTyped } from '../payload.js'
import { finished } from './calls.js'

const PARTS = `
  SELECT part.data AS opencode_part, part.time_created AS time, json_extract(message.data, '$.role') AS role,
    session.id AS session, session.parent_id AS parent, session.directory AS cwd
  FROM part JOIN message ON message.id = part.message_id JOIN session ON session.id = part.session_id`

/** Reads a copy, in a folder that only the user can open: OpenCode may be writing, and this SQLite cannot share its locks. */
async function* rows(file: string): AsyncGenerator<Fields> {
  const { Database }: typeof import('node-sqlite3-wasm') = createRequire(import.meta.url)('node-sqlite3-wasm')
  const folder = await mkdtemp(join(tmpdir(), 'advisor-'))
  const copy = join(folder, 'copy.db')
  try {
    await copyFile(file, copy)
    await copyFile(`${file}-wal`, `${copy}-wal`).catch((error) =>
      error.code === 'ENOENT' ? undefined : Promise.reject(error),
    )
    const database = new Database(copy)
    try {
      database.exec('PRAGMA locking_mode = EXCLUSIVE')
      const query = database.prepare(PARTS)
      for (const row of query.iterate()) yield await breathe(row)
      query.finalize()
    } finally {
      database.close()
    }
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

function reader(): TranscriptReader {
  const [calls, prompts]: [FinishedCall[], TypedPrompt[]] = [[], []]
  function take({ opencode_part, time, role, session, parent, cwd }: Fields) {
    const part = parseFields(opencode_part) ?? {}
    const place = { session_id: text(parent ?? session), agent_id: parent ? text(session) : undefined, cwd: text(cwd) }
    const timestamp = isoTime(time)
    const prompt = role === 'user' && !parent && !part.synthetic && text(part.text)
    if (prompt && isTyped(prompt)) prompts.push({ text: prompt, timestamp, ...place })
    if (/^(completed|error)$/.test(String(fields(part.state).status)))
      calls.push(...finished(part, place).map((call) => ({ ...call, timestamp })))
  }
  return { take, calls: () => calls, prompts: () => prompts }
}

/** One SQLite database holds all sessions. */
export const transcripts: TranscriptFormat = {
  root: (env) => join(env.XDG_DATA_HOME || join(homeOf(env), '.local/share'), 'opencode'),
  folders: [''],
  pattern: /[\\/]opencode[^\\/]*\.db$/,
  rows,
  recognises: (record) => 'opencode_part' in record,
  reader,
}
