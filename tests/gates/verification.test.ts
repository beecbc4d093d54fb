import { utimesSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, it } from 'vitest'
import { edit, scratch } from './scratch.js'

const shop = scratch()
afterAll(shop.remove)

function enforcing(options = {}) {
  shop.settings({ gates: { verification: { mode: 'enforce', ...options } } })
  shop.newSession()
}

describe('the order of checks and changes', () => {
  const [green, red, edited] = [['npm test'], ['npm test', 'FAILURE'], [edit('src/app.js')]]
  it.each([
    [[], 'git commit', 'ask unchecked'],
    [[], 'git status', 'pass'],
    [[edited, green], 'git commit', 'pass'],
    [[red, edited, green, ['ls'], ['git add .']], 'git push', 'pass'],
    [[green, [edit('/tmp/note')], [edit('src/a'), 'FAILURE'], ['ls > out.log']], 'git commit', 'pass'],
    [[green, red], 'git commit', 'deny red'],
    [[red], 'git push', 'deny red'],
    [[red, ['npm test', 'BLOCKED']], 'npm run deploy', 'deny red'],
    [[red], 'npm test && git add . && git commit -m "$(cat m)"', 'pass'],
    [[red], 'pnpm typecheck && pnpm vitest && pnpm format && git commit', 'pass'],
    [[red], 'npm test; git commit', 'deny red'],
    [[red], 'npm test | tail && git commit', 'deny red'],
    [[green, edited], 'git commit', 'deny stale'],
    [[green, ['sed -i s/a/b/ src/app.js']], 'git push', 'deny stale'],
    [[green], 'echo x > src/a && git commit -a', 'deny stale'],
  ])('after %j, %j: %s', async (history, call, answer) => {
    enforcing()
    for (const past of history) shop.ran(...past)
    expect(await shop.answer(call)).toBe(answer)
  })

  const rejected = "error: failed to push some refs to 'origin'\nhint: Updates were rejected"
  it.each([
    ['npm test > /tmp/o.log 2>&1; echo exit=$?', 'SUCCESS', 'exit=1', 'deny red'],
    ['npm test > /tmp/o.log 2>&1; echo exit=$?', 'SUCCESS', 'exit=0', 'pass'],
    ['npx vitest; echo $?', 'SUCCESS', '.\n2', 'deny red'],
    ['npm test >/tmp/o; rc=$?; tail /tmp/o; printf "rc %d\\n" $rc', 'SUCCESS', 'done\nrc 1', 'deny red'],
    [`npm test | tail; echo "[\${PIPESTATUS[0]}]"`, 'SUCCESS', '[1]', 'deny red'],
    ['npm test | tail; echo exit=$?', 'FAILURE', 'FAIL a\nexit=0', 'deny red'],
    ['npm run lint; echo rc=$?; npm test; echo rc=$?', 'SUCCESS', 'rc=1\nrc=0', 'deny red'],
    ['npm test; echo rc=$?; ls gone; echo rc=$?', 'FAILURE', 'rc=0\nrc=2', 'pass'],
    ['npm test || echo broken', 'SUCCESS', 'broken', 'deny red'],
    ['npm test || echo broken', 'SUCCESS', 'ok', 'pass'],
    ['npm test > /tmp/o.log; echo done', 'SUCCESS', 'done', 'ask unchecked'],
    ['npm test > /tmp/o.log && echo done', 'SUCCESS', 'done', 'pass'],
    ['npm test && git push', 'FAILURE', rejected, 'pass'],
    ['npm run lint && npx jest && git commit -m "$(cat m)"', 'FAILURE', 'nothing to commit', 'pass'],
    ['npm test && cp a /tmp/b', 'FAILURE', "cp: cannot stat 'a'", 'pass'],
    ['npm test && git push', 'FAILURE', 'FAIL a\nfatal: not a git repository', 'deny red'],
    ['npm test; git push', 'FAILURE', rejected, 'ask unchecked'],
  ])('after %j ends in %s with %j: %s', async (command, outcome, output, answer) => {
    enforcing()
    shop.ran(command, outcome, output)
    expect(await shop.answer('git push')).toBe(answer)
  })

  it('sees a change that no call made', async () => {
    enforcing({ checks: ['./ci'] })
    shop.ran('bash ci --fast')
    shop.write('src/app.js', 'x')
    utimesSync(join(shop.root, 'src/app.js'), new Date(), new Date(Date.now() + 5000))
    expect(await shop.reason('git commit -a')).toMatch(/\[stale].*`src\/app\.js`/)
    shop.git('checkout', '.')
  })
})

describe('a failed check stands until all of it has passed', () => {
  it.each([
    ['npm test', 'npx prettier --write .', 'deny red'],
    ['npm test', 'npx prettier --check .', 'deny red'],
    ['npm test', 'npx tsc --noEmit', 'deny red'],
    ['npm test', 'npm run build', 'deny red'],
    ['pytest -q', 'npm run lint', 'deny red'],
    ['pytest -q', 'npm test', 'deny red'],
    ['pytest tests/test_a.py', 'npm test', 'deny red'],
    ['npm run lint', 'npm test', 'deny red'],
    ['npm test', 'npm test -- src/a.test.js', 'deny red'],
    ['npm test', 'npx vitest run src/a.test.js', 'deny red'],
    ['pytest', 'pytest -k cart', 'deny red'],
    ['pytest a_test.py b_test.py', 'pytest a_test.py', 'deny red'],
    ['pytest a_test.py', 'pytest a_test.py -k cart', 'deny red'],
    ['npm run test:e2e', 'npm test', 'deny red'],
    ['cd src && npm test', 'cd lib && npm test', 'deny red'],
    ['npm test', 'npm test > /tmp/o.log; echo done', 'deny red'],
    ['npm test', 'npm test || true', 'deny red'],
    ['npm test', 'npm run test 2>&1 | tail', 'pass'],
    ['pytest -q', 'uv run python -m pytest', 'pass'],
    ['pytest a_test.py::test_cart', 'pytest a_test.py', 'pass'],
    ['pytest api/a_test.py', 'pytest', 'pass'],
    ['npx vitest run src/a.test.js', 'npm test', 'pass'],
    ['cd src && go test ./...', 'go test ./...', 'pass'],
  ])('%j failed, then %j passed: %s', async (red, green, answer) => {
    enforcing()
    shop.ran(red, 'FAILURE', '3 failed')
    shop.ran(green)
    expect(await shop.answer('git push origin HEAD')).toBe(answer)
  })

  it.each([
    ['npm run lint && git commit', 'deny red'],
    ['npm test -- a.test.js && git commit', 'deny red'],
    ['true || npm test && git commit', 'deny red'],
    ['npm test && sed -i s/a/b/ src/app.js && git commit', 'deny red'],
  ])('`npm test` failed, then %j: %s', async (call, answer) => {
    enforcing()
    shop.ran('npm test', 'FAILURE')
    expect(await shop.answer(call)).toBe(answer)
  })

  it('is not pushed out by many other passes, and is named', async () => {
    enforcing()
    shop.ran('pytest api', 'FAILURE')
    for (let file = 0; file < 50; file++) shop.ran(`pytest web/${file}_test.py`)
    expect(await shop.reason('git push')).toContain('the last run of `pytest api` failed')
  })

  it('but a check that never started has not failed', async () => {
    enforcing()
    shop.ran('jest', 'FAILURE', 'jest: command not found', { cause: { kind: 'missing-program' } })
    shop.ran('npm test')
    expect(await shop.answer('git push')).toBe('pass')
  })
})
