import { describe, expect, test } from 'vitest'
import { history, read } from './history.js'

const NO_STAT = 'unknown flag: --stat'
const NO_PYTHON = 'bash: python: command not found'
const TOO_LARGE = 'File content (90000 tokens) exceeds maximum allowed tokens (25000).'
const noModule = (name) => `Exit code 1\nModuleNotFoundError: No module named '${name}'`
const NO_URL = 'Exit code 1\nError: DATABASE_URL is not set'

/** Each step is a call, its error and what then worked, in a session of its own. */
function taught(...steps) {
  const past = history()
  for (const [call, error, worked] of steps) {
    past.fails(call, error)
    if (worked) past.works(worked)
    past.nextSession()
  }
  return past
}

const STAT = ['gh pr diff 71 --stat', NO_STAT, 'gh pr diff 71 --name-only']
const GLOB = [
  'grep -r a --include=*.ts .',
  '(eval):1: no matches found: --include=*.ts',
  "grep -r a --include='*.ts' .",
]

test.each([
  [[STAT], 'gh pr diff 80 --stat', 'gh pr diff 80 --name-only'],
  [
    [STAT],
    'cd web && gh pr diff 8 --stat | head -3; echo "--stat"',
    'cd web && gh pr diff 8 --name-only | head -3; echo "--stat"',
  ],
  [
    [['git show --no-stat a1', 'fatal: unrecognized argument: --no-stat', 'git show a1']],
    'git show --no-stat HEAD',
    'git show HEAD',
  ],
  [[['python a.py', NO_PYTHON, 'python3 a.py']], 'python -m http.server', 'python3 -m http.server'],
  [[['timeout 5 make', 'command not found: timeout', 'gtimeout 5 make']], 'timeout 9 ./a.sh', 'gtimeout 9 ./a.sh'],
  [
    [
      [
        'git st',
        "git: 'st' is not a git command. See 'git --help'.\n\nThe most similar command is\n\tstatus",
        'git status',
      ],
    ],
    'git st -s',
    'git status -s',
  ],
  [
    [
      [
        'yarn install dayjs',
        'error: use `add` for new packages, not `install`. Run "yarn add dayjs" instead.',
        'yarn add dayjs',
      ],
    ],
    'yarn install zod',
    'yarn add zod',
  ],
  [
    [
      [
        'python3 report',
        "Exit code 2\npython3: can't open file 'report': [Errno 2] No such file or directory",
        'python3 report.py',
      ],
    ],
    'python3 report',
    'python3 report.py',
  ],
  [
    [['systemctl nginx status', 'Unknown command verb nginx.', 'systemctl status nginx']],
    'systemctl nginx status',
    'systemctl status nginx',
  ],
  [
    [
      [
        'aws s3 list',
        'Exit code 252\naws: error: argument subcommand: Invalid choice, valid choices are:\n\nls | website\ncp | mv',
        'aws s3 ls',
      ],
    ],
    'aws s3 list s3://assets',
    'aws s3 ls s3://assets',
  ],
  [
    [
      [
        'javac Order',
        "error: Class names, 'Order', are only accepted if annotation processing is explicitly requested\n1 error",
        'javac Order.java',
      ],
    ],
    'javac Order',
    'javac Order.java',
  ],
  [
    [['pip install arrow', 'error: externally-managed-environment', '.venv/bin/pip install arrow']],
    'pip install rich',
    '.venv/bin/pip install rich',
  ],
  [
    [
      [
        'npm install',
        'Exit code 1\nnpm error Unsupported URL Type "workspace:": workspace:*',
        'pnpm install --offline',
      ],
    ],
    'npm install zod',
    'pnpm add zod',
  ],
  [[['npm run test', 'npm error Missing script: "test"', 'npm run test:unit']], 'npm test', 'npm run test:unit'],
  [
    [
      [
        'git diff master',
        "fatal: ambiguous argument 'master': unknown revision or path not in the working tree.",
        'git diff main',
      ],
    ],
    'git log master..HEAD',
    'git log main..HEAD',
  ],
  [
    [['go test ./...', 'go: cannot find main module', 'cd api && go test ./...']],
    'go test ./...',
    'cd api && go test ./...',
  ],
  [[['pytest', noModule('shop'), 'PYTHONPATH=src pytest']], 'pytest', 'PYTHONPATH=src pytest'],
  [
    [['cat src/cart.js', 'cat: src/cart.js: No such file or directory', 'cat src/cart.ts']],
    'cat ./src/cart.js',
    'cat ./src/cart.ts',
  ],
  [
    [['gh pr view 1', 'GraphQL: Projects (classic) is being deprecated', 'gh pr view 1 --json title']],
    'gh pr view 1',
    'gh pr view 1 --json title',
  ],
  [
    [
      ['python3 tools/report.py', noModule('yaml'), '.venv/bin/python tools/report.py'],
      ['python3 tools/sync.py', noModule('httpx'), '.venv/bin/python tools/sync.py'],
    ],
    'python3 tools/export.py',
    '.venv/bin/python tools/export.py',
  ],
  [
    [STAT, GLOB],
    'gh pr diff 9 --stat && grep -r b --include=*.go .',
    "gh pr diff 9 --name-only && grep -r b --include='*.go' .",
  ],
])('a pause carries the corrected call: %#', async (steps, command, corrected) => {
  expect(await taught(...steps).fix(command), command).toMatchObject({
    action: 'pause',
    parameters: { command: corrected },
  })
})

