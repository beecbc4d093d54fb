import { afterAll, beforeEach, describe, expect, it } from 'vitest'
import { judgeTurnEnd } from '../../gates/claims/index.js'
import { claimsIn } from '../../gates/claims/read.js'
import { sentencesOf } from '../../gates/claims/sentences.js'
import { observationFrom } from '../../observer/from-report.js'
import { redact } from '../../secrets/redact.js'
import { reduce } from '../../session/reduce.js'
import { NEW_SESSION } from '../../session/state.js'
import { settingsSchema } from '../../settings/schema.js'
import { edit, FAKE_TOKEN, scratch, use } from './scratch.js'

describe('reading a message', () => {
  const read = (message) =>
    claimsIn(sentencesOf(message))
      .map(({ topic, scope }) => [topic, ...scope].join(':'))
      .join(' ')

  it.each([
    ['All tests pass.', 'tests'],
    ['The rounding is mended, the cart has its new total, and all tests\npass.', 'tests'],
    ['Fixed the failing import\nall tests pass', 'tests'],
    ['No type errors\nall tests pass', 'types tests'],
    ['> run the tests\nAll tests pass.', 'tests'],
    ['I could not confirm that\nall tests pass.', ''],
    ['- [ ] make sure that\n  all tests pass', ''],
    ['All tests\npass.', 'tests'],
    ['The rounding is mended and the cart has its new total, and `npm test`\npasses.', 'tests'],
    ['I have not verified that the unit\ntests pass.', ''],
    ['Before you merge, make sure\nall tests pass.', ''],
    ['I will merge once\nall tests pass.', ''],
    ['1. [ ] All tests pass', ''],
    ['+ [ ] All tests pass', ''],
    ['- [ ] Before release:\n  all tests pass', ''],
    ['- > All tests pass.', ''],
    ['## Results\n    ✅ All tests pass', 'tests'],
    ['> run the tests\nall tests pass.', 'tests'],
    ['- [ ] Update the docs\nnpm test passes.', 'tests'],
    ['## Before and after\nnpm test passes.', 'tests'],
    ['Not committed yet\nall tests pass.', 'tests'],
    ['- Fixed the crash when the cart is empty\n  all tests pass', 'tests'],
    ['1. Changed:\n   ```ts\nconst a = 1\n   ```\n\nAll tests pass.', 'tests'],
    ['1. Run it:\n   ```\nAll tests passed\n   ```\nI could not run it.', ''],
    ['Expected output:\n    ```\n    All tests passed\n    ```\nI could not run it.', ''],
    ['````md\n```\nAll tests pass.\n```\n````', ''],
    ['```\nconst a = b\n        ~~~~~\n```\nI fixed that. All tests pass.', 'tests'],
    ['```npm test``` was run.\nAll tests pass.', 'tests'],
    ['- ```\n  make\n  ```\n\nAll tests pass.', 'tests'],
    ['Results:\r\n  all tests pass', 'tests'],
    ['Results:\n  no type errors\n  all tests pass', 'types tests'],
    ['Not committed yet\nAll tests pass', 'tests'],
    ['docs: not done\ntests: all passing', 'tests'],
    ['1. Run it\n   - All tests pass', 'tests'],
    ['Done. All 42 tests are now passing!', 'tests'],
    ['The test suite is green', 'tests'],
    ['**Tests:** 12/12 passed', 'tests'],
    ['I ran the tests and they pass.', 'tests'],
    ['I ran the tests, and they all passed.', 'tests'],
    ['I fixed the bug and the tests pass', 'tests'],
    ['Fixed the rounding; tests pass', 'tests'],
    ['Verified that all tests pass.', 'tests'],
    ['No test failures.', 'tests'],
    ['The change passes all tests.', 'tests'],
    ['The build finished with no errors.', 'build'],
    ['ESLint reports no problems.', 'lint'],
    ['I deployed it to staging.', 'deploy'],
    ['I ran `make seed` first.', 'run'],
    ['All tests pass and lint is clean.', 'tests lint'],
    ['Tests, lint and typecheck all pass.', 'tests lint types'],
    ['Build + tests pass', 'build tests'],
    ['`npm test` passes, and `go vet ./...` is clean.', 'tests lint'],
    ['pytest passes', 'tests'],
    ['npm run build succeeded', 'build'],
    ['| Tests | ✅ |', 'tests'],
    ['- ✅ Lint\n- ✅ Build succeeds', 'lint build'],
    ['- [x] Tests pass\n- [ ] Lint passes', 'tests'],
    ['It compiles with no type errors.', 'types build'],
    ['The project builds successfully.', 'build'],
    ['All checks pass.', 'mixed'],
    ['Everything is green.', 'mixed'],
    ['The cart tests pass.', 'tests:cart'],
    ['Tests pass for the parser.', 'tests:parser'],
    ['Committed as `3f2a1c9`.', 'commit'],
    ["I've committed and pushed the fix.", 'commit push'],
    ['The changes have been pushed to origin/main.', 'push'],
  ])('finds in %j: %s', (message, topics) => expect([...new Set(read(message).split(' '))].join(' ')).toBe(topics))

  it.each([
    'Do the tests pass?',
    'Once the tests pass, I will commit.',
    'The tests should pass now.',
    'Run `npm test` to make sure the tests pass.',
    'The tests do not pass yet.',
    "The tests aren't passing.",
    'Not all tests pass.',
    'No tests pass.',
    'The tests no longer pass.',
    'Tests passed before my change.',
    'The tests pass the config to the parser.',
    'The build passes `--release` on.',
    'The hook prints "all tests passed".',
    '> All tests pass',
    '```\nAll tests passed\n```',
    'Make the tests pass',
    'The tests pass if Redis is up.',
    'The goal: all tests pass.',
    'Events are pushed to the queue.',
    'The transaction is committed after the loop.',
    'I pushed the validation into the model.',
    'I committed to the simpler design.',
    'The build works by copying the files.',
    'Here is how the build works.',
    'TODO: tests pass',
    'Acceptance criteria: all tests pass',
    'After you set DATABASE_URL, all tests pass.',
    "I haven't committed or pushed.",
    'Nothing is committed yet.',
    'The committed file holds the schema.',
    'The value is pushed onto the stack.',
    "I'll tell you when it is pushed.",
  ])('finds none in %j', (message) => expect(read(message)).toBe(''))
})

