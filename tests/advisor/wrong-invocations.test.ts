import { expect, test } from 'vitest'
import { edit, history } from './history.js'

/** A wrong call and the program's answer; the fix; the same mistake in other words; a like call that is fine. */
const WRONG = [
  [
    'vitest run --runInBand',
    'CACError: Unknown option `--runInBand`',
    'vitest run',
    'vitest run cart --runInBand',
    'vitest run cart',
  ],
  ['tsc --noEmit --quiet', "error TS5023: Unknown compiler option '--quiet'.", 'tsc --noEmit', 'tsc --quiet', 'tsc -b'],
  [
    'tsc -p app.json',
    "error TS5058: The specified path does not exist: 'app.json'.",
    'tsc -p web/app.json',
    'tsc --noEmit -p app.json',
    'tsc',
  ],
  ['uv run pyright app', 'error: Failed to spawn: `pyright`', 'uvx pyright app', 'uv run pyright', 'uv run pytest'],
  [
    'python3 -m app.cli',
    '/usr/bin/python3: No module named app.cli',
    'python3 -m app.main',
    'python3 -m app.cli serve',
    'python3 -m app.db',
  ],
  ['rg --type tsx cart', 'rg: unrecognized file type: tsx', 'rg --type ts cart', 'rg -n --type tsx stock', 'rg tsx'],
  [
    'cargo test -p core',
    'error: package ID specification `core` did not match any packages',
    'cargo test -p shop-core',
    'cargo test -p core cart',
    'cargo test core',
  ],
  [
    'cargo build --features tls',
    "error: the package 'shop' does not contain this feature: tls",
    'cargo build --features rustls',
    'cargo build --release --features tls',
    'cargo build --features json',
  ],
  [
    'cargo run --bin shop',
    'error: no bin target named `shop` in default-run packages',
    'cargo run --bin shopd',
    'cargo run --bin shop -- 1',
    'cargo run -- shop',
  ],
  [
    'cargo test --nocapture',
    "error: unexpected argument '--nocapture' found",
    'cargo test -- --nocapture',
    'cargo test cart --nocapture',
    'cargo test cart -- --nocapture',
  ],
  [
    'go test ./carts',
    '# ./carts\nstat /work/shop/carts: directory not found\nFAIL\t./carts [setup failed]\nFAIL',
    'go test ./cart',
    'go test -v ./carts',
    'go test ./stock',
  ],
  [
    'go lint ./...',
    "go lint: unknown command\nRun 'go help' for usage.",
    'go vet ./...',
    'go lint ./cart',
    'go test ./...',
  ],
  [
    'pytest test/test_a.py',
    'collected 0 items\nERROR: file or directory not found: test/test_a.py',
    'pytest tests/test_a.py',
    'pytest -x test/test_a.py',
    'pytest tests',
  ],
  [
    'mvn -pl api test',
    '[ERROR] Could not find the selected project in the reactor: api @',
    'mvn -pl web/api test',
    'mvn -q -pl api compile',
    'mvn -pl cart test',
  ],
  [
    './gradlew lintAll',
    "FAILURE: Build failed with an exception.\n* What went wrong:\nTask 'lintAll' not found in root project 'shop'.\nBUILD FAILED in 1s",
    './gradlew lint',
    './gradlew lintAll build',
    './gradlew build',
  ],
  [
    './gradlew test',
    'bash: line 1: ./gradlew: Permission denied',
    'sh gradlew test',
    './gradlew build',
    'chmod +x gradlew && ./gradlew build',
  ],
  [
    'javac --release 21 A.java',
    'error: release version 21 not supported',
    'javac --release 17 A.java',
    'javac --release 21 B.java',
    'javac B.java',
  ],
  [
    'npm run build',
    'npm error Missing script: "build"',
    'npm run build -w web',
    'npm run build -- --watch',
    'npm run build --workspace=api',
  ],
  [
    'pnpm build',
    'ERR_PNPM_NO_SCRIPT  Missing script: build',
    'cd web && pnpm build',
    'pnpm build --watch',
    'pnpm --filter api build',
  ],
  [
    'git diff master...HEAD',
    "fatal: ambiguous argument 'master...HEAD': unknown revision or path not in the working tree.",
    'git diff main...HEAD',
    'git log master..HEAD',
    'git checkout -b master',
  ],
  [
    'git checkout master',
    "error: pathspec 'master' did not match any file(s) known to git",
    'git checkout main',
    'git rebase master',
    'git diff origin/master',
  ],
  [
    'git pull origin master',
    "fatal: couldn't find remote ref master",
    'git pull origin main',
    'git diff origin/master',
    'git pull upstream master',
  ],
  [
    'docker compose logs api',
    'no such service: api',
    'docker compose logs backend',
    'docker compose -f dev.yml logs --tail 9 api',
    'docker compose logs db',
  ],
  [
    'docker exec -it db pg_isready',
    'the input device is not a TTY',
    'docker exec db pg_isready',
    'docker exec -it web ls',
    'docker exec -i web ls',
  ],
  [
    'kubectl version --short',
    'error: unknown flag: --short',
    'kubectl version',
    'kubectl version --client --short',
    'kubectl version --client',
  ],
  ['date -v-1d +%F', "date: invalid option -- 'v'", 'date -d yesterday +%F', 'date -v-2d +%s', 'date +%s'],
]

