// Rules as a model writes them for `rules add`, held against calls by the gates.

import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeEach, describe, expect, it } from 'vitest'
import { judgeFinish } from '../../gates/rules-at-finish.js'
import { viewsOf } from '../../gates/views.js'
import { CHECK_HELP } from '../../rules/requests/help.js'
import { readBatch } from '../../rules/requests/read.js'
import { saveInstructions } from '../../rules/sources/in-force.js'
import { reduce } from '../../session/reduce.js'
import { NEW_SESSION } from '../../session/state.js'
import { DISK } from '../../settings/disk.js'
import { loadSettings } from '../../settings/load.js'
import { edit, scratch, use } from '../gates/scratch.js'

const shop = scratch()
afterAll(shop.remove)
beforeEach(shop.newSession)
const write = (file_path, content = 'x') => use('Write', { file_path, content })
const read = (line) => readBatch(`add 'The rule' ${line}`, shop.root, DISK)
function putInForce(line) {
  const { rules, faults } = read(line)
  expect(faults).toEqual([])
  saveInstructions(shop.paths, rules)
  return rules[0]
}
const actionOn = async (call, changes?) =>
  (await shop.report(call, changes)).verdicts.find(({ name }) => name === 'instructions')?.action

describe.each([
  [
    "--forbid-command 'npm test$' --stops 'npm test' --allows 'npm test -- a.js'",
    ['npm run test', 'cd a && timeout 9 npm test 2>&1 | tail'],
    ['npm run test -- a.js', 'npm run test:unit'],
  ],
  [
    "--forbid-command 'go test *' --unless '* -tags dep*' --stops 'go test ./...' --allows 'go test -tags dep ./...'",
    ['go test -tags other .', 'go test -tags dep . && go test .'],
    ['go test -run A -tags=dep,b .', 'go vet .'],
  ],
  [
    "--forbid-command 'git commit *' --unless '* -s' --unless '* --signoff' --stops 'git commit' --allows 'git commit -s'",
    ['git commit -am a'],
    ['git commit -sm a', 'git commit -m a --signoff'],
  ],
  [
    "--forbid-command 'pytest *' --unless 'uv run *' --stops pytest --allows 'uv run pytest'",
    ['python -m pytest', 'poetry run pytest'],
    ['uv run python -m pytest -q'],
  ],
  [
    "--forbid-command 'gh pr create --base main' --stops 'gh pr create --base main' --allows 'gh pr create'",
    ['gh pr create --title a --base=main'],
    ['gh pr create --title main --base v2'],
  ],
  ["--forbid-command 'sudo rm *' --stops 'sudo rm a' --allows 'rm a'", ['nice sudo rm a'], ['sudo ls']],
  [
    "--forbid-path '*.js' --on create --stops 'a.js: x' --allows 'a.ts: x'",
    [write('src/new.js'), 'touch b.js'],
    [edit('src/app.js'), write('src/app.js'), 'git mv src/app.js src/app.ts'],
  ],
  ["--forbid-path lib/ --on delete --stops 'rm -r lib' --allows 'lib/a: x'", ['rm lib/util.js'], [edit('lib/util.js')]],
  [
    "--forbid-path keys/ --on read --stops 'cat keys/a' --allows 'ls keys'",
    [use('Read', { file_path: 'keys/a' })],
    ['ls'],
  ],
  [
    "--forbid-path db/ --unless 'dbgen *' --unless '*.md' --stops db/1.sql --allows 'dbgen diff > db/2.sql'",
    [write('db/2.sql'), 'echo a > db/2.sql'],
    ['npx dbgen diff > db/3.sql', write('db/README.md')],
  ],
  [
    "--forbid-text 'unwrap\\(' --unless '// checked' --unless 'tests/**' --stops 'a.rs: a.unwrap()' --allows 'a.rs: a?'",
    [write('a.rs', 'a.unwrap() // checked\nb.unwrap()')],
    [write('a.rs', 'a.unwrap() // checked'), write('tests/a.rs', 'a.unwrap()')],
  ],
  [
    "--require-text SPDX --in '*.js' --stops 'a.js: x' --allows 'a.js: // SPDX'",
    [write('new.js')],
    [write('src/app.js'), edit('src/app.js'), write('new.md')],
  ],
  [
    "--require-message '(?m)^Tested:' --on pr --stops 'Fix it' --allows 'gh pr create -t A -b \"Tested: yes\"'",
    ['gh pr create -t A -b B', use('mcp__github__create_pull_request', { title: 'A', body: 'B' })],
    ['git commit -m a', 'gh pr create --fill', 'gh pr edit 7 --title B'],
  ],
  [
    "--require-message '^fix: ' --unless '^Merge' --stops 'git commit -m a' --allows 'fix: a'",
    ['git commit -m b'],
    ['git commit -m "Merge a"', 'gh pr create -t A -b B'],
  ],
])('%s', (line, stopped, passed) => {
  it('stops what breaks it, and nothing else', async () => {
    putInForce(line)
    for (const call of stopped) expect([call, await actionOn(call)]).toEqual([call, 'deny'])
    for (const call of passed) expect([call, await actionOn(call)]).toEqual([call, undefined])
  })
})

