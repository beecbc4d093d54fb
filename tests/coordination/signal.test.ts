import { expect, test } from 'vitest'
import { readSignal } from '../../coordination/signal.js'
import { SAMPLES } from '../secrets/fake-secrets.js'
import { launch } from './receiver.js'

const read = (hook, payload, env = launch()) => readSignal(hook, payload, env)
const bash = (command) => ({ tool_name: 'Bash', tool_input: { command } })
const lines = (text) => text.trim().split('\n')

test.each([
  ['SessionStart', { source: 'startup' }, 'task.accepted', {}],
  ['PostToolUse', { tool_name: 'Edit' }, 'task.progress', { tool: 'Edit', count: 1 }],
  ['PostToolUse', { toolName: 'cat /etc/hosts' }, 'task.progress', { tool: 'unknown', count: 1 }],
  [
    'PostToolUse',
    { ...bash('npm test'), tool_name: 'apply_patch' },
    'task.progress',
    { tool: 'apply_patch', count: 1 },
  ],
  ['PostToolUseFailure', bash('npm test'), 'task.testing', {}],
  ['AfterTool', { ...bash('pytest'), tool_name: 'run_shell_command' }, 'task.testing', {}],
  ['PostToolUse', { ...bash('$result = pytest'), tool_name: 'PowerShell' }, 'task.testing', {}],
  ['TestStart', {}, 'task.testing', {}],
  ['Notification', { notification_type: 'permission_prompt' }, 'task.input_required', { requestedAction: 'approve' }],
  ['Notification', { requestedAction: 'MARKER' }, 'task.input_required', { requestedAction: 'provide_input' }],
  ['Permission', { tool_name: 'Write' }, 'task.input_required', { requestedAction: 'approve_edit' }],
  ['PermissionRequest', bash('rm -r src'), 'task.input_required', { requestedAction: 'approve_command' }],
  ['ReadyForReview', {}, 'task.ready_for_review', { evidenceRefs: [] }],
])('%s %j is %s, and nothing else of it passes', (hook, payload, type, data) => {
  const content = { prompt: 'MARKER', session_id: 'MARKER', agent_id: 'MARKER', cwd: '/MARKER', message: 'MARKER' }
  expect(read(hook, { ...content, ...payload })).toEqual({ type, data, context: { taskId: 'T-1' } })
})

test.each([
  ['Stop', {}],
  ['SubagentStop', {}],
  ['PreToolUse', bash('ls')],
  ['constructor', {}],
  ['SessionStart', { source: 'compact' }],
  ['Notification', { notification_type: 'auth_success' }],
])('%s %j is ignored', (hook, payload) => {
  expect(read(hook, payload)).toEqual({ ok: true, code: 'IGNORED', eventType: null })
})

test.each([
  { taskId: 'T-1' },
  { agentId: null },
  { runId: 'r' },
  { eventType: 'task.done' },
  { state: 'x' },
  'text',
  3,
])('the payload %j is rejected', (payload) =>
  expect(read('SessionStart', payload)).toMatchObject({ ok: false, code: 'REJECTED' }),
)

test.each([undefined, '', '{', '[]', 'null', '{"agentId":"a"}', '{"taskId":" "}', '{"taskId":7}'])(
  'the launch context %j sends nothing',
  (stated) => {
    const result = read('SessionStart', {}, { ADVISOR_LAUNCH_CONTEXT: stated })
    expect(result).toMatchObject({
      ok: false,
      code: 'NO_LAUNCH_CONTEXT',
      reason: expect.stringContaining('LAUNCH_CONTEXT'),
    })
  },
)

test('identity is three fields of either variable, and ours comes first', () => {
  const cortex = { CORTEX_LAUNCH_CONTEXT: '{"taskId":"C","agentId":"a","runId":"r","token":"MARKER"}' }
  expect(read('SessionStart', {}, cortex).context).toEqual({ taskId: 'C', agentId: 'a', runId: 'r' })
  expect(read('SessionStart', {}, { ...cortex, ...launch() }).context).toEqual({ taskId: 'T-1' })
})

test('only evidence of the allowed forms passes', () => {
  const allowed = ['ARTIFACT-12', 'RUN-a.1', './out/report.html', 'src/a..b.ts:3', 'lib/é.js', 'tests/', 'docs/a.md#b']
  const others = ['/etc/passwd', '../a', './../a', 'src/../../a', 'src/..', 'src/%2e%2e/a', 'src/..\\a', 'RUN-1/../a']
  const content = [
    'https://example.com',
    'srcx/a',
    './a\nb',
    './the whole prompt',
    `./${SAMPLES['npm-token'][1]}`,
    7,
    {},
  ]
  const { data } = read('ReadyForReview', { evidenceRefs: [...others, ...allowed, ...content, ...allowed] })
  expect(data).toEqual({ evidenceRefs: allowed })
})

test.each(
  lines(`
npm test
npm t
cd app && CI=1 npm run test:unit -- --watch=false 2>&1 | tail -5
pnpm --filter api test
yarn workspace api test
npx vitest@4 run
pnpm exec playwright test
./node_modules/.bin/jest
node --import tsx --test
python3 -m pytest -q
uv run --with x pytest
timeout 60 go test ./...
cargo +nightly test
bundle exec rspec
mvn -q clean test
./gradlew :app:testDebugUnitTest
make -C api test
bash -c "bun test"
sh scripts/run-tests.sh`),
)('%s runs tests', (command) => expect(read('PostToolUse', bash(command)).type).toBe('task.testing'))

test.each(
  lines(`
echo "npm test"
git commit -m "fix jest"
cat jest.config.js
npm install -D vitest
pip install pytest
test -f a
ls tests
npm run build
go build ./test
vitest --version
node latest.js`),
)('%s runs none', (command) => expect(read('PostToolUse', bash(command)).type).toBe('task.progress'))
