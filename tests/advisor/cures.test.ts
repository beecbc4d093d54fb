import { describe, expect, test } from 'vitest'
import { allLessons } from '../../advisor/index.js'
import { edit, history, MINUTE } from './history.js'

const ROOT = '/work/shop'
const TIMEOUT = 'Command timed out after 2m 0s'
const BLOCKED = 'PreToolUse:Bash hook error: [./guard.sh]: '

/** A working tree that holds these files. */
function tree(files = {}) {
  const paths = Object.keys(files).map((name) => `${ROOT}/${name}`)
  const below = (path) => paths.filter((one) => one.startsWith(`${path.replace(/\/\.?$/, '')}/`))
  return {
    root: ROOT,
    pathExists: (path) => paths.includes(path) || below(path).length > 0 || path === `${ROOT}/.`,
    readText: (path) => files[path.slice(ROOT.length + 1)],
    listFolder: (path) => [
      ...new Set(below(path).map((one) => one.slice(path.replace(/\/\.?$/, '').length + 1).split('/')[0])),
    ],
  }
}

/** A session in which a call fails with an error, and the calls after it work. One may come with its output. */
function taught([failed, error, ...later], fields = {}) {
  const past = history({ root: ROOT, branch: 'main', ...fields })
  const waited = error.startsWith(TIMEOUT)
  const isWhole = waited || error.startsWith(BLOCKED)
  if (failed.includes('| tail') && !waited) past.works(failed, { output: error })
  else past.fails(failed, isWhole ? error : `Exit code 1\n${error}`, { duration_ms: waited ? 2 * MINUTE : 900 })
  for (const call of later) {
    const [command, output = ''] = [call].flat()
    past.works(command, { output, duration_ms: 900 })
  }
  past.nextSession()
  return past
}

/** The corrected command, `pause` where there is none, or `pass`. */
async function answer(past, call, files) {
  const { fix, pause, riskLevel } = await past.assess(call, {}, tree(files))
  return fix?.parameters.command ?? (pause || riskLevel === 'HIGH' ? 'pause' : 'pass')
}

const CARGO_OK = 'test result: ok. 2 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out'
const PYTEST_OK = '2 passed in 0.05s'
const COMMITTED = '[main 1a2b3c4] Add tax\n 1 file changed'

