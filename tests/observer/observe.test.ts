import { expect, test } from 'vitest'
import { WORDINGS } from '../../observer/errors/tags.js'
import { observe } from '../../observer/observe.js'
import { CAUSE_KINDS } from '../../toolcall/observation.js'
import { REFUSAL } from '../advisor/history.js'

const seen = (call, outcome, output) =>
  observe({
    id: 'c1',
    project: 'shop',
    timestamp: '2026-03-02T10:00:00Z',
    ...(typeof call === 'string' ? { tool: 'Bash', parameters: { command: call } } : call),
    outcome,
    output,
  })
const EDIT = { tool: 'Edit', parameters: { file_path: '/work/shop/server.js' } }

test.each(CAUSE_KINDS.flatMap((kind) => (WORDINGS[kind] ?? []).map(([, sample]) => [sample, kind])))(
  '%j is stored as %s',
  (sample, kind) => expect(seen('./run', 'FAILURE', sample).cause.kind).toBe(kind),
)

test.each([
  ['npm test | tail -5', 'SUCCESS', 'Tests: 2 failed, 3 passed', 'FAILURE', 'finding'],
  ['cargo test; echo done', 'SUCCESS', 'test result: FAILED. 1 passed\ndone', 'FAILURE', 'finding'],
  ['go test ./... 2>&1 | grep FAIL', 'SUCCESS', 'FAIL', 'FAILURE', 'finding'],
  ['node a.js 2>&1 | tail', 'SUCCESS', '    at node:internal\n\nNode.js v20.20.2', 'FAILURE', 'other'],
  ['python a.py | head', 'SUCCESS', 'bash: python: command not found', 'FAILURE', 'missing-program'],
  ['python a.py', 'UNKNOWN', 'bash: python: command not found', 'FAILURE', 'missing-program'],
  ['git log nope 2>&1 | head', 'SUCCESS', "fatal: bad revision 'nope'", 'FAILURE', 'other'],
  ['ls gone; echo ok', 'SUCCESS', "ls: cannot access 'gone': No such file or directory\nok", 'FAILURE', 'missing-path'],
  [
    'cat ci.log | tail',
    'SUCCESS',
    'FAIL a.test.ts\nbash: jq: command not found\nTraceback (most recent call last):',
    'SUCCESS',
  ],
  ['grep -rh "unknown flag" logs', 'SUCCESS', 'unknown flag: --stat', 'SUCCESS'],
  ['gh run view 7 --log | tail', 'SUCCESS', 'fatal: not a git repository\nFAIL a.test.ts', 'SUCCESS'],
  ['git log -3 | cat', 'SUCCESS', 'commit 1\n\n    fatal: was shown on start', 'SUCCESS'],
  [
    'git commit -m "fix python: command not found"',
    'SUCCESS',
    '[main 1a2b3c4] fix python: command not found',
    'SUCCESS',
  ],
  ['make && echo "FAIL count: 0"', 'SUCCESS', 'FAIL count: 0', 'SUCCESS'],
  ['npm test | tail', 'SUCCESS', '✓ rejects an unknown option\nTests: 0 failed, 9 passed', 'SUCCESS'],
  ['python3 -m ruff . | tail', 'SUCCESS', '/usr/bin/python3: No module named ruff', 'FAILURE', 'missing-module'],
  ['cargo test -p core | tail', 'SUCCESS', 'error: package `core` did not match any packages', 'FAILURE', 'other'],
  ['npm test -- cart | tail', 'SUCCESS', 'warn: no fixture named "cart"\n9 passed', 'SUCCESS'],
  ['pytest -k users', 'FAILURE', 'E   no such table: users\nFAILED a.py::test_users', 'FAILURE', 'finding'],
  ['mypy src/a.py', 'FAILURE', 'src/a.py:3: error: Name "a" is not defined', 'FAILURE', 'finding'],
  ['go test ./...', 'FAILURE', 'a.go:3:2: no required module\nFAIL\tshop [setup failed]\nFAIL', 'FAILURE', 'finding'],
  ['mvn package', 'FAILURE', '[INFO] BUILD FAILURE\n[ERROR] Failed to execute goal', 'FAILURE', 'finding'],
  ['bundle exec rake', 'FAILURE', '12 examples, 1 failure', 'FAILURE', 'finding'],
  ['git commit -m x', 'FAILURE', 'Tests: 2 failed, 3 passed', 'FAILURE', 'other'],
  ['terraform apply', 'FAILURE', 'Error: Error acquiring the state lock', 'FAILURE', 'transient'],
  [{ tool: 'TaskUpdate', parameters: {} }, 'FAILURE', 'Task not found', 'FAILURE', 'other'],
  ['docker rm -f web && docker run web', 'SUCCESS', 'Error: No such container: web\nabc123', 'SUCCESS'],
  ['kubectl delete ns a1 || echo ok', 'SUCCESS', 'Error from server: namespaces "a1" not found', 'SUCCESS'],
  ['jest --passWithNoTests | tail', 'SUCCESS', 'No tests found, exiting with code 0', 'SUCCESS'],
  ['npm test -- cart', 'FAILURE', 'No tests found, exiting with code 1', 'FAILURE', 'finding'],
  ['pytest -k client', 'FAILURE', "E   fixture 'client' not found", 'FAILURE', 'finding'],
  ['npm run dev', 'SUCCESS', 'Command running in background with ID: b1', 'UNKNOWN'],
  ['ls', 'UNKNOWN', 'a.txt', 'UNKNOWN'],
  ['grep -q x a.txt', 'FAILURE', 'Exit code 1', 'SUCCESS'],
  [
    'cd gone && grep x a',
    'FAILURE',
    'Exit code 1\nbash: cd: gone: No such file or directory',
    'FAILURE',
    'missing-path',
  ],
  ['npx eslint .', 'FAILURE', 'Exit code 1\n  3:1  error  Unexpected var', 'FAILURE', 'finding'],
  ['npx eslint --fixx', 'FAILURE', "Exit code 2\nInvalid option '--fixx'", 'FAILURE', 'unknown-option'],
  ['npm test', 'FAILURE', 'FAIL cli.test.ts\n  expected "unknown flag: --x"', 'FAILURE', 'finding'],
  ['npm test', 'FAILURE', 'Exit code 127\nsh: 1: vitest: not found', 'FAILURE', 'missing-program'],
  ['git merge x', 'FAILURE', 'CONFLICT (content): Merge conflict in a.ts', 'FAILURE', 'conflict'],
  ['git fetch', 'FAILURE', 'ssh: Could not resolve hostname git.example', 'FAILURE', 'transient'],
  ['sleep 9', 'FAILURE', 'Exit code 143\nCommand timed out after 1s', 'FAILURE', 'timeout'],
  ['sleep 9', 'CANCELLED', REFUSAL, 'CANCELLED'],
  ['sleep 9', 'FAILURE', `${REFUSAL} Correction: this call was stopped while running.`, 'CANCELLED'],
  ['git push', 'FAILURE', REFUSAL, 'REFUSED', 'refusal'],
  ['git push', 'FAILURE', 'Permission to use Bash with command git push has been denied.', 'BLOCKED', 'blocked'],
  ['git push', 'FAILURE', 'PreToolUse:Bash hook error: [./guard.sh]: Not from here.', 'BLOCKED', 'blocked'],
  ['touch a', 'FAILURE', "touch in '/work/shop/a' needs approval.", 'BLOCKED', 'blocked'],
  ['git push', 'FAILURE', 'Auto mode is unavailable: its safety check does not run', 'BLOCKED', 'transient'],
  ['git push', 'FAILURE', 'Command blocked by PreToolUse hook: advisor gate destructive: No.', 'BLOCKED', 'gate'],
  ['git push', 'FAILURE', 'Tool execution blocked: advisor: 3 previous calls failed', 'BLOCKED'],
  ['advisor flag x', 'FAILURE', 'Exit code 1\nadvisor: No lesson has the id x.', 'FAILURE', 'other'],
  ['make', 'FAILURE', 'Exit code 137\n[Request interrupted by user for tool use]', 'CANCELLED'],
  ['make', 'FAILURE', '<tool_use_error>Sibling tool call errored</tool_use_error>', 'CANCELLED'],
  [
    EDIT,
    'SUCCESS',
    '<tool_use_error>String to replace not found in file.</tool_use_error>',
    'FAILURE',
    'invalid-input',
  ],
  [
    EDIT,
    'FAILURE',
    '<tool_use_error>File is in a directory that is denied by your permission settings.</tool_use_error>',
    'BLOCKED',
    'blocked',
  ],
  [EDIT, 'SUCCESS', 'Error: command not found', 'SUCCESS'],
])('%j reported as %s with %j', (call, reported, output, outcome, kind = undefined) => {
  const observation = seen(call, reported, output)
  expect([observation.outcome, observation.cause?.kind]).toEqual([outcome, kind])
  expect(observe(JSON.parse(JSON.stringify(observation)))).toEqual(observation)
})