/** These may write, and what worked was aimed at something else. */
const NOT_SHOWN = new Map([
  ['python3 -m app.cli', undefined],
  ['cargo run --bin shop', undefined],
  ['git checkout master', 'the name main'],
  ['git pull origin master', 'the name main'],
])

test.each(WRONG)('`%s` is learned from one failure', async (wrong, error, fix, again, fine) => {
  const past = history()
  past.fails(wrong, `Exit code 1\n${error}`)
  past.works(fix)
  past.nextSession()
  expect(await past.level(again)).toBe('MEDIUM')
  expect((await past.pattern(again)).remedy).toBe(NOT_SHOWN.has(wrong) ? NOT_SHOWN.get(wrong) : fix)
  expect([await past.level(fix), await past.level(fine)]).toEqual(['LOW', 'LOW'])
})

test.each([
  ['cargo test --lib', 'error: no library targets found in package `shop`', 'cargo test --bins'],
  ['dotnet build', 'MSBUILD : error MSB1011: Specify which project or solution file to use', 'dotnet build Shop.sln'],
  [
    'mvn test',
    '[INFO] BUILD FAILURE\n[ERROR] The goal needs a project but there is no POM in this directory',
    'cd api && mvn test',
  ],
  ['pip install requests', 'error: externally-managed-environment', '.venv/bin/pip install requests'],
  ['docker exec web curl localhost', 'exec: "curl": executable file not found', 'docker exec web wget -qO- localhost'],
])('`%s` is a mistake, and the next session hears its fix', async (wrong, error, fix) => {
  const past = history()
  past.fails(wrong, error)
  past.works(fix)
  past.nextSession()
  expect((await past.pattern(wrong))?.remedy).toBe(fix)
})

test('a briefing gives the remedy of an error that comes and goes', () => {
  const past = history()
  for (let round = 0; round < 3; round++) {
    past.fails('dotnet build', 'MSBUILD : error MSB1011: Specify which project or solution file to use')
    past.works('dotnet build Shop.sln')
    past.nextSession()
  }
  expect(past.briefing().text).toContain('What worked: dotnet build Shop.sln')
})

