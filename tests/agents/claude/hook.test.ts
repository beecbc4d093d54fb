import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { writeReply } from '../../../agents/index.js'
import { eventOf, payload } from '../payloads.js'
import { save, scratch } from '../scratch.js'

const read = (name, changes = {}, env = {}) => eventOf({ ...payload('claude-code', name), ...changes }, env)

describe('outcomes', () => {
  it.each([
    ['PostToolUse.bash-exit-0', 'SUCCESS', /^hello\nwarn$/],
    ['PostToolUse.bash-grep-no-match', 'SUCCESS', /^$/],
    ['PostToolUse.bash-diff-files-differ', 'SUCCESS', /^1,3c1/],
    ['PostToolUse.bash-crash-piped-to-tail', 'SUCCESS', /Node\.js v20/],
    ['PostToolUse.bash-background', 'UNKNOWN', /background/],
    ['PostToolUse.bash-timeout-moved-to-background', 'UNKNOWN', /^Command timed out after 1s/],
    ['PostToolUse.read-ok', 'SUCCESS', /^$/],
    ['PostToolUse.edit-ok', 'SUCCESS', /^$/],
    ['PostToolUse.write-update', 'SUCCESS', /^$/],
    ['PostToolUse.mcp-ok', 'SUCCESS', /^1 row$/],
    ['PostToolUse.agent', 'SUCCESS', /^Cart checked\.$/],
    ['PostToolUseFailure.bash-exit-1', 'FAILURE', /^Exit code 1\n1 test failed/],
    ['PostToolUseFailure.bash-timeout-killed', 'FAILURE', /^Exit code 143\nCommand timed out/],
    ['PostToolUseFailure.read-missing-file', 'FAILURE', /^File does not exist/],
    ['PostToolUseFailure.mcp-error', 'FAILURE', /^relation "nope"/],
    ['PermissionDenied.auto-mode', 'BLOCKED', /Classifier unavailable/],
    ['PostToolBatch.bash-exit-1', 'FAILURE', /^Exit code 1/],
    ['PostToolBatch.edit-string-not-found', 'FAILURE', /^<tool_use_error>String to replace/],
    ['PostToolBatch.edit-several-matches', 'FAILURE', /^<tool_use_error>Found 2/],
    ['PostToolBatch.edit-missing-file', 'FAILURE', /^<tool_use_error>/],
    ['PostToolBatch.write-file-not-read', 'FAILURE', /^<tool_use_error>/],
    ['PostToolBatch.invalid-input', 'FAILURE', /^<tool_use_error>InputValidationError/],
    ['PostToolBatch.unknown-tool', 'FAILURE', /No such tool/],
    ['PostToolBatch.read-denied-by-rule', 'BLOCKED', /denied by your permission settings/],
    ['PostToolBatch.bash-denied-by-rule', 'BLOCKED', /^Permission to use Bash/],
    ['PostToolBatch.denied-by-hook', 'BLOCKED', /Deploys are not allowed/],
    ['PostToolBatch.denied-by-hook-exit-2', 'BLOCKED', /ERR2/],
    ['PostToolBatch.denied-by-auto-mode', 'BLOCKED', /^Auto mode/],
    ['PostToolBatch.headless-needs-approval', 'BLOCKED', /needs approval/],
    ['PostToolBatch.headless-hook-ask', 'UNKNOWN', /^REASON-ask$/],
    ['PostToolBatch.rejected-by-user-with-feedback', 'REFUSED', /the user said:\nkeep that file, use git mv$/],
  ])('%s is %s', async (name, outcome, output) => {
    const { kind, calls, repeats } = await read(name)
    expect({ kind, repeats }).toEqual({ kind: 'after-call', repeats: name.startsWith('PostToolBatch') || undefined })
    expect(calls).toMatchObject([
      { id: expect.stringMatching(/^toolu_/), outcome, output: expect.stringMatching(output) },
    ])
  })

  it('keeps no file content from a batch', async () => {
    const { calls } = await read('PostToolBatch.three-calls')
    expect(calls.slice(1)).toMatchObject([{ outcome: 'FAILURE' }, { tool: 'Read', outcome: 'SUCCESS', output: '' }])
  })

  it('does not take what a failed command printed for the wording of a refusal', async () => {
    const error = 'Exit code 1\nThis deployment requires approval'
    expect((await read('PostToolUseFailure.bash-exit-1', { error })).calls[0].outcome).toBe('FAILURE')
  })

  it('counts an interrupted call as cancelled', async () => {
    expect((await read('PostToolUseFailure.bash-exit-1', { is_interrupt: true })).calls[0].outcome).toBe('CANCELLED')
  })

  it("names a subagent's call as its own", async () => {
    expect((await read('PostToolUseFailure.bash-in-subagent')).calls[0].agent_id).toBe('adbfa1c9d99449be5')
  })

  it.each(['Interrupt.user-rejected-prompt', 'SubagentStop.internal-agent-during-compact', 'SessionEnd.headless'])(
    '%s sends the daemon to the transcript',
    async (name) => expect((await read(name)).kind).toBe('turn-boundary'),
  )
})

