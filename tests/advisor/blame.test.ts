import { describe, expect, test } from 'vitest'
import { edit, history, read } from './history.js'

const query = (sql) => ({ tool: 'mcp__db__query', parameters: { sql } })
const fetchOf = (url) => ({ tool: 'WebFetch', parameters: { url, prompt: 'summarise' } })
const agent = (subagent_type, prompt) => ({ tool: 'Agent', parameters: { subagent_type, prompt } })

describe('one failure whose error names a part', () => {
  test.each([
    ['a program', 'python a.py', 'bash: python: command not found', 'cd api && python -m http.server', 'python3 a.py'],
    ['a wrapper', 'timeout 5 make', 'zsh: command not found: timeout', 'timeout 9 npm test', 'make'],
    ['an option', 'gh pr diff 71 --stat', 'unknown flag: --stat', 'gh pr diff 9 --stat | head', 'git diff --stat'],
    [
      'an option of one subcommand',
      'gh pr diff --stat',
      'unknown flag: --stat',
      'gh pr diff 9 --stat',
      'gh pr view --stat',
    ],
    ['a short option', 'sed -n 1p a | cat -A', 'cat: illegal option -- A', 'cat -A b', 'git add -A'],
    [
      'an option of a check',
      'pytest --timeout=3',
      'pytest: error: unrecognized arguments: --timeout=3',
      'pytest x --timeout=9',
      'pytest',
    ],
    ['a subcommand', 'git fetch && git stats', "git: 'stats' is not a git command.", 'git stats -v', 'git fetch'],
    [
      'a script',
      'npm run typecheck',
      'npm error Missing script: "typecheck"',
      'npm ci && npm run typecheck',
      'npm run lint',
    ],
    [
      'a file',
      'cat notes.md',
      'cat: notes.md: No such file or directory',
      read('/work/shop/notes.md'),
      'touch notes.md',
    ],
    [
      'a folder',
      'cd web && ls',
      'bash: cd: web: No such file or directory',
      read('/work/shop/web/a.ts'),
      'mkdir web && cd web',
    ],
    [
      'an ignored folder',
      'git add a.ts dist/a.js',
      'The following paths are ignored by one of your .gitignore files:\ndist',
      'git add dist/css/b.css',
      'git add a.ts',
    ],
    [
      'a glob',
      'grep -r x --include=*.ts .',
      'zsh: no matches found: --include=*.ts',
      'grep -rn y --include=*.go src',
      'grep -r x --include="*.ts" .',
    ],
    [
      'a module',
      'python3 -c "import yaml"',
      "ModuleNotFoundError: No module named 'yaml'",
      'python3 -c "import sys, yaml"',
      'python3 -c "import sys"',
    ],
    [
      'a host',
      fetchOf('https://shy.example/a'),
      'Request failed with status code 403',
      fetchOf('https://shy.example/b'),
      fetchOf('https://open.example/a'),
    ],
    [
      'a parameter',
      agent('auditor', 'one'),
      "Agent type 'auditor' not found.",
      agent('auditor', 'two'),
      agent('general', 'one'),
    ],
    [
      'a word in an MCP argument',
      query('select * from ordres'),
      'relation "ordres" does not exist',
      query('select count(*) from ordres'),
      query('select * from orders'),
    ],
    [
      'a missing limit',
      read('/work/shop/big.log'),
      'File content (90000 tokens) exceeds maximum allowed tokens (25000).',
      read('/work/shop/big.log'),
      read('/work/shop/big.log', { limit: 500 }),
    ],
    [
      'a folder read as a file',
      read('/work/shop/src'),
      'EISDIR: illegal operation on a directory, read',
      read('/work/shop/src'),
      read('/work/shop/src/a.ts'),
    ],
    [
      'an option, in words of its own',
      'frob sync --turbo a',
      'frob: --turbo needs a licence',
      'frob sync b --turbo',
      'frob sync a',
    ],
  ])('%s', async (_, failed, error, alike, unlike) => {
    const h = history()
    const id = h.fails(failed, error)
    h.nextSession()
    expect(await h.assess(alike)).toMatchObject({
      riskLevel: 'MEDIUM',
      recommendation: 'PROCEED_WITH_CAUTION',
      patterns: [{ evidence: [id], occurrences: 1 }],
    })
    expect(await h.level(unlike)).toBe('LOW')
  })
})

