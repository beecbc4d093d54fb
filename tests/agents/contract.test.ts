// What every agent in the registry must do. Payloads were captured from the clients, but Cursor's follow its documentation.
import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { abilitiesOf, canRewrite, carriesContext, lastMessage, recentCalls, writeReply } from '../../agents/index.js'
import { AGENTS, agentNamed } from '../../agents/registry.js'
import { readTranscript } from '../../agents/transcript-file.js'
import { proposalSchema } from '../../toolcall/call.js'
import { reportSchema } from '../../toolcall/observation.js'
import { captured, eventOf, payload, payloadNames } from './payloads.js'

/** Where each part of a reply stands in Claude Code's format. */
const STANDARD = {
  denial: ({ hookSpecificOutput: own }) => own.permissionDecision === 'deny' && own.permissionDecisionReason,
  context: (text, { hook }) => ({ hookSpecificOutput: { hookEventName: hook, additionalContext: text } }),
  rewrite: (reply) => reply.hookSpecificOutput?.updatedInput,
  sendBack: (reason) => ({ decision: 'block', reason }),
  sentBack: { stop_hook_active: true },
  notice: (stdout) => JSON.parse(stdout).systemMessage,
  silence: '',
  input: 'tool_input',
  transcriptField: 'transcript_path',
  transcript: 'transcript.jsonl',
  start: 'session-start',
  stop: 'stop',
  prompt: 'prompt',
  shell: ['shell-ok.pre', 'shell-ok.post'],
  failing: ['shell-exit1.pre', 'shell-exit1.post'],
  edit: ['edit-ok.pre', 'edit-ok.post'],
}

const FORMATS = {
  claude: {
    folder: 'claude-code',
    transcript: 'transcript.headless.jsonl',
    start: 'SessionStart.startup',
    stop: 'Stop',
    prompt: 'UserPromptSubmit.typed',
    shell: ['PreToolUse.bash', 'PostToolUse.bash-exit-0'],
    failing: ['PreToolUse.bash-failing', 'PostToolUseFailure.bash-exit-1'],
    edit: ['PreToolUse.edit', 'PostToolUse.edit-ok'],
  },
  codex: { prompt: 'user-prompt-submit' },
  gemini: {
    stop: 'after-agent',
    prompt: 'before-agent',
    denial: ({ decision, reason }) => decision === 'deny' && reason,
    rewrite: (reply) => reply.hookSpecificOutput?.tool_input,
  },
  copilot: {
    denial: (reply) => reply.permissionDecision === 'deny' && reply.permissionDecisionReason,
    context: (additionalContext) => ({ additionalContext }),
    rewrite: (reply) => reply.modifiedArgs,
    notice: (stdout) => JSON.parse(stdout.split('\n')[0]).message,
    input: 'toolArgs',
    transcriptField: 'transcriptPath',
  },
  opencode: {
    denial: ({ deny }) => deny.replace('Stopped by a hook: ', ''),
    context: (context) => ({ context }),
    rewrite: (reply) => reply.args,
    sendBack: (sendBack) => ({ sendBack }),
    sentBack: { unattended: true },
    notice: (stdout) => JSON.parse(stdout).notice,
    input: 'args',
    transcript: 'opencode.db',
  },
  cursor: {
    denial: (reply) => reply.permission === 'deny' && reply.user_message,
    rewrite: (reply) => reply.updated_input,
    context: (additional_context) => ({ additional_context }),
    sendBack: (followup_message) => ({ followup_message }),
    sentBack: { loop_count: 1 },
    silence: '{}',
  },
}