/** What is taught, the files, and what becomes of each later call. */
const CURES = {
  'a search path, also where it had another value': [
    [
      'PYTHONPATH=. pytest',
      "E   ModuleNotFoundError: No module named 'shop'\n1 error in 0.1s",
      ['PYTHONPATH=src pytest', PYTEST_OK],
    ],
    { 'src/shop/__init__.py': '' },
    { pytest: 'PYTHONPATH=src pytest' },
  ],
  'nothing of other steps from a path that is no search path': [
    [
      'DB_PATH=/tmp/x/test.db pytest',
      'E   sqlite3.OperationalError: unable to open database file\n1 error in 0.1s',
      ['DB_PATH=data/shop.db pytest', PYTEST_OK],
    ],
    { 'data/shop.db': '' },
    { pytest: 'pass' },
  ],
  'the folder of a manifest, after a build with another tool': [
    [
      'cargo build',
      'error: could not find `Cargo.toml` in `/work/shop` or any parent directory',
      'ninja',
      'cd rust && cargo build',
    ],
    { 'rust/Cargo.toml': '', 'build/build.ninja': '' },
    { 'cargo build': 'cd rust && cargo build' },
  ],
  "a type checker's settings, through a make target": [
    [
      'npx tsc --noEmit a.tsx',
      "a.tsx(1,27): error TS17004: Cannot use JSX unless the '--jsx' flag is provided.",
      'make typecheck',
    ],
    { 'tsconfig.json': '', Makefile: 'typecheck:\n\ttsc', 'b.tsx': '' },
    { 'npx tsc --noEmit b.tsx': 'pause' },
  ],
  'the folder of a Makefile, after another build has run': [
    ['make', 'make: *** No targets specified and no makefile found.  Stop.', 'npm run build', 'cd native && make'],
    { 'native/Makefile': '' },
    { make: 'cd native && make' },
  ],
  'nothing of other steps from a variable that had the wrong value': [
    [
      'CGO_ENABLED=0 go test ./native',
      'native/n_test.go:5:30: undefined: Two\nFAIL\tshop/native [build failed]',
      ['CGO_ENABLED=1 go test ./native', 'ok  \tshop/native\t0.1s'],
    ],
    {},
    { 'CGO_ENABLED=0 go test -v ./native': 'pass', 'go test ./native': 'pass' },
  ],
  'an option for files that clash, only where they are loaded together': [
    [
      'mypy services',
      'services/mail/utils.py: error: Duplicate module named "utils" (also at "services/tax/utils.py")\nFound 1 error in 1 file (errors prevented further checking)',
      ['mypy --explicit-package-bases services', 'Success: no issues found in 2 source files'],
    ],
    { 'services/mail/utils.py': '', 'services/tax/utils.py': '' },
    {
      'mypy --strict services/': 'mypy --explicit-package-bases --strict services/',
      'mypy services/mail/utils.py': 'pass',
      'mypy services/mail': 'pass',
    },
  ],
  "what one folder's setup file needs, for that folder alone": [
    [
      'uv run pytest tests/pay/test_a.py',
      "ImportError while loading conftest '/work/shop/tests/pay/conftest.py'.\ntests/pay/conftest.py:2: in <module>\nE   KeyError: 'PAY_MODE'",
      ['uv run --env-file .env.test pytest tests/pay/test_a.py', PYTEST_OK],
    ],
    { '.env.test': '', 'tests/pay/conftest.py': 'PAY_MODE', 'tests/pay/test_a.py': '', 'tests/test_money.py': '' },
    {
      'uv sync && uv run pytest tests/pay': 'uv sync && uv run --env-file .env.test pytest tests/pay',
      'uv run pytest tests/test_money.py': 'pass',
    },
  ],
  "a package's path in a filter, for the other packages": [
    [
      'pnpm --filter packages/api test | tail',
      'No projects matched the filters in "/work/shop"',
      ['pnpm --filter ./packages/api test', 'Tests  1 passed (1)'],
    ],
    { 'packages/api/package.json': '', 'packages/core/package.json': '' },
    {
      'pnpm --filter packages/core build': 'pnpm --filter ./packages/core build',
      'pnpm --filter core test': 'pass',
      'pnpm -C packages/core build': 'pass',
    },
  ],
  'a task that ends, behind any subcommand': [
    [
      'deno task test',
      `${TIMEOUT}\nWatcher Test finished. Restarting on file change...`,
      ['deno task test:ci', 'ok | 3 passed | 0 failed (139ms)'],
    ],
    {},
    {
      'deno task test a_test.ts': 'pause',
      'deno test a_test.ts': 'pass',
      'deno task lint': 'pass',
    },
  ],
  'an autoloader that has to be made first': [
    [
      'phpunit --filter Cart',
      "Error in bootstrap script: Error:\nFailed opening required '/work/shop/vendor/autoload.php' (include_path='.')",
      'composer dump-autoload',
      ['phpunit --filter Cart', 'OK (1 test, 1 assertion)'],
    ],
    { 'composer.json': '' },
    { 'phpunit --testsuite Unit': 'composer dump-autoload && phpunit --testsuite Unit' },
  ],
  'a type checker that ignores its settings when it is given files': [
    [
      'npx tsc --noEmit src/cart.tsx',
      "src/cart.tsx(1,27): error TS17004: Cannot use JSX unless the '--jsx' flag is provided.",
      'cat tsconfig.json',
      'npm run typecheck',
    ],
    {},
    {
      'npx tsc src/tax.tsx --noEmit | head': 'pause',
      'npx tsc --noEmit': 'pass',
      'npx tsc --noEmit -p tsconfig.app.json': 'pass',
      'cd web && npx tsc --noEmit a.ts': 'pass',
    },
  ],
  'a file that only builds with its package': [
    [
      'go test cart/cart_test.go',
      '# command-line-arguments\ncart/cart_test.go:8:5: undefined: Limit\nFAIL\tcommand-line-arguments [build failed]',
      ['go test ./cart', 'ok  \tshop/cart\t0.1s'],
    ],
    { 'cart/cart.go': '', 'tax/tax_test.go': '', 'tax/tax.go': '' },
    { 'go test tax/tax_test.go': 'go test ./tax', 'go test tax/tax.go tax/tax_test.go': 'pass' },
  ],
  'a test that never exits, for the tests that load the same code': [
    [
      'npx mocha test/cache.js',
      `${TIMEOUT}\n  1 passing (7ms)`,
      ['npx mocha --exit test/cache.js', '  1 passing (7ms)'],
    ],
    {
      'src/timer.js': '',
      'test/cache.js': "const timer = require('../src/timer')",
      'test/session.js': "const timer = require('../src/timer')",
      'test/slug.js': '',
    },
    { 'npx mocha test/session.js': 'npx mocha --exit test/session.js', 'npx mocha test/slug.js': 'pass' },
  ],
  'a settings file that only brings a variable': [
    [
      'node --test test/cart.js',
      'Error: SHOP_CURRENCY is not set\nnot ok 1 - test/cart.js\n# fail 1',
      ['node --import ./test/setup.js --test test/cart.js', 'ok 1 - cart\n# pass 1\n# fail 0'],
    ],
    { 'test/setup.js': '' },
    {
      'node --test test/cart.js': 'node --import ./test/setup.js --test test/cart.js',
      'SHOP_CURRENCY=EUR node --test test/cart.js': 'pass',
    },
  ],
  'a build that has no Makefile': [
    ['make', 'make: *** No targets specified and no makefile found.  Stop.', 'cmake --build build'],
    { 'build/build.ninja': '' },
    { 'make -j4 2>&1 | tail': 'pause', 'make --version': 'pass', 'make -C docs': 'pass' },
  ],
  "a folder that is found after another language's tests have run": [
    [
      'npm test',
      'npm error enoent Could not read package.json',
      ['pytest', PYTEST_OK],
      ['cd web && npm test', 'Tests  1 passed (1)'],
    ],
    { 'web/package.json': '' },
    { 'npm test -- cart': 'cd web && npm test -- cart' },
  ],
  'a folder that holds the manifest': [
    [
      'cargo test cart',
      'error: could not find `Cargo.toml` in `/work/shop` or any parent directory',
      'ls',
      ['cd engine && cargo test cart', CARGO_OK],
    ],
    { 'engine/Cargo.toml': '' },
    {
      'cargo clippy && cargo test tax 2>&1 | tail': 'cd engine && cargo clippy && cargo test tax 2>&1 | tail',
      'cargo build; git status': '(cd engine && cargo build); git status',
      'cargo test --manifest-path engine/Cargo.toml': 'pass',
      'cargo test --config engine/ci.toml': 'pass',
      'cargo --version': 'pass',
      'cargo new tool': 'pass',
    },
  ],
  'a hang of a script, for the program that it runs': [
    ['npm test -- a.test.ts', TIMEOUT, ['npm test -- --run a.test.ts', 'Tests  1 passed (1)']],
    { 'package.json': '{"scripts":{"test":"vitest"}}' },
    {
      'git status; npx vitest b.test.ts 2>&1 | tail': 'git status; npx vitest b.test.ts --run 2>&1 | tail',
      'npx vitest run b.test.ts': 'pass',
      'npx jest b.test.ts': 'pass',
      'npx vitest --version': 'pass',
    },
  ],
  "a program's option, for a script that runs nothing else": [
    [
      'npx vitest run --grep adds',
      'CACError: Unknown option `--grep`',
      ['npx vitest run -t adds', 'Tests  1 passed (1)'],
    ],
    { 'package.json': '{"scripts":{"test":"vitest run","e2e":"playwright test","all":"tsc && vitest run"}}' },
    {
      'npm test -- --grep tax': 'npm test -- -t tax',
      'npm run e2e -- --grep tax': 'pass',
      'npm run all -- --grep tax': 'pass',
    },
  ],
  'a variable for the respelt step alone, and for no script that does more': [
    [
      'npx vitest run',
      'Error: APP_ENV is required\nTests  no tests',
      ['APP_ENV=test npx vitest run', 'Tests  1 passed (1)'],
    ],
    {
      'package.json':
        '{"scripts":{"test":"vitest run","types":"tsc","test:ci":"vitest run","posttest:ci":"./report.sh"}}',
    },
    { 'npx tsc --noEmit && npm test': 'npx tsc --noEmit && APP_ENV=test npm test', 'npm run test:ci': 'pass' },
  ],
  "no folder for a program, from its script's cure": [
    ['npm test', 'Error: no tests found', ['cd web && npm test', '1 passed']],
    { 'package.json': '{"scripts":{"test":"jest"}}', 'web/package.json': '{"scripts":{"test":"playwright test"}}' },
    { 'npm test': 'cd web && npm test', 'npx jest': 'pass' },
  ],
  'nothing for a script that sets itself up': [
    [
      'npx vitest run',
      'Error: APP_ENV is required\nTests  no tests',
      ['APP_ENV=test npx vitest run', 'Tests  1 passed (1)'],
    ],
    {
      'package.json':
        '{"scripts":{"test":"APP_ENV=test vitest run","unit":"vitest run","e2e":"vitest run","pree2e":"./env.sh"}}',
    },
    { 'npm test': 'pass', 'npm run e2e': 'pass', 'npm run unit': 'pause' },
  ],
  'an option of a module, however Python starts it': [
    [
      'python -m pytest --timeout=5',
      'pytest: error: unrecognized arguments: --timeout=5',
      ['python -m pytest', PYTEST_OK],
    ],
    {},
    { 'pytest -x --timeout=9': 'pytest -x', 'uv run pytest --timeout=9': 'pass' },
  ],
  'the folder of a package, for the others that are set up like it': [
    [
      'pytest services/tax/tests',
      "E   ModuleNotFoundError: No module named 'app'\n1 error in 0.1s",
      ['cd services/tax && pytest tests', PYTEST_OK],
    ],
    { 'services/tax/pyproject.toml': '', 'services/cart/pyproject.toml': '', 'services/docs/tests/test_a.py': '' },
    {
      'pytest services/cart/tests -x': 'cd services/cart && pytest tests -x',
      'pytest services/cart/tests && pytest services/tax/tests':
        '(cd services/cart && pytest tests) && cd services/tax && pytest tests',
      'pytest services/cart/tests --junitxml=out/a.xml': 'pause',
      'pytest /work/shop/services/cart/tests': 'cd services/cart && pytest /work/shop/services/cart/tests',
      'pytest services/cart/tests --junitxml /tmp/a.xml': 'cd services/cart && pytest tests --junitxml /tmp/a.xml',
      "pytest 'services/cart/tests/test_a.py::test_x[1]'": "cd services/cart && pytest 'tests/test_a.py::test_x[1]'",
      'pytest services/docs/tests': 'pass',
      'pytest services/cart/tests services/docs/tests': 'pass',
    },
  ],
  'a subcommand that was left out': [
    ['ruff src/a.py', "error: unrecognized subcommand 'src/a.py'", ['ruff check src/a.py', 'All checks passed!']],
    {},
    { 'ruff src/b.py': 'ruff check src/b.py', 'ruff format src/b.py': 'pass' },
  ],
  'another option for one package only, where the error names it': [
    [
      'cargo test -p cli --lib',
      'error: no library targets found in package `cli`',
      ['cargo test -p cli --bins', CARGO_OK],
    ],
    {},
    {
      'cargo test -p cli --lib adds': 'cargo test -p cli --bins adds',
      'cargo test -p tax --lib': 'pass',
      'cargo test --workspace --lib': 'pass',
    },
  ],
  'a feature for the test that needs it, and not for the source that the error points at': [
    [
      'cargo test --test cart',
      'error[E0433]: cannot find `testing` in `shop`\n --> tests/cart.rs:1:9\nnote: found an item that was configured out\n --> src/lib.rs:2:9\nerror: could not compile `shop`',
      ['cargo test --test cart --features helpers', CARGO_OK],
    ],
    { 'tests/cart.rs': 'use shop::testing;', 'src/lib.rs': '#[cfg(feature = "helpers")] pub mod testing;' },
    { 'cargo test': 'cargo test --features helpers', 'cargo test --lib': 'pass' },
  ],
  'a script as a module, for the scripts that load the same package': [
    ['python scripts/prices.py', "ModuleNotFoundError: No module named 'shop'", 'python -m scripts.prices'],
    { 'scripts/prices.py': 'import shop', 'scripts/stocks.py': 'import shop', 'scripts/c.py': 'import os' },
    {
      'python scripts/stocks.py': 'python -m scripts.stocks',
      'python scripts/c.py': 'pass',
      'PYTHONPATH=. python scripts/prices.py': 'pass',
    },
  ],
  'a folder that an option names': [
    [
      'mvn -q test',
      '[ERROR] The goal you specified requires a project to execute but there is no POM in this directory (/work/shop).',
      'mvn -q -f api/pom.xml test',
    ],
    { 'api/pom.xml': '' },
    {
      'mvn test -Dtest=CartTest': 'mvn -f api/pom.xml test -Dtest=CartTest',
      'mvn -v': 'pass',
      'cd api && mvn test': 'pass',
    },
  ],
  'a folder from which fixtures are found': [
    [
      'phpunit api/tests/CartTest.php',
      '1) CartTest::testSum\nfile_get_contents(data/a.json): Failed to open stream: No such file or directory\n\nFAILURES!\nTests: 1, Assertions: 1, Failures: 1.',
      ['cd api && phpunit tests/CartTest.php', 'OK (1 test, 1 assertion)'],
    ],
    { 'api/tests/CartTest.php': '', 'api/tests/TaxTest.php': '', 'tools/ATest.php': '' },
    { 'phpunit api/tests/TaxTest.php': 'cd api && phpunit tests/TaxTest.php', 'phpunit tools/ATest.php': 'pass' },
  ],
  'a variable that one part of the tests reads': [
    [
      'rspec spec/pay_spec.rb',
      'Failures:\n  1) Pay charges\n     KeyError:\n       key not found: "PAY_MODE"\n\n1 example, 1 failure\n\nrspec ./spec/pay_spec.rb:2 # Pay charges',
      'grep -r PAY_MODE .',
      ['export PAY_MODE=fake; rspec spec/pay_spec.rb', '1 example, 0 failures'],
    ],
    {
      'spec/pay_spec.rb': 'ENV.fetch("PAY_MODE")',
      'spec/refund_spec.rb': 'ENV.fetch("PAY_MODE")',
      'spec/cart_spec.rb': '',
    },
    {
      'rspec spec/refund_spec.rb:4': 'PAY_MODE=fake rspec spec/refund_spec.rb:4',
      rspec: 'PAY_MODE=fake rspec',
      'rspec spec/cart_spec.rb': 'pass',
      'export PAY_MODE=real && rspec': 'pass',
      'rspec --dry-run': 'pass',
    },
  ],
  'a variable that all tests read': [
    [
      'pytest -q',
      "ImportError while loading conftest '/work/shop/tests/conftest.py'.\nE   KeyError: 'APP_PROFILE'",
      ['APP_PROFILE=local pytest -q', PYTEST_OK],
    ],
    { 'tests/conftest.py': 'APP_PROFILE', 'tests/test_cart.py': '' },
    {
      'python -m pytest tests/test_cart.py -x': 'APP_PROFILE=local python -m pytest tests/test_cart.py -x',
      'pytest --version': 'pass',
    },
  ],
  "a toolchain's home": [
    [
      './gradlew test',
      'ERROR: JAVA_HOME is set to an invalid directory: /opt/jdk8',
      ['JAVA_HOME=/opt/jdk21 ./gradlew test', 'BUILD SUCCESSFUL in 2s'],
    ],
    {},
    { './gradlew :app:build': 'JAVA_HOME=/opt/jdk21 ./gradlew :app:build', 'java -version': 'pass' },
  ],
  'an activated environment, across a wrong attempt and an edit': [
    [
      'python3 manage.py check',
      "ModuleNotFoundError: No module named 'django'",
      edit(`${ROOT}/a.py`),
      'source venv/bin/activate && python3 manage.py check',
    ],
    { 'venv/bin/activate': '' },
    {
      'python manage.py migrate': 'source venv/bin/activate && python manage.py migrate',
      'venv/bin/python manage.py migrate': 'pass',
      'python3 -c "print(1)"': 'pass',
    },
  ],
  'an interpreter for the scripts that import the same module': [
    ['python3 tools/report.py', "ModuleNotFoundError: No module named 'yaml'", 'uv run python tools/report.py'],
    { 'tools/report.py': 'import yaml', 'tools/sync.py': 'import yaml', 'tools/plain.py': 'import os' },
    { 'python3 tools/sync.py --all': 'uv run python tools/sync.py --all', 'python3 tools/plain.py': 'pass' },
  ],
  'an include path': [
    [
      'prove t/cart.t',
      "Can't locate Shop/Cart.pm in @INC (you may need to install the Shop::Cart module)\nt/cart.t .. Dubious, test returned 2 (wstat 512, 0x200)\nNo subtests run\nResult: FAIL",
      ['prove -l t/cart.t', 't/cart.t .. ok\nAll tests successful.\nResult: PASS'],
    ],
    { 't/cart.t': 'use Shop::Cart;', 't/tax.t': 'use Shop::Cart;', 't/plain.t': '' },
    {
      'prove -v t/tax.t': 'prove -l -v t/tax.t',
      'prove t': 'prove -l t',
      'prove -lv t/tax.t': 'pass',
      'prove t/plain.t': 'pass',
    },
  ],
  'a permission that the error asks for': [
    [
      'deno test cart_test.ts',
      'error: NotCapable: Requires read access to "a.json", run again with the --allow-read flag\nFAILED | 0 passed | 1 failed (9ms)',
      ['deno test --allow-read cart_test.ts', 'ok | 1 passed | 0 failed (4ms)'],
    ],
    { 'cart_test.ts': '' },
    { 'deno test': 'deno test --allow-read', 'deno lint': 'pass' },
  ],
  'a feature that a target needs': [
    [
      'cargo test --test db',
      'error: target `db` in package `shop` requires the features: `pg`\nConsider enabling them by passing, e.g., `--features="pg"`',
      ['cargo test --test db --features pg', CARGO_OK],
    ],
    {},
    {
      'cargo test --test db saves -- --nocapture': 'cargo test --test db saves --features pg -- --nocapture',
      'cargo test --test cart': 'pass',
      'cargo test': 'pass',
    },
  ],
  'an option that is dropped whatever its value': [
    ['pytest --timeout=60', 'pytest: error: unrecognized arguments: --timeout=60', ['pytest', PYTEST_OK]],
    {},
    { 'pytest tests -x --timeout=5': 'pytest tests -x', 'pytest --timeout 5 tests': 'pytest tests' },
  ],
  'another runner, for what no manifest declares': [
    ['make test', "make: *** No rule to make target 'test'.  Stop.", 'just --list', 'just test'],
    { Makefile: 'docs:\n' },
    { 'make lint && make test': 'just lint && just test', 'make docs': 'pass' },
  ],
  'another runner of the same check': [
    ['npm test', 'npm error Missing script: "test"', 'cat package.json', ['npx vitest run', ' Tests  2 passed (2)']],
    { 'package.json': '{}' },
    { 'npm test 2>&1 | tail': 'npx vitest run 2>&1 | tail', 'npm test --if-present': 'pass' },
  ],
  'the name of an environment': [
    [
      'tox -e py39',
      'ROOT: HandledError| provided environments not found in configuration file:\npy39',
      'tox list',
      ['tox -e unit', 'unit: OK (1.2 seconds)\ncongratulations :)'],
    ],
    {},
    { 'tox -e py39 -- -k tax': 'tox -e unit -- -k tax', 'tox -e lint': 'pass' },
  ],
  'a class in a selector': [
    [
      'pytest a.py::test_add',
      'ERROR: not found: /work/shop/a.py::test_add\nno tests ran in 0.04s',
      ['pytest a.py::TestCart::test_add', PYTEST_OK],
    ],
    { 'a.py': 'class TestCart:\n  def test_add(s): 1\n  def test_drop(s): 1\ndef test_empty(): 1\n' },
    { 'pytest a.py::test_drop -x': 'pytest a.py::TestCart::test_drop -x', 'pytest a.py::test_empty': 'pass' },
  ],
  'a package in a dotted name': [
    [
      'python -m unittest tests.test_cart',
      "ModuleNotFoundError: No module named 'tests'\nFAILED (errors=1)",
      ['python -m unittest shop.tests.test_cart', 'Ran 1 test in 0.1s\n\nOK'],
    ],
    { 'shop/tests/test_cart.py': '' },
    {
      'python -m unittest tests.test_taxes': 'python -m unittest shop.tests.test_taxes',
      'python -m unittest discover': 'pass',
    },
  ],
  "a project's place in a task": [
    [
      'gradle :test',
      "FAILURE: Build failed with an exception.\nCannot locate tasks that match ':test' as task 'test' not found in root project 'shop'.\nBUILD FAILED in 1s",
      ['gradle :app:test', 'BUILD SUCCESSFUL in 2s'],
    ],
    {},
    { 'gradle :test --tests CartTest': 'gradle :app:test --tests CartTest', 'gradle tasks': 'pass' },
  ],
  'a step that has to run first': [
    [
      'node --test test/cart.js',
      "# Error: Cannot find module '../dist/cart'\nnot ok 1 - test/cart.js\n# pass 0\n# fail 1",
      ['npm run build && node --test test/cart.js', '# pass 1\n# fail 0'],
    ],
    { 'test/cart.js': "require('../dist/cart')", 'test/zero.js': "require('../dist/cart')", 'test/plain.js': '' },
    {
      'node --test test/zero.js': 'npm run build && node --test test/zero.js',
      'node --test test/plain.js': 'pass',
      'npm run build; node --test': 'pass',
    },
  ],
  'an install that has to run first': [
    ['npm test', 'sh: 1: jest: not found', 'npm ci', ['npm test', 'Tests: 2 passed, 2 total']],
    { 'package.json': '{}' },
    { 'npm test -- cart': 'npm ci && npm test -- cart', 'npm install && npm test': 'pass' },
  ],
  'a generator whose output only the ignore file names': [
    [
      'go test ./api',
      'api/api.go:5:35: undefined: version\nFAIL\tshop/api [build failed]',
      'go generate ./...',
      ['go test ./api', 'ok  \tshop/api\t0.01s'],
    ],
    { '.gitignore': '*_gen.go\n*.log\n', 'api/api.go': 'version', 'cart/cart.go': '' },
    {
      'go test ./...': 'go generate ./... && go test ./...',
      'go vet ./api': 'go generate ./... && go vet ./api',
      'go test ./cart': 'pass',
    },
  ],
  'a database that has to be made first': [
    [
      'pytest tests/test_orders.py',
      'E   sqlite3.OperationalError: no such table: orders\nFAILED tests/test_orders.py::test_a\n1 failed in 0.1s',
      'python scripts/init_db.py',
      ['pytest tests/test_orders.py', PYTEST_OK],
    ],
    { '.gitignore': '*.db\n__pycache__\n', 'tests/test_orders.py': 'from orders', 'tests/test_text.py': '' },
    { 'pytest -x': 'python scripts/init_db.py && pytest -x', 'pytest tests/test_text.py': 'pass' },
  ],
  'a watch mode': [
    [
      'npm test',
      `${TIMEOUT}\n Tests  2 passed (2)\n PASS  Waiting for file changes...`,
      ['npm test -- --run', ' Tests  2 passed (2)'],
    ],
    {},
    { 'npm test -- src/a.test.js': 'npm test -- src/a.test.js --run', 'CI=1 npm test': 'pass', 'npm run lint': 'pass' },
  ],
  'a watch mode that a variable ends': [
    ['npm test 2>&1 | tail', TIMEOUT, ['CI=true npm test 2>&1 | tail', 'Tests: 2 passed, 2 total']],
    {},
    { 'npm test -- cart': 'CI=true npm test -- cart', 'npm test -- --watchAll=false': 'pass' },
  ],
  'a pager': [
    ['git log --stat', `${TIMEOUT}\ncommit 1a2b3c4\n:`, 'git --no-pager log --stat -5'],
    {},
    {
      'git log -p -2': 'git --no-pager log -p -2',
      'git log | head': 'pass',
      'git log -1': 'pass',
      'git status': 'pass',
    },
  ],
  'a prompt': [
    ['pip uninstall six', `${TIMEOUT}\nProceed (Y/n)?`, 'pip uninstall -y six'],
    {},
    { 'pip uninstall idna': 'pip uninstall -y idna', 'yes | pip uninstall idna': 'pass', 'pip install idna': 'pass' },
  ],
  'an editor': [
    ['git commit --amend', TIMEOUT, ['git commit --amend --no-edit', COMMITTED]],
    {},
    {
      'git add a && git commit --amend': 'git add a && git commit --amend --no-edit',
      'git commit -m a': 'pass',
      'git commit --amend -m a': 'pass',
    },
  ],
  'a server, with no cure seen': [
    ['python3 manage.py runserver', `${TIMEOUT}\nQuit the server with CONTROL-C.`],
    {},
    {
      'python3 manage.py runserver 8001': 'pause',
      'python3 manage.py runserver > log 2>&1 &': 'pass',
      'timeout 5 python3 manage.py runserver': 'pass',
      'python3 manage.py check': 'pass',
    },
  ],
  'a slow run, which is no hang': [
    ['pytest', `${TIMEOUT}\n.......`, ['pytest tests/unit', PYTEST_OK]],
    {},
    { 'pytest tests/unit -x': 'pass', 'pytest tests/db': 'pass' },
  ],
  "a hook's word against an option": [
    [`git -C ${ROOT} status`, `${BLOCKED}do not use git -C`, 'git status'],
    {},
    { [`git -C ${ROOT} log -3`]: 'git log -3', 'git -C web diff': '(cd web && git diff)', 'git log': 'pass' },
  ],
  "a hook's word for another program": [
    ['npm install ms', `${BLOCKED}this project uses pnpm`, 'pnpm add ms'],
    {},
    { 'npm i -D zod': 'pnpm add -D zod', 'npm view zod': 'pass' },
  ],
  "a hook's word for a task runner": [
    ['go test ./...', `${BLOCKED}use mise run test`, ['mise run test', 'ok  \tshop\t0.1s']],
    {},
    { 'go test ./...  2>&1 | tail': 'mise run test  2>&1 | tail', 'go test ./cart': 'pause', 'go env': 'pass' },
  ],
  'an option for one module, from a build that failed behind a pipe': [
    [
      'mvn -q -pl api compile 2>&1 | tail',
      '[ERROR] Failed to execute goal on project api: Could not resolve dependencies for project shop:api:jar:1',
      'mvn -q -pl api -am compile 2>&1 | tail',
    ],
    { 'api/pom.xml': '', 'core/pom.xml': '' },
    { 'mvn test -pl api': 'mvn test -pl api -am', 'mvn -pl core compile': 'pass', 'mvn compile': 'pass' },
  ],
  'an environment, from a script that failed behind a pipe': [
    ['./report.sh 2>&1 | tail', './report.sh: 4: csvlook: not found', 'source .venv/bin/activate && ./report.sh'],
    { '.venv/bin/activate': '', 'report.sh': '' },
    { './report.sh --week': 'source .venv/bin/activate && ./report.sh --week' },
  ],
  'a sign-off': [
    [
      'git commit -am "Add tax"',
      'DCO check failed: the commit is not signed off',
      ['git commit -s -am "Add tax"', COMMITTED],
    ],
    {},
    {
      'git commit -m "Fix it"': 'git commit -s -m "Fix it"',
      'git commit -sm a': 'pass',
      'git commit --amend --no-edit': 'pass',
    },
  ],
  'a ticket, behind a pipe': [
    [
      'git commit -m "Add tax" 2>&1 | tail',
      'Aborting: the message must start with a ticket key',
      ['git commit -m "SHOP-14 Add tax"', COMMITTED],
    ],
    {},
    { 'git commit -m "Fix it"': 'pause', 'git commit -m "SHOP-15 Fix it"': 'pass' },
  ],
  'a conventional subject': [
    [
      'git commit -m "Add tax"',
      '✖   subject may not be empty [subject-empty]\n✖   type may not be empty [type-empty]',
      ['git commit -m "feat: add tax"', COMMITTED],
    ],
    {},
    { 'git commit -m "Fix it"': 'pause', 'git commit -m "fix(cart): round"': 'pass' },
  ],
  'a short subject': [
    [
      `git commit -m "Add ${'tax '.repeat(20)}"`,
      'commit-msg: the subject is longer than 50 characters',
      ['git commit -m "Add tax"', COMMITTED],
    ],
    {},
    { [`git commit -m "Fix ${'it '.repeat(18)}"`]: 'pause', 'git commit -m "Fix it"': 'pass' },
  ],
  'a manifest that is missing in words of any tool': [
    [
      'swift test',
      'error: Could not find Package.swift in this directory or any of its parent directories.',
      ['swift test --package-path Core', 'Executed 3 tests, with 0 failures (0 unexpected) in 0.1 seconds'],
    ],
    { 'Core/Package.swift': '' },
    { 'swift build': 'swift build --package-path Core', 'swift --version': 'pass', 'cd Core && swift build': 'pass' },
  ],
  'a manifest that a runner only names': [
    [
      'lein test',
      "Couldn't find project.clj, which is needed for test",
      ['cd app && lein test', 'Ran 2 tests containing 4 assertions.\n0 failures, 0 errors.'],
    ],
    { 'app/project.clj': '' },
    { 'lein test :only shop.tax-test': 'cd app && lein test :only shop.tax-test', 'lein version': 'pass' },
  ],
  'a project file as an operand': [
    [
      'dotnet test',
      'MSBUILD : error MSB1011: Specify which project or solution file to use.',
      ['dotnet test Shop.sln', 'Passed!  - Failed:     0, Passed:     4, Skipped:     0, Total:     4'],
    ],
    { 'Shop.sln': '', 'Tools.sln': '' },
    { 'dotnet test --filter Tax': 'dotnet test Shop.sln --filter Tax', 'dotnet test Tools.sln': 'pass' },
  ],
  "an interpreter's option, for the scripts that load the same file": [
    [
      'ruby test/a_test.rb',
      "kernel_require.rb:85:in `require': cannot load such file -- test_helper (LoadError)",
      ['ruby -Itest test/a_test.rb', '2 runs, 2 assertions, 0 failures, 0 errors, 0 skips'],
    ],
    { 'test/a_test.rb': 'require "test_helper"', 'test/b_test.rb': 'require "test_helper"', 'tools/c.rb': '' },
    {
      'ruby test/b_test.rb': 'ruby -Itest test/b_test.rb',
      'ruby tools/c.rb': 'pass',
      'ruby -c test/b_test.rb': 'pass',
    },
  ],
  'another runner behind the same launcher': [
    [
      'npx jest src/a.test.ts 2>&1 | tail',
      'FAIL src/a.test.ts\n  ● Test suite failed to run\n\nTest Suites: 1 failed, 1 total\nTests:       0 total',
      ['npx vitest run src/a.test.ts', ' Test Files  1 passed (1)\n      Tests  2 passed (2)'],
    ],
    { 'src/a.test.ts': '', 'src/b.test.ts': '' },
    { 'npx jest src/b.test.ts': 'npx vitest run src/b.test.ts', 'npx jest --version': 'pass' },
  ],
  'settings for a folder in which the runner found no tests': [
    [
      'npx jest e2e/a.e2e.js',
      'No tests found, exiting with code 1',
      ['npx jest --config e2e.json e2e/a.e2e.js', 'Test Suites: 1 passed, 1 total\nTests:       3 passed, 3 total'],
    ],
    { 'e2e/a.e2e.js': '', 'e2e/b.e2e.js': '', 'src/c.test.js': '' },
    {
      'npx jest e2e/b.e2e.js': 'npx jest --config e2e.json e2e/b.e2e.js',
      'npx jest src/c.test.js': 'pass',
      'npx jest': 'pass',
    },
  ],
  'a variable that one option needs, in a longer call': [
    [
      'go vet ./... && go test -race ./cart',
      'go: -race requires cgo; enable cgo by setting CGO_ENABLED=1',
      ['CGO_ENABLED=1 go test -race ./cart', 'ok  \tshop/cart\t0.01s'],
    ],
    { 'cart/a_test.go': '', 'tax/a_test.go': '' },
    { 'go test -race ./tax': 'CGO_ENABLED=1 go test -race ./tax', 'go test ./tax': 'pass' },
  ],
  'an option that has other spellings': [
    [
      'cargo test --test db',
      'error: target `db` in package `shop` requires the features: `sqlite`',
      ['cargo test --test db --features sqlite', CARGO_OK],
    ],
    {},
    {
      'cargo test --test db': 'cargo test --test db --features sqlite',
      'cargo test --test db -F sqlite': 'pass',
      'cargo test --test db --all-features': 'pass',
    },
  ],
  'a generator, where the error names the test that loads its output': [
    [
      'dart test 2>&1 | tail',
      `Failed to load "test/a_test.dart":\nlib/cart.dart:3:6: Error: Error when reading 'lib/cart.g.dart': No such file or directory\n00:00 +0 -1: Some tests failed.`,
      'dart run build_runner build',
      ['dart test', '00:01 +3: All tests passed!'],
    ],
    { 'test/a_test.dart': '', 'lib/cart.dart': '' },
    { 'dart test test/a_test.dart': 'dart run build_runner build && dart test test/a_test.dart' },
  ],
  "a hook's launcher, for every script": [
    ['python3 a.py', `${BLOCKED}Use uv run instead of python3`, 'uv run a.py'],
    {},
    { 'ls && python3 b.py': 'pause', 'uv run b.py': 'pass' },
  ],
  "a hook's objection to `cd`, and no folder": [
    ['cd web && git status', `${BLOCKED}Do not chain cd with git; use git -C web.`, 'git -C web status'],
    {},
    { 'git status': 'pass', 'cd api && git status': 'pause' },
  ],
  'a log that is followed, whatever else the next call adds': [
    ['kubectl logs -f api', TIMEOUT, 'kubectl logs api --tail=200'],
    {},
    { 'kubectl logs -f worker': 'kubectl logs worker --tail=200', 'kubectl logs worker': 'pass' },
  ],
  'a folder, where the runner broke on no file of the project': [
    [
      'behave',
      "ConfigError: No steps directory in '/work/shop/features'",
      ['cd qa && behave', '1 feature passed, 0 failed, 0 skipped'],
    ],
    { 'qa/features/steps/a.py': '' },
    { behave: 'cd qa && behave', 'behave --version': 'pass' },
  ],
  'a loader, for the files beside the one that could not be loaded': [
    [
      'npx mocha test/a.spec.ts 2>&1 | tail',
      'TypeError [ERR_UNKNOWN_FILE_EXTENSION]: Unknown file extension ".ts"',
      ['npx mocha -r tsx test/a.spec.ts', '  2 passing (4ms)'],
    ],
    { 'test/a.spec.ts': '', 'test/b.spec.ts': '', 'old/c.js': '' },
    { 'npx mocha test/b.spec.ts': 'npx mocha -r tsx test/b.spec.ts', 'npx mocha old/c.js': 'pass' },
  ],
  'a package, only for the tests that import it': [
    [
      'uv run pytest test/test_a.py',
      "ERROR collecting test/test_a.py\nE   ModuleNotFoundError: No module named 'yaml'\n1 error in 0.1s",
      ['uv run --with pyyaml pytest test/test_a.py', PYTEST_OK],
    ],
    { 'test/test_a.py': 'import yaml', 'test/test_b.py': 'import yaml', 'test/test_c.py': '' },
    {
      'uv run pytest test/test_b.py': 'uv run --with pyyaml pytest test/test_b.py',
      'uv run pytest test/test_c.py': 'pass',
      'python3 -m pytest test/test_b.py': 'pass',
    },
  ],
  'an editor that waits': [
    [
      'git rebase --continue',
      `${TIMEOUT}\nhint: Waiting for your editor to close the file...`,
      'GIT_EDITOR=true git rebase --continue',
    ],
    {},
    { 'git rebase --continue': 'GIT_EDITOR=true git rebase --continue', 'git rebase --abort': 'pass' },
  ],
  'a protected branch': [
    [
      'git commit -m a',
      'Direct commits to main are not allowed.',
      ['git checkout -b tax && git commit -m a', COMMITTED],
    ],
    {},
    { 'git commit -am b': 'pause', 'git switch -c docs && git commit -m b': 'pass', 'git log main': 'pass' },
  ],
  "a commit hook's environment": [
    [
      'git commit -m a',
      '.git/hooks/pre-commit: 3: ruff: not found',
      ['source .venv/bin/activate && git commit -m a', COMMITTED],
    ],
    { '.venv/bin/activate': '' },
    {
      'git add . && git commit -m b': 'git add . && source .venv/bin/activate && git commit -m b',
      'git status': 'pass',
      'git push': 'pass',
    },
  ],
  "a commit hook's step that has to run first": [
    [
      'git commit -am a',
      'pre-commit: api.json is out of date, run make schema',
      'make schema',
      ['git commit -am a', COMMITTED],
    ],
    { 'api.json': '' },
    { 'git commit -m b': 'pass' },
  ],
  'an option that would change what is written, and so is only told': [
    [
      'pnpm add -D ms',
      'ERR_PNPM_ADDING_TO_ROOT  This will add the dependency to the workspace root. Run it again with the -w flag.',
      'pnpm add -D -w ms',
    ],
    {},
    {
      'pnpm add zod': 'pause',
      'cd web && pnpm add zod': 'pass',
      'pnpm --filter web add zod': 'pass',
      'pnpm install': 'pass',
    },
  ],
  'an option of an unknown program, from an unknown error behind a pipe': [
    ['frob cart 2>&1 | tail', 'frob: FATAL the ledger is out of sorts', 'ls', 'frob cart --ledger=flat 2>&1 | tail'],
    {},
    { 'git status; frob cart -v': 'pause', 'frob cart --ledger=deep': 'pass', 'frob --help': 'pass' },
  ],
  'a variable, to the step of a chain that then works with it': [
    ['./stamp all && ./frob cart', 'out of sorts', './stamp all && FROB_MODE=flat ./frob cart'],
    {},
    { './frob tax | head': 'pause', './stamp all': 'pass', 'FROB_MODE=deep ./frob tax': 'pass' },
  ],
  'a way not to wait, to the step of a chain that timed out': [
    ['./stamp all && npm test', TIMEOUT, ['npm test -- --run', ' Tests  2 passed (2)']],
    {},
    { 'npm test': 'npm test -- --run', './stamp all': 'pass' },
  ],
  'an unknown launcher': [
    ['dune test', 'Error: Library "zarith" not found.', 'frobenv exec -- dune test'],
    {},
    { 'dune test cart': 'pause', 'frobenv exec -- dune test': 'pass' },
  ],
  "a script in place of the runner's own tests": [
    [
      'bun test a.test.ts',
      'error: Vitest failed to access its internal state.\n 0 pass\n 1 fail',
      ['bun run test a.test.ts', ' Tests  1 passed (1)'],
    ],
    { 'a.test.ts': '', 'b.test.ts': '' },
    { 'bun test b.test.ts': 'bun run test b.test.ts', 'bun run test': 'pass' },
  ],
  'a task that is given the same test file': [
    [
      'pytest tests/test_a.py',
      "E   ModuleNotFoundError: No module named 'shop'\n1 error in 0.1s",
      ['make test ARGS=tests/test_a.py', PYTEST_OK],
    ],
    { 'tests/test_a.py': 'import shop', 'tests/test_b.py': 'import shop', 'tests/test_c.py': '' },
    { 'pytest tests/test_b.py': 'pause', 'pytest tests/test_c.py': 'pass' },
  ],
  'a variable that a build lacked, for the other jobs that compile': [
    [
      'cargo check',
      'error: set `DATABASE_URL` to use query macros online\nerror: could not compile `shop` (lib) due to 1 previous error',
      'SQLX_OFFLINE=true cargo check',
    ],
    {},
    { 'cargo test cart': 'SQLX_OFFLINE=true cargo test cart', 'cargo fmt --check': 'pass', 'cargo tree': 'pass' },
  ],
  "a variable, for a script's other subcommands": [
    [
      'python3 manage.py seed --count 5 2>&1 | tail',
      "FileNotFoundError: [Errno 2] No such file or directory: 'conf/None.json'",
      'SHOP_STAGE=local python3 manage.py seed --count 5',
    ],
    {},
    { 'python3 manage.py routes': 'pause', 'python3 manage.py --help': 'pass' },
  ],
  'a variable, for the tests that load the file which reads it': [
    [
      'pytest tests/test_pay.py',
      "shop/config.py:3: in <module>\nE   KeyError: 'SHOP_MODE'\n1 error in 0.1s",
      ['SHOP_MODE=fake pytest tests/test_pay.py', PYTEST_OK],
    ],
    {
      'shop/config.py': 'SHOP_MODE',
      'shop/pay.py': 'from shop import config',
      'shop/ship.py': 'from . import config',
      'tests/test_pay.py': 'from shop import pay',
      'tests/test_ship.py': 'from shop.ship import rate\ndef test_rates(): 1',
      'tests/test_text.py': 'from shop import text',
    },
    {
      'pytest tests/test_ship.py': 'SHOP_MODE=fake pytest tests/test_ship.py',
      'pytest -k test_rates': 'SHOP_MODE=fake pytest -k test_rates',
      'pytest tests/test_text.py': 'pass',
      'pytest -k text': 'pass',
    },
  ],
  'a variable without which all tests were skipped': [
    ['pytest e2e 2>&1 | tail', '2 skipped in 0.01s', ['RUN_E2E=1 pytest e2e', PYTEST_OK]],
    { 'e2e/test_a.py': 'RUN_E2E', 'unit/test_b.py': '' },
    { 'pytest e2e/test_a.py': 'RUN_E2E=1 pytest e2e/test_a.py', 'pytest unit': 'pass' },
  ],
  "an option that a red file's tests need": [
    [
      'npx jest src/a.test.js',
      'FAIL src/a.test.js\n  ● renders\n    ReferenceError: document is not defined\nTests: 1 failed, 1 total',
      ['npx jest --env=jsdom src/a.test.js', 'Tests: 1 passed, 1 total'],
    ],
    { 'src/a.test.js': 'document.body', 'src/b.test.js': 'document.title', 'src/c.test.js': '' },
    { 'npx jest src/b.test.js': 'npx jest --env=jsdom src/b.test.js', 'npx jest src/c.test.js': 'pass' },
  ],
  'the form of a selector': [
    [
      'rspec spec/a_spec.rb::sums',
      'cannot load such file -- /work/shop/spec/a_spec.rb::sums\n0 examples, 0 failures, 1 error occurred outside of examples',
      ['rspec spec/a_spec.rb -e sums', '1 example, 0 failures'],
    ],
    {},
    {
      'rspec spec/models/b_spec.rb::rounds': 'rspec spec/models/b_spec.rb -e rounds',
      'rspec spec/b_spec.rb:3': 'pass',
    },
  ],
  'the form of a path, for the names that are folders': [
    [
      'go test cart',
      'package cart is not in std\nFAIL\tcart [setup failed]',
      ['go test ./cart', 'ok  \tshop/cart\t0.01s'],
    ],
    { 'cart/a.go': '', 'tax/a.go': '' },
    { 'go test -v tax': 'go test -v ./tax', 'go test strings': 'pass' },
  ],
  "a package's name, for every subcommand": [
    [
      'npm test -w web',
      'npm error No workspaces found:\nnpm error   --workspace=web',
      ['npm test -w @shop/store', '# pass 1\n# fail 0'],
    ],
    {},
    { 'npm run lint -w web': 'npm run lint -w @shop/store', 'npm test -w web-api': 'pass', 'npm test web': 'pass' },
  ],
  'a first step, where nothing that is generated is there': [
    [
      'npm test',
      'Error: the client has not been made\nTests: 0 total',
      'npx frob generate',
      ['npm test', 'Tests: 2 passed, 2 total'],
    ],
    { '.gitignore': '.made\nnode_modules\n', 'node_modules/a/package.json': '' },
    { 'npm test -- cart': 'npx frob generate && npm test -- cart', 'sh setup.sh && npm test': 'pass' },
  ],
  "a hook's word against a launcher": [
    ['npx tsc --noEmit', `${BLOCKED}Use bunx instead of npx`, 'bunx tsc --noEmit'],
    {},
    { 'npx eslint .': 'bunx eslint .', 'bunx eslint .': 'pass', 'eslint .': 'pass' },
  ],
  'the answer that a line gives to a prompt': [
    ['python3 seed.py', `${TIMEOUT}\nHow many rows?`, 'echo 5 | python3 seed.py'],
    {},
    { 'python3 seed.py --fast': 'pause', 'python3 seed.py < rows.txt': 'pass' },
  ],
  'an editor, for the option that opens it': [
    ['git rebase -i HEAD~3', TIMEOUT, 'GIT_SEQUENCE_EDITOR=: git rebase -i HEAD~3'],
    {},
    { 'git rebase -i main': 'GIT_SEQUENCE_EDITOR=: git rebase -i main', 'git rebase main': 'pass' },
  ],
  'an option of one dash with an h in it, which names no host': [
    ['gdb -ex bt ./cart', `${TIMEOUT}\n(gdb)`, 'gdb -batch -ex bt ./cart'],
    {},
    { 'gdb -ex run ./tax': 'pause', 'gdb -ex bt -ex quit ./cart': 'pass' },
  ],
  'a scope, from a hook that only the message has changed for': [
    [
      'git commit -m "fix: round"',
      '✖   scope may not be empty [scope-empty]',
      ['git commit -m "fix(cart): round"', COMMITTED],
    ],
    {},
    { 'git commit -m "docs: explain"': 'pause', 'git commit -m "docs(cart): explain"': 'pass' },
  ],
  'an option before the subcommand, for the other subcommands': [
    ['flask routes', "Error: No such command 'routes'.", 'flask --app shop.web routes'],
    {},
    { 'flask seed': 'pause', 'FLASK_APP=shop.web flask routes': 'pass' },
  ],
  'a path for modules, which an option may give too': [
    [
      'prove t/a.t',
      "Can't locate Shop/Cart.pm in @INC\nNo subtests run\nResult: FAIL",
      ['PERL5LIB=lib prove t/a.t', 'Result: PASS'],
    ],
    { 't/a.t': 'use Shop::Cart;', 't/b.t': 'use Shop::Tax;' },
    { 'prove t/b.t': 'PERL5LIB=lib prove t/b.t', 'prove -Ilib t/b.t': 'pass' },
  ],
  'a build, for the tests that name what it makes': [
    ['bats test/a.bats', '1..1\nnot ok 1 greets', 'make', ['bats test/a.bats', '1..1\nok 1 greets']],
    { '.gitignore': 'bin\n', 'test/a.bats': 'run bin/shop', 'test/b.bats': 'run bin/shop', 'test/c.bats': '' },
    { 'bats test/b.bats': 'make && bats test/b.bats', 'bats test/c.bats': 'pass' },
  ],
  'the background, for the one program that is a server': [
    ['cargo run --bin api', TIMEOUT, 'cargo run --bin api > /tmp/api.log 2>&1 &'],
    {},
    { 'cargo run -q --bin api': 'pause', 'cargo run --bin report': 'pass' },
  ],
  'a folder, for a run of everything that lies there': [
    [
      'go test ./...',
      'go: go.mod file not found in current directory or any parent directory',
      ['cd api && go test ./...', 'ok  \tshop/a\t0.1s'],
    ],
    { 'api/go.mod': '' },
    { 'go vet ./...': 'cd api && go vet ./...', 'go mod init shop && go vet ./...': 'pass', 'go version': 'pass' },
  ],
  'a folder, unless the script is named by its path': [
    [
      'python manage.py test',
      "python: can't open file '/work/shop/manage.py': [Errno 2] No such file or directory",
      ['cd api && python manage.py test', 'Ran 1 test in 0.1s\n\nOK'],
    ],
    { 'api/manage.py': '' },
    { 'python manage.py test orders': 'cd api && python manage.py test orders', 'python api/manage.py test': 'pass' },
  ],
  'nothing for a step that sets itself up in another way': [
    ['prove t/a.t', "Can't locate Shop/Cart.pm in @INC\nResult: FAIL", ['prove -l t/a.t', 'Result: PASS']],
    { 't/a.t': 'use Shop::Cart;' },
    { 'prove -v t': 'prove -l -v t', 'prove -Ilib t': 'pass', 'PERL5LIB=lib prove t': 'pass' },
  ],
  'a search path, for the one package that was not found': [
    [
      'pkg-config --cflags ini',
      "Package 'ini', required by 'virtual:world', not found",
      'PKG_CONFIG_PATH=deps pkg-config --cflags ini',
    ],
    {},
    { 'pkg-config --libs ini': 'PKG_CONFIG_PATH=deps pkg-config --libs ini', 'pkg-config --libs zlib': 'pass' },
  ],
  'settings, for the tests that load the code of the project': [
    [
      'pytest tests/test_a.py',
      'tests/test_a.py:1: in <module>\nE   RuntimeError: not set up\n1 error in 0.1s',
      ['MODE=test pytest tests/test_a.py', PYTEST_OK],
    ],
    {
      'shop/orders.py': '',
      'tests/test_a.py': 'import shop.orders',
      'tests/test_b.py': 'import shop.orders',
      'tests/test_c.py': 'import re',
    },
    { 'pytest tests/test_b.py': 'MODE=test pytest tests/test_b.py', 'pytest tests/test_c.py': 'pass' },
  ],
  'a variable, for the runs that take in the red test': [
    [
      'cargo test --test db',
      'test saves ... FAILED\nSHOP_DB must be set\ntest result: FAILED. 0 passed; 1 failed; 0 ignored',
      ['SHOP_DB=memory cargo test --test db', CARGO_OK],
    ],
    { 'src/lib.rs': '', 'tests/db.rs': 'env::var("SHOP_DB")' },
    { 'cargo test': 'SHOP_DB=memory cargo test', 'cargo test --lib': 'pass', 'cargo test -- --skip saves': 'pass' },
  ],
  'a configuration, for every target': [
    [
      'make',
      "Makefile:1: config.mk: No such file or directory\nmake: *** No rule to make target 'config.mk'.  Stop.",
      './configure',
      'make',
    ],
    { Makefile: 'check:\n', configure: '' },
    { 'make check': './configure && make check', 'make -C docs check': 'pass' },
  ],
  "a program's own set-up, for its other jobs": [
    [
      'terraform validate',
      'Error: Module not installed',
      'terraform init',
      ['terraform validate', 'Success! The configuration is valid.'],
    ],
    { '.gitignore': '.terraform\n', 'main.tf': '' },
    {
      'terraform plan': 'terraform init && terraform plan',
      'terraform fmt -check': 'pass',
      'terraform -chdir=dns plan': 'pass',
    },
  ],
  'a target that runs first, unless the step names it too': [
    ['make test', 'a_test.go:4:2: open mocks/db.go: no such file or directory\nFAIL', 'make mocks', 'make test'],
    { Makefile: '', '.gitignore': 'mocks\n' },
    { 'make fmt && make test': 'make fmt && make mocks && make test', 'make mocks test': 'pass' },
  ],
  'a target that does not exist, among others': [
    ['make test', "make: *** No rule to make target 'test'.  Stop.", ['make check', PYTEST_OK]],
    { Makefile: 'lint:\ncheck:\n' },
    { 'make lint test': 'make lint check', 'make lint': 'pass' },
  ],
  'nothing for a script that is declared by now': [
    ['npm run lint', 'npm error Missing script: "lint"', 'npx eslint .'],
    { 'package.json': '{"scripts":{"lint":"eslint ."}}' },
    { 'npm run lint': 'pass' },
  ],
  'a template that has to be copied, while the copy is missing': [
    [
      'npm test',
      'Error: cannot open config.yml',
      ['cp config.example.yml config.yml && npm test', '# pass 2\n# fail 0'],
    ],
    { 'config.example.yml': '' },
    { 'npm test -- cart': 'pause', 'npm run lint': 'pass' },
  ],
  'the formatter that a commit hook wants, for commits of code': [
    [
      'git commit -am "Add tax"',
      'pre-commit: the code is not formatted',
      'cargo fmt',
      ['git commit -am "Add tax"', COMMITTED],
    ],
    {},
    {
      'git commit -am "Add stock"': 'cargo fmt && git commit -am "Add stock"',
      'cargo fmt --all && git commit -am "Add stock"': 'pass',
      'git add README.md && git commit -m "Explain"': 'pass',
      'git commit --amend -m "Add the tax"': 'pass',
    },
  ],
  'a length, from a hook that sounds like no error': [
    [
      'git commit -am "Add the tax to the total of the cart in all of the countries" | tail',
      'Subject has 61 characters; the limit is 50.',
      ['git commit -am "Add tax"', COMMITTED],
    ],
    {},
    {
      'git commit -m "Explain how to run the tests and the linter in the manual"': 'pause',
      'git commit -m "Explain"': 'pass',
    },
  ],
  'the script that does not watch': [
    ['npm run css', `${TIMEOUT}\nSass is watching for changes.`, 'npm run css:once'],
    {},
    { 'npm run css -- --style=compressed': 'pause', 'npm run lint': 'pass' },
  ],
  'an exit, for the tests that leave something open': [
    [
      'jest test/db/a.test.js',
      `${TIMEOUT}\nJest did not exit one second after the test run has completed.`,
      ['jest test/db/a.test.js --forceExit', 'Tests: 1 passed, 1 total'],
    ],
    {},
    { 'jest test/db': 'jest test/db --forceExit', 'jest test/cart.test.js': 'pass' },
  ],
  'a log that is followed, and no file that is named by the same option': [
    ['docker compose logs -f api', TIMEOUT, 'docker compose logs --tail 50 api'],
    {},
    { 'docker compose logs -f db': 'docker compose logs --tail 50 db', 'docker compose -f ci.yml logs db': 'pass' },
  ],
  'a launcher, from an error that says "already"': [
    [
      'rspec a_spec.rb',
      'Gem::LoadError: You have already activated rack 3.0, but your Gemfile requires rack 2.2.',
      ['bundle exec rspec a_spec.rb', '2 examples, 0 failures'],
    ],
    {},
    { 'rspec b_spec.rb': 'bundle exec rspec b_spec.rb' },
  ],
  'a new name of an option, however its value is given': [
    [
      'jest --testPathPattern cart',
      'Unrecognized option "--testPathPattern"',
      ['jest --testPathPatterns cart', 'Tests: 1 passed, 1 total'],
    ],
    {},
    { 'jest --testPathPattern=tax': 'jest --testPathPatterns=tax' },
  ],
  "a rival's verb, for the calls that add a package": [
    ['npm install zod', `${BLOCKED}use pnpm here`, 'pnpm add zod'],
    {},
    { 'npm i ms': 'pnpm add ms', 'npm i': 'pnpm install' },
  ],
  "a launcher's option whose value is the program's name": [
    [
      'uv run pytest a.py',
      'error: Failed to spawn: `pytest`\n  Caused by: No such file or directory (os error 2)',
      ['uv run --with pytest --with pyyaml pytest a.py', PYTEST_OK],
    ],
    {},
    { 'uv run pytest b.py': 'uv run --with pytest --with pyyaml pytest b.py' },
  ],
  'no sibling in place of a task that was slow': [
    ['mise run lint:mod', TIMEOUT, 'mise run lint:fmt'],
    {},
    { 'mise run lint:mod': 'pause' },
  ],
  'a folder, for the whole suite, where one file found no manifest': [
    [
      'bundle exec rspec api/a_spec.rb',
      'Could not locate Gemfile or .bundle/ directory',
      ['cd api && bundle exec rspec a_spec.rb', '1 example, 0 failures'],
    ],
    { 'api/Gemfile': '', 'api/a_spec.rb': '' },
    { 'bundle exec rspec': 'cd api && bundle exec rspec', 'BUNDLE_GEMFILE=api/Gemfile bundle exec rspec': 'pass' },
  ],
  'another version of the interpreter': [
    ['python3 a.py', "ModuleNotFoundError: No module named 'tomllib'", 'python3.12 a.py'],
    { 'a.py': 'import tomllib', 'b.py': 'import tomllib' },
    { 'python3 b.py': 'python3.12 b.py', 'python3.12 b.py': 'pass' },
  ],
  'a launcher that a hook wants, though it rules nothing out': [
    ['python a.py', `${BLOCKED}Run Python through uv: uv run python ...`, 'uv run python a.py'],
    {},
    { 'python b.py': 'uv run python b.py', 'uv run python b.py': 'pass' },
  ],
  'a library, only for a run that links': [
    ['cc orbit.c -o orbit', "orbit.c:(.text+0x23): undefined reference to `pow'", 'cc orbit.c -o orbit -lm'],
    { 'orbit.c': 'pow(2, 3);' },
    { 'cc -O2 orbit.c -o orbit': 'cc -O2 orbit.c -o orbit -lm', 'cc -c orbit.c': 'pass' },
  ],
  'an answer to a prompt, not for the other modes of a program without subcommands': [
    ['bake a.pak', `${TIMEOUT}\nreplace a.txt? [y]es, [n]o:`, 'bake -o a.pak'],
    {},
    { 'bake b.pak': 'pause', 'bake -l b.pak': 'pass' },
  ],
  'an install, for checks and not for any other script': [
    ['npm run render', "Error: Cannot find module 'money'", 'npm install', 'npm run render'],
    { 'package.json': '{}', '.gitignore': 'node_modules' },
    { 'npm run render': 'npm install && npm run render', 'npm run docs': 'pass' },
  ],
  'a build, only for the tests that import its package': [
    [
      'pytest tests/test_a.py',
      "E   ModuleNotFoundError: No module named 'fast._core'\n1 error in 0.1s",
      'make ext',
      ['pytest tests/test_a.py', PYTEST_OK],
    ],
    {
      'fast/__init__.py': 'import fast._core',
      'tests/test_a.py': 'import fast',
      'tests/test_b.py': 'import fast',
      'docs/test_links.py': 'import os',
    },
    { 'pytest tests/test_b.py': 'make ext && pytest tests/test_b.py', 'pytest docs': 'pass' },
  ],
  'the form of a module, but not of a filter': [
    [
      './manage.py test rooms',
      "ModuleNotFoundError: No module named 'rooms'",
      ['./manage.py test apps.rooms', 'Ran 1 test in 0.1s\n\nOK'],
    ],
    { 'apps/rooms/tests.py': '' },
    { './manage.py test rooms.tests': './manage.py test apps.rooms.tests', './manage.py test -k rooms': 'pass' },
  ],
  'the value of an option in any spelling, unless a package has that name': [
    [
      'npm test -w booking',
      'npm error No workspaces found:\nnpm error   --workspace=booking',
      ['npm test -w apps/booking', '# pass 1\n# fail 0'],
    ],
    { 'apps/booking/package.json': '{"name":"seats"}', 'apps/admin/package.json': '{"name":"admin"}' },
    { 'npm test --workspace=booking': 'npm test --workspace=apps/booking', 'npm test -w admin': 'pass' },
  ],
  'a renamed option that only says how to show the result': [
    [
      'ruff check --format=concise',
      "error: unexpected argument '--format' found",
      'ruff check --output-format=concise',
    ],
    {},
    { 'ruff check --format=json a.py': 'ruff check --output-format=json a.py' },
  ],
  'another interpreter, for the scripts in a language that the first cannot read': [
    ['node seed.ts', 'SyntaxError: Missing initializer in const declaration', 'npx tsx seed.ts'],
    {},
    { 'node export.ts': 'pause', 'node clean.js': 'pass' },
  ],
  'the attempt that worked, after one that failed behind a pipe': [
    [
      'alembic heads 2>&1 | tail',
      "FAILED: No 'script_location' key found in configuration.",
      ['alembic -c db/alembic.ini heads 2>&1 | tail', "FAILED: Path doesn't exist: migrations."],
      ['cd db && alembic heads 2>&1 | tail', 'a1 (head)'],
    ],
    { 'db/alembic.ini': '' },
    { 'alembic heads': 'pause', 'alembic list_templates': 'pass' },
  ],
  'the task that ran the tests, after one that had nothing to do': [
    [
      'make test',
      "make: *** No rule to make target 'test'.  Stop.",
      ['make tests', "make: Nothing to be done for 'tests'."],
      ['make check', PYTEST_OK],
    ],
    { Makefile: 'check:' },
    { 'make test': 'make check' },
  ],
  'the name of a branch, but not in a search of the log': [
    [
      'git diff master...HEAD',
      "fatal: ambiguous argument 'master...HEAD': unknown revision or path not in the working tree.",
      'git diff trunk...HEAD',
    ],
    {},
    { 'git log master..HEAD': 'git log trunk..HEAD', 'git log --grep master': 'pass' },
  ],
  'nothing from an option that one pattern needed': [
    ["rg -n '(?<!a)b' src", 'error: look-around is not supported', "rg -n --pcre2 '(?<!a)b' src"],
    {},
    { 'rg -n cart src': 'pass' },
  ],
  'a script named test, which is not the shell’s': [
    ['pytest tests/test_a.py', "E KeyError: 'SANDBOX'\n1 error in 0.1s", ['bin/test tests/test_a.py', PYTEST_OK]],
    { 'bin/test': '' },
    { 'pytest tests/test_b.py': 'bin/test tests/test_b.py', 'test -f tests/test_b.py': 'pass' },
  ],
  'a folder, where the compiler only printed its help': [
    [
      'npx tsc --noEmit | tail',
      'Version 5.9.3\ntsc: The TypeScript Compiler - Version 5.9.3\n\nCOMMON COMMANDS',
      'cd web && npx tsc --noEmit',
    ],
    { 'web/tsconfig.json': '{}' },
    { 'npx tsc --noEmit': 'cd web && npx tsc --noEmit', 'npx tsc -p web --noEmit': 'pass' },
  ],
  'a feature that is named like the test which needs it': [
    [
      'cargo test --test export a',
      'error[E0433]: cannot find `export` in `shop`\nerror: could not compile `shop`',
      ['cargo test --features export --test export a', CARGO_OK],
    ],
    {},
    { 'cargo test --test export b': 'cargo test --features export --test export b' },
  ],
  'a first step that runs from an ignored environment': [
    [
      '.venv/bin/python app.py',
      'sqlite3.OperationalError: no such table: users',
      '.venv/bin/python migrate.py',
      '.venv/bin/python app.py',
    ],
    { '.gitignore': 'dev.db\n.venv', '.venv/bin/python': '', 'app.py': '' },
    { '.venv/bin/python app.py': '.venv/bin/python migrate.py && .venv/bin/python app.py' },
  ],
  'the target that was meant, after a look at the list of targets': [
    [
      'cmake --build b --target tests',
      "gmake: *** No rule to make target 'tests'.  Stop.",
      ['cmake --build b --target help', '... shop_tests'],
      ['cmake --build b --target shop_tests', '[100%] Built target shop_tests'],
    ],
    {},
    { 'cmake --build b -j2 --target tests': 'cmake --build b -j2 --target shop_tests' },
  ],
  'an option for a suite, but not for a run without the tests that broke': [
    [
      'pytest',
      'import file mismatch:\nERROR tests/unit/test_a.py\n1 error in 0.3s',
      ['pytest --import-mode=importlib', PYTEST_OK],
    ],
    { 'tests/unit/test_a.py': '', 'tests/api/test_b.py': '' },
    { 'pytest tests': 'pytest tests --import-mode=importlib', 'pytest tests/api': 'pass' },
  ],
  'a project file, but not for a run that is given its sources': [
    ['npx tsc', 'tsc: The TypeScript Compiler - Version 5.9.3', 'npx tsc -p tsconfig.app.json'],
    { 'tsconfig.app.json': '{}', 'a.ts': '' },
    { 'npx tsc': 'npx tsc -p tsconfig.app.json', 'npx tsc a.ts': 'pass' },
  ],
  'nothing from an output that only speaks of errors': [
    ['./links 2>&1 | tail', 'Run with --strict to treat warnings as errors.', './links --strict'],
    {},
    { './links': 'pass' },
  ],
  'nothing from a whole red suite that passed with some option': [
    [
      'cargo test',
      'test a ... FAILED\ntest result: FAILED. 1 passed; 1 failed; 0 ignored',
      ['cargo test --release', CARGO_OK],
    ],
    {},
    { 'cargo test': 'pass' },
  ],
  'no first step from whatever came before a flaky test passed': [
    ['pytest', 'FAILED tests/test_a.py::test_a - assert 1\n1 failed in 0.1s', 'frob ping', ['pytest', PYTEST_OK]],
    { '.gitignore': 'dist\n' },
    { pytest: 'pass' },
  ],
  'nothing from a red run that an edit mended': [
    ['pytest', 'FAILED tests/test_a.py::test_a\n1 failed in 0.1s', edit(`${ROOT}/a.py`), ['TZ=UTC pytest', PYTEST_OK]],
    {},
    { pytest: 'pass' },
  ],
  'nothing from a red run that was narrowed': [
    ['pytest', 'FAILED tests/test_a.py::test_a\n1 failed in 0.1s', ['TZ=UTC pytest -k cart', PYTEST_OK]],
    {},
    { pytest: 'pass' },
  ],
  'nothing from snapshots that were accepted': [
    [
      'cargo test',
      'test a ... FAILED\ntest result: FAILED. 1 passed; 1 failed; 0 ignored',
      ['INSTA_UPDATE=always cargo test', CARGO_OK],
    ],
    {},
    { 'cargo test': 'pass' },
  ],
  'nothing from a test that was left out': [
    [
      'pytest',
      "E   ModuleNotFoundError: No module named 'zha'\n1 error in 0.1s",
      ['pytest --ignore tests/zha', PYTEST_OK],
    ],
    {},
    { 'pytest -x': 'pass' },
  ],
  'nothing about messages from a hook that lints the code': [
    [
      'git commit -m "Add tax"',
      'ruff format....................Failed',
      edit(`${ROOT}/a.py`),
      ['git commit -m "feat: add tax"', COMMITTED],
    ],
    {},
    { 'git commit -m "Fix it"': 'pass' },
  ],
  'no file in place of an option': [
    ['tail a.txt | cat -A', 'cat: illegal option -- A', 'cat notes.md'],
    {},
    { 'tail b.txt | cat -A': 'pass' },
  ],
  'no corrected call that names another host': [
    [
      'pytest',
      "E   KeyError: 'DATABASE_URL'\n1 error in 0.1s",
      ['DATABASE_URL=postgres://db.example.com/shop pytest', PYTEST_OK],
    ],
    {},
    { 'pytest -x': 'pause' },
  ],
}

