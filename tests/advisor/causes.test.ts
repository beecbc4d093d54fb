import { chmodSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { DISK } from '../../daemon/hooks/probes.js'
import { IS_WINDOWS } from '../../platform/system.js'
import { temporaryFolder } from '../support/system.js'
import { DAY, edit, history, read } from './history.js'

const write = (file_path, content = '# Notes') => ({ tool: 'Write', parameters: { file_path, content } })
const noModule = (name) => `Exit code 1\nModuleNotFoundError: No module named '${name}'`
const hook = (reason) => `PreToolUse:Write hook error: [check.sh]: ${reason}`
const NO_URL = 'Exit code 1\nError: DATABASE_URL is not set'
const WORKSPACE = 'Exit code 1\nnpm error Unsupported URL Type "workspace:": workspace:*'

/** Each step is a call, its error and its fix, in a session of its own. */
const FAMILIES = {
  'the virtual environment': {
    steps: [
      ['python3 tools/report.py', noModule('yaml'), '.venv/bin/python3 tools/report.py'],
      ['python3 tools/sync.py', noModule('httpx'), '.venv/bin/python3 tools/sync.py'],
    ],
    warns: ['python3 tools/export.py', 'python3 b.py --all | tail'],
    spares: ['.venv/bin/python3 c.py', 'uv run c.py', 'source .venv/bin/activate && python3 c.py', 'python3 -c "1"'],
  },
  'one script that lacks a module': {
    steps: [
      ['python3 a.py 1', noModule('yaml')],
      ['python3 a.py 2', noModule('yaml')],
    ],
    warns: ['python3 a.py 3'],
    spares: ['python3 b.py'],
  },
  'a missing variable': {
    steps: [
      ['node scripts/seed.js', NO_URL, 'node --env-file=.env scripts/seed.js'],
      ['node scripts/stats.js', NO_URL, 'node --env-file=.env scripts/stats.js'],
    ],
    warns: ['node scripts/migrate.js'],
    spares: ['node --env-file=.env a.js', 'DATABASE_URL=x node a.js', 'node --version', 'cd web && node a.js'],
  },
  'the package manager': {
    steps: [['npm install', WORKSPACE, 'pnpm install --offline']],
    warns: ['npm install zod', 'npm i -D vitest'],
    spares: ['npm view zod', 'npm install -g serve', 'pnpm add zod', 'npm test'],
  },
  "the system's pip": {
    steps: [['pip install arrow', 'error: externally-managed-environment', '.venv/bin/pip install arrow']],
    warns: ['pip install rich'],
    spares: ['.venv/bin/pip install rich', 'pip list'],
  },
  'a script in its other spelling': {
    steps: [
      ['npm run test', 'Exit code 1\nnpm error Missing script: "test"'],
      ['pnpm lint', 'ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL Command "lint" not found'],
    ],
    warns: ['npm test', 'pnpm run lint'],
    spares: ['npm start', 'cd web && npm test', 'bun test'],
  },
  'an option whose errors name only the file': {
    steps: [
      ["sed -i 's/a/b/' README.md", 'sed: 1: "README.md": invalid command code R'],
      ["sed -i 's/c/d/' tests/a.ts", 'sed: 1: "tests/a.ts": undefined label \'ests/a.ts\''],
      ["sed -i 's/d/e/' docs/a.md", 'sed: 1: "docs/a.md": extra characters at the end of d command'],
    ],
    warns: ["sed -i 's/e/f/' src/b.ts"],
    spares: ["sed -n '1,9p' src/b.ts", "sed -i '' 's/e/f/' src/b.ts"],
  },
  "a hook's rule for a folder": {
    steps: ['a', 'b', 'c', 'd'].map((name) => [
      write(`/work/shop/notes/${name}.md`),
      hook(`notes/${name}.md must start with YAML frontmatter`),
      write(`/work/shop/notes/${name}.md`, '---\ntitle: x\n---'),
    ]),
    warns: [write('/work/shop/notes/e.md', 'Plain text')],
    spares: [write('/work/shop/notes/e.md', '---\n---'), write('/work/shop/docs/e.md'), edit('/work/shop/notes/a.md')],
  },
  'two things that are not there': {
    steps: ['api', 'web'].map((name) => [`frob logs --tail ${name}.1`, `no such service: ${name}.1`]),
    spares: ['frob logs --tail db.1'],
  },
  'three tasks that are gone': {
    steps: ['1', '2', '3'].map((taskId) => [
      { tool: 'TaskUpdate', parameters: { taskId, status: 'deleted' } },
      'Task not found',
    ]),
    spares: [{ tool: 'TaskUpdate', parameters: { taskId: '4', status: 'deleted' } }],
  },
  'bad input to one-liners': {
    steps: ['a', 'b', 'c'].map((name) => [
      `cat ${name} | python3 -c "import json,sys; json.load(sys.stdin)['${name}']"`,
      'Traceback (most recent call last):\njson.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)',
    ]),
    spares: ['cat d | python3 -c "import json,sys; print(json.load(sys.stdin))"'],
  },
}

function taught({ steps }) {
  const past = history()
  for (const [call, error, fix] of steps) {
    past.fails(call, error)
    if (fix) past.works(fix)
    past.nextSession()
  }
  return past
}

test.each(Object.entries(FAMILIES))('a lesson covers the calls that share its cause: %s', async (_, family) => {
  const past = taught(family)
  for (const call of family.warns ?? []) expect.soft(await past.level(call), JSON.stringify(call)).toBe('MEDIUM')
  for (const call of family.spares) expect.soft(await past.level(call), JSON.stringify(call)).toBe('LOW')
})

test.each(['the virtual environment', 'a missing variable', 'the package manager', "a hook's rule for a folder"])(
  '%s is one lesson',
  (name) => {
    const past = taught(FAMILIES[name])
    expect(past.lessons()).toMatchObject([{ occurrences: FAMILIES[name].steps.length }])
    expect(past.briefing().lessons).toHaveLength(1)
  },
)

test('a script is named as it was typed', async () => {
  const past = taught({ steps: [['python3 tools/report.py', noModule('yaml')]] })
  expect((await past.pattern('python3 tools/report.py')).description).toContain('`python3 tools/report.py`')
})

test.each([
  ['/tmp/a.js', 'use ./tmp/', '/tmp/b.js', '/work/shop/tmp/b.js'],
  ['/work/shop/gen/api/a.ts', 'never edit anything in gen/', '/work/shop/gen/b.ts', '/work/shop/src/a.ts'],
  ['/work/shop/src/a.test.ts', 'put it in tests/', undefined, '/work/shop/src/b.ts'],
  ['/work/shop/src/a.ts', "don't touch src/a.ts", '/work/shop/src/a.ts', '/work/shop/src/b.ts'],
])('a Write of %s is refused with "%s"', async (file, words, covered, spared) => {
  const past = history()
  past.refused(write(file), words)
  if (covered)
    expect(await past.pattern(write(covered, 'other'))).toMatchObject({ severity: 'HIGH', stake: 'forbidden' })
  expect(await past.level(write(spared))).toBe('LOW')
})

test('a hook that wrote nothing to stderr is quoted from its command, and holds on the branch that it tests for', async () => {
  const past = history({ branch: 'main' })
  const command = `test "$(git branch --show-current)" != main || { echo 'BLOCK: use a branch'; exit 2; }`
  for (const _ of [1, 2]) past.fails('git commit -m x', `PreToolUse:Bash hook error: [${command}]: No stderr output`)
  expect((await past.pattern('git commit -m y')).description).toContain('"BLOCK: use a branch"')
  expect(await past.level('git commit -m y', { branch: 'cart' })).toBe('LOW')
})

describe('a cause that has gone is silent in warnings, briefings and lists', () => {
  const put = (path, text) => (root) => {
    mkdirSync(join(root, path, '..'), { recursive: true })
    writeFileSync(join(root, path), text)
  }
  test.each([
    ['npm run test', 'npm error Missing script: "test"', put('package.json', '\uFEFF{"scripts":{"test":"x"}}')],
    ['make docs', "make: *** No rule to make target 'docs'.  Stop.", put('Makefile', 'all docs: a.md\r\n\ttrue\r\n')],
    ...(IS_WINDOWS
      ? []
      : [['./gen.sh', 'bash: ./gen.sh: Permission denied', (root) => chmodSync(join(root, 'gen.sh'), 0o755)]]),
    ['node a.js', "Error: Cannot find module 'pg'", put('node_modules/pg/index.js', '')],
    [read('notes.md'), 'File does not exist.', put('notes.md', '')],
    [read('big.txt'), 'File content (90000 tokens) exceeds maximum allowed tokens (25000).', put('big.txt', 'short')],
  ])('%j', async (call, error, cure) => {
    const root = temporaryFolder('advisor-cured-')
    onTestFinished(() => rmSync(root, { recursive: true }))
    put('package.json', '{"scripts":{"lint":"test"}}')(root)
    put('Makefile', 'docs := 1\nall: docs\n')(root)
    put('gen.sh', 'true')(root)
    put('big.txt', 'a line\n'.repeat(50_000))(root)
    const past = history({ cwd: root, root })
    for (const _ of [1, 2]) {
      past.fails(call, error)
      past.nextSession()
    }
    const said = async () => [
      await past.level(call, {}, { ...DISK, root }),
      past.briefing('shop', DISK).lessons.length,
      past.lessons({ probes: DISK }).length,
    ]
    expect(await said()).toEqual(['MEDIUM', 1, 1])
    cure(root)
    expect(await said()).toEqual(['LOW', 0, 0])
  })
})

describe('a passing state', () => {
  test.each(['This change requires approval', 'No edits in the planning phase', 'Found a TODO in the new text'])(
    "someone else's hook that says %j raises nothing above MEDIUM",
    async (reason) => {
      const past = history()
      past.works(edit('/work/shop/a.ts'))
      for (const text of ['x', 'y', 'z']) past.fails(edit('/work/shop/a.ts', text), hook(reason))
      past.nextSession()
      past.wait(DAY)
      for (const text of ['z', 'other']) expect(await past.level(edit('/work/shop/a.ts', text))).toMatch(/LOW|MEDIUM/)
    },
  )

  test.each(['/tmp/build-7.log', '/var/folders/x/T/out.txt', '/home/dev/.claude/projects/shop/1/tool-results/a.txt'])(
    'the one-off file %s is too large, and is neither briefed nor listed',
    async (file) => {
      const past = history()
      past.fails(read(file), 'File content (90000 tokens) exceeds maximum allowed tokens (25000).')
      expect([await past.level(read(file)), past.briefing().text, past.lessons()]).toEqual(['MEDIUM', '', []])
    },
  )
})
