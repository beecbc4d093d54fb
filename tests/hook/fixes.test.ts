import { describe, expect, test } from 'vitest'
import { bash, contextOf, decisionOf, failedBash, reasonOf, teachWrongFlag } from '../support/calls.js'
import { sandbox } from '../support/sandbox.js'

const STAT = 'gh pr diff 80 --stat'
const CORRECTED = 'gh pr diff 80 --name-only'
const GLOB = { command: 'grep -r total --include=*.go .', timeout: 5000, description: 'Search' }
const QUOTED = { ...GLOB, command: "grep -r total --include='*.go' ." }
const CODEX = { turn_id: 't', model: 'gpt' }

async function taught(config) {
  const box = sandbox({ config })
  await box.start()
  await teachWrongFlag(box)
  await box.observe(failedBash('grep -r a --include=*.ts .', '(eval):1: no matches found: --include=*.ts'))
  await box.observe(bash("grep -r a --include='*.ts' ."))
  return box
}

const search = (box, fields = {}) => box.before('', { tool_input: GLOB, ...fields })
const rewriteIn = (reply) => reply?.hookSpecificOutput?.updatedInput

test('a pause carries the fix once, the person sees it in one line, and the journal has both calls', async () => {
  const box = await taught()
  const paused = await box.before(STAT, { tool_use_id: 'paused' })
  expect([decisionOf(paused), reasonOf(paused)]).toEqual([
    'deny',
    expect.stringContaining(`Corrected call: ${CORRECTED}`),
  ])
  expect(paused.systemMessage).toMatch(new RegExp(`^advisor: [^\\n]*\`${CORRECTED}\`[^\\n]*$`))
  expect(await box.before(CORRECTED, { tool_use_id: 'taken' })).toBeUndefined()
  expect(decisionOf(await box.before(STAT))).toBeUndefined()
  expect(decisionOf(await box.before('gh pr diff 81 --stat'))).toBe('deny')

  const decisions = (await box.exported('--all')).filter(({ type }) => type === 'decision').map(({ data }) => data)
  expect(decisions.slice(0, 2)).toMatchObject([
    { id: 'paused', summary: STAT, advice: { action: 'pause', fix: { summary: CORRECTED } } },
    { id: 'taken', after: { id: 'paused', as: 'fix' } },
  ])
})

test('a rewrite keeps the other fields, decides nothing, and is recorded as what ran', async () => {
  const box = await taught()
  const reply = await search(box, { tool_use_id: 'search' })
  expect([rewriteIn(reply), decisionOf(reply)]).toEqual([QUOTED, undefined])
  expect([contextOf(reply), reply.systemMessage]).toEqual(Array(2).fill(expect.stringContaining(QUOTED.command)))
  await box.hook('PostToolUse', {
    tool_use_id: 'search',
    tool_name: 'Bash',
    tool_input: QUOTED,
    tool_response: { stdout: 'a' },
  })
  expect((await box.exported()).find(({ id }) => id === 'search').parameters.command).toBe(QUOTED.command)
  expect(rewriteIn(await search(box))).toEqual(QUOTED)

  const inCodex = await search(box, { ...CODEX, session_id: 'codex' })
  expect([rewriteIn(inCodex), decisionOf(inCodex)]).toEqual([undefined, 'deny'])
})

test('settings turn rewrites and pauses into notes', async () => {
  const box = await taught({ advice: { rewrites: false, pauses: false } })
  const replies = [await search(box), await box.before(STAT)]
  expect(replies.map((reply) => rewriteIn(reply) ?? decisionOf(reply))).toEqual([undefined, undefined])
  expect(replies.map(contextOf)).toEqual([QUOTED.command, CORRECTED].map((text) => expect.stringContaining(text)))
})

describe('a fix is no way around a delegate', () => {
  const denying = (text) => ({
    delegates: [
      { command: `! grep -qF -- "\\"command\\":\\"${text}" - <<EOF || exit 2\n$(sed 's/"advisor".*//')\nEOF` },
    ],
  })

  test('that stops the call', async () => {
    const reply = await search(await taught(denying(GLOB.command)))
    expect([rewriteIn(reply), decisionOf(reply)]).toEqual([undefined, 'deny'])
  })

  test('that stops the fix', async () => {
    const reply = await (await taught(denying(CORRECTED))).before(STAT)
    expect([decisionOf(reply), contextOf(reply)]).toEqual([undefined, expect.not.stringContaining('--name-only')])
  })
})

test('check shows the fix, and features whose weights add up to the confidence', async () => {
  const box = await taught()
  const { features, confidence } = await box.json(['check', STAT])
  const logOdds = features.reduce((sum, { weight }) => sum + weight, 0)
  expect(1 / (1 + Math.exp(-logOdds))).toBeCloseTo(confidence, 1)
  expect((await box.cli(['check', STAT])).stdout).toMatch(
    new RegExp(`remedy known \\+.*\\n  Fix \\(pause\\): ${CORRECTED}`),
  )
})