test.each([
  ['cargo nextest run', 'error: no such command: `nextest`', 'cargo install cargo-nextest'],
  ['pytest --cov=app', 'pytest: error: unrecognized arguments: --cov=app', 'pip install pytest-cov'],
  ['pytest -n 4', 'pytest: error: unrecognized arguments: -n', 'pip install pytest-xdist'],
  ['cargo test --test cart', 'error: no test target named `cart`', edit('/work/shop/tests/cart.rs')],
  ['git diff origin/main', "fatal: ambiguous argument 'origin/main': unknown revision or path", 'git fetch origin'],
  ['git push -u origin main', 'error: src refspec main does not match any', 'git commit -m first'],
  ['gh pr diff 1 --stat', 'unknown flag: --stat', 'brew upgrade gh'],
  ['rg cart', 'bash: rg: command not found', 'brew install ripgrep'],
  ['vendor/bin/phpstan', 'bash: vendor/bin/phpstan: No such file or directory', 'composer require phpstan/phpstan'],
  ['terraform plan', 'Error: Backend initialization required', 'terraform init'],
])('the lesson of `%s` ends when its cause is removed', async (wrong, error, cure) => {
  const levelAfter = async (call) => {
    const past = history()
    past.fails(wrong, error)
    past.works(call)
    past.nextSession()
    return past.level(wrong)
  }
  expect([await levelAfter('mkdir notes'), await levelAfter(cure)]).toEqual(['MEDIUM', 'LOW'])
})

test.each([
  ['cargo test --test api', 'error: no test target named `api` in default-run packages'],
  ['vendor/bin/phpstan analyse', ' [ERROR] Found 2 errors'],
  ['./render.rb', 'Error: the template has a stray brace'],
])('`%s` fails, something is edited, and the rerun is silent', async (command, error) => {
  const past = history()
  for (let round = 0; round < 4; round++) {
    past.fails(command, error)
    past.works(edit('/work/shop/src/cart', `v${round}`, `v${round + 1}`))
    expect(await past.level(command)).toBe('LOW')
  }
})

test.each([
  ['python a.py', 'bash: python: command not found', ['python3 a.py', 'brew install jq']],
  ['npm run lint', 'npm error Missing script: "lint"', ['npm install lint-staged']],
  ['vitest --runInBand', 'Unknown option `--runInBand`', ['vitest', 'npm i -D vitest-mock-extended']],
  ['go vet ./...', 'go: go.mod file not found in current directory', ['cd /tmp/repro && go mod init x']],
])('the lesson of `%s` outlasts what only looks like its cure', async (wrong, error, later) => {
  const past = history()
  past.fails(wrong, error)
  for (const call of later) past.works(call)
  past.nextSession()
  expect(await past.level(wrong)).toBe('MEDIUM')
})

test.each([
  ['origin/main', [], 'git fetch origin main'],
  ['main', ['git diff origin/main'], 'git checkout main'],
])('a branch `%s` that is only not here yet may be fetched or checked out', async (branch, later, cure) => {
  const past = history()
  past.fails(`git diff ${branch}`, `fatal: ambiguous argument '${branch}': unknown revision or path`)
  for (const call of later) past.works(call)
  expect([await past.level(`git diff ${branch}`), await past.level(cure)]).toEqual(['MEDIUM', 'LOW'])
})

test.each([
  ['python -m pytest -k test_delete_user', 'python3 -m pytest -k test_delete_user'],
  ['python -m venv fresh-env', 'python3 -m venv fresh-env'],
  ['python build.py', 'NEXT_TELEMETRY_DISABLED=1 python3 build.py'],
])('the fix of `%s` only sounds like a bypass', async (wrong, fix) => {
  const past = history()
  past.fails(wrong, 'bash: python: command not found')
  past.works(fix)
  expect((await past.pattern(wrong)).remedy).toBe(fix)
})

test('an install ends the failure before it also where calls name no session', async () => {
  const past = history({ session_id: undefined })
  past.fails('rg cart', 'bash: rg: command not found')
  expect(await past.level('rg cart')).toBe('MEDIUM')
  past.works('brew install ripgrep')
  expect(await past.level('rg cart')).toBe('LOW')
})