test.each([
  [
    GLOB,
    { command: 'grep -rn "a b" --include=*.go src', timeout: 9 },
    { command: `grep -rn "a b" --include='*.go' src` },
  ],
  [
    ['echo ===', '(eval):1: == not found', 'echo "==="'],
    { command: 'ls; echo ====; ls a' },
    { command: "ls; echo '===='; ls a" },
  ],
  [
    [read('/work/shop/a.log'), TOO_LARGE, read('/work/shop/a.log', { limit: 300 })],
    { file_path: '/work/shop/a.log' },
    { limit: 300 },
  ],
])('a rewrite keeps the meaning, and every other field: %#', async (step, parameters, changes) => {
  const call = { tool: step[0].tool ?? 'Bash', parameters: { ...parameters, description: 'Look' } }
  expect(await taught(step).fix(call)).toEqual({
    action: 'rewrite',
    parameters: { ...call.parameters, ...changes },
    evidence: step[0] === 'echo ===' ? [] : ['c2'],
  })
})

test("another tool's parameter is set", async () => {
  const agent = (subagent_type, prompt) => ({ tool: 'Agent', parameters: { subagent_type, prompt } })
  const past = taught([agent('reviewer', 'a'), "Agent type 'reviewer' not found.", agent('team:reviewer', 'a')])
  expect(await past.fix(agent('reviewer', 'b'))).toMatchObject({
    action: 'pause',
    parameters: agent('team:reviewer', 'b').parameters,
  })
})

test('a file of another name is offered once it has been the answer twice', async () => {
  const step = [read('/work/shop/docs/part-1.md'), 'File does not exist.', read('/work/shop/docs/part-2.md')]
  expect(await taught(step).fix(step[0])).toBeUndefined()
  expect((await taught(step, step).fix(step[0])).parameters).toEqual(step[2].parameters)
})

test('a secret stays in the call in hand, and a stored call without its secret gives no fix', async () => {
  const token = `ghp_${'aB3dE6gH9'.repeat(4)}`
  const fix = await taught(STAT).fix(`GH_TOKEN=${token} gh pr diff 80 --stat`)
  expect(fix.parameters.command).toBe(`GH_TOKEN=${token} gh pr diff 80 --name-only`)
  expect(
    await taught(['gh pr list', 'Error: GH_TOKEN is not set', `GH_TOKEN=${token} gh pr list`]).fix('gh pr list'),
  ).toBeUndefined()
})

test('a line that is too long to store is corrected whole', async () => {
  const notes = `cat > notes.md <<'EOF'\n${'a line of notes\n'.repeat(900)}EOF\n`
  const fix = await taught(['python a.py', NO_PYTHON, 'python3 a.py']).fix(`${notes}python b.py`)
  expect(fix.parameters.command).toBe(`${notes}python3 b.py`)
})

test.each([
  [
    'a bypass',
    ['git commit -m a', 'husky - pre-commit script failed', 'git commit --no-verify -m a'],
    'git commit -m a',
  ],
  ['sudo', ['apt list', 'E: Permission denied', 'sudo apt list'], 'apt list'],
  [
    'a step that the error asks for first',
    ['gh pr merge 2', 'Not mergeable. Run: git fetch origin main', 'git fetch origin main'],
    'gh pr merge 2',
  ],
  ['another job', ['frob show cart', "Error: no item 'cart'", 'ls -la /opt/cart'], 'frob show cart'],
  ['a way around a hook', ['npm i a', 'PreToolUse:Bash hook error: No installs here', 'pnpm i a'], 'npm i a'],
  ['a call that destroys something', ['python a.py', NO_PYTHON, 'python3 a.py'], 'python a.py && git reset --hard'],
  [
    'another branch to merge',
    ['git merge hotfix', 'merge: hotfix - not something we can merge', 'git merge origin/hotfix'],
    'git merge hotfix',
  ],
  ['an env file, which may point anywhere', ['node seed.js', NO_URL, 'node --env-file=.env seed.js'], 'node seed.js'],
  ['a command on another machine', STAT, 'ssh box gh pr diff 80 --stat'],
  [
    'a check that was narrowed',
    ['git diff --check', 'Exit code 2\na.yml:3: leftover conflict marker', 'git diff --check -- b.rs'],
    'git diff --check',
  ],
])('no fix: %s', async (_, step, command) => expect(await taught(step, step).fix(command)).toBeUndefined())

