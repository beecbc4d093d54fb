import { expect, test } from 'vitest'
import { CHECKERS, checksRunBy, reportsFaults, TASK_RUNNERS, TASK_WORDS } from '../../commands/checks.js'
import { commandsIn, lines } from './read.js'

const checks = (line) => commandsIn(line).flatMap(checksRunBy)

test.each([...CHECKERS, ...TASK_WORDS])('%s: %s, as in `%s`', (kind, _, example) =>
  expect(checks(example)).toMatchObject([{ kind: kind === 'format' ? 'lint' : kind }]),
)

test.each(TASK_RUNNERS)('%s task of %s, as in `%s`', (_tasks, _names, example) =>
  expect(checks(example)).toMatchObject([{ kind: 'tests' }]),
)

test.each([
  ['npm t', 'npm test'],
  ['npm run test -- --watch=false 2>&1 | tail', 'npm test'],
  ['npm run test:ci', 'npm test:ci'],
  ['pnpm lint', 'pnpm lint'],
  ['pnpm exec playwright test --reporter line', 'playwright test'],
  ['uv run python -m pytest tests/ -x -n 4', 'pytest'],
  ['go test -race -count=1 -timeout 30s ./...', 'go test'],
  ['go test -short -p 1 -v ./...', 'go test'],
  ['cargo test --workspace --all-features', 'cargo test'],
  ['cargo clippy -- -D warnings', 'cargo clippy'],
  ['npx tsc -p tsconfig.json --noEmit', 'tsc'],
  ['make -C api test', 'make test'],
  ['pytest a_test.py::test_x', 'pytest', 'a_test.py::test_x'],
  ['pytest -k list', 'pytest', 'list'],
  ['pytest --lf', 'pytest', '--lf'],
  ['npm test -- src/a.test.ts', 'npm test', 'src/a.test.ts'],
  ['npm run test:unit', 'npm test:unit', 'test:unit'],
  ['npm test -w api', 'npm test', 'api'],
  ['npm test --workspace api', 'npm test', 'api'],
  ['yarn workspace api test', 'yarn test', 'api'],
  ['pnpm --filter api exec vitest run', 'vitest', 'api'],
  ['npx vitest run -t totals', 'vitest', 'totals'],
  ['go test -run TestA ./cart', 'go test', 'TestA', './cart'],
  ['cargo test -p cart', 'cargo test', 'cart'],
  ['mvn test -Dtest=CartTest', 'mvn test', 'CartTest'],
  ['./gradlew test --tests CartTest', 'gradlew test', 'CartTest'],
  ['bun test src/a.test.ts', 'bun test', 'src/a.test.ts'],
  ['python tests/test_cart.py', 'test_cart.py', 'tests/test_cart.py'],
])('`%s` is %s', (line, name, ...only) => expect(checks(line)).toMatchObject([{ name, only }]))

test('one command may run several', () =>
  expect(checks('make lint test').map(({ kind }) => kind)).toEqual(['lint', 'tests']))

test.each(
  lines(`npx prettier --write .
    npx prettier -l --write .
    cargo fmt
    gofmt -l -w .
    ruff format .
    gh pr checks 7`),
)('`%s` may report faults, and vouches for nothing', (line) => {
  expect(checks(line)).toEqual([])
  expect(commandsIn(line).some(reportsFaults)).toBe(true)
})

test.each(
  lines(`npm test
    pytest -k list
    vendor/bin/pest
    vendor/bin/phpstan analyse
    cargo nextest run
    ./gradlew testDebugUnitTest
    ./gradlew spotlessCheck
    dotnet format --verify-no-changes`),
)('`%s` is a check', (line) => {
  expect(checks(line)).toHaveLength(1)
  expect(commandsIn(line).some(reportsFaults)).toBe(true)
})

test.each(
  lines(`pkill -f jest
    npm ci
    npm run format
    ./gradlew spotlessApply
    npm ls vitest
    pip show pytest
    npm view jest version
    npx jest --version
    pytest --collect-only
    tsc --init
    pre-commit install
    pnpm --filter e2e add zod`),
)('`%s` is none', (line) => {
  expect(checks(line)).toEqual([])
  expect(commandsIn(line).some(reportsFaults)).toBe(false)
})

test('a script without an ending is a check only where that is its job', () => {
  expect(checks('bin/test; bash bin/test; script/run-tests').map(({ name }) => name)).toEqual([
    'bin/test',
    'bin/test',
    'run-tests',
  ])
  expect(checks('../bin/test; /work/shop/bin/test').map(({ kind }) => kind)).toEqual(['tests', 'tests'])
  expect(checks('/usr/bin/test -f a; /bin/test -d b; /opt/homebrew/bin/test -e c')).toEqual([])
  expect(checks('bin/reset-test-db; bin/test-deploy; bin/publish-types; script/check-in')).toEqual([])
})
