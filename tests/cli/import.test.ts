import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { captured, payload } from '../agents/payloads.js'
import { jsonLines } from '../agents/scratch.js'
import { sandbox } from '../support/sandbox.js'
import { transcriptOf } from '../support/transcripts.js'

const HEADLESS = captured('claude-code', 'transcript.headless.jsonl')
const read = (file) => readFileSync(file, 'utf8')

it("reads every agent's transcripts from a folder, and adds nothing the second time", async () => {
  const box = sandbox()
  const first = await box.json(['import', captured()])
  expect(first).toMatchObject({ files: 7, added: 52, known: 0, damage: [], passedOver: [] })
  expect(await box.json(['import', captured()])).toMatchObject({ added: 0, known: 52 })
  expect(new Set((await box.exported()).map(({ agent }) => agent))).toEqual(
    new Set(['claude', 'codex', 'gemini', 'copilot']),
  )
})

it('finds the transcripts that the agents keep', async () => {
  const box = sandbox()
  box.write(join(box.userHome, '.claude/projects/p/s.jsonl'), read(HEADLESS))
  box.write(
    join(box.userHome, '.codex/sessions/2026/03/02/rollout-1.jsonl'),
    read(captured('codex', 'transcript.jsonl')),
  )
  box.write(join(box.userHome, '.gemini/tmp/shop/chats/session-1.jsonl'), read(captured('gemini', 'transcript.jsonl')))
  expect(await box.json(['import', '--agent', 'codex'])).toMatchObject({ files: 1, added: 5 })
  expect(await box.json(['import'])).toMatchObject({ files: 3, added: 13, known: 5 })
})

it('adds nothing for a call that a hook recorded', async () => {
  const box = sandbox()
  await box.start()
  await box.rawHook(JSON.stringify(payload('claude-code', 'PostToolUseFailure.bash-in-subagent')))
  expect(await box.json(['import', captured('claude-code', 'transcript.subagent.jsonl')])).toMatchObject({
    added: 1,
    known: 1,
  })
})

it('names a damaged line by file and line, and keeps the rest', async () => {
  const box = sandbox()
  const file = box.write('session.jsonl', read(HEADLESS).replace('\n', '\n{"type":"us\n'))
  const { code, stdout } = await box.cli(['import', 'session.jsonl'])
  expect(code).toBe(0)
  expect(stdout).toContain('Imported 8 calls')
  expect(stdout).toContain(`${file}:2: cut short`)
})

it('shortens a deep call, and loses only the one that is invalid', async () => {
  const box = sandbox()
  const deep = JSON.parse(`${'{"a":'.repeat(300)}1${'}'.repeat(300)}`)
  const file = box.write(
    's.jsonl',
    transcriptOf('s', [{ id: 'a' }, { id: 'b', input: deep }, { id: 'c'.repeat(5000) }]),
  )
  expect(await box.json(['import', file])).toMatchObject({ added: 2, invalid: [{ file }] })
})

it('stores the calls of overlapping sessions in the order of time', async () => {
  const box = sandbox()
  const at = (second) => new Date(Date.UTC(2026, 2, 2, 0, 0, second)).toISOString()
  for (const [name, start] of Object.entries({ a: 2000, b: 1, c: 300, d: 1500 })) {
    const calls = Array.from({ length: 400 }, (_, index) => ({
      id: `${name}${index}`,
      timestamp: at(start + 3 * index),
    }))
    box.write(`history/${name}.jsonl`, transcriptOf(name, calls))
  }
  await box.json(['import', 'history'])
  const stored = read(box.paths.journal)
    .trim()
    .split('\n')
    .flatMap((line) => JSON.parse(line).data?.timestamp ?? [])
  expect(stored).toHaveLength(1600)
  expect(stored).toEqual(stored.toSorted())
})

it('reads an export back', async () => {
  const [source, target] = [sandbox(), sandbox()]
  await source.json(['import', HEADLESS])
  const exported = await source.exported()
  expect(await target.json(['import', target.write('backup.txt', `\uFEFF\n${jsonLines(exported)}`)])).toMatchObject({
    added: 8,
  })
  expect(await target.exported()).toEqual(exported)
})

it.each([
  ['missing.jsonl', /missing\.jsonl does not exist/],
  ['notes.txt', /notes\.txt was not imported: not a transcript/],
])('refuses %s in one line', async (name, message) => {
  const box = sandbox()
  box.write('notes.txt', 'hello\n')
  const { code, stdout, stderr } = await box.cli(['import', name])
  expect([code, stdout, stderr.split('\n').length]).toEqual([1, '', 2])
  expect(stderr).toMatch(message)
})

it('fails when damage leaves nothing to import', async () => {
  const box = sandbox()
  const line = { tool: 'Bash', parameters: {}, outcome: 'SUCCESS', timestamp: '2026-03-02 10:30' }
  const { code, stderr } = await box.cli(['import', box.write('calls.jsonl', jsonLines([line]))])
  expect(code).toBe(1)
  expect(stderr).toMatch(/^advisor: .*calls\.jsonl:1: timestamp: .*\n$/)
})
