import { deserialize, serialize } from 'node:v8'
import { describe, expect, test } from 'vitest'
import { allLessons, assess, callKeysOf, findLesson, idsOf, prohibitionsIn, warningText } from '../../advisor/index.js'
import { edit, history, MINUTE } from './history.js'

const feedback = (past, action, target, rest = {}) => past.take({ type: 'feedback', data: { action, target, ...rest } })
const flagCall = (past, id, note) => feedback(past, 'flag', id, { call: past.stored.get(id), note })

describe('a prohibition', () => {
  test.each(['', 'not now', 'no, do not run that'])('holds after the retry is refused with "%s"', async (words) => {
    const past = history()
    past.refused('make reseed', 'no, that wipes my data')
    past.refused('make reseed', words)
    expect(await past.pattern('make reseed')).toMatchObject({ severity: 'HIGH', stake: 'forbidden' })
  })

  test("outlasts a block by someone else's hook", async () => {
    const past = history()
    past.refused('make reseed', 'no, that wipes my data')
    past.fails('make reseed', 'PreToolUse:Bash hook error: not during office hours')
    expect((await past.pattern('make reseed')).description).toContain('wipes my data')
  })

  test('outlasts a flag that is taken back', async () => {
    const past = history()
    flagCall(past, past.refused('make reseed', 'no, that wipes my data'), 'it is harmful')
    const flagged = await past.pattern('make reseed')
    expect(flagged).toMatchObject({ severity: 'CRITICAL', stake: 'forbidden' })
    feedback(past, 'unflag', flagged.id)
    expect(await past.pattern('make reseed')).toMatchObject({
      severity: 'HIGH',
      description: expect.stringContaining('wipes my data'),
    })
  })

  test('is not muted along with another of the same command', async () => {
    const past = history()
    past.refused('git push origin main', 'never push to main')
    past.refused('git push --force origin cart', 'never force push')
    feedback(past, 'mute', (await past.pattern('git push origin main')).id)
    expect(await past.level('git push origin main')).toBe('LOW')
    expect(await past.level('git push --force origin cart')).toBe('HIGH')
  })

  test('is kept, with flags and nothing else, for a hook that has no daemon', async () => {
    const past = history()
    past.fails('gh pr diff --stat', 'unknown flag: --stat')
    expect(prohibitionsIn(past.learned)).toBeUndefined()
    past.refused('git push --force origin a', 'never force push')
    flagCall(past, past.works('make wipe'))
    const kept = deserialize(serialize(prohibitionsIn(past.learned)))
    const level = async (command) =>
      (await assess(kept, { tool: 'Bash', parameters: { command }, project: 'shop', timestamp: past.now() }, {}))
        .riskLevel
    const levels = await Promise.all(['git push -f origin b', 'make wipe', 'gh pr diff --stat'].map(level))
    expect(levels).toEqual(['HIGH', 'CRITICAL', 'LOW'])
  })
})

test('a flag on a call that worked leaves nothing when it is taken back, and its note is told whole', async () => {
  const past = history()
  const note = 'It empties the shared cache. '.repeat(60).trim()
  flagCall(past, past.works('make wipe'), note)
  const { patterns } = await past.assess('make wipe')
  expect(warningText(patterns)).toContain(note)
  feedback(past, 'unflag', patterns[0].id)
  expect(past.lessons({ all: true })).toEqual([])
})

describe('one mistake', () => {
  function timeouts(times = 3) {
    const past = history()
    for (let round = 0; round < times; round++) {
      past.fails('make e2e', 'Command timed out after 5m', { duration_ms: 5 * MINUTE })
      past.nextSession()
      if (round === 0) past.works('make e2e')
    }
    return past
  }
  const ids = allLessons(timeouts().learned).map(({ id }) => id)

  test('is one listed lesson, whose counts agree', async () => {
    const past = timeouts(12)
    const listed = past.lessons({ all: true })
    const warned = await past.pattern('make e2e')
    expect(listed).toMatchObject([{ id: warned.id, level: 'HIGH', occurrences: 12, streak: 11, sessions: 12 }])
    expect(listed[0].description).toMatch(/^12 previous calls .* 11 of them came after it last worked/)
    expect(warned.stake).toBeUndefined()
    expect(callKeysOf(past.learned, findLesson(past.learned, warned.id))).toHaveLength(12)
  })

  test.each(ids)('is muted, flagged and found as a whole by the id %s', async (id) => {
    const past = timeouts()
    const other = ids.find((each) => each !== id)
    expect(idsOf(past.learned, findLesson(past.learned, id)).sort()).toEqual(ids.toSorted())
    for (const [action, target, level, actions] of [
      ['mute', id, 'LOW', ['unmute', 'flag']],
      ['unmute', other, 'HIGH', ['mute', 'flag']],
      ['flag', id, 'CRITICAL', ['unflag']],
      ['unflag', other, 'HIGH', ['mute', 'flag']],
    ]) {
      feedback(past, action, target)
      expect([await past.level('make e2e'), past.lessons({ all: true })]).toMatchObject([level, [{ level, actions }]])
    }
  })

  test('is one lesson also where several commands met it', async () => {
    const past = history()
    const commands = ['gh pr list', 'gh issue list', 'gh run list']
    for (const command of commands) past.fails(command, 'To get started with GitHub CLI, please run:  gh auth login')
    const listed = past.lessons({ all: true })
    expect(listed).toMatchObject([{ subject: '`gh`', occurrences: 3 }])
    feedback(past, 'mute', listed[0].id)
    past.nextSession()
    for (const command of commands) expect(await past.level(command)).toBe('LOW')
  })
})