it('names the subagent that starts or stops', () => {
  const agent_id = 'aa04ea8c07ec29610'
  expect(read('SubagentStart')).toMatchObject({ kind: 'subagent-start', agent_id })
  expect(read('SubagentStop')).toMatchObject({ kind: 'turn-end', agent_id, message: 'ok', sentBack: false })
})

it.each([
  [{ prompt: '<div> is the wrong tag here' }, 'prompt'],
  [{ prompt: '/ship now', source: 'user' }, 'prompt'],
  [{ prompt: 'never use npm', source: 'loop_wakeup' }, 'turn-boundary'],
  [{ prompt: '<teammate-message teammate_id="a">never use npm</teammate-message>' }, 'turn-boundary'],
  [{ prompt: '<task-notification>\n<summary>never use npm</summary>' }, 'turn-boundary'],
])('reads the prompt %j as a %s', (changes, kind) => {
  expect(read('UserPromptSubmit.typed', changes).kind).toBe(kind)
})

describe('a background command that ends later', () => {
  const { prompt } = payload('claude-code', 'UserPromptSubmit.background-task-failed')

  async function endingWithFile(name) {
    const moved = prompt.replace(/(?<=<output-file>)[^<]+/, save(join(scratch(), name), 'port 3000 is in use\n'))
    return (await read('UserPromptSubmit.typed', { prompt: moved })).results
  }

  it('is reported with its exit code and what it printed', async () => {
    expect(await endingWithFile('b4i53dy90.output')).toEqual([
      { id: 'toolu_b6edad200c578283f44394c8', outcome: 'FAILURE', output: 'Exit code 3\nport 3000 is in use' },
    ])
  })

  it('cannot name some other file as its output', async () => {
    expect((await endingWithFile('notes.txt'))[0].output).toMatch(/^Exit code 3\nBackground command/)
  })
})

describe('whether a person can be asked', () => {
  it.each([
    ['default', { CLAUDE_CODE_SESSION_ATTENDED: '1' }, 'possible'],
    ['acceptEdits', {}, 'possible'],
    ['auto', { CLAUDE_CODE_SESSION_ATTENDED: '1' }, 'unwanted'],
    ['bypassPermissions', {}, 'unwanted'],
    ['dontAsk', {}, 'unwanted'],
    ['default', { CLAUDE_CODE_SESSION_ATTENDED: '0' }, 'unattended'],
    ['default', { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' }, 'unattended'],
  ])('%s with %j is %s', async (permission_mode, env, asking) => {
    expect(await read('PreToolUse.bash', { permission_mode }, env)).toMatchObject({ asking, contextWindow: 1_000_000 })
  })
})

describe('replies', () => {
  it('asks the person and tells the model', async () => {
    const reply = { stop: { action: 'ask', reason: 'why' }, context: 'note', notice: 'line' }
    expect(JSON.parse(writeReply(await read('PreToolUse.bash'), reply))).toEqual({
      hookSpecificOutput: {
        hookEventName: 'PreToolUse',
        permissionDecision: 'ask',
        permissionDecisionReason: 'why',
        additionalContext: 'note',
      },
      systemMessage: 'line',
    })
  })

  it('gives no context to an event that cannot carry it', async () => {
    expect(writeReply(await read('Stop'), { context: 'note' })).toBe('')
  })
})