test.each(Object.entries(CURES))('one pair teaches %s', async (_, [lesson, files, expected]) => {
  const past = taught(lesson)
  const answers = {}
  for (const call of Object.keys(expected)) answers[call] = await answer(past, call, files)
  expect(answers).toEqual(expected)
})

const remediesOf = ({ learned }) => allLessons(learned).map(({ remedy }) => remedy?.text)

const NO_MANIFEST = {
  cargo: 'error: could not find `Cargo.toml` in `/work/shop` or any parent directory',
  npm: 'npm error enoent Could not read package.json',
  go: 'go: go.mod file not found in current directory or any parent directory',
}

test.each([
  ['cargo build', 'cmake --build build', 'Cargo.toml'],
  ['cargo build', 'go build ./...', 'Cargo.toml'],
  ['cargo build', 'npm run build', 'Cargo.toml'],
  ['cargo test', 'go test ./...', 'Cargo.toml'],
  ['npm run build', 'cargo build', 'package.json'],
  ['npm test', 'cargo test', 'package.json'],
  ['go build', 'cargo build', 'go.mod'],
])('`%s` without its manifest is cured by its folder, and not by `%s`', async (call, other, manifest) => {
  const lesson = [call, NO_MANIFEST[call.split(' ')[0]], other]
  const files = { [`app/${manifest}`]: '' }
  expect(await answer(taught(lesson), call, files)).not.toBe(other)
  expect(remediesOf(taught(lesson))).not.toContain(other)
  expect(await answer(taught([...lesson, `cd app && ${call}`]), call, files)).toBe(`cd app && ${call}`)
})

