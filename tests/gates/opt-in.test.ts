import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, it, onTestFinished } from 'vitest'
import { proposedCalls } from '../../agents/codex/calls.js'
import { callOf } from '../../agents/gemini/calls.js'
import { noteOutcome } from '../../daemon/state/production-outcomes.js'
import { pressureLevel } from '../../gates/pressure.js'
import { saveInstructions } from '../../rules/index.js'
import { edit, scratch, table, use } from './scratch.js'

function enforcing(name, options = {}, cleanUp = onTestFinished) {
  const shop = scratch()
  cleanUp(shop.remove)
  shop.settings({ gates: { [name]: { mode: 'enforce', ...options } } })
  return shop
}

describe('approval', () => {
  describe.each([
    [
      {},
      {
        'ask deploy':
          'npm run deploy\n./scripts/deploy.sh production\nbash deploy.sh\nvercel --prod\nterraform apply\nnpx wrangler deploy',
        'ask host': [
          'ssh -p 22 me@prod-1.example.com uptime\npsql -h db.prod.internal',
          use('WebFetch', { url: 'https://prod.example.com/' }),
        ],
        'ask context': 'kubectl --context prod get pods\nkubectl -n production logs web\nAWS_PROFILE=prod aws s3 ls',
        pass: 'npm run deploy:staging\nshellcheck deploy.sh\nnpx eslint src/deploy.ts\nbash -n deploy.sh\ncat deploy.sh\ngit commit -m "deploy to prod"\nnpm ci --production\nNODE_ENV=production npm run build\ncurl example.com/products\nkubectl get deploy\nssh staging ls',
      },
    ],
    [
      {
        commands: ['make ship', './release.sh', 'ops/roll.py live'],
        hosts: ['*.live.example.com'],
        contexts: ['eu-1'],
      },
      {
        'ask deploy':
          'sudo make ship V=2\nbash ./release.sh v2\nsh -e release.sh\ncd src && ../release.sh\ncd ops && python3 roll.py live',
        'ask host': 'scp a db.live.example.com:/srv',
        'ask context': 'helm --kube-context=eu-1 list',
        pass: 'npm run deploy\nmake shipping-labels\nssh prod\nbash -n release.sh\ncat release.sh\nsh docs/release.sh\npython3 ops/roll.py test',
      },
    ],
  ])('with %j', (options, answers) => {
    const shop = enforcing('approval', options, afterAll)
    it.each(table(answers))('%j: %s', async (call, answer) => expect(await shop.answer(call)).toBe(answer))
  })

  it("knows kubectl's current context", async () => {
    const shop = enforcing('approval')
    shop.write(join(shop.home, '.kube/config'), 'current-context: shop-prod\n')
    expect([await shop.answer('kubectl get pods'), await shop.answer('kubectl --context dev get pods')]).toEqual([
      'ask context',
      'pass',
    ])
  })

  it('shows past outcomes and the instructions that bear on it', async () => {
    const shop = enforcing('approval')
    expect(await shop.reason('make deploy')).toContain('Past outcomes: none on record.')
    saveInstructions(shop.paths, [{ id: 'a', text: 'No deploys on Fridays', persistence: 'HIGH', active: true }])
    for (const outcome of ['SUCCESS', 'FAILURE', 'BLOCKED', 'REFUSED'])
      noteOutcome(shop.paths, shop.ran('make deploy', outcome), 'make deploy')
    expect(await shop.reason('make deploy')).toMatch(
      /1 succeeded, 1 failed, 1 refused by a person; .*"No deploys on Fridays"/,
    )
  })
})

describe('pressure', () => {
  const failures = Array(5).fill(true)
  it.each([
    [undefined, undefined, 'NORMAL'],
    [0.37, undefined, 'NORMAL'],
    [0.38, undefined, 'ELEVATED'],
    [0.63, undefined, 'HIGH'],
    [0.88, undefined, 'CRITICAL'],
    [0, { calls: 300, failures }, 'ELEVATED'],
    [0.4, { calls: 5, failures }, 'HIGH'],
  ])('context %s and session %j is %s', (context, session, level) =>
    expect(pressureLevel(context, session)).toBe(level),
  )

  it('stops one call, and one more after a compaction', async () => {
    const shop = enforcing('pressure')
    const full = { contextUse: () => 0.7 }
    expect(await shop.answer('ls', { contextUse: () => 0.5 })).toBe('pass')
    expect(await shop.answer('ls', { ...full, place: 'check' })).toBe('deny handoff')
    expect(await shop.reason('ls', full)).toMatch(/HIGH.*advisor handoff/)
    expect(await shop.answer('ls', { ...full, place: 'daemon' })).toBe('pass')
    await shop.start('compact')
    expect(await shop.answer('ls', full)).toBe('deny handoff')
  })

  it('never stops the handoff', async () => {
    const shop = enforcing('pressure')
    for (const call of ['advisor handoff', 'ls']) expect(await shop.answer(call, { contextUse: () => 1 })).toBe('pass')
  })
})