test.each([
  'git commit -m "stop calling python a.py"',
  "cat > notes.md <<'EOF'\npython a.py\ngh pr diff 7 --stat\nEOF",
  'grep -rn "gh pr diff 7 --stat" docs',
  'grep python README.md',
  'echo "python a.py"',
  'command -v python && python a.py',
  'python --version 2>/dev/null || python3 --version',
  'source .venv/bin/activate && python a.py',
  'ssh build python a.py',
])('a failed command that is only quoted, or allowed for, is silent: %s', async (command) => {
  const h = history()
  h.fails('python a.py', 'bash: python: command not found')
  h.fails('gh pr diff 7 --stat', 'unknown flag: --stat')
  expect(await h.level(command)).toBe('LOW')
})

describe('an error that names nothing', () => {
  const ERROR = 'E4012 the widget is out of sorts'

  test('is blamed on what the failing calls share and working ones lack', async () => {
    const h = history()
    h.works('frob sync a')
    h.fails('frob sync b --turbo', ERROR)
    h.fails('frob sync c --turbo', ERROR)
    expect(await h.level('frob sync d --turbo')).toBe('LOW')
    h.fails('frob sync e --turbo', ERROR)
    expect((await h.pattern('frob sync d --turbo')).description).toContain('--turbo')
    expect(await h.level('frob sync d')).toBe('LOW')
  })

  test('is blamed on the one option without which the call worked', async () => {
    const h = history()
    h.fails('frob sync a --turbo', ERROR)
    h.works('frob sync a')
    for (const name of ['b', 'c']) h.fails(`frob sync ${name} --turbo`, ERROR)
    const pattern = await h.pattern('frob sync z --turbo')
    // It may write, and `--turbo` may be what made it a rehearsal.
    expect([pattern.description, pattern.remedy]).toEqual([expect.stringContaining('--turbo'), undefined])
  })

  test('is blamed on a host, a folder or an MCP argument', async () => {
    const h = history()
    const deploy = (region, app) => ({ tool: 'mcp__ops__deploy', parameters: { region, app } })
    h.works(deploy('eu', 'a'))
    for (const name of ['a', 'b', 'd']) {
      h.fails(`curl https://old.example/${name}`, ERROR)
      h.fails(deploy('mars', name), ERROR)
      h.fails(edit(`/work/shop/vendor/${name}.js`), ERROR)
    }
    for (const call of ['curl https://old.example/c', deploy('mars', 'c'), edit('/work/shop/vendor/c.js')])
      expect(await h.level(call)).not.toBe('LOW')
    for (const call of ['curl https://new.example/a', deploy('eu', 'b'), edit('/work/shop/src/a.js')])
      expect(await h.level(call)).toBe('LOW')
  })

  test('is blamed on the step of a compound command that has never worked', async () => {
    const h = history()
    h.works('frob prepare')
    for (const _ of [1, 2]) h.fails('frob prepare && frob launch', ERROR)
    expect(await h.level('frob launch')).toBe('MEDIUM')
    expect(await h.level('frob prepare')).toBe('LOW')
  })

  test('warns a later session of the same call, but not one that is at work on it', async () => {
    const h = history()
    h.fails('./deploy.sh staging', ERROR)
    h.works(edit('/work/shop/deploy.sh'))
    expect(await h.level('./deploy.sh staging')).toBe('LOW')
    h.nextSession()
    expect(await h.level('./deploy.sh staging')).toBe('MEDIUM')
    expect(await h.level('./deploy.sh demo')).toBe('LOW')
  })
})

test('a failure behind a pipe is learned', async () => {
  const h = history()
  h.works('gh pr diff 7 --stat 2>&1 | tail -5', { output: 'unknown flag: --stat' })
  expect(await h.level('gh pr diff 8 --stat')).toBe('MEDIUM')
})

test('a search tool that cannot start is out of order for its session alone', async () => {
  const h = history()
  const grep = (pattern) => ({ tool: 'Grep', parameters: { pattern } })
  h.fails(grep('total'), 'spawn /opt/agent/rg ENOENT')
  h.works('grep -rn total src')
  expect(await h.pattern(grep('vat'))).toMatchObject({ remedy: 'grep -rn total src' })
  h.nextSession()
  expect(await h.level(grep('vat'))).toBe('LOW')
})

test('what a service has withdrawn covers every call of the subcommand that lacks the cure', async () => {
  const past = history()
  past.fails('gh issue view 1', 'Exit code 1\nGraphQL: Projects (classic) is being deprecated')
  past.works('gh issue view 1 --json title')
  expect(await past.level('gh issue view 2 --repo a/b')).toBe('MEDIUM')
  for (const call of ['gh issue view 2 --json body', 'gh issue list']) expect(await past.level(call)).toBe('LOW')
})
