import { deserialize, serialize } from 'node:v8'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { assess } from '../../advisor/index.js'
import { OUTCOMES } from '../../toolcall/observation.js'
import { history } from './history.js'

test('lessons stay bounded, and what a person forbade outlasts the rest', async () => {
  const h = history()
  h.refused('make release', 'never release by hand')
  for (let index = 0; index < 6000; index++) {
    h.fails(`tool${index} --flag`, 'unknown flag: --flag', { project: `p${index % 50}`, session_id: `s${index}` })
  }
  expect(h.lessons({ all: true }).length).toBeLessThanOrEqual(4000)
  expect(await h.level('make release')).toBe('HIGH')
  expect(await h.level('tool5999 --flag', { project: 'p49' })).toBe('MEDIUM')
})

test('a snapshot answers as the original does, a replay gives the same ids, and assessing changes nothing', async () => {
  const [h, replay] = [history(), history()]
  replay.fails('jq .', 'bash: jq: command not found')
  for (const one of [h, replay]) one.fails('gh pr diff --stat', 'unknown flag: --stat')
  const snapshot = deserialize(serialize(h.learned))
  const call = { tool: 'Bash', parameters: { command: 'gh pr diff --stat' }, project: 'shop', timestamp: h.now() }
  const assessment = await assess(h.learned, call, {})
  expect(h.learned).toEqual(snapshot)
  expect(await assess(snapshot, call, {})).toEqual(assessment)
  expect((await replay.pattern('gh pr diff --stat')).id).toBe(assessment.patterns[0].id)
})

test('no history of odd calls, outcomes and amendments breaks learning or assessing', async () => {
  const words = fc.constantFrom(
    'git',
    'checkout',
    'cd',
    'python',
    '--x',
    '-',
    '|',
    '&&',
    '||',
    '"',
    '$(',
    '*',
    '..',
    '/',
    'a.js',
    '>',
    '\n',
  )
  const call = fc.oneof(
    fc.array(words, { maxLength: 8 }).map((list) => list.join(' ')),
    fc.record({
      tool: fc.constantFrom('Bash', 'Edit', 'Read', 'Grep', 'constructor', 'mcp__x'),
      parameters: fc.dictionary(
        fc.constantFrom('command', 'file_path', 'limit', 'old_string', 'url'),
        fc.jsonValue({ maxDepth: 1 }),
        { noNullPrototype: true },
      ),
    }),
  )
  const output = fc.constantFrom(
    '',
    'unknown flag: --x',
    'python: command not found',
    'File does not exist.',
    'exceeds maximum allowed',
    'spawn rg ENOENT',
    'never',
  )
  const event = fc.tuple(call, fc.constantFrom(...OUTCOMES), output, fc.constantFrom('a', 'b', 'c', 'd'))
  await fc.assert(
    fc.asyncProperty(fc.array(event, { maxLength: 12 }), async (events) => {
      const h = history()
      for (const [one, outcome, text, id] of events) {
        h.lessonOf(h.report(one, outcome, text, { id }))
        const { confidence, riskLevel, patterns } = await h.assess(one)
        expect(confidence >= 0 && confidence <= 1).toBe(true)
        expect(patterns.length > 0).toBe(riskLevel !== 'LOW')
      }
      expect(h.briefing().lessons.every(({ evidence }) => evidence.length)).toBe(true)
      expect(h.lessons({ all: true }).every(({ occurrences }) => occurrences > 0)).toBe(true)
    }),
    { numRuns: 300 },
  )
})