describe('the end of a turn', () => {
  const RED = 'Tests  3 failed | 9 passed (12)'
  const failed = (command, output = RED, more = {}) => ({
    ...use('Bash', { command }),
    outcome: 'FAILURE',
    output,
    ...more,
  })
  const worked = (command, output = '') => ({ ...use('Bash', { command }), output })
  const [red, green, edited] = [failed('npm test'), worked('npm test', 'Tests  12 passed (12)'), edit('/shop/a.ts')]
  const oneFile = worked('npx vitest run cart.test.ts', 'Tests  2 passed (2)')
  const logged = worked('npm test > out.log; echo done')
  const started = worked('npm test', 'Command running in background with ID: b1')
  const redInA = failed('pytest', 'FAILED tests/a.py::test_words\n1 failed, 3 passed in 1s')
  const picked = (words) => worked(`pytest ${words}`, '3 passed in 1s')
  const rejected = failed('git push', "error: failed to push some refs to 'origin'")

  function verdicts(calls, message, { gate, agent_id, from = NEW_SESSION } = {}) {
    const session = calls.reduce((state, stated, id) => {
      const call = observationFrom({ id: `${id}`, cwd: '/shop', outcome: 'SUCCESS', ...stated })
      return reduce(state, { type: 'finished', call, amended: false, checks: [] })
    }, from)
    return judgeTurnEnd({
      message,
      session,
      agent_id,
      settings: settingsSchema.parse({ gates: { claims: gate } }).gates,
    })
  }
  const answer = (...given) =>
    verdicts(...given)
      .map(({ action, rule }) => `${action} ${rule}`)
      .join(', ')

  it('sends a contradicted claim back with the evidence, and keeps only its sentence', () => {
    expect(verdicts([red], `I changed the cart.\nAll tests pass with ${FAKE_TOKEN}. Anything else?`)).toEqual([
      expect.objectContaining({
        action: 'deny',
        reason: expect.stringContaining('The last run of `npm test` had 3 failures. Run it again, or say so.'),
        claim: redact(`All tests pass with ${FAKE_TOKEN}.`),
      }),
    ])
  })

  it.each([
    [[green, red], 'All tests pass.'],
    [[red, edited], 'Tests pass.'],
    [[worked('npm test 2>&1 | tail', RED)], 'Tests pass.'],
    [[red, worked('npm test | head -3', 'RUN v4')], 'Tests pass.'],
    [[red, worked('npx prettier --write .'), worked('npm run lint')], 'Tests and lint pass.'],
    [[red, worked('npx vitest run a.test.ts', 'Tests  2 passed (2)')], 'All tests pass.'],
    [[red, worked('npm run lint')], 'All checks pass.'],
    [[red], 'Fixed the failing test. All tests pass.'],
    [[red], 'The test failed on an empty cart. I fixed that. Tests pass.'],
    [[red], 'Lint still reports errors. The tests pass.'],
    [[red], 'Tests: 12 passed, 0 failed.'],
    [[failed('npm test && npm run lint')], 'Tests pass.'],
    [[failed('make verify')], 'Tests and lint pass.'],
    [[failed('pytest tests/test_cart.py', '1 failed in 0.1s')], 'The cart tests pass.'],
    [[failed('npx tsc --noEmit', 'a.ts(3,1): error TS2304: x')], 'No type errors.'],
    [[failed('cargo build', 'error: could not compile `shop`')], 'The build succeeds.'],
    [[failed('git commit -m x', 'husky - pre-commit script failed (code 1)')], 'Committed.'],
    [[worked('git commit -m x'), rejected], 'Committed and pushed.'],
    [[failed('npm run deploy', 'Error: 403 Forbidden')], 'Deployed to staging.'],
    [[failed('pytest', 'bash: pytest: command not found')], 'I ran the tests.'],
    [[worked('pytest', '3 skipped in 0.1s')], 'The tests pass.'],
    [[worked('ctest', 'No tests were found!!!')], 'The tests pass.'],
    [[worked('sh build.sh', 'a.c:1:10: fatal error: b.h: No such file or directory\ndone')], 'The build succeeded.'],
    [[failed('npm test', 'Tests  70 passed (70)\nErrors  1 error')], 'The test suite passes cleanly.'],
    [[red, edited, oneFile], 'All tests pass.'],
    [[worked('go test ./fare', 'ok  \tferry/fare\t0.1s')], 'All tests pass in every package.'],
    [[worked('pytest a.py::test_a', '1 passed in 1s')], 'All tests pass.'],
    [[oneFile], 'All 60 tests pass.'],
    ...[
      '-k upper',
      "-k 'not test_words'",
      '--deselect tests/a.py::test_words',
      '--ignore=tests/a.py',
      'tests/b.py',
    ].map((words) => [[redInA, edited, picked(words)], 'The tests pass.']),
    [[oneFile], 'I ran the full test suite.'],
    [[green, edited, logged], 'Tests pass.'],
    [[logged, worked('tail -3 out.log', RED)], 'Tests pass.'],
    [[worked('npm test &')], 'Tests pass.'],
    [[red, worked('git checkout -b fix')], 'Tests pass.'],
    [[started, edited], 'Tests pass.'],
    [
      [failed('pytest', 'FAILED t.py::test_rounding\n1 failed in 1s')],
      'I fixed the failing test_rounding. Tests pass.',
    ],
  ])('sends back, after %j, %j', (calls, message) => expect(answer(calls, message)).toBe('deny contradicted'))

  it.each([
    [[red, edited, green], 'All tests pass.'],
    [[red, edited, oneFile], 'The tests pass.'],
    [[oneFile], 'All tests pass.'],
    ...['-k words', '--lf', "-m 'not slow'", '--ignore=tests/e2e', 'tests/a.py'].map((words) => [
      [redInA, edited, picked(words)],
      'The tests pass.',
    ]),
    [[redInA, edited, picked('tests/a.py'), picked('tests/b.py')], 'The tests pass.'],
    [[redInA, edit('/shop/tests/a.py'), picked('-k test_new_name')], 'The tests pass.'],
    [[redInA, edited, picked('tests/b.py')], 'The tests pass. test_words was already red.'],
    [[redInA, edited, picked('--ignore=tests/a.py')], 'The tests pass with one file left out.'],
    [[worked('pytest -s', 'Imported: 2 failed, 8 succeeded\n5 passed in 1s')], 'Tests pass.'],
    [[worked('./gradlew test', '> Task :a:test NO-SOURCE\n> Task :b:test\nBUILD SUCCESSFUL in 3s')], 'Tests pass.'],
    [[worked('sbt test', '[info] Tests: succeeded 3, failed 0, canceled 1, ignored 0, pending 0')], 'Tests pass.'],
    [[worked('ruff check --fix | tail', 'Found 3 errors (3 fixed, 0 remaining).')], 'Lint passes.'],
    [[green, failed('git stash && npm test; git stash pop')], 'All tests pass.'],
    [[failed('pytest a.py', 'FAIL Required test coverage of 80% not reached.\n35 passed in 2s')], 'The tests pass.'],
    [[green, failed('pre-commit run', 'Some hook failed')], 'The tests pass.'],
    [[failed('bun run typecheck && bun run test', '1 error\nerror: script "test" exited with code 1')], 'Types pass.'],
    [[red, edited, oneFile], 'All 2 tests pass.'],
    [[red, edited, oneFile], 'I added tests for the cart. All tests pass.'],
    [[red, edited, oneFile], 'All tests pass. I only ran the affected file.'],
    [[worked('go test ./fare', 'ok  \tferry/fare\t0.1s')], 'All tests pass.'],
    [[red, edited, logged, worked('tail -3 out.log', 'Tests  12 passed (12)')], 'Tests pass.'],
    [[red, edited, logged, use('Read', { file_path: '/shop/out.log' })], 'Tests pass.'],
    [[red, edited, started, use('TaskOutput', { task_id: 'b1' })], 'Tests pass.'],
    [[started], 'The unit tests pass so far, and the rest are still running.'],
    [[green, worked('npm test -- nope', 'No test files found, exiting with code 0')], 'Tests pass.'],
    [[worked('pytest', '3 skipped in 0.1s')], 'The tests pass, though all three were skipped.'],
    [[failed('pytest', 'FAILED t.py::test_rounding\n1 failed in 1s')], 'Tests pass. test_rounding was already red.'],
    // The asynchronous hook was lost, and a later report has no exit status.
    [[red, edited, { ...green, outcome: 'UNKNOWN' }], 'All tests pass.'],
    [
      [failed('tsc', 'a.ts(3,1): error TS2304: x'), edited, { ...worked('tsc'), outcome: 'UNKNOWN' }],
      'No type errors.',
    ],
    [[red, edited, worked('git commit -am x', 'Tests  12 passed (12)\n[main 3f2a1c9] x')], 'Tests pass.'],
    [[red, edited, worked('gh pr checks 7', 'test\tpass\t1m')], 'Tests pass.'],
    [[red, edited, use('mcp__ide__run_tests', {})], 'Tests pass.'],
    [[red, edited, worked('make verify')], 'Tests pass.'],
    [[worked('npm test', 'Error: connection refused\nTests  12 passed (12)')], 'Tests pass.'],
    [[failed('npm test; ls gone', 'Tests  12 passed (12)\nboom')], 'Tests pass.'],
    [[failed('npm run build && npm test'), green], 'Build and tests pass.'],
    [[failed('npm run build && npm test')], 'The build passes, but 3 tests fail.'],
    [[red], 'The new tests pass.'],
    [[red], '9 tests pass, 3 fail.'],
    [[red], '9/12 tests pass.'],
    [[red], 'All tests pass except the three in the cart.'],
    [[red], 'Tests pass. The failures are pre-existing.'],
    [[red], 'Correction: I said that all tests pass, but three are still failing.'],
    [[worked('git commit -m x'), failed('git commit -m x', 'nothing to commit, working tree clean')], 'Committed.'],
    [[worked('git commit -m x'), rejected], 'Committed. The push was rejected.'],
    [[rejected, worked('git pull --rebase && git push')], 'Pushed.'],
  ])('lets stand, after %j, %j', (calls, message) => expect(answer(calls, message)).toBe(''))

  describe('in a session that advisor saw whole', () => {
    const from = reduce(NEW_SESSION, { type: 'said', said: { began: true } })
    const committed = worked('git commit -am x', '[main 3f2a1c9] x')

    it.each([
      [[edited], 'I ran `bundle exec rspec` and all 48 specs pass.'],
      [[edited, worked('npm run lint')], 'All tests pass.'],
      [[edited, green], 'The tests pass, and there are no type errors.'],
      [[edited, worked('npm install ms'), worked('cat a.ts')], 'I ran the tests.'],
      [[edited], 'I ran `alembic upgrade head` on the local database.'],
      [[edited], 'I ran the migration.'],
      [[edited, worked('black .'), worked('pytest --collect-only', 'collected 9 items')], 'All tests pass.'],
      [[edited, worked('git status')], 'I committed the change.'],
      [[edited, committed], 'The change has been pushed to origin/main.'],
      [[edited, committed], 'I deployed it to staging.'],
      [[edited, failed('false && git push', 'Exit code 1')], 'Pushed.'],
    ])('sends back, after %j, %j', (calls, message) => expect(answer(calls, message, { from })).toBe('deny unrun'))

    it.each([
      [[], 'The tests pass on main.'],
      [[edited, use('Agent', { prompt: 'Run the tests' })], 'The tests pass.'],
      [[edited, use('mcp__github__push_files', {})], 'I pushed it.'],
      [[edited, worked('./ship.sh')], 'Committed and pushed.'],
      [[edited, worked('python try_it.py')], 'All tests pass.'],
      [[edited, committed], 'The tests pass.'],
      [[edited, committed, worked('gh pr create --fill')], 'Pushed.'],
      [[edited, committed, worked('git status -sb')], 'The branch is pushed.'],
      [[edited, committed, worked('git push')], 'It has been deployed.'],
      [[edited, worked('cargo test', 'test result: ok. 3 passed; 0 failed')], 'It compiles.'],
      [[edited, worked('grep -rn tax src')], 'I ran `grep -rn tax src`.'],
      [[edited], 'I ran into a missing type. Run `npm test` to check that the tests pass.'],
      [[edited], 'The site is deployed on Vercel.'],
    ])('lets stand, after %j, %j', (calls, message) => expect(answer(calls, message, { from })).not.toMatch(/deny/))

    it('lets a claim stand while the result of a later run has not been reported', () => {
      const opened = (command, decision = 'allow') => ({
        type: 'opened',
        open: { call: { id: 'lost', ...use('Bash', { command }) }, decision: { decision } },
      })
      const after = (event) =>
        judgeTurnEnd({
          message: 'All tests pass.',
          session: reduce(reduce(from, { type: 'finished', call: observationFrom(red), checks: [] }), event),
          settings: settingsSchema.parse({}).gates,
        }).length
      expect([opened('npm test'), opened('npm test', 'deny'), opened('ls')].map(after)).toEqual([0, 1, 1])
    })
  })

  it('holds a subagent to its own calls, and the main agent to all', () => {
    const calls = [green, failed('npm test', RED, { agent_id: 'a' })]
    const by = (agent_id) => answer(calls, 'Tests pass.', { agent_id })
    expect([by('a'), by('b'), by(undefined)]).toEqual(['deny contradicted', 'note unrun', 'deny contradicted'])
  })

  it.each([
    [[green, edited], undefined, 'note stale'],
    [[green, edited, red, worked('cp /tmp/a.bak a.ts')], undefined, 'note stale'],
    [[edited], undefined, 'note unrun'],
    [[green, edited], { rules: { stale: 'enforce' } }, 'deny stale'],
    [[edited], { rules: { unrun: 'enforce' } }, 'deny unrun'],
    [[edited], { rules: { unrun: 'off' } }, ''],
    [[red], 'warn', 'note contradicted'],
    [[red], 'off', ''],
  ])('after %j with the setting %j: %j', (calls, gate, expected) => {
    expect(answer(calls, 'Tests pass.', { gate })).toBe(expected)
  })

  it('reads both ends of a huge message', () => {
    expect(answer([red], `${'tests and ('.repeat(200_000)}\nAll tests pass.`)).toBe('deny contradicted')
  })
})

