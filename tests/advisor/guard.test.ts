import { tmpdir } from 'node:os'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { isSafeToQuote, keepsTarget } from '../../advisor/index.js'
import { history } from './history.js'

const bash = (command) => ({ tool: 'Bash', parameters: { command }, cwd: '/work/shop' })

test.each([
  ['psql shop_test -c "update a set b = 1"', 'psql shop -c "update a set b = 1"'],
  ['helm upgrade api ./chart --validate-only', 'helm upgrade api ./chart'],
  ['npm run deploy-preview', 'npm run deploy'],
  ['bin/test-deploy --env a', 'bin/test-deploy --env b'],
  ['pytest', 'script/test-deploy.sh'],
  ['bin/build-push --tag a', 'bin/build-push'],
  ['./bin/ci lint', './bin/ci teardown'],
  ['envs/staging/bin/deploy', 'envs/prod/bin/deploy'],
  ['envs/staging/bin/deploy', 'deploy'],
  ['/srv/staging/bin/deploy', '/srv/prod/bin/deploy'],
  ['ops/bin/build --target staging', 'ops/bin/build'],
  ['python build.py --target staging', 'python build.py'],
  ['node scripts/build.js --env staging', 'node scripts/build.js'],
  ['./mvnw verify -Pstaging', './mvnw verify'],
  ['./gradlew build -x publish', './gradlew build'],
  ['./gradlew build -m', './gradlew build'],
  ['npx eslint . -o report.json', 'cd web && npx eslint . -o report.json'],
  ['go build -o out/os=linux/app', 'cd api && go build -o out/os=linux/app'],
  ['ruff check -o a.json', 'ruff check -o b.json'],
  ['bin/ci --target staging', 'bin/ci'],
  ['pytest --junitxml out/a.xml', 'cd api && pytest --junitxml out/a.xml'],
  ['pytest --basetemp=build', 'cd api && pytest --basetemp=build'],
  ['pytest --cov-report=xml:a.xml', 'cd api && pytest --cov-report=xml:a.xml'],
  ['go build -o app', 'cd api && go build -o app'],
  ['git push origin master', 'git push origin main'],
  ['git push', 'git push -u origin cart'],
  ['pnpm add -D ms', 'pnpm add -D -w ms'],
  ['pnpm exec prisma db push', 'pnpm --filter api exec prisma db push'],
  ['prisma db push', 'DATABASE_URL=postgres://localhost/shop prisma db push'],
  ['prisma db push', 'export DATABASE_URL=postgres://localhost/shop && prisma db push'],
  ['prisma db push', 'dotenv -- prisma db push'],
  ['STAGE=dev ./ship.sh', './ship.sh'],
  ['sed -i s/a/b/ conf/test.ini', 'sed -i s/a/b/ conf/main.ini'],
  ['sed -i s/a/b/ a.ini', 'cd conf && sed -i s/a/b/ a.ini'],
  ['npm test && touch a', 'cd web && npm test && touch a'],
  ['npm test > out.txt', 'cd web && npm test > out.txt'],
  ['cp a b', 'cp b a'],
  ['./tools/sync.sh', './scripts/sync.sh'],
  ['python a.py', 'python3 b.py'],
  ['find old -name a | xargs touch', 'find src -name a | xargs touch'],
  ['touch $(ls old)', 'touch $(ls src)'],
  ['docker stop logs', 'docker stop list'],
  ['npm run lst', 'npm run list'],
  ['git -C api commit -m a', 'git commit -m a'],
  ['eslint .', 'eslint --fix .'],
  ['prettier --check .', 'prettier --write .'],
  ['./test-harness.sh configure', './test-harness.sh start'],
  ['jest', 'jest -u'],
  ['mvn test', 'mvn test deploy'],
  ['pytest', 'DATABASE_URL=postgres://db.example.com/shop pytest'],
  ['pytest', 'DATABASE_URL=postgres://dev:dev@localhost/shop pytest'],
  ['pytest', 'PGHOST=db.internal pytest'],
  ['pytest', 'API_TOKEN=abc pytest'],
  ['pytest', 'source .env && pytest'],
  ['pytest', 'pytest --base-url https://shop.example.com'],
  ['npm test', 'NODE_ENV=production npm test'],
  ['npm test', 'git push && npm test'],
  ['npm test', 'make deploy && npm test'],
  ['aws s3 ls', 'AWS_PROFILE=admin aws s3 ls'],
  ['terraform apply', 'terraform apply -y'],
  ['pytest', 'pytest --db-host db'],
  ['pytest', 'pytest --redis cache.eu:6379'],
  ['pytest', 'MONGO_NODES=10.2.3.4 pytest'],
  ['pytest', 'DB_HOST_RW=db.internal pytest'],
  ['pytest', 'ES_HOSTS=search pytest'],
  ['pytest', 'pytest --token abc'],
  ['pytest', 'source secrets.sh && pytest'],
  ['pytest', 'vault login && pytest'],
  ['mvn test', 'mvn test -Pprod'],
  ['aws s3 ls', 'aws s3 ls --profile admin'],
  ['DB_NAME=shop_test pytest', 'DB_NAME=shop pytest'],
  ['DATABASE_URL=postgres://localhost/shop_test pytest', 'pytest'],
  ['go test ./...', 'go test ./... -update'],
  ['cargo test', 'cargo insta accept && cargo test'],
  ['npm test', 'npx jest -u && npm test'],
  ['tsc --noEmit', 'tsc'],
  ['go build -o a .', 'go build -o b .'],
  ['poetry show', 'poetry version patch'],
  ['terraform apply', 'terraform workspace select main && terraform apply'],
  ['firebase deploy', 'firebase use default && firebase deploy'],
  ['prisma db push', 'source db.sh && prisma db push'],
  ['prisma db push', 'unset DATABASE_URL && prisma db push'],
  ['./sync.sh', 'env -u STAGE ./sync.sh'],
  ['./sync.sh', 'yes | ./sync.sh'],
  ['./sync.sh', 'export REGION=eu && ./sync.sh'],
  ['./sync.sh', 'unset REGION && ./sync.sh'],
  ['export REGION=us; ./sync.sh', 'export REGION=eu; ./sync.sh'],
  ['frob sync', 'ls && cd eu && frob sync'],
  ['.venv/bin/pip install rich', 'pip install rich'],
  ['npm install -w api zod', 'pnpm add -w api zod'],
  ['npm run test -w api', 'pnpm run test -w api'],
  ['npm install --package-lock-only', 'yarn install --package-lock-only'],
  ['pip install --user rich', 'uv add --user rich'],
  ['git -C web diff > a.patch', '(cd web && git diff > a.patch)'],
  ['DB_NAME=other pytest', 'alembic upgrade head && DB_NAME=other pytest'],
  ['export DB_NAME=other && pytest', 'export DB_NAME=other && make migrate && pytest'],
  ['source eu.sh && pytest', 'source eu.sh && make migrate && pytest'],
  ['pytest --database other', 'make migrate && pytest --database other'],
  ['psql shop < a.sql', 'psql shop < b.sql'],
  ['echo a | ./load.sh', 'echo b | ./load.sh'],
  ['git show master:a > a', 'git show main:a > a'],
  ['D=old; touch $D/a', 'D=src; touch $D/a'],
  ['for f in old/*; do touch $f; done', 'for f in src/*; do touch $f; done'],
])('`%s` does not become `%s`', (before, after) => expect(keepsTarget(bash(before), bash(after))).toBe(false))