test("a refusal keeps the person's words, and nothing that stands in for them", () => {
  const wordsOf = (said) =>
    seen('rm a', 'FAILURE', `${REFUSAL} To tell you how to proceed, the user said:\n${said}`).cause.message
  expect(wordsOf('keep that file, use git mv\n\nNote: added by the client')).toBe('keep that file, use git mv')
  expect(wordsOf('[TEXT REMOVED]')).toBe('')
  expect(seen('rm a', 'REFUSED', 'never delete it').cause.message).toBe('never delete it')
})

test('a file and its type go into the context', () => {
  expect(seen(EDIT, 'SUCCESS', '').context).toEqual({ file_path: '/work/shop/server.js', file_type: 'js' })
})

test.each([
  [
    'npm ci',
    'npm error code EUSAGE\nnpm error\nnpm error It needs a lock file\nnpm error See also: x',
    'npm error It needs a lock file',
  ],
  [
    'node a.ts',
    'throw new ERR_X(ext);\nTypeError [ERR_UNKNOWN_FILE_EXTENSION]: .ts',
    'TypeError [ERR_UNKNOWN_FILE_EXTENSION]: .ts',
  ],
  ['git commit -m x', 'test_error_paths PASSED\n✓ no error\nhook script failed', 'hook script failed'],
  ['git commit -m x', 'running hooks\ntest_error_paths PASSED', ''],
])('of `%s`, the line that tells of the error is kept', (command, output, message) => {
  expect(seen(command, 'FAILURE', output).cause.message).toBe(message)
})

test('a heading that the line echoes is not taken for its error', () => {
  const line = 'echo "=== InvalidState in tests ==="; grep -rl InvalidState tests 2>/dev/null'
  expect(seen(line, 'FAILURE', 'Exit code 2\n=== InvalidState in tests ===').cause.message).toBe('')
})