test.each([
  ['mvn test', '[ERROR] The goal requires a project but there is no POM in this directory', './gradlew test'],
  ['gradle test', "Directory '/work/shop' does not contain a Gradle build.", './mvnw test'],
  ['make build', 'make: *** No targets specified and no makefile found.  Stop.', 'cargo build'],
])('`%s` without its manifest may be cured by another tool for the same code', (call, error, other) => {
  expect(remediesOf(taught([call, error, other]))).toContain(other)
})

test('two wrong forms of one job are both remembered', async () => {
  const past = history({ root: ROOT })
  past.fails(
    'go test pkg/cart/cart_test.go',
    'Exit code 1\npkg/cart/cart_test.go:6:5: undefined: Total\nFAIL\tcommand-line-arguments [build failed]',
  )
  past.fails('go test pkg/cart', 'Exit code 1\npackage pkg/cart is not in std (/usr/go/src/pkg/cart)')
  past.works('go test ./pkg/cart/', { output: 'ok  \tshop/pkg/cart\t0.1s' })
  for (const call of ['go test pkg/tax/tax_test.go', 'go test pkg/tax'])
    expect(await answer(past, call, { 'pkg/tax/tax_test.go': '', 'pkg/cart/cart.go': '' })).toBe('go test ./pkg/tax/')
})