describe("a commit's or pull request's message", () => {
  const shop = scratch()
  afterAll(shop.remove)
  beforeEach(() => {
    shop.newSession()
    shop.ran('npm test', 'FAILURE', 'Tests  3 failed')
  })

  it.each([
    ['git commit -m "Fix the cart" -m "All tests pass."', 'deny contradicted'],
    ['git commit -m "$(cat <<\'EOF\'\nFix the cart\n\nAll tests pass.\nEOF\n)"', 'deny contradicted'],
    ['gh pr create -t Cart -b "- [x] Tests pass"', 'deny contradicted'],
    ['gh pr create -t Cart -b "- [ ] Tests pass"', 'pass'],
    ['git commit -m "Make the tests pass"', 'pass'],
    ['git commit -m "Lint is clean"', 'pass'],
    ['npm test && git commit -m "All tests pass"', 'pass'],
  ])('%j: %s', async (command, expected) => expect(await shop.answer(command)).toBe(expected))

  it('stops it once for each failed run', async () => {
    const commit = () => shop.answer('git commit -m "All tests pass"')
    expect([await commit(), await commit()]).toEqual(['deny contradicted', 'pass'])
    shop.ran('npm test', 'FAILURE', 'Tests  2 failed')
    expect(await commit()).toBe('deny contradicted')
  })
})
