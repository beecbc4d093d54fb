import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { abilitiesOf, canRewrite, carriesContext, recentCalls, writeReply } from '../../agents/index.js'
import { readTranscript } from '../../agents/transcript-file.js'
import { proposalSchema } from '../../toolcall/call.js'
import { reportSchema } from '../../toolcall/observation.js'
import { captured, eventOf, payload, payloadNames } from './payloads.js'

const specificDenial = ({ hookSpecificOutput: { permissionDecision, permissionDecisionReason } }) =>
  permissionDecision === 'deny' && permissionDecisionReason

const AGENTS = [
  {
    name: 'claude',
    folder: 'claude-code',
    transcript: 'transcript.headless.jsonl',
    start: 'SessionStart.startup',
    stop: 'Stop',
    prompt: 'UserPromptSubmit.typed',
    shell: ['PreToolUse.bash', 'PostToolUse.bash-exit-0'],
    failing: ['PreToolUse.bash-failing', 'PostToolUseFailure.bash-exit-1'],
    edit: ['PreToolUse.edit', 'PostToolUse.edit-ok'],
    denialIn: specificDenial,
  },
  ...[
    { name: 'codex', stop: 'stop', prompt: 'user-prompt-submit', denialIn: specificDenial },
    {
      name: 'gemini',
      stop: 'after-agent',
      prompt: 'before-agent',
      denialIn: ({ decision, reason }) => decision === 'deny' && reason,
    },
  ].map((agent) => ({
    ...agent,
    folder: agent.name,
    transcript: 'transcript.jsonl',
    start: 'session-start',
    shell: ['shell-ok.pre', 'shell-ok.post'],
    failing: ['shell-exit1.pre', 'shell-exit1.post'],
    edit: ['edit-ok.pre', 'edit-ok.post'],
  })),
]

describe.each(AGENTS)('$name', ({ name, folder, start, stop, shell, failing, edit, denialIn, ...agent }) => {
  const transcript = captured(folder, agent.transcript)
  const read = (file) => eventOf({ ...payload(folder, file), transcript_path: transcript })
  const everyEvent = () => Promise.all(payloadNames(folder).map((file) => eventOf(payload(folder, file))))

  it('claims every payload that its client sent', async () => {
    expect(new Set((await everyEvent()).map(({ agent }) => agent))).toEqual(new Set([name]))
  })

  it('knows the start of a session and the end of a turn', async () => {
    expect(await eventOf(payload(folder, start))).toMatchObject({ kind: 'session-start', source: 'startup' })
    expect(await read(stop)).toMatchObject({ kind: 'turn-end', sentBack: false, cwd: '/home/dev/shop', transcript })
  })

  it.each([
    ['a command', shell, 'Bash', { command: expect.stringMatching(/^echo hello/) }, 'SUCCESS', /^hello/],
    [
      'a failing command',
      failing,
      'Bash',
      { command: expect.stringMatching(/exit 1$/) },
      'FAILURE',
      /^Exit code 1\n\w/,
    ],
    ['an edit', edit, 'Edit', { file_path: expect.stringMatching(/^\/home\/dev\/shop\/src\/cart/) }, 'SUCCESS', /^$/],
  ])('reports %s as one call, before and after', async (_, [pre, post], tool, parameters, outcome, output) => {
    const [before, after] = [await read(pre), await read(post)]
    expect(before).toMatchObject({ kind: 'before-call', calls: [{ tool, parameters, cwd: '/home/dev/shop' }] })
    expect(after.calls).toMatchObject([
      { ...before.calls[0], agent: name, outcome, output: expect.stringMatching(output) },
    ])
  })

  it('says nothing when there is nothing to say, and never allows', async () => {
    for (const event of await everyEvent()) {
      expect(writeReply(event, {})).toBe('')
      expect(writeReply(event, { context: '', notice: '' })).toBe('')
      const reply = writeReply(event, { stop: { action: 'ask', reason: 'why' }, context: 'note', notice: 'line' })
      expect(reply).not.toMatch(/allow|approve|null/)
      expect(JSON.parse(reply).systemMessage).toBe('line')
      expect(/"(ask|deny)"/.test(reply)).toBe(event.kind === 'before-call')
    }
  })

  it('sends context exactly where it says that it arrives', async () => {
    for (const event of await everyEvent()) {
      const expected = { hookSpecificOutput: { hookEventName: event.hook, additionalContext: 'note' } }
      expect(writeReply(event, { context: 'note' })).toBe(carriesContext(event) ? JSON.stringify(expected) : '')
    }
  })

  it("denies in its client's words, and asks only if its client can", async () => {
    const event = await read(shell[0])
    const denial = (action) => denialIn(JSON.parse(writeReply(event, { stop: { action, reason: 'why' } })))
    expect(denial('deny')).toBe('why')
    expect(denial('ask')).toBe(event.asking === 'impossible' && 'why')
  })

  it('rewrites a call if it says that it can, keeping the rest of the input and approving nothing', () => {
    const given = payload(folder, shell[0])
    const event = eventOf({ ...given, tool_input: { ...given.tool_input, timeout: 9 } })
    const rewrite = { command: 'ls' }
    const { updatedInput, tool_input, ...rest } =
      JSON.parse(writeReply(event, { rewrite }) || '{}').hookSpecificOutput ?? {}
    expect(canRewrite(event, rewrite)).toBe(abilitiesOf(event).rewrite)
    expect(updatedInput ?? tool_input).toEqual(
      canRewrite(event, rewrite) ? { ...given.tool_input, timeout: 9, command: 'ls' } : undefined,
    )
    expect(rest.permissionDecision).toBeUndefined()
    expect(writeReply(event, { rewrite, stop: { action: 'deny', reason: 'why' } })).not.toContain('"ls"')
  })

  it('sends a turn back, and does not take the echo of that for a typed prompt', () => {
    const { decision, reason } = JSON.parse(writeReply(read(stop), { sendBack: 'The tests failed.' }))
    expect([decision, reason]).toEqual(['block', 'advisor: The tests failed.'])
    expect(eventOf({ ...payload(folder, stop), stop_hook_active: true })).toMatchObject({
      message: expect.stringMatching(/one$/),
      sentBack: true,
    })
    expect(read(agent.prompt)).toMatchObject({ kind: 'prompt', text: payload(folder, agent.prompt).prompt })
    expect(eventOf({ ...payload(folder, agent.prompt), prompt: reason }).kind).toBe('turn-boundary')
    expect(writeReply(read(agent.prompt), { sendBack: 'The tests failed.' })).toBe('')
  })

  it('gives valid calls or none, whatever a field holds', async () => {
    const files = fc.constantFrom(...shell, ...failing, ...edit, start, stop)
    const fields = fc.constantFrom(...Object.keys(payload(folder, shell[1])))
    await fc.assert(
      fc.asyncProperty(files, fields, fc.jsonValue({ maxDepth: 2 }), async (file, field, value) => {
        const event = eventOf({ ...payload(folder, file), [field]: value }) ?? {}
        const schema = event.kind === 'after-call' ? reportSchema : proposalSchema
        for (const call of event.calls ?? []) expect(schema.safeParse(call).error).toBeUndefined()
      }),
      { seed: 6, numRuns: 400 },
    )
  })

  it('reads the same calls from a live transcript as from an import', async () => {
    const imported = await readTranscript(transcript)
    expect(imported).toMatchObject({ agent: name, damage: [] })
    expect(imported.calls.length).toBeGreaterThanOrEqual(5)
    for (const call of imported.calls) expect(reportSchema.safeParse(call).error).toBeUndefined()
    const live = await recentCalls(await read(stop))
    expect(live.map(({ id, outcome }) => [id, outcome])).toEqual(imported.calls.map(({ id, outcome }) => [id, outcome]))
  })

  it('finds no calls where there is no transcript', async () => {
    expect(await recentCalls(await eventOf(payload(folder, stop)))).toEqual([])
  })
})