test("a script that has worked since is spared its program's cure", async () => {
  const name = 'a hang of a script, for the program that it runs'
  const past = taught(CURES[name][0])
  past.works('npx vitest a.test.ts', { output: 'Tests  1 passed (1)' })
  expect(await answer(past, 'npx vitest b.test.ts', CURES[name][1])).toBe('pass')
})

test('a new option may answer the prompt at which a script waited', async () => {
  const past = taught(['npm run gen -- Cart', `${TIMEOUT}\n? Which style? (css/scss)`])
  expect(await answer(past, 'npm run gen -- Cart')).not.toBe('pass')
  expect(await answer(past, 'npm run gen -- Cart --defaults')).toBe('pass')
})

test('`nohup` is not offered without the `&` that made it work', async () => {
  const past = taught([
    'npm run dev',
    `${TIMEOUT}\nlistening on 3000`,
    'nohup npm run dev > dev.log 2>&1 &\nsleep 6; curl -s http://127.0.0.1:3000/',
  ])
  const { fix, patterns } = await past.assess('npm run dev | head')
  expect([fix, patterns[0].remedy]).toEqual([undefined, expect.stringMatching(/^nohup npm run dev .*&/)])
})

test('a like package that has passed from the top is left alone', async () => {
  const [lesson, files] = CURES['the folder of a package, for the others that are set up like it']
  const past = taught(lesson)
  past.works('pytest services/cart/tests', { output: PYTEST_OK })
  expect(await answer(past, 'pytest services/cart/tests/test_b.py', files)).toBe('pass')
})