describe.each(AGENTS.map(({ name }) => name))('%s', (name) => {
  const format = { ...STANDARD, folder: name, ...FORMATS[name] }
  const { folder, start, stop, shell, failing, edit, silence } = format
  const { transcripts } = agentNamed(name)
  const transcript = captured(folder, format.transcript)
  const read = (file, more = {}) => eventOf({ ...payload(folder, file), [format.transcriptField]: transcript, ...more })
  const everyEvent = () => payloadNames(folder).map((file) => eventOf(payload(folder, file)))

  it('claims every payload that its client sent, unless it came through the hooks of another agent', () => {
    expect(new Set(everyEvent().map(({ agent }) => agent))).toEqual(new Set([name]))
    expect(eventOf(payload(folder, shell[0]), { ADVISOR_VIA: 'claude' })?.agent).toBe(
      name === 'claude' ? name : undefined,
    )
  })

  it('knows the start of a session, and the end of a turn with its message', async () => {
    expect(eventOf(payload(folder, start))).toMatchObject({ kind: 'session-start', source: 'startup' })
    expect(read(stop)).toMatchObject({ kind: 'turn-end', sentBack: false, cwd: '/home/dev/shop', transcript })
    expect(await lastMessage(read(stop))).toMatch(/one$/)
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
  ])('reports %s as one call, before and after', (_, [pre, post], tool, parameters, outcome, output) => {
    const [before, after] = [read(pre), read(post)]
    expect(before).toMatchObject({ kind: 'before-call', calls: [{ tool, parameters, cwd: '/home/dev/shop' }] })
    const { id } = (after.madeUpIds ? after : before).calls[0]
    expect(after.calls).toMatchObject([
      { ...before.calls[0], id, agent: name, outcome, output: expect.stringMatching(output) },
    ])
  })

  it('says nothing when there is nothing to say, and never allows', () => {
    for (const event of everyEvent()) {
      expect(writeReply(event, {})).toBe(silence)
      expect(writeReply(event, { context: '', notice: '' })).toBe(silence)
      const reply = writeReply(event, { stop: { action: 'ask', reason: 'why' }, context: 'note', notice: 'line' })
      expect(reply).not.toMatch(/allow|approve|null/)
      expect(/"(ask|deny)"/.test(reply)).toBe(event.kind === 'before-call')
      const notice = format.notice(writeReply(event, { notice: 'line' }))
      expect(notice).toBe(abilitiesOf(event).notice ? 'line' : undefined)
    }
  })

  it('sends context exactly where it says that it arrives, and never from a hook that is not waited for', () => {
    for (const event of everyEvent()) {
      const expected = carriesContext(event) ? JSON.stringify(format.context('note', event)) : silence
      expect(writeReply(event, { context: 'note' })).toBe(expected)
    }
    expect(carriesContext(eventOf(payload(folder, shell[1]), { ADVISOR_ASYNC: '1' }))).toBe(false)
  })

  it("denies in its client's words, and asks only if its client can", () => {
    const event = read(shell[0])
    const denial = (action) => format.denial(JSON.parse(writeReply(event, { stop: { action, reason: 'why' } })))
    expect(denial('deny')).toBe('why')
    expect(denial('ask')).toBe(event.asking === 'impossible' && 'why')
  })

  it('rewrites a call if it says that it can, keeping the rest of the input and approving nothing', () => {
    const input = { ...payload(folder, shell[0])[format.input], timeout: 9 }
    const event = read(shell[0], { [format.input]: input })
    const rewrite = { command: 'ls' }
    const reply = writeReply(event, { rewrite }) || '{}'
    expect(canRewrite(event, rewrite)).toBe(abilitiesOf(event).rewrite)
    expect(format.rewrite(JSON.parse(reply))).toEqual(canRewrite(event, rewrite) ? { ...input, ...rewrite } : undefined)
    expect(reply).not.toMatch(/permission|decision/i)
    expect(writeReply(event, { rewrite, stop: { action: 'deny', reason: 'why' } })).not.toContain('"ls"')
  })

  it('sends a turn back, and does not take the echo of that for a typed prompt', () => {
    const reason = 'advisor: The tests failed.'
    expect(JSON.parse(writeReply(read(stop), { sendBack: 'The tests failed.' }))).toEqual(format.sendBack(reason))
    expect(read(stop, format.sentBack).sentBack).toBe(true)
    expect(read(format.prompt)).toMatchObject({ kind: 'prompt', text: payload(folder, format.prompt).prompt })
    expect(read(format.prompt, { prompt: reason }).kind).toBe('turn-boundary')
    expect(writeReply(read(format.prompt), { sendBack: 'The tests failed.' })).toBe(silence)
  })

  it('gives valid calls or none, whatever a field holds', () => {
    const files = fc.constantFrom(...shell, ...failing, ...edit, start, stop)
    const fields = fc.constantFrom(format.input, ...Object.keys(payload(folder, shell[1])))
    fc.assert(
      fc.property(files, fields, fc.jsonValue({ maxDepth: 2 }), (file, field, value) => {
        const event = eventOf({ ...payload(folder, file), [field]: value }) ?? {}
        const schema = event.kind === 'after-call' ? reportSchema : proposalSchema
        for (const call of event.calls ?? []) expect(schema.safeParse(call).error).toBeUndefined()
      }),
      { seed: 6, numRuns: 400 },
    )
  })

  it.runIf(transcripts)('imports valid calls, the same that it reads from a live transcript', async () => {
    const imported = await readTranscript(transcript)
    expect(imported).toMatchObject({ agent: name, damage: [] })
    expect(imported.calls.length).toBeGreaterThanOrEqual(5)
    for (const call of imported.calls) expect(reportSchema.safeParse(call).error).toBeUndefined()
    // OpenCode's plugin hears of every call, so its database is never read live.
    if (transcripts.rows) return
    const live = await recentCalls(read(stop))
    expect(live.map(({ id, outcome }) => [id, outcome])).toEqual(imported.calls.map(({ id, outcome }) => [id, outcome]))
  })

  it('finds no calls where there is no transcript', async () => {
    expect(await recentCalls(eventOf(payload(folder, stop)))).toEqual([])
  })
})