it.each(['codex', 'gemini'])(
  '%s gives a call the same id and outcome in hooks and in its transcript',
  async (folder) => {
    const transcript_path = captured(folder, 'transcript.jsonl')
    const { calls } = await readTranscript(transcript_path)
    for (const [index, file] of ['shell-ok', 'shell-exit1', 'shell-notfound', 'edit-ok'].entries()) {
      const event = await eventOf({ ...payload(folder, `${file}.post`), transcript_path })
      const { id, tool, parameters, outcome, output } = event.calls[0]
      expect(calls[index]).toMatchObject({ id, tool, parameters, outcome, output })
    }
  },
)

describe("other agents that run Claude Code's hooks", () => {
  const use = { tool_input: { command: 'git push --force' }, cwd: '/home/dev/shop' }
  const claudeLike = { ...use, session_id: 's', tool_name: 'Bash', timestamp: '2026-03-02T10:30:00Z' }
  it.each([
    [
      'cursor',
      { ...use, hook_event_name: 'preToolUse', tool_name: 'Shell', cursor_version: '2.4', conversation_id: 'c' },
    ],
    [
      'cursor',
      {
        ...use,
        hook_event_name: 'PreToolUse',
        tool_name: 'Bash',
        cursor_version: '2.4',
        transcript_path: null,
        model: 'm',
      },
    ],
    ['copilot', { ...claudeLike, hook_event_name: 'PreToolUse' }],
    ['copilot', { ...claudeLike, hook_event_name: 'PostToolUse', tool_result: { result_type: 'success' } }],
    ['copilot', { hook_event_name: 'SessionStart', session_id: 's', timestamp: '2026-03-02T10:30:00Z', source: 'new' }],
    ['copilot', { sessionId: 's', timestamp: 1772447400000, toolName: 'bash', toolArgs: '{"command":"ls"}' }],
  ])('%s is not taken for Claude Code', (_, input) => {
    expect(eventOf(input)).toBeUndefined()
  })
})
