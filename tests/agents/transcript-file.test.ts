import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { readTranscript } from '../../agents/transcript-file.js'
import { captured } from './payloads.js'
import { save, scratch } from './scratch.js'

const clean = readFileSync(captured('claude-code', 'transcript.headless.jsonl'), 'utf8')
const read = (text) => readTranscript(save(join(scratch(), 'session.jsonl'), text))

it.each([
  ['a byte order mark', `\uFEFF${clean}`],
  ['CRLF', clean.replaceAll('\n', '\r\n')],
  ['blank lines', `\n \n${clean.replaceAll('\n', '\n\n')}`],
  ['no last line break', clean.trimEnd()],
  ['a line of several megabytes', clean.replace('{', `{"note":"${'é\u2028'.repeat(1_000_000)}",`)],
])('reads a file with %s like a clean one', async (_, text) => {
  expect(await read(text)).toEqual(await read(clean))
})

it('names damaged lines and keeps the rest', async () => {
  const { calls, damage } = await read(`oops\n[1]\n${clean}{"type":"user","mess`)
  expect(calls).toHaveLength(8)
  expect(damage.map(({ line, reason }) => `${line}: ${reason}`)).toEqual([
    '1: not a JSON object',
    '2: not a JSON object',
    '22: cut short',
  ])
})

it("does not take other JSON for an agent's", async () => {
  expect(await read('{"name":"shop"}\n')).toEqual({ agent: undefined, calls: [], prompts: [], damage: [] })
})