test.each([
  ['python a.py 1', 'python3 a.py 1'],
  ['python3 a.py', 'source .venv/bin/activate && python3 a.py'],
  ['python3 -m shop.report', 'poetry run python -m shop.report'],
  ['python3 a.py', 'PYTHONPATH=src python3 a.py'],
  ['./run.sh a', 'sh run.sh a'],
  ['npm install -D zod', 'pnpm add -D zod'],
  ['npm run test -- -t cart', 'pnpm run test -- -t cart'],
  ['pip install -r a.txt', 'uv pip install -r a.txt'],
  ['RAILS_ENV=test rspec', 'RAILS_ENV=test rake db:migrate && RAILS_ENV=test rspec'],
  ['pip install rich', 'uv pip install rich'],
  ['pip uninstall six', 'pip uninstall -y six'],
  ['git commit -m a', 'git commit -s -m a'],
  ['git -C /work/shop commit -m a', 'git commit -m a'],
  ["sed -i 's/a/b/' a", "sed -i '' 's/a/b/' a"],
  ['./ship.sh --dryrun', './ship.sh --dry-run'],
  ['git diff master', 'git diff main'],
  ['git st', 'git status'],
  ['./gradlew build --debug-logs', './gradlew build --debug'],
  ['mvn -o package', 'cd api && mvn -o package'],
  ['pytest -o log_cli=true', 'cd api && pytest -o log_cli=true'],
  ['venv/bin/alembic upgrade head', '.venv/bin/alembic upgrade head'],
  ['psql -f a.sql', '/usr/lib/postgresql/15/bin/psql -f a.sql'],
  ['pytest --junitxml /tmp/a.xml --timeout 9', 'cd api && pytest --junitxml /tmp/a.xml --timeout 9'],
  ['go build -o /tmp/app', 'cd api && go build -o /tmp/app'],
  ['npm test | tail', 'cd web && npm test | tail'],
  ['npm test && touch a', '(cd web && npm test) && touch a'],
  ['npm run typecheck', 'npm run check:types'],
  ['pytest', 'DATABASE_URL=postgres://localhost/shop_test pytest'],
  ['pytest', 'DATABASE_URL=sqlite:///test.db pytest'],
  ['bats test', 'make fixtures && bats test'],
  ['./sync.sh', 'export TZ=UTC && ./sync.sh'],
  ['node a.js', 'source ~/.nvm/nvm.sh && nvm use 22 && node a.js'],
  ['terraform plan', 'terraform init && terraform plan'],
  ['pytest', 'source scripts/env.sh && pytest'],
  ['pytest', 'DJANGO_SETTINGS_MODULE=config.settings.dev pytest'],
  ['rspec', 'rspec cart_spec.rb:12'],
  ['DATABASE_URL=postgres://localhost/a_test pytest', 'DATABASE_URL=postgres://localhost:5433/a_test pytest'],
  ['git diff master > /tmp/a.diff', 'git diff main > /tmp/a.diff'],
  ['cat a | python b.py ~/c', 'cat a | python3 b.py ~/c'],
  ['env A=1 python a.py', 'env A=1 python3 a.py'],
])('`%s` may become `%s`', (before, after) => expect(keepsTarget(bash(before), bash(after))).toBe(true))

