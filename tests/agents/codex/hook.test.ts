import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { readTranscript } from '../../../agents/transcript-file.js'
import { eventOf, payload } from '../payloads.js'
import { jsonLines, save, scratch } from '../scratch.js'

const read = (name, changes) => eventOf({ ...payload('codex', name), ...changes })

describe('a command whose exit code is nowhere', () => {
  it.each(['shell-ok.post', 'shell-exit1.post', 'shell-sandbox-denied.post'])('%s is UNKNOWN', async (name) => {
    const { tool_response, tool_use_id } = payload('codex', name)
    const { calls } = await read(name, { transcript_path: null })
    expect(calls).toMatchObject([{ id: tool_use_id, outcome: 'UNKNOWN', output: tool_response }])
  })

  it('is not believed about its own exit code', async () => {
    const tool_response = 'Exit code: 0\nOutput:\nfine'
    expect((await read('shell-ok.post', { tool_response })).calls[0].outcome).toBe('UNKNOWN')
  })

  it('gets the id under which the transcript later tells how it ended', async () => {
    const call_id = 'call_14b43f8b898542ee914a'
    const input = 'text(await tools.exec_command({cmd:"touch ro.txt"}))'
    const output = [{ text: 'Script completed' }, { text: '{"chunk_id":"9b","exit_code":1,"output":"Read-only"}' }]
    const lines = [
      { type: 'response_item', payload: { type: 'custom_tool_call', name: 'exec', call_id, input } },
      { type: 'response_item', payload: { type: 'custom_tool_call_output', call_id, output } },
    ]
    const transcript_path = save(join(scratch(), 'rollout-1.jsonl'), jsonLines(lines.slice(0, 1)))
    const { calls } = await read('shell-sandbox-denied.post', { transcript_path })
    expect(calls).toMatchObject([{ id: call_id, outcome: 'UNKNOWN' }])
    const later = await readTranscript(save(transcript_path, jsonLines(lines)))
    expect(later.calls).toMatchObject([{ id: call_id, outcome: 'FAILURE', output: 'Exit code 1\nRead-only' }])
  })
})

describe('a patch', () => {
  const command = [
    '*** Begin Patch',
    '*** Update File: src/old.ts',
    '*** Move to: ../out.ts',
    '@@ function f',
    ' keep',
    '-one',
    '+two',
    '  *** Add File: .env ',
    '+A=1',
    '*** Delete File: /etc/gone',
    '*** End Patch',
  ].join('\r\n')

  it('is a call for every file that it touches', async () => {
    const { calls } = await read('edit-ok.pre', { tool_input: { command } })
    expect(calls.map(({ tool, parameters }) => [tool, parameters])).toEqual([
      ['Edit', { file_path: '/etc/gone', delete: true }],
      ['Edit', { file_path: '/home/dev/out.ts', moved_from: '/home/dev/shop/src/old.ts' }],
      ['Write', { file_path: '/home/dev/shop/.env', content: 'A=1\n' }],
      [
        'Edit',
        {
          file_path: '/home/dev/shop/src/old.ts',
          old_string: 'keep\none',
          new_string: 'keep\ntwo',
          replace_all: false,
        },
      ],
    ])
    expect(new Set(calls.map(({ id }) => id)).size).toBe(4)
  })

  it('fails at the file that the error names', async () => {
    const tool_response = 'Exit code: 1\nWall time: 0 seconds\nOutput:\nFailed to write file /home/dev/shop/.env\n'
    const { calls } = await read('edit-ok.post', { tool_input: { command }, tool_response })
    expect(calls.map(({ outcome }) => outcome)).toEqual(['CANCELLED', 'CANCELLED', 'FAILURE', 'CANCELLED'])
  })

  it("has the shell call's id when the shell was asked to apply it", async () => {
    const parent_tool_use_id = 'exec-4d16a394-2284-4b7a-b236'
    expect((await read('edit-ok.post', { parent_tool_use_id })).calls[0].id).toBe(parent_tool_use_id)
  })
})

it.each([
  [{ content: [{ type: 'text', text: 'no such table' }], isError: true }, 'FAILURE'],
  [{ content: [{ type: 'text', text: 'no such table' }] }, 'SUCCESS'],
])('reads the MCP result %j as %s', async (tool_response, outcome) => {
  const { calls } = await read('shell-ok.post', {
    tool_name: 'mcp__db__query',
    tool_input: { sql: 'x' },
    tool_response,
  })
  expect(calls).toMatchObject([{ tool: 'mcp__db__query', outcome, output: 'no such table' }])
})