describe('task-id', () => {
  const described = (description) => use('Bash', { command: 'ls', description })
  const todos = (...items) => use('TodoWrite', { todos: items.map((content) => ({ content })) })
  const shared = enforcing('task-id', {}, afterAll)
  it.each(
    table({
      'deny description': [
        ...[
          'List',
          'A.9: List',
          'a.9.1: List',
          'A.9.1.3.4: List',
          'A.9.1 List',
          'Do A.9.1: List',
          'AB.1.2: List',
          '',
        ].map(described),
        use('Agent', { description: 'Explore' }),
      ],
      'deny todo': [todos('A.1.1: One', 'Two'), use('TaskCreate', { subject: 'Fix', description: 'A.1.1: Fix' })],
      pass: [
        ...['A.9.1.3: List', 'Z.10.2: List'].map(described),
        todos('A.1.1: One', 'B.1.2: Two'),
        use('TaskCreate', { subject: 'A.1.1: Fix', description: 'At length' }),
        use('TaskUpdate', { taskId: '1', status: 'completed' }),
        use('mcp__tracker__create', { description: 'A bug' }),
      ],
    }),
  )('%j: %s', async (call, answer) => expect(await shared.answer(call)).toBe(answer))

  it('lets a tool without a description run once a task is named in its session', async () => {
    const shop = enforcing('task-id')
    expect(await shop.reason(edit('a'))).toMatch(/\[unnamed].*X\.N\.N: action/)
    expect(await shop.answer('# A.1.2: List\nls')).toBe('pass')
    expect(await shop.answer(edit('a'))).toBe('pass')
    expect(await shop.answer({ ...edit('a'), session_id: 's2' })).toBe('deny unnamed')
  })

  it.each([
    ['Gemini', (description) => callOf('write_todos', { todos: [{ description, status: 'pending' }] })],
    ['Codex', (step) => proposedCalls('id', [use('update_plan', { plan: [{ step, status: 'pending' }] })], {})[0]],
  ])("takes %s's plan for todo items", async (_, plan) => {
    const shop = enforcing('task-id')
    const planned = (text) => use(plan(text).tool, plan(text).parameters)
    expect(await shop.answer(planned('Fix'))).toBe('deny todo')
    expect([await shop.answer(planned('A.1.1: Fix')), await shop.answer(edit('a'))]).toEqual(['pass', 'pass'])
  })

  it.each([
    [{ tracks: ['A', 'B'] }, 'C.1.1: x', 'deny description'],
    [{ tracks: ['A', 'B'] }, 'B.1.1: x', 'pass'],
    [{ pattern: 'SHOP-\\d+' }, 'SHOP-12 x', 'pass'],
    [{ pattern: 'SHOP-\\d+' }, 'A.1.1: SHOP-12', 'deny description'],
    [{ tools: ['Agent'] }, 'x', 'pass'],
  ])('with %j, %j: %s', async (options, description, answer) => {
    expect(await enforcing('task-id', options).answer(described(description))).toBe(answer)
  })
})

describe('session-init', () => {
  const waiting = enforcing('session-init', { command: 'sh ./init.sh' }, afterAll)
  it.each(
    table({
      'deny not-passed': [edit('a'), 'ls\nsh init.sh && ls\necho sh ./init.sh'],
      pass: 'sh ./init.sh\ncd /work/shop && sh init.sh 2>&1 | tail -5',
    }),
  )('before it has passed, %j: %s', async (call, answer) => expect(await waiting.answer(call)).toBe(answer))

  it('runs at each start, and holds for that session and day', async () => {
    const shop = enforcing('session-init', { command: 'echo ready; test ! -e broken' })
    expect(await shop.start('startup', { place: 'daemon' })).toBe('needs-client')
    expect((await shop.start()).context).toContain('> ready')
    expect(await shop.answer(edit('a'))).toBe('pass')
    expect(await shop.answer({ ...edit('a'), session_id: 's2' })).toBe('deny not-passed')
    expect(await shop.answer({ ...edit('a'), timestamp: new Date(Date.now() + 25 * 3_600_000).toISOString() })).toBe(
      'deny not-passed',
    )
    shop.write('broken', '')
    expect((await shop.start('compact')).context).toContain('exit code 1')
    expect(await shop.reason(edit('a'))).toContain('Run `echo ready; test ! -e broken`')
  })

  it("counts the agent's own run, if it is seen to pass", async () => {
    const shop = enforcing('session-init', { command: 'make init' })
    shop.ran('make init', 'FAILURE')
    shop.ran('make init | tail')
    expect(await shop.answer('ls')).toBe('deny not-passed')
    shop.ran('make init 2>&1')
    expect(await shop.answer('ls')).toBe('pass')
  })

  it("locks nobody out for want of a command, and waits for trust to run a project's", async () => {
    const shop = enforcing('session-init')
    shop.write('.advisor/config.json', { gates: { 'session-init': { command: 'touch ran' } } })
    expect((await shop.start()).notice).toContain('names nothing to run')
    expect([await shop.answer('ls'), existsSync(join(shop.root, 'ran'))]).toEqual(['pass', false])
    shop.trust()
    await shop.start('resume')
    expect(existsSync(join(shop.root, 'ran'))).toBe(true)
  })
})