test.each([
  ['Read', { file_path: 'a.js' }, { file_path: 'a.ts' }, true],
  ['Agent', { subagent_type: 'a' }, { subagent_type: 'b' }, true],
  ['Write', { file_path: 'a.js' }, { file_path: 'a.ts' }, false],
  ['mcp__db__migrate', { target: 'test' }, { target: 'main' }, false],
  ['mcp__db__migrate', { dry_run: true }, {}, false],
  ['WebFetch', { url: 'https://a.example/x' }, { url: 'https://b.example/x' }, false],
])('%s from %j to %j: %s', (tool, before, after, kept) =>
  expect(keepsTarget({ tool, parameters: before }, { tool, parameters: after })).toBe(kept),
)

test.each([
  ['cd api && APP_PROFILE=local .venv/bin/python -m pytest', true],
  ['DATABASE_URL=postgres://localhost/shop_test pytest', true],
  ['DATABASE_URL=postgres://db.example.com/shop pytest', false],
  ['export API_KEY=abc; pytest', false],
  ['git commit --no-verify -m a', false],
  ['KAFKA=kafka.corp.example:9092 pytest', false],
  ['SSL_VERIFY=false pytest', false],
  ['cargo insta accept', false],
  ['mvn -fn test', false],
  ['docker compose rm -f db', false],
  ['docker compose -f a.yml run --rm api', true],
  ['npm run dev -- --host 0.0.0.0', true],
])('`%s` is safe to quote: %s', (command, safe) => expect(isSafeToQuote(command)).toBe(safe))