test("a gate's lesson cannot be flagged", () => {
  const past = history()
  past.fails('git push -f', 'advisor gate destructive: [force-push] It rewrites shared history.')
  expect(past.lessons()).toMatchObject([{ kind: 'gate', actions: ['mute'] }])
})

test('a command that times out is one row, also once the person has said no to it', () => {
  const past = history()
  for (const _ of [1, 2, 3]) {
    past.fails('make e2e', 'Command timed out after 2m 0s', { duration_ms: 120_000 })
    past.nextSession()
    past.works('make e2e')
    past.fails('make e2e', 'Command timed out after 2m 0s', { duration_ms: 120_000 })
    past.fails('make e2e', 'Command timed out after 2m 0s', { duration_ms: 120_000 })
    past.refused('make e2e')
  }
  expect(past.lessons({ all: true })).toMatchObject([{ kind: 'timeout', occurrences: 9 }])
})

describe('a command that fails in two ways', () => {
  const ERRORS = ['Command timed out after 2m 0s', 'Error: the browser crashed', 'Error: no display']
  const failing = (past, error) => {
    for (const _ of [1, 2, 3]) past.fails('./shots.sh', error)
    past.nextSession()
  }
  const first = history()
  failing(first, ERRORS[0])

  test('is one lesson, with all its calls', () => {
    const past = history()
    for (const error of ERRORS) failing(past, error)
    const [listed, ...twins] = past.lessons({ all: true })
    expect(twins).toEqual([])
    expect(callKeysOf(past.learned, findLesson(past.learned, listed.id))).toHaveLength(9)
  })

  test.each(allLessons(first.learned).map(({ id }) => id))('stays muted by the id %s', async (id) => {
    const past = history()
    failing(past, ERRORS[0])
    feedback(past, 'mute', id)
    for (const error of ERRORS.slice(1)) failing(past, error)
    expect(await past.level('./shots.sh')).toBe('LOW')
    feedback(past, 'unmute', past.lessons({ all: true })[0].id)
    expect(await past.level('./shots.sh')).not.toBe('LOW')
  })

  test('stays muted where another command shared its first error', async () => {
    const past = history()
    for (const name of ['a', 'b', 'a', 'b']) past.fails(`frob sync ${name}`, 'Error: the peer went away')
    feedback(past, 'mute', past.lessons({ all: true })[0].id)
    for (const _ of [1, 2, 3]) past.fails('frob sync a', 'Error: bad checksum')
    expect(await past.level('frob sync a')).toBe('LOW')
  })

  test('is asked about once the person forbids it, though its failures were muted', async () => {
    const past = history()
    failing(past, ERRORS[0])
    feedback(past, 'mute', past.lessons({ all: true })[0].id)
    past.refused('./shots.sh', 'never run that, it overwrites my screenshots')
    expect(past.lessons({ all: true })).toHaveLength(1)
    expect(await past.level('./shots.sh')).toBe('HIGH')
  })
})

describe.each([
  'make wipe',
  'cat ids | make wipe && make seed',
  'git status && make wipe',
  "psql shop <<'END'\nvacuum;\nEND",
  edit('/work/shop/a.ts'),
  { tool: 'mcp__db__wipe', parameters: { name: 'shop' } },
])('%j, flagged and then refused', (call) => {
  test.each(['', 'no, that wipes my data'])('with "%s" is one lesson', async (words) => {
    const past = history()
    flagCall(past, past.works(call))
    past.refused(call, words)
    past.nextSession()
    past.refused(call, words)
    const [listed, ...twins] = past.lessons({ all: true })
    expect([listed.level, listed.occurrences, twins]).toEqual(['CRITICAL', 3, []])
  })
})