it.each([
  ["--forbid-command 'npm *'", 'at least one --stops and one --allows'],
  ["--forbid-command 'npm install *' --stops 'npm ci' --allows ls", '--stops `npm ci` is not stopped'],
  ["--forbid-command 'mill *' --stops 'mill test' --allows 'mill dev test'", '--allows `mill dev test` is stopped'],
  ["--forbid-command 'npx prisma db *' --stops 'npx prisma db push' --allows ls", 'but not `prisma db push`'],
  ["--forbid-path db/ --stops 'db/a: x' --allows 'gen > db/b'", 'add --unless'],
  ["--before 'git push' --require 'make a' --stops 'git push' --allows 'git push'", 'Show the step too'],
  ["--before-finish --require 'make a' --in '*.go' --stops 'a.py: x' --allows 'make a'", 'is not stopped'],
  ["--before-finish --require 'make a' --stops 'a.py: x' --allows 'make b'", '--allows `make b` is stopped'],
  ["--no-check --stops 'npm ci'", 'has no check'],
  ['--ask', '--ask needs a check'],
  ["--require 'make a'", '--require needs --before-finish'],
  ["--forbid-command 'a *' --on pr", '--on takes'],
  ["--forbid-message a --unless '('", 'no regular expression'],
  ["--forbid-command 'a *' --unless '*'", 'lets everything through'],
  ["--ask --forbid-command 'a *' --persistence HIGH", 'cannot also be HIGH'],
  ['--from NONE.md:3', 'there is no such file'],
  ["--stops 'a", 'A quote is not closed'],
])('%s is refused', (line, reason) => expect(read(line).faults).toEqual([expect.stringContaining(reason)]))

