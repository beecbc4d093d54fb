import { describe, expect, test } from 'vitest'
import { DAY, edit, history, read } from './history.js'

const RED = 'Exit code 1\nFAIL src/cart.test.ts\nTests: 1 failed, 4 passed'
const NO_PYTHON = 'Exit code 127\nbash: python: command not found'

test('no history is LOW, with nothing to say', async () => {
  expect(await history().assess('npm test')).toMatchObject({
    riskLevel: 'LOW',
    recommendation: 'PROCEED',
    patterns: [],
  })
})

describe('findings', () => {
  test('red test, edit, rerun is silent', async () => {
    const h = history()
    for (let round = 0; round < 5; round++) {
      h.fails('npm test', RED)
      h.works(edit('/work/shop/cart.ts', `${round}`, `${round + 1}`))
      expect(await h.level('npm test')).toBe('LOW')
    }
    h.nextSession()
    expect(await h.level('npm test')).toBe('LOW')
    expect(h.briefing().text).toBe('')
  })

  test('seventy lint failures and a pass are silent, and so is everything else throughout', async () => {
    const h = history()
    for (let left = 70; left > 0; left--) {
      h.fails('npm run lint', `Exit code 1\n✖ ${left} problems (${left} errors, 0 warnings)`)
      for (const other of ['npm run lint', 'npm run build', 'npm install', 'git status'])
        expect(await h.level(other)).toBe('LOW')
    }
    h.works('npm run lint')
    expect(await h.level('npm run lint')).toBe('LOW')
    expect(h.briefing().text).toBe('')
  })

  test('the same failure again with nothing changed is a loop, until something changes', async () => {
    const [command, output] = ['./migrate.sh', 'Exit code 2\nsomething is off']
    const h = history()
    h.fails(command, output)
    h.works(read('/work/shop/cart.ts'))
    expect(await h.level(command)).toBe('LOW')
    h.fails(command, output)
    expect((await h.pattern(command)).description).toContain('loop')
    expect((await h.pattern(command, { session_id: 'other' })).description).not.toContain('loop')
    h.works(edit('/work/shop/cart.ts'))
    expect(await h.level(command)).toBe('LOW')
  })

  test.each([
    [false, 'MEDIUM'],
    [true, 'LOW'],
  ])('a retry at once, of a call that has worked before (%s), is %s', async (worked, level) => {
    const h = history()
    if (worked) h.works('./sync.sh')
    h.fails('./sync.sh', 'Exit code 2\nsomething is off')
    h.wait(-55_000)
    expect(await h.level('./sync.sh')).toBe(level)
  })

  test('the state of the working tree, met once, says nothing of another session', async () => {
    const h = history()
    h.fails('git rebase main', 'Exit code 1\nerror: cannot rebase: You have unstaged changes.')
    h.nextSession()
    expect(await h.level('git rebase main')).toBe('LOW')
  })

  test('a check that stays red is left to the gate', async () => {
    const h = history()
    h.fails('npm test', RED)
    h.fails('npm test', RED)
    expect(await h.level('npm test')).toBe('LOW')
  })
})

test.each([
  'npm error code ECONNRESET',
  "fatal: unable to access 'https://git.example/': Could not resolve host: git.example",
  'HTTP 503: Service Unavailable',
  '<tool_use_error>Sibling tool call errored</tool_use_error>',
  '[Request interrupted by user for tool use]',
  'PreToolUse:Bash hook error: advisor: 3 previous calls failed',
  'advisor: 3 previous calls failed',
  'PreToolUse:Bash hook error: advisor gate destructive: [force-push] No.',
])('a passing fault, a call that never ran or a stop by advisor raises no level: %s', async (output) => {
  const h = history()
  for (let times = 0; times < 6; times++) h.fails('git pull', output)
  expect(await h.level('git pull')).toBe('LOW')
})

test("advisor's own pause, repeated, leaves a lesson as it was", async () => {
  const h = history()
  h.fails('python a.py', NO_PYTHON)
  const before = await h.pattern('python a.py')
  for (let times = 0; times < 9; times++)
    h.fails('python a.py', `PreToolUse:Bash hook error: advisor: ${before.description}`)
  expect(await h.pattern('python a.py')).toEqual(before)
})

