import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { readTranscript } from '../../../agents/transcript-file.js'
import { contextUse } from '../../../agents/transcripts.js'
import { captured, eventOf, payload } from '../payloads.js'
import { jsonLines, save, scratch } from '../scratch.js'

const entry = (id, name, args, status, response) => ({
  id,
  name,
  args,
  status,
  result: [{ functionResponse: { response } }],
})
const shell = (id, status, error) => entry(id, 'run_shell_command', { command: 'ls' }, status, { error })

async function callsIn(toolCalls, { projectHash = 'abc', folder = scratch() } = {}) {
  const document = { sessionId: 's', projectHash, messages: [{ id: 'm', type: 'gemini', toolCalls }] }
  return (await readTranscript(save(join(folder, 'chats/session.json'), JSON.stringify(document, null, 2)))).calls
}

it('reads the single document of older versions, and who stopped each call', async () => {
  const calls = await callsIn([
    shell('a', 'cancelled', '[Operation Cancelled] Reason: User denied execution.'),
    shell('b', 'cancelled', '[Operation Cancelled] Reason: Operation cancelled'),
    shell('c', 'error', 'Tool execution blocked: no'),
    { id: 'd', name: 'glob', args: {}, status: 'scheduled' },
  ])
  expect(calls.map(({ id, outcome }) => `${id} ${outcome}`)).toEqual(['s:a REFUSED', 's:b CANCELLED', 's:c BLOCKED'])
})

it("finds the session's folder in the note beside it, or by its hash, or keeps the calls apart", async () => {
  const read = [entry('a', 'read_file', { absolute_path: '/work/shop/src/a.ts' }, 'success', { output: 'text' })]
  const folder = scratch()
  save(join(folder, '.project_root'), '/noted\n')
  expect(await callsIn(read, { folder })).toMatchObject([{ cwd: '/noted', output: '' }])
  const projectHash = createHash('sha256').update('/work/shop').digest('hex')
  expect(await callsIn(read, { projectHash })).toMatchObject([{ cwd: '/work/shop', project: undefined }])
  expect(await callsIn(read)).toMatchObject([{ cwd: undefined, project: 'gemini:abc' }])
})

it('tells how full the context is', () => {
  const transcript = save(
    join(scratch(), 's.jsonl'),
    jsonLines([{ tokens: { total: 1 } }, { tokens: { total: 524_288 } }]),
  )
  expect(contextUse({ agent: 'gemini', transcript })).toBe(0.5)
})

it("gives a subagent's call the same id and session in hooks and in its own transcript", async () => {
  const chats = join(scratch(), 'chats')
  const own = save(join(chats, 'parent/child.jsonl'), readFileSync(captured('gemini', 'transcript.jsonl')))
  const origin = { session_id: 'parent', transcript_path: join(chats, 'session.jsonl') }
  const [{ id }] = (await eventOf({ ...payload('gemini', 'shell-ok.post'), ...origin })).calls
  expect((await readTranscript(own)).calls[0]).toMatchObject({ id, session_id: 'parent' })
})