it("takes each rule of the help's examples", () => {
  const lines = CHECK_HELP.split('\n').filter((line) => /^ {2}'/.test(line))
  const { rules, faults } = readBatch(lines.map((line) => `add ${line}`).join('\n'), shop.root, DISK)
  expect([rules.length, faults]).toEqual([4, []])
})

it('tries an example that looks like a secret, and does not keep it', () => {
  const stops = `a.js: ${['ghp', 'R7kQ2mZp9XwB4nLc8VtY1sHd6JfG3aUe5oNi'].join('_')}`
  const rule = putInForce(`--forbid-text 'ghp_\\w+' --stops '${stops}' --allows 'a.js: x'`)
  expect(rule.examples).toEqual({ stops: [], allows: ['a.js: x'] })
})

it('--ask asks each time, and marks the question as one for consent', async () => {
  putInForce("--ask --forbid-command 'vercel deploy --prod' --stops 'vercel deploy --prod' --allows 'vercel ls'")
  for (const _ of [1, 2])
    expect((await shop.report('vercel deploy --prod')).verdicts).toMatchObject([{ action: 'ask', consent: true }])
  expect(await shop.reason('vercel deploy --prod', { asking: 'impossible' })).toContain('cannot be asked from here')
})

it('--in alone says the rule when such a file is first touched', async () => {
  putInForce("--in 'db/*.sql' --stops db/a.sql --allows db/a.md")
  const calls = [edit('src/app.js'), use('Read', { file_path: 'db/a.sql' }), edit('db/a.sql')]
  const actions = []
  for (const call of calls) actions.push(await actionOn(call))
  expect(actions).toEqual([undefined, 'note', undefined])
})

it('--before with --in waits only for changes to those files', async () => {
  putInForce("--before 'git push' --require 'make a' --in 'lib/**' --stops 'git push' --allows 'make a && git push'")
  const actions = []
  for (const call of [edit('src/app.js'), edit('lib/util.js'), 'make a', edit('src/app.js')]) {
    shop.ran(call)
    actions.push(await actionOn('git push'))
  }
  expect(actions).toEqual([undefined, 'deny', undefined, undefined])
})

it('a required step may be one that only looks', async () => {
  putInForce("--before 'gh pr create' --require 'gh pr list *' --stops 'gh pr create' --allows 'gh pr list'")
  const actions = []
  for (const call of [edit('src/app.js'), 'gh pr list --search cart', edit('src/app.js')]) {
    shop.ran(call)
    actions.push(await actionOn('gh pr create'))
  }
  expect(actions).toEqual(['deny', undefined, 'deny'])
})

describe('--before-finish', () => {
  const END = 'end'
  const js = edit('src/app.js')
  it.each([
    ['a change', [js], true],
    ['a change by a command', ['sed -i s/a/b/ src/app.js'], true],
    ['a change after the run', [js, 'make lint', js], true],
    ['a run that failed', [js, ['make lint', 'FAILURE']], true],
    ['a run after the change', [js, 'cd src && make lint'], false],
    ['a later change to another file', [js, 'make lint', edit('README.md')], false],
    ['a change to source in a folder named like output', [edit('common/cache/lru.js')], true],
    ['a scratch file', [edit('tmp/try.js')], false],
    ['no change', ['ls'], false],
    ['a change in the turn before', [js, END, 'ls'], false],
    ['a change in each turn', [js, END, js], true],
  ])('after %s', (_, steps, isSentBack) => {
    putInForce("--before-finish --require 'make lint' --in '*.js' --stops 'a.js: x' --allows 'make lint'")
    let session = NEW_SESSION
    const { paths, env, root } = shop
    const judge = () =>
      judgeFinish(shop.place(use('Stop', {})), {
        ...viewsOf({ paths }),
        env,
        session,
        loaded: loadSettings(paths, root),
      })
    for (const [call, outcome] of steps.map((step) => [step].flat()))
      session =
        call === END
          ? reduce(session, { type: 'said', said: { marks: judge().marks } })
          : reduce(session, { type: 'finished', call: shop.ran(call, outcome), amended: false, checks: [] })
    expect(judge().verdicts.map(({ reason }) => reason)).toEqual(
      isSentBack ? [expect.stringContaining('Run `make lint`')] : [],
    )
  })
})

describe('a rule from a file', () => {
  const LINES = '# Shop\n\n- Add packages with pnpm,\n  never npm.\n- Be brief.\n'
  const NPM = "--forbid-command 'npm *' --stops 'npm ci' --allows 'pnpm i'"

  it.each([
    ['moved and wrapped anew', '\uFEFFIntro\r\n\r\n* Add packages with **pnpm**, never npm.\r\n', 'deny'],
    ['given an exception', LINES.replace('npm.', 'npm. CI may.'), undefined],
    ['removed', '# Shop\n', undefined],
    ['in a file that is too large to read', 'a'.repeat(1_100_000), 'deny'],
  ])('whose lines are %s', async (_, text, action) => {
    shop.write('CLAUDE.md', LINES)
    putInForce(`--from CLAUDE.md:3 ${NPM}`)
    shop.write('CLAUDE.md', text)
    expect(await actionOn('npm ci')).toBe(action)
  })

  const change = (old_string, new_string) => use('Edit', { file_path: 'CLAUDE.md', old_string, new_string })
  it.each([
    [change('never npm', 'or npm'), 'ask'],
    [change('  never npm.\n', ''), 'ask'],
    [write('CLAUDE.md', '# Shop'), 'ask'],
    ['sed -i 3d CLAUDE.md', 'ask'],
    ['git rm CLAUDE.md', 'ask'],
    [change('Be brief', 'Be kind'), undefined],
    [change('- Be brief.\n', ''), undefined],
    [write('CLAUDE.md', `${LINES}- More.\n`), undefined],
    ['echo "- More." >> CLAUDE.md', undefined],
    ['cat CLAUDE.md > notes.md', undefined],
  ])("is not ended by an agent's %j unasked", async (call, action) => {
    shop.write('CLAUDE.md', LINES)
    putInForce(`--from CLAUDE.md:3-4 ${NPM}`)
    expect(await actionOn(call)).toBe(action)
  })

  it('is not ended unasked through the target of a link', async () => {
    shop.write('AGENTS.md', LINES)
    symlinkSync('AGENTS.md', join(shop.root, 'GEMINI.md'))
    putInForce(`--from GEMINI.md:3 ${NPM}\r\n`)
    expect(await actionOn(write('AGENTS.md', '# Shop'))).toBe('ask')
  })

  it.each([
    ['npm ci', undefined],
    ['cd web && npm ci', undefined],
    ['cd lib && npm ci', 'deny'],
    ['npm --prefix lib ci', 'deny'],
    [write('lib/gen/a.js'), 'deny'],
    [write('gen/a.js'), undefined],
  ])('that is nested holds in its folder: %j', async (call, action) => {
    shop.write('lib/AGENTS.md', LINES)
    putInForce(`--from lib/AGENTS.md:3 ${NPM} --forbid-path 'gen/*.js' --stops 'gen/a.js: x'`)
    expect(await actionOn(call)).toBe(action)
  })
})

it('the question says that a protection ends where a rule replaces a checked one', async () => {
  putInForce("--forbid-command 'npm *' --stops 'npm ci' --allows 'pnpm i'")
  expect(await shop.reason("advisor rules add 'The rule' --no-check")).toMatch(/this protection ends: It denies .*npm/)
})

it.each([1, 7, 90])(
  'the question about %i rules fits a dialog of ten lines, and names all their ids',
  async (count) => {
    const line = (n) =>
      `add 'No tool ${n}' --forbid-command 'tool${n} *' --forbid-path 'a${n}/' --stops tool${n} --allows ls`
    const { rules } = readBatch(Array.from({ length: count }, (_, n) => line(n)).join('\n'), shop.root, DISK)
    const ids = rules.map(({ id }) => id)
    const { verdicts } = await shop.report(`advisor rules accept ${ids.join(' ')}`, { rules })
    expect(verdicts).toMatchObject([{ action: 'ask', confirms: ids }])
    expect(verdicts[0].reason.split('\n').length).toBeLessThan(10)
  },
)