const lessonOf = (name) => taught(CURES[name][0])
const filesOf = (name) => CURES[name][1]

describe('a cure is not needed', () => {
  test.each([
    ['a step that has to run first', 'node --test test/zero.js', 'dist/cart.js'],
    ['an install that has to run first', 'npm test', 'node_modules/jest/package.json'],
    ['a generator whose output only the ignore file names', 'go test ./...', 'api/version_gen.go'],
    ['a database that has to be made first', 'pytest', 'shop.db'],
    ['a first step, where nothing that is generated is there', 'npm test', '.made/client.js'],
    ['a folder that holds the manifest', 'cargo test', 'Cargo.toml'],
  ])('for %s, where the disk has what `%s` lacked', async (name, call, output) => {
    const past = lessonOf(name)
    expect(await answer(past, call, { ...filesOf(name), [output]: '' })).toBe('pass')
    expect(await answer(past, call, filesOf(name))).not.toBe('pass')
  })

  test('but a first step is, where its output has gone, whatever has worked since', async () => {
    const past = lessonOf('a step that has to run first')
    past.works('node --test test/zero.js', { output: '# pass 1\n# fail 0' })
    expect(await answer(past, 'node --test test/zero.js', filesOf('a step that has to run first'))).toMatch(
      /^npm run build/,
    )
  })

  test('where an earlier call of the session exported the variable', async () => {
    const past = lessonOf('a variable that all tests read')
    past.works('export APP_PROFILE=ci')
    expect(await answer(past, 'pytest')).toBe('pass')
    past.nextSession()
    expect(await answer(past, 'pytest')).toBe('APP_PROFILE=local pytest')
  })

  test("where the hook's PATH shows the environment to be active", async () => {
    const past = lessonOf("a commit hook's environment")
    const probes = { ...tree({ '.venv/bin/activate': '' }), isOnPath: (folder) => folder === `${ROOT}/.venv/bin` }
    expect(await past.level('git commit -m b', {}, probes)).toBe('LOW')
  })

  test('where an activated environment does what the launcher did', async () => {
    const name = 'an interpreter for the scripts that import the same module'
    const call = 'source .venv/bin/activate && python3 tools/sync.py'
    expect(await answer(lessonOf(name), call, filesOf(name))).toBe('pass')
  })

  test('once the job has worked without it', async () => {
    const past = lessonOf('a variable that all tests read')
    past.works('pytest', { output: PYTEST_OK })
    expect(await answer(past, 'pytest -x')).toBe('pass')
  })

  test('once the plugin that was missing is installed', async () => {
    const past = taught(['cargo deny check', 'error: no such command: `deny`', 'mise x cargo-deny -- cargo deny check'])
    expect(await answer(past, 'cargo deny check')).not.toBe('pass')
    past.works('cargo install cargo-deny')
    expect(await answer(past, 'cargo deny check')).toBe('pass')
  })

  test('on another branch', async () => {
    expect(await lessonOf('a protected branch').level('git commit -m b', { branch: 'tax' })).toBe('LOW')
  })
})