describe('a lesson ends', () => {
  const MISSING = 'File does not exist.'
  test.each([
    ['when the same thing works', 'python a.py', NO_PYTHON, 'python b.py'],
    ['when the program is installed', 'jq . a.json', 'bash: jq: command not found', 'brew install jq'],
    [
      'when the file is written',
      read('/work/shop/a.md'),
      MISSING,
      { tool: 'Write', parameters: { file_path: '/work/shop/a.md' } },
    ],
    ['when the shell writes the file', read('/work/shop/a.md'), MISSING, 'echo hi > a.md'],
    ['when the folder is made', 'ls out', "ls: cannot access 'out': No such file or directory", 'mkdir -p out/js'],
    [
      'when the manifest is edited',
      'npm run docs',
      'npm error Missing script: "docs"',
      edit('/work/shop/package.json'),
    ],
    ['when dependencies are installed', 'node a.js', "Error: Cannot find module 'pg'", 'npm install'],
  ])('%s', async (_, call, error, cure) => {
    const h = history()
    h.fails(call, error)
    h.nextSession()
    expect(await h.level(call)).toBe('MEDIUM')
    const id = h.works(cure)
    expect(await h.level(call)).toBe('LOW')
    expect(h.briefing().text).toBe('')
    expect(h.lessons({ all: true })).toMatchObject([{ state: 'retired', retired_by: id }])
  })

  test('when the program runs and fails further on', async () => {
    const h = history()
    h.fails('python a.py', NO_PYTHON)
    h.fails('python b.py', 'Traceback (most recent call last):\nKeyError: 1')
    expect(await h.level('python c.py')).toBe('LOW')
  })

  test('when this machine shows that the cause is gone', async () => {
    const h = history()
    h.fails('python a.py', NO_PYTHON)
    h.fails(read('/work/shop/a.md'), MISSING)
    const probes = { hasProgram: (name) => name === 'python', pathExists: (path) => path === '/work/shop/a.md' }
    for (const call of ['python a.py', read('/work/shop/a.md')]) expect(await h.level(call, {}, probes)).toBe('LOW')
  })

  test('not by a success that proves nothing', async () => {
    const h = history()
    h.fails('python a.py', NO_PYTHON)
    for (const command of [
      'python a.py 2>/dev/null || true',
      'docker exec api python a.py',
      '. .venv/bin/activate && python a.py',
    ])
      h.works(command)
    expect(await h.level('python a.py')).toBe('MEDIUM')
  })

  test('and comes back when it fails again', async () => {
    const h = history()
    h.fails('python a.py', NO_PYTHON)
    h.works('python a.py')
    h.fails('python a.py', NO_PYTHON)
    expect(await h.pattern('python a.py')).toMatchObject({ occurrences: 1 })
  })

  test('with age, losing confidence first', async () => {
    const h = history()
    h.fails('python a.py', NO_PYTHON)
    const fresh = await h.assess('python a.py')
    h.wait(30 * DAY)
    const older = await h.assess('python a.py')
    expect(older.riskLevel).toBe('MEDIUM')
    expect(older.confidence).toBeLessThan(fresh.confidence)
    h.wait(150 * DAY)
    expect(await h.level('python a.py')).toBe('LOW')
    expect(h.briefing().text).toBe('')
  })
})

test('confidence follows how such warnings turned out in the project', async () => {
  const confidenceAfter = async (outcome) => {
    const h = history()
    for (let index = 0; index < 5; index++) {
      h.fails(read(`/work/shop/${index}.md`), 'File does not exist.')
      h.report(read(`/work/shop/${index}.md`), outcome, outcome === 'FAILURE' ? 'File does not exist.' : '')
    }
    h.fails(read('/work/shop/new.md'), 'File does not exist.')
    return (await h.assess(read('/work/shop/new.md'))).confidence
  }
  expect(await confidenceAfter('FAILURE')).toBeGreaterThan(0.9)
  expect(await confidenceAfter('SUCCESS')).toBeLessThan(0.65)
})