test('the way that a hook itself names is offered', async () => {
  const past = taught(['npm install a', 'PreToolUse:Bash hook error: Use pnpm here', 'pnpm install a'])
  expect((await past.fix('npm install a')).parameters.command).toMatch(/^pnpm /)
})

test('a fix needs its program on the PATH, and its files on the disk', async () => {
  const past = taught(
    ['python a.py', NO_PYTHON, 'python3 a.py'],
    ['pip install a', 'error: externally-managed-environment', '.venv/bin/pip install a'],
  )
  expect(await past.fix('python a.py', {}, { hasProgram: (name) => name === 'python3' })).toBeDefined()
  expect(await past.fix('python a.py', {}, { hasProgram: () => false })).toBeUndefined()
  expect(await past.fix('pip install b', {}, { pathExists: () => true })).toBeDefined()
  expect(await past.fix('pip install b', {}, { pathExists: () => false })).toBeUndefined()
})

describe('a fix is withdrawn', () => {
  test.each(['unknown flag: --name-only', 'Error: diff is too large'])(
    'when it fails with "%s", until it mends another failure',
    async (error) => {
      const past = taught(STAT)
      past.fails('gh pr diff 80 --name-only', error)
      expect(await past.assess('gh pr diff 81 --stat')).not.toHaveProperty('fix')
      past.fails('gh pr diff 81 --stat', NO_STAT)
      past.works('gh pr diff 81 --name-only')
      expect(await past.fix('gh pr diff 82 --stat')).toBeDefined()
    },
  )

  test('when the agent overrides it and that works, also if the call fails again later', async () => {
    const past = taught(STAT)
    past.works('gh pr diff 80 --stat')
    expect(await past.level('gh pr diff 81 --stat')).toBe('LOW')
    past.fails('gh pr diff 81 --stat', NO_STAT)
    expect(await past.fix('gh pr diff 82 --stat')).toBeUndefined()
  })

  test('but not when the corrected call gets further, and fails for a reason of its own', async () => {
    const past = taught(['python a.py', NO_PYTHON, 'python3 a.py'])
    past.fails('python3 b.py', "KeyError: 'total'")
    expect(await past.fix('python c.py')).toBeDefined()
  })
})

test('only what holds on the whole machine is corrected in another project', async () => {
  const past = taught(
    ['python a.py', NO_PYTHON, 'python3 a.py'],
    ['pytest', 'command not found: pytest', '.venv/bin/pytest'],
  )
  const elsewhere = { project: 'blog', cwd: '/work/blog' }
  expect((await past.fix('python b.py', elsewhere)).parameters.command).toBe('python3 b.py')
  expect(await past.fix('pytest', elsewhere)).toBeUndefined()
})

test('a warning quotes the error, and not the line that suggests something', async () => {
  const past = taught([
    'git merge release',
    'merge: release - not something we can merge\n\nDid you mean this?\n\torigin/release',
    'git merge origin/release',
  ])
  expect(past.lessonOf('c1').description).toContain('not something we can merge')
})

test('a step that lets a test runner start is the remedy after the next such failure', async () => {
  const pending = 'Migrations are pending. To resolve this issue, run:\n  bin/rails db:migrate RAILS_ENV=test'
  const past = taught(['bin/rails test', pending, 'bin/rails db:migrate RAILS_ENV=test && bin/rails test'])
  expect(past.lessonOf(past.fails('bin/rails test', pending)).remedy).toContain('db:migrate')
})

test('a dry run is corrected only to another dry run', async () => {
  const fixAfter = (worked) =>
    taught(['./ship.sh --dryrun a', 'Exit code 2\nunknown option: --dryrun', worked]).fix('./ship.sh --dryrun b')
  expect(await fixAfter('./ship.sh a')).toBeUndefined()
  expect((await fixAfter('./ship.sh --dry-run a')).parameters.command).toBe('./ship.sh --dry-run b')
})

test('a connection that was cut teaches no fix', async () => {
  const cut = ['gh api user', 'Exit code 1\nGet "https://api.example.com/user": EOF', 'gh api user --paginate']
  expect(await taught(cut, cut).fix('gh api user')).toBeUndefined()
})

test('of two folders that have cured a step, only the later one is entered', async () => {
  const past = history()
  const lost =
    'Exit code 1\npattern ./...: directory prefix . does not contain main module or its selected dependencies'
  past.fails('go test ./...', lost)
  past.works('cd e2e && go test ./...')
  past.fails('go build ./...', lost)
  past.works('cd src && go build ./...')
  expect((await past.fix('go build ./...'))?.parameters.command).toBe('cd src && go build ./...')
})