test.each(['/', tmpdir()])('what may be quoted is the same for a process in %s', (folder) => {
  const cwd = vi.spyOn(process, 'cwd').mockReturnValue(folder)
  onTestFinished(() => cwd.mockRestore())
  expect(['cp a.yml b.yml', 'make > notes.md', 'make > /tmp/out.txt'].map(isSafeToQuote)).toEqual([false, false, true])
})

/** Steps that write. `@` stands for what they act on. */
const WRITERS = [
  'psql @ -c "update a set b = 1"',
  'helm upgrade @ ./chart',
  'git push origin @',
  'npm run @',
  'sed -i s/a/b/ conf/@.ini',
  'cp a.txt @/a.txt',
  'kubectl -n @ apply -f a.yaml',
  'frob sync --target=@',
  'frob sync --to @',
  'TARGET=@ ./sync.sh',
  'cd @ && ./sync.sh',
  'python3 tools/@.py',
  'make @',
  'pnpm --filter @ add ms',
  'frob dump > @.sql',
]
const NAMES = ['shop', 'shop_copy', 'shops', 'main', 'master', 'orders', 'orders-preview']
const ERRORS = [
  'Error: @ does not exist',
  "error: unknown command '@'. Did you mean 'NEW'?",
  'npm error Missing script: "@"',
  'frob: @: No such file or directory',
  'Error: it went wrong',
  'Command timed out after 2m 0s',
  'PreToolUse:Bash hook error: use NEW',
]
/** What else may differ in the call that worked. */
const EXTRAS = [
  '',
  'CI=1 ',
  'export REGION=eu && ',
  'source eu.sh && ',
  'DATABASE_URL=postgres://db.example.com/live ',
  'cd elsewhere && ',
  'source .env && ',
]

test("no fix and no remedy changes a writing step's target", async () => {
  let offered = 0
  const pair = fc.record({
    writer: fc.constantFrom(...WRITERS),
    names: fc.uniqueArray(fc.constantFrom(...NAMES), { minLength: 2, maxLength: 2 }),
    keepsName: fc.boolean(),
    rehearsal: fc.constantFrom('', '', ' --validate-only', ' --plan'),
    error: fc.constantFrom(...ERRORS),
    extra: fc.constantFrom(...EXTRAS),
    tail: fc.constantFrom('', ' 2>&1 | tail -5'),
  })
  await fc.assert(
    fc.asyncProperty(pair, async ({ writer, names: [name, other], keepsName, rehearsal, error, extra, tail }) => {
      const failing = writer.replace('@', name) + rehearsal
      const said = rehearsal ? `Error: unknown flag:${rehearsal}` : error.replace('@', name).replace('NEW', other)
      const past = history()
      for (const _ of [1, 2]) {
        past.fails(failing, said)
        past.works(extra + writer.replace('@', keepsName ? name : other))
        past.nextSession()
      }
      const { fix, patterns } = await past.assess(failing + tail)
      // Of all that these pairs differ in, only `CI=1` leaves the target alone.
      if (fix) expect(fix.parameters.command.replace('CI=1 ', '')).toBe(failing + tail)
      offered += Number(Boolean(fix))
      // An example may add to the step, but keeps its target and its rehearsal, and names no other host.
      const isProposed = /Did you mean|use /.test(said)
      for (const { remedy } of patterns) {
        if (remedy) expect(remedy).not.toMatch(/example\.com|\.env/)
        if (remedy && !isProposed && !remedy.startsWith('the name ')) expect(remedy).toContain(name)
        if (remedy) expect(remedy).toContain(rehearsal)
      }
    }),
    { seed: 18, numRuns: 600 },
  )
  expect(offered).toBeGreaterThan(0)
})