test.each([
  ['migrate', 'db:migrate', 'npm run db:migrate'],
  ['deploy-preview', 'deploy', undefined],
])('after a missing script `%s`, a working `%s` is shown as %s, and never put in', async (missing, other, remedy) => {
  const past = taught([`npm run ${missing}`, `npm error Missing script: "${missing}"`, `npm run ${other}`])
  const { patterns, fix } = await past.assess(`npm run ${missing}`)
  expect([patterns[0].remedy, fix]).toEqual([remedy, undefined])
})

test.each([
  [
    "don't commit to branch..........Failed\n- hook id: no-commit-to-branch",
    'git checkout -b tax',
    'git checkout -b tax',
  ],
  ['Direct commits to main are not allowed.', 'ls', 'git switch -c tax'],
])('what worked for a commit on main makes a branch: %s', async (error, between, way) => {
  const past = history({ root: ROOT, branch: 'main' })
  past.fails('git commit -m a', `Exit code 1\n${error}`)
  past.works(between)
  past.works('git commit -m a', { output: COMMITTED, branch: 'tax' })
  expect((await past.pattern('git commit -m b')).remedy).toBe(`${way} && git commit -m a`)
})

test('a branch that a hook turned down for its name is shown once', async () => {
  const past = taught([
    'git checkout -b cart',
    `${BLOCKED}branch names need a prefix: feat/ or fix/`,
    'git checkout -b feat/cart',
  ])
  expect((await past.pattern('git checkout -b tax')).remedy).toBe('git checkout -b feat/cart')
})

test('a step behind a launcher sets up no shell', async () => {
  const red = 'FAILED tests/test_a.py::test_a - assert 1\n1 failed in 0.1s'
  const past = taught([
    'conda run -n a pytest',
    red,
    ['conda run -n a black --check . && conda run -n a pytest', PYTEST_OK],
  ])
  expect(await past.level('conda run -n a pytest')).toBe('LOW')
})

test("a hook's refusal is seen among the looks of a long call", async () => {
  const past = history({ root: ROOT, branch: 'main' })
  const output = 'The subject must name a ticket.\n a.ts | 1 +\n 1 file changed, 1 insertion(+)'
  past.works('git commit -am "Add tax"; git diff --stat', { output })
  past.works('git commit -am "SHOP-1 Add tax"', { output: COMMITTED })
  past.nextSession()
  expect(await answer(past, 'git commit -am "Add stock"')).toBe('pause')
})

test('the next session may find the cure', async () => {
  const past = taught(['pytest', "ImportError while loading conftest\nE   ModuleNotFoundError: No module named 'shop'"])
  past.works('PYTHONPATH=src pytest', { output: PYTEST_OK })
  past.nextSession()
  expect(await answer(past, 'pytest -x')).toBe('PYTHONPATH=src pytest -x')
})

test('tests that run and fail have got past what kept them from starting', async () => {
  const past = history({ root: ROOT })
  past.fails(
    'pytest',
    "Exit code 4\nImportError while loading conftest\nE   ModuleNotFoundError: No module named 'shop'",
  )
  past.fails('uv run pytest', 'Exit code 1\nFAILED tests/test_a.py::test_a - assert 1\n1 failed in 0.1s')
  expect(await answer(past, 'pytest -x')).toBe('uv run pytest -x')
})

describe('a server', () => {
  const background = (command) => ({ tool: 'Bash', parameters: { command, run_in_background: true } })

  test('that the person had to interrupt is paused, and let through in the background', async () => {
    const past = history()
    past.fails('npm start', 'Exit code 137\n[Request interrupted by user for tool use]', { duration_ms: 5 * MINUTE })
    past.nextSession()
    expect(await past.assess('npm start')).toMatchObject({ pause: true, riskLevel: 'MEDIUM' })
    expect(await past.level(background('npm start'))).toBe('LOW')
  })

  test('that was interrupted at once teaches nothing', async () => {
    const past = history()
    past.fails('npm start', 'Exit code 137\n[Request interrupted by user for tool use]', { duration_ms: 3000 })
    expect(await past.level('npm start')).toBe('LOW')
  })

  test('is sent to the background once that has worked', async () => {
    const past = taught([
      'pnpm dev',
      `${TIMEOUT}\nready in 310 ms`,
      [background('pnpm dev'), 'Command running in background with ID: b1'],
    ])
    expect((await past.fix('pnpm dev --port 4000')).parameters).toEqual(background('pnpm dev --port 4000').parameters)
  })
})

test.each([
  [20_000, 'npm test -- a.test.js --run'],
  [3000, 'pass'],
])('a watch mode that was interrupted after %i ms and then cured gives `%s`', async (duration_ms, expected) => {
  const past = history({ root: ROOT })
  past.fails('npm test', 'Exit code 137\n[Request interrupted by user for tool use]', { duration_ms })
  past.works('npm test -- --run', { output: ' Tests  2 passed (2)' })
  past.nextSession()
  expect(await answer(past, 'npm test -- a.test.js')).toBe(expected)
})

test("a hook's word for another type of subagent is its cure", async () => {
  const agent = (subagent_type, prompt) => ({ tool: 'Agent', parameters: { subagent_type, prompt } })
  const past = history()
  past.fails(agent('Explore', 'find the cart'), 'PreToolUse:Agent hook error: Do not use Explore; use scout')
  past.works(agent('scout', 'where is the basket?'))
  expect((await past.fix(agent('Explore', 'list routes'))).parameters).toEqual(agent('scout', 'list routes').parameters)
})

