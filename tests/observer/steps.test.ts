import { expect, test } from 'vitest'
import { observationFrom } from '../../observer/from-report.js'
import { failedStep, finishedSteps, plannedSteps } from '../../observer/steps/index.js'

const ran = (command, output = '', exit = 0) =>
  observationFrom({
    tool: 'Bash',
    parameters: { command },
    project: 'shop',
    cwd: '/work/shop',
    outcome: exit ? 'FAILURE' : 'SUCCESS',
    output: exit ? `Exit code ${exit}\n${output}` : output,
  })

const outcomes = (call) => finishedSteps(call).map(({ command, outcome }) => `${command.program} ${outcome}`)

test.each([
  ['mkdir a && frob && make', '', 0, ['mkdir worked', 'frob worked', 'make worked']],
  [
    'mkdir a && frob && make',
    'bash: frob: command not found',
    127,
    ['mkdir worked', 'frob failed', 'make not-reached'],
  ],
  ['frob; make', 'bash: frob: command not found\nbuilt', 0, ['frob failed', 'make worked']],
  ['frob || make', 'bash: frob: command not found', 0, ['frob failed', 'make worked']],
  ['gh pr diff --stat 2>&1 | tail -3', 'unknown flag: --stat', 0, ['gh failed', 'tail worked']],
  ['./a.sh; echo "exit=$?"; ./b.sh', 'no luck\nexit=3', 0, ['a.sh failed', 'echo worked', 'b.sh worked']],
  ['./a.sh; echo "exit=$?"', 'error count: 0\nexit=0', 0, ['a.sh worked', 'echo worked']],
  ['./a.sh && echo next && ./b.sh', 'next\nno luck', 1, ['a.sh worked', 'echo worked', 'b.sh failed']],
  ['./a.sh && echo next && ./b.sh', 'no luck', 1, ['a.sh failed', 'echo not-reached', 'b.sh not-reached']],
  ['./a.sh && ./b.sh', 'no luck', 1, ['a.sh unknown', 'b.sh unknown']],
  ['set -e\nfrob\nmake', 'bash: frob: command not found', 127, ['set worked', 'frob failed', 'make not-reached']],
  ['./a.sh 2>/dev/null; echo done', 'done', 0, ['a.sh unknown', 'echo worked']],
  ['cat build.log', 'bash: frob: command not found', 0, ['cat worked']],
  [
    'git switch -c a && git commit -m a && git log',
    'A ticket is needed',
    1,
    ['git worked', 'git failed', 'git not-reached'],
  ],
  ['git commit -m a 2>&1 | tail -3', 'The subject must name a ticket', 0, ['git failed', 'tail worked']],
  ['git commit -m a 2>&1 | tail -1', ' create mode 100644 must-add.txt', 0, ['git worked', 'tail worked']],
  [
    'git switch -c a && git commit -m a; git status -sb',
    "Switched to a new branch 'a'\nThe subject must start with its area\n## a",
    0,
    ['git worked', 'git failed', 'git worked'],
  ],
  ['make && grep -q x out', '', 1, ['make unknown', 'grep unknown']],
])('%j with %j and status %i', (command, output, exit, expected) => {
  expect(outcomes(ran(command, output, exit))).toEqual(expected)
})

test('a step has its folder, its variables and what set up its shell', () => {
  const command = 'export A=1; (cd web && B=2 npm test); cd api; . .venv/bin/activate; pytest'
  const steps = plannedSteps({ tool: 'Bash', parameters: { command }, cwd: '/work/shop' })
  const of = (program) => steps.find((step) => step.command.program === program)
  expect(of('npm')).toMatchObject({ folder: '/work/shop/web', variables: { A: '1', B: '2' }, activations: [] })
  expect(of('pytest').folder).toBe('/work/shop/api')
  expect(of('pytest').variables).toEqual({ A: '1' })
  expect(of('pytest').activations).toEqual([of('.')])
})

test('after a cd that failed, the next steps run where the line was', () => {
  const steps = finishedSteps(ran('cd wbe; make', 'bash: line 1: cd: wbe: No such file or directory\nbuilt'))
  expect(steps.map(({ outcome, folder }) => [outcome, folder])).toEqual([
    ['failed', '/work/shop'],
    ['worked', '/work/shop'],
  ])
})

test('a failure deep in a script is found again in the stored record, which says nothing of steps', () => {
  const script = `cat > a.py <<'E'\n${'x = 1\n'.repeat(2000)}E\ngh pr diff 7 --stat 2>&1 | tail\ngit status`
  const stored = JSON.parse(JSON.stringify(ran(script, 'unknown flag: --stat\nOn branch main')))
  expect(stored.outcome).toBe('FAILURE')
  expect(failedStep(stored).command.text).toContain('gh pr diff 7 --stat')
  // As an earlier release stored it.
  const { cause, exit_code, ...old } = { ...stored, outcome: 'SUCCESS', parameters: { ...stored.parameters } }
  expect(failedStep(old).cause).toMatchObject({ kind: 'unknown-option', subject: '--stat' })
})

test('the steps of a call are of its commands, however many lines were parsed since it was observed', () => {
  const call = ran('mkdir a && frob', 'bash: frob: command not found', 127)
  for (let other = 0; other < 1000; other++) ran(`echo ${other}`)
  expect(failedStep(call).command).toBe(plannedSteps(call)[1].command)
})