describe('what is shared', () => {
  const blog = { project: 'blog', cwd: '/work/blog' }

  test('a missing program holds in every project, with the program that worked and nothing else', async () => {
    const h = history()
    h.fails('python payroll.py', NO_PYTHON)
    const fix = h.works('python3 payroll.py')
    h.nextSession()
    const assessment = await h.assess('python -m venv .venv', blog)
    expect(assessment.patterns).toMatchObject([{ remedy: 'python3', remedy_evidence: fix }])
    expect(JSON.stringify([assessment, h.briefing('blog'), h.lessons({ project: 'blog' })])).not.toContain('payroll')
    h.works('python build.py', blog)
    expect(await h.level('python payroll.py')).toBe('LOW')
  })

  test('nothing else does, nor what happened over ssh or in a container', async () => {
    const h = history()
    h.fails('gh pr diff --stat', 'unknown flag: --stat')
    h.fails('ssh build "jq . a"', 'bash: jq: command not found')
    h.fails('docker exec api psql', 'sh: psql: not found')
    h.refused('git push', 'never push')
    for (const command of ['gh pr diff --stat', 'ssh build "jq . a"', 'git push']) {
      expect(await h.level(command)).not.toBe('LOW')
      expect(await h.level(command, blog)).toBe('LOW')
    }
    for (const command of ['jq . a', 'psql']) expect(await h.level(command)).toBe('LOW')
    expect(h.briefing('blog').text).toBe('')
  })

  test("a team-mate's lesson is named, MEDIUM at most, and says nothing of this machine", async () => {
    const h = history()
    for (let times = 0; times < 4; times++) h.fails('python a.py', NO_PYTHON, { origin: 'ana' })
    h.report('git push', 'REFUSED', 'never push', { origin: 'ana' })
    for (const command of ['python b.py', 'git push']) {
      expect(await h.pattern(command)).toMatchObject({
        severity: 'MEDIUM',
        description: expect.stringContaining('ana'),
      })
    }
    expect(await h.level('python b.py', blog)).toBe('LOW')
    h.works('make docs')
    h.fails('make docs', "make: No rule to make target 'docs'", { origin: 'ana', timestamp: '2026-03-01T00:00:00Z' })
    expect(await h.level('make docs')).toBe('LOW')
    h.refused('make release', 'never release by hand')
    h.works('make release', { origin: 'ana' })
    expect(await h.level('make release')).toBe('HIGH')
  })
})

test('a step that used to work as it stands needs its cure twice before it is stopped', async () => {
  const past = history()
  const levels = []
  past.works('frob sync')
  for (const _ of [1, 2]) {
    past.fails('frob sync', "Exit code 1\nKeyError: 'FROB_MODE'")
    past.works('FROB_MODE=a frob sync')
    past.nextSession()
    levels.push(await past.level('frob sync'))
  }
  expect(levels).toEqual(['LOW', 'MEDIUM'])
})

test('a step that timed out is left alone when it is given more time', async () => {
  const past = history()
  past.fails('make ci', 'Exit code 143\nCommand timed out after 2m 0s', { duration_ms: 120_000 })
  past.nextSession()
  const given = (timeout) => past.level({ tool: 'Bash', parameters: { command: 'make ci', timeout } })
  expect([await given(60_000), await given(600_000)]).toEqual(['HIGH', 'LOW'])
})

test('edits that were only ever tried against a check and taken back are no mistakes', async () => {
  const past = history()
  for (const _ of [1, 2, 3, 4]) {
    past.works(edit('/work/shop/a.ts'))
    past.works('npm test | tail', { output: 'Tests  1 failed | 3 passed' })
    past.works('git checkout a.ts')
    past.nextSession()
  }
  expect(await past.level(edit('/work/shop/a.ts', 'c'))).toBe('LOW')
})

test('what kept failing is only a note once it has not been tried for two weeks', async () => {
  const past = history()
  for (const _ of [1, 2, 3]) past.fails('frob sync --fast', 'Exit code 2\nunknown flag: --fast')
  expect(await past.level('frob sync --fast')).toBe('HIGH')
  past.wait(15 * DAY)
  expect(await past.level('frob sync --fast')).toBe('MEDIUM')
})