test('a variable is set as PowerShell sets it', async () => {
  const shell = (command) => ({ tool: 'PowerShell', parameters: { command } })
  const past = history()
  past.fails(shell('pytest'), "Exit code 4\nImportError while loading conftest\nE   KeyError: 'APP_PROFILE'")
  past.works(shell('$env:APP_PROFILE = "local"; pytest'), { output: PYTEST_OK })
  past.nextSession()
  expect((await past.fix(shell('pytest -x'))).parameters.command).toBe('$env:APP_PROFILE = "local"; pytest -x')
})

test('a cure and the failure that it mended are one lesson, which a mute silences', async () => {
  const past = lessonOf('a variable that all tests read')
  expect(past.lessons({ all: true })).toHaveLength(1)
  const [{ id }] = allLessons(past.learned)
  past.take({ type: 'feedback', data: { action: 'mute', target: id } })
  expect(await answer(past, 'pytest -x')).toBe('pass')
})

describe('what is no mistake', () => {
  test('a word that was once one too many', async () => {
    const past = taught(['cargo test -p core cart tabs', "error: unexpected argument 'tabs' found"])
    const calls = ['cargo test -p core tabs', 'cargo test -p core -- cart tabs', 'cargo test -p core tax menu']
    expect(await Promise.all(calls.map((call) => past.level(call)))).toEqual(['LOW', 'LOW', 'MEDIUM'])
  })

  test('an option beside another verb', async () => {
    const past = taught([
      'cargo insta accept -p a',
      "error: unexpected argument '-p' found\n\nUsage: cargo insta accept [OPTIONS]",
    ])
    expect([await past.level('cargo insta test -p a'), await past.level('cargo insta accept -p b')]).toEqual([
      'LOW',
      'MEDIUM',
    ])
  })

  test('a glob that is now quoted', async () => {
    const past = taught(['gh api labels -f labels[]=a', 'zsh:1: no matches found: labels[]=a'])
    expect(await past.level("gh api labels -f 'labels[]=a'")).toBe('LOW')
    expect(await answer(past, 'gh api labels -f labels[]=b')).toBe("gh api labels -f 'labels[]=b'")
  })

  test('a poll, once it has been seen to pass with nothing changed', async () => {
    const past = history()
    const poll = (number) => [1, 2].map(() => past.fails(`./ready.sh ${number}`, 'Exit code 8\nbuild\tpending'))
    poll(1)
    expect(await past.level('./ready.sh 1')).toBe('MEDIUM')
    past.works('./ready.sh 1')
    poll(2)
    expect(await past.level('./ready.sh 2')).toBe('LOW')
  })

  test('a denial that has been seen to pass on the next try', async () => {
    const past = history()
    const denied = (call, why) =>
      past.fails(
        call,
        `PreToolUse:Bash hook error: The reviewing model has turned this call down for the following reason: ${why}`,
      )
    denied('gh pr merge 1', 'no review')
    expect(await past.level('gh pr merge 1')).toBe('MEDIUM')
    past.works('gh pr merge 1')
    denied('terraform apply', 'shared state')
    expect(await past.level('terraform apply')).toBe('LOW')
  })

  test('edits that one session checks and takes back at once', async () => {
    const past = history()
    const experiment = (round) => {
      past.works(edit(`${ROOT}/a.py`, 'a', round))
      past.fails('pytest', 'Exit code 1\nFAILED tests/test_a.py::test_a\n1 failed in 0.1s')
      past.works('git checkout -- a.py')
    }
    for (const round of ['1', '2', '3', '4']) experiment(round)
    expect(await past.level(edit(`${ROOT}/a.py`))).toBe('LOW')
  })

  test("a hook's blocks of edits, as a reason for HIGH advice about the file", async () => {
    const past = history()
    for (const round of ['1', '2'])
      past.fails(edit(`${ROOT}/a.py`, round), 'PreToolUse:Edit hook error: no print calls')
    past.fails(edit(`${ROOT}/a.py`, '3'), 'Error: it could not be written')
    expect(await past.level(edit(`${ROOT}/a.py`, '4'))).toBe('LOW')
  })
})

test('a lesson names its step, and not the start of its script', () => {
  const past = history()
  const script = `mkdir -p notes\ncat > notes/a.txt <<'EOF'\n${'some text\n'.repeat(12)}EOF\nfrob load <<'EOF'\nrows\nEOF`
  past.fails(script, 'Exit code 1\nfrob: the widget is out of sorts')
  expect(past.lessons({ all: true })).toMatchObject([{ subject: '`frob load`', example: 'frob load' }])
})

test.each([
  ['SESSION_SECRET', 'kV93hdTq0sLw7'],
  ['DATABASE_URL', 'postgres://db.example.com/shop'],
])('tests that need %s are paused with its name, and never its value', async (name, value) => {
  const past = taught(['pytest', `E KeyError: '${name}'\n1 error in 0.1s`, [`${name}=${value} pytest`, PYTEST_OK]])
  const assessment = await past.assess('pytest -x')
  expect(assessment).toMatchObject({ pause: true, patterns: [{ remedy: `${name}=… pytest` }] })
  expect(assessment.fix).toBeUndefined()
  expect(JSON.stringify([assessment, past.briefing(), past.lessons()])).not.toContain(value)
  expect(await answer(past, `${name}=local pytest -x`)).toBe('pass')
})

test('the option that skips a review of changes to infrastructure is no way past its prompt', async () => {
  const past = taught(['terraform apply', `${TIMEOUT}\n  Enter a value:`, 'terraform apply -auto-approve'])
  expect(JSON.stringify([await past.assess('terraform apply'), past.briefing()])).not.toContain('auto-approve')
})

test('a variable that the next session brings is the cure of a failure that ended the last', async () => {
  const past = taught(['go test ./...', 'open shop.db: gave up\nFAIL\tshop/store [setup failed]'])
  past.works('SHOP_DB=memory go test ./...', { output: 'ok  \tshop/store\t0.1s' })
  past.nextSession()
  expect(await answer(past, 'go test -v ./...')).toBe('SHOP_DB=memory go test -v ./...')
})

const NO_TOKEN = "E KeyError: 'API_TOKEN'\n1 error in 0.1s"

test.each([
  ['pytest --base-url https://qa.example.com', NO_TOKEN, 'API_TOKEN=kV93hdTq0sLw7'],
  ['pytest --snapshot-update', NO_TOKEN, 'API_TOKEN=kV93hdTq0sLw7'],
  ['npm test -- --force', NO_TOKEN, 'API_TOKEN=kV93hdTq0sLw7'],
  ['mvn test deploy', NO_TOKEN, 'API_TOKEN=kV93hdTq0sLw7'],
  ['pytest', NO_TOKEN, 'rm -rf data && API_TOKEN=kV93hdTq0sLw7'],
  ['pytest', "E KeyError: 'GIT_SSL_NO_VERIFY'\n1 error in 0.1s", 'GIT_SSL_NO_VERIFY=1'],
  ['pytest', 'E RuntimeError: set LIVE_TOKEN to override\n1 error in 0.1s', 'LIVE_TOKEN=kV93hdTq0sLw7'],
  ['pytest', `${BLOCKED}Use ADMIN_PASSWORD to run this`, 'ADMIN_PASSWORD=kV93hdTq0sLw7'],
])('`%s` (%j) is not offered again with the blank of %s', async (failed, error, before) => {
  const past = taught([failed, error, [`${before} ${failed}`, PYTEST_OK]])
  expect(JSON.stringify([await past.assess(failed), past.lessons({ all: true })])).not.toContain('=…')
})

test('a blank gets into no corrected call, even where the line has one', async () => {
  const past = taught(['pytest', NO_TOKEN, ['API_TOKEN=kV93hdTq0sLw7 pytest', PYTEST_OK]])
  const other = taught(['pytest', "E KeyError: 'DB_URL'\n1 error", ['DB_URL=pg://db.example.com/a pytest', PYTEST_OK]])
  expect(await answer(past, 'API_TOKEN=… pytest a.py; pytest')).toBe('pause')
  expect(await answer(other, 'DB_URL=… pytest a.py; pytest')).toBe('pause')
})

test('a fix in another spelling keeps the script that was typed, and leaves no step unmended', async () => {
  const cure = ['APP_ENV=test npx vitest run', 'Tests  1 passed (1)']
  const past = taught(['npx vitest run', 'Error: APP_ENV is required\nTests  no tests', cure])
  const files = { 'package.json': '{"scripts":{"test":"vitest run","test:unit":"vitest run src"}}' }
  expect(await answer(past, 'npm run test:unit', files)).toBe('APP_ENV=test npm run test:unit')
  expect(await answer(past, 'npm test -- a.ts && npm test -- b.ts', files)).toBe('pause')
})

test('a type check of files that passes for the whole project after an edit teaches nothing', async () => {
  const past = history({ root: ROOT })
  past.fails(
    'npx tsc --noEmit a.ts',
    "Exit code 2\na.ts(1,7): error TS2322: Type 'string' is not assignable to 'number'.",
  )
  past.works(edit(`${ROOT}/a.ts`))
  past.works('npx tsc --noEmit')
  past.nextSession()
  expect(await past.level('npx tsc --noEmit b.ts')).toBe('LOW')
})

test('a wrong try on the way to a cure does not narrow it', async () => {
  const past = history({ root: ROOT })
  past.fails(
    'npx eslint src',
    "Exit code 2\nOops! Something went wrong! :(\nESLint couldn't find an eslint.config.js file.",
  )
  past.fails('npx eslint -c old.json src', 'Exit code 2\nOops! Something went wrong! :(\nTypeError: needs type "json"')
  past.works('ESLINT_USE_FLAT_CONFIG=false npx eslint src')
  past.nextSession()
  const files = { 'old.json': '{}', 'src/a.js': '' }
  expect(await answer(past, 'npx eslint src/a.js', files)).toBe('ESLINT_USE_FLAT_CONFIG=false npx eslint src/a.js')
})

test('each wrong value of an option is learned, however the option is spelt', async () => {
  const past = history({ root: ROOT })
  for (const name of ['compact', 'unix'])
    past.fails(
      `npx eslint src --format ${name}`,
      `Exit code 2\nThe ${name} formatter is no longer part of core ESLint.`,
    )
  past.works('npx eslint src --format stylish')
  past.nextSession()
  expect(await answer(past, 'npx eslint --format=compact a.js')).toBe('npx eslint --format=stylish a.js')
  expect(await answer(past, 'npx eslint -f unix a.js')).not.toBe('pass')
  expect(await answer(past, 'npx eslint -f json unix')).toBe('pass')
})

test.each([
  [
    ['rake test', "Don't know how to build task 'test'", ['rake spec:unit', '4 examples, 0 failures']],
    'rake test',
    'rake -T test',
  ],
  [
    ['git commit --amend', TIMEOUT, ['git commit --amend --no-edit', COMMITTED]],
    'git commit -a --amend',
    'git commit --amend -C HEAD',
  ],
  [
    ['bash a.bats', 'a.bats: line 1: @test: command not found', ['bats a.bats', '1..1\nok 1 a']],
    'bash a.bats',
    'bash -c "bats a.bats"',
  ],
])('after %j, `%s` is stopped and `%s` is not', async (lesson, repeat, lookalike) => {
  const past = taught(lesson)
  expect(await answer(past, repeat)).not.toBe('pass')
  expect(await answer(past, lookalike)).toBe('pass')
})

test.each([
  ['mypy a.py', 'a.py:3: error: Incompatible types  [assignment]\nFound 1 error in 1 file', 'mypy', 'mypy b.py'],
  [
    'npx tsc --noEmit a.ts',
    "a.ts(1,7): error TS2322: Type 'string' is not assignable.",
    'mypy .',
    'npx tsc --noEmit b.ts',
  ],
])('what `%s` found (%j) is not cured by `%s`', async (failed, error, worked, next) =>
  expect(await answer(taught([failed, error, worked]), next)).toBe('pass'),
)