it.each([
  ['codex', 'transcript.jsonl', 'post'],
  ['gemini', 'transcript.jsonl', 'post'],
  ['copilot', 'transcript.jsonl', 'pre'],
  ['opencode', 'opencode.db', 'post'],
])('%s gives a call the same id and outcome in hooks and in its transcript', async (folder, name, hookWithId) => {
  const transcript_path = captured(folder, name)
  const { calls } = await readTranscript(transcript_path)
  const files = ['shell-ok', 'shell-exit1', 'shell-notfound', 'edit-ok'].filter((file) =>
    payloadNames(folder).includes(`${file}.post`),
  )
  for (const file of files) {
    const callAt = (hook) => eventOf({ ...payload(folder, `${file}.${hook}`), transcript_path }).calls[0]
    const { tool, parameters, outcome, output } = callAt('post')
    expect(calls.find(({ id }) => id === callAt(hookWithId).id)).toMatchObject({ tool, parameters, outcome, output })
  }
})

describe("other agents that run Claude Code's hooks", () => {
  const use = { tool_input: { command: 'git push --force' }, cwd: '/home/dev/shop' }
  const claudeLike = { ...use, session_id: 's', tool_name: 'Bash', timestamp: '2026-03-02T10:30:00Z' }
  it.each([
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
  ])('%s is not taken for Claude Code', (_, input) => {
    expect(eventOf(input)).toBeUndefined()
  })
})

it('the table in the docs is made from the declared abilities', async () => {
  const yes = (can) => (can ? 'yes' : 'no')
  const rows = {
    'Asks the person': ({ abilities }) => yes(abilities.ask),
    'Fixes a call in place': ({ abilities }) => yes(abilities.rewrite),
    'Warns before a call': ({ abilities }) => yes(abilities.context.includes('before-call')),
    'Answers a prompt': ({ abilities }) => yes(abilities.context.includes('prompt')),
    'Briefs subagents': ({ abilities }) => yes(abilities.context.includes('subagent-start')),
    'Sends a false claim back': ({ abilities }) => yes(abilities.sendBack),
    'Shows the person a line': ({ abilities }) => yes(abilities.notice),
    'Imports its history': ({ transcripts }) => yes(transcripts),
    'Hooks go in': ({ files }) => `\`${files.folder({ HOME: '~' })}/${files.hooks.user}\``,
  }
  const line = (cells) => `| ${cells.join(' | ')} |`
  const table = [
    line(['', ...AGENTS.map(({ title }) => title)]),
    `|${'---|'.repeat(AGENTS.length + 1)}`,
    ...Object.entries(rows).map(([label, cell]) => line([label, ...AGENTS.map(cell)])),
  ]
  expect(readFileSync(new URL('../../docs/reference/agents.md', import.meta.url), 'utf8')).toContain(table.join('\n'))
})
