import { expect, test } from 'vitest'
import { handoff } from '../../advisor/index.js'
import { edit, history, read } from './history.js'

test('a briefing keeps to its limits, leads with what a person said, and lists exactly what it says', () => {
  const h = history()
  const refusal = h.refused('make release', 'never release by hand')
  for (let index = 0; index < 40; index++)
    h.fails(`tool${index} --flag`, `unknown flag: --flag ${'x'.repeat(index * 20)}`)
  const often = [1, 2, 3].map(() => {
    h.nextSession()
    return h.fails('gh pr diff --stat', 'unknown flag: --stat')
  })
  const { text, lessons } = h.briefing()
  expect(text.length).toBeLessThanOrEqual(2000)
  expect(lessons).toHaveLength(10)
  expect(text.split('\n- ').slice(1)).toHaveLength(10)
  expect(lessons.slice(0, 2).map(({ evidence }) => evidence)).toEqual([[refusal], often.toReversed()])
})

test('what keeps coming back is briefed, though it is too unsure for a warning', async () => {
  const h = history()
  for (const _ of [1, 2, 3]) {
    h.fails('git commit -m x', 'error: the signing agent is locked')
    h.works('git commit -m x')
    h.nextSession()
  }
  expect(await h.level('git commit -m y')).toBe('LOW')
  expect(h.briefing().text).toMatch(/3 previous calls of `git commit` failed: "error: the signing agent is locked"/)
})

test('a file that is there now is not briefed as missing', () => {
  const h = history({ root: '/work/shop' })
  h.fails(read('/work/shop/notes.md'), 'File does not exist.')
  expect(h.briefing().text).toBe('')
  h.nextSession()
  h.fails(read('/work/shop/notes.md'), 'File does not exist.')
  const briefed = (path, root) => h.briefing('shop', { pathExists: (asked) => asked === path, root }).text
  expect(briefed('/work/shop/other.md')).toContain('notes.md')
  expect(briefed('/work/shop/notes.md')).toBe('')
  expect(briefed('/work/clone/notes.md', '/work/clone')).toBe('')
})

test('once a project has had many sessions, a mistake is briefed only if it recurs, and two for each program', () => {
  const h = history()
  for (let session = 0; session < 6; session++) {
    h.works('ls')
    h.nextSession()
  }
  const flags = ['--stat', '--short', '--raw']
  for (const flag of flags) h.fails(`gh pr diff ${flag}`, `unknown flag: ${flag}`)
  expect(h.briefing().text).toBe('')
  h.nextSession()
  for (const flag of flags) h.fails(`gh pr diff ${flag}`, `unknown flag: ${flag}`)
  expect(h.briefing().text.match(/2 previous calls of `gh pr diff/g)).toHaveLength(2)
})

test('a single refusal without words is not briefed', () => {
  const h = history()
  h.refused('git push')
  expect(h.briefing()).toEqual({ text: '', lessons: [], recipes: [] })
})

test('blocks by a gate are counted once each and briefed, and raise no level', async () => {
  const h = history()
  const command = 'git push --force'
  const reason = 'advisor gate destructive: [force-push] It rewrites shared history.'
  const decide = (id, action) =>
    h.take({
      type: 'decision',
      data: {
        id,
        project: 'shop',
        timestamp: h.now(),
        summary: command,
        verdicts: [{ source: 'gate', name: 'destructive', action, reason }],
      },
    })
  decide('denied', 'deny')
  h.fails(command, `PreToolUse:Bash hook error: ${reason}`, { id: 'denied' })
  h.fails(command, reason)
  decide('refused', 'ask')
  h.refused(command, '', { id: 'refused' })
  decide('unattended', 'ask')
  h.report(command, 'BLOCKED', '', { id: 'unattended', blocked_by: 'gate' })
  decide('unanswered', 'ask')
  expect(h.briefing().text).toContain('4 calls such as `git push --force` were blocked by the destructive gate')
  expect(await h.level(command)).toBe('LOW')
})

test('muting a lesson leaves nothing of it, under any id', async () => {
  const h = history()
  for (const _ of [1, 2, 3]) h.fails(edit('a.js'), 'Syntax error')
  h.take({ type: 'feedback', data: { action: 'mute', target: (await h.pattern(edit('a.js'))).id } })
  expect(await h.assess(edit('a.js'))).toMatchObject({
    riskLevel: 'LOW',
    historical_context: expect.stringContaining('muted'),
  })
  expect(h.briefing().text).toBe('')
})

test('a handoff tells what is still open from what was solved', () => {
  const h = history()
  h.works('ls')
  expect(handoff(h.learned, 's1')).toBe('')
  h.fails('python a.py', 'bash: python: command not found')
  h.works('python3 a.py')
  for (const _ of [1, 2]) h.fails('npm test', 'Tests: 2 failed')
  h.refused('git push', 'not to main')
  expect(handoff(h.learned, 's1').split('\n\n').slice(2)).toEqual([
    '### Still open',
    '- `git push` was refused by the user: "not to main".\n- `npm test` reported faults 2 times: "Tests: 2 failed".',
    '### Solved',
    '- `python a.py` failed: "bash: python: command not found". What worked: `python3 a.py`',
  ])
})
