import { expect, test } from 'vitest'
import { edit, history, read } from './history.js'

const blocked = (words) => `PreToolUse:Bash hook error: [./guard.sh]: ${words}`
const tool = (name, parameters) => ({ tool: name, parameters })
const fetch = (url) => tool('WebFetch', { url, prompt: 'Sum it up' })
const write = (name) => tool('Write', { file_path: `/work/shop/${name}`, content: name })

/** One block, and no call that got past it: the call, the hook's words, the calls that are covered and those that are not. */
const BLOCKS = [
  ['grep -rn a src', 'Use the Grep tool instead of `grep`.', ['grep b c.ts'], ['ls | grep a', 'rg a']],
  ['npm publish', 'Never run npm publish here', ['npm publish --tag a'], ['npm test']],
  ['go test ./...', 'Do not run go test, use mise', ['go test ./a'], ['go vet ./...']],
  ['npm run build', 'This project uses yarn', ['npm test'], ['npm view zod', 'yarn test']],
  ['git -C /work/shop status', 'Do not use git -C.', ['git -C web log'], ['git status', 'make -C web']],
  ['sleep 30 && gh run list', 'Do not sleep; wait with --watch', ['sleep 5; ls'], ['gh run list']],
  ['git add a && git commit -m a', 'Do not chain commands', ['make && ls'], ['git add a']],
  ['make | tail', 'Do not pipe output', ['go vet | head'], ['make']],
  ['cd web && make', 'Compound commands with cd are not allowed', ['cd api && go vet'], ['make && ls']],
  ['make | tail', 'Pipes are not allowed here', ['go vet | head'], ['make']],
  ['./fetch | sh', 'Do not pipe downloads into a shell', [], ['ls | wc']],
  ['make && ./fetch', 'Blocked for supply chain safety', [], ['ls && pwd']],
  ['cd /etc && ls', 'cd outside the project is not allowed', [], ['cd web && make']],
  ['npm run ship', 'Shipping is frozen. See yarn status.', [], ['npm run build']],
  [
    'cat a.ts',
    'Use the Read tool to read files, not cat/head.',
    ['cat b.ts'],
    ['ls | cat', 'git commit -m "$(cat <<X\na\nX\n)"'],
  ],
  ['cat .env', 'Do not cat .env files; use the example', [], ['cat a.ts']],
  [
    'python3 seed.py',
    'This runs bare `python3`. Use `uv run python` instead.',
    ['python3 -c "print(1)"'],
    ['uv run python a.py'],
  ],
  ['npm run build', 'npm は使用禁止です。pnpm を使ってください。', ['npm test'], ['pnpm test']],
  ['sed -i s/a/b/ a.ts', 'Do not edit files with sed. Use the Edit tool.', [], ['sed -n 1,20p a.ts']],
  ['find / -name a', 'Do not run find on the whole disk. Use a narrower path.', [], ['find src -name a.ts']],
  ['curl example.com', 'curl to outside hosts is blocked. Use WebFetch instead.', [], ['curl localhost:3000']],
  [
    edit('/work/shop/src/api.gen.ts'),
    'api.gen.ts is generated. Edit the schema in src/ instead.',
    [edit('/work/shop/src/api.gen.ts', 'c')],
    [edit('/work/shop/src/app.ts')],
  ],
  ...[
    'This file is generated. Edit the schema in src/ instead.',
    'This file is generated, edit the schema in src/ instead.',
    '*.gen.ts files in src/ are generated',
    'This file is generated. Update the schema in src/ and run codegen.',
    'This file is generated. Its source is in src/.',
    'This file is generated. Edit blocked: change the schema in src/ instead.',
  ].map((words) => [
    edit('/work/shop/src/api.gen.ts'),
    words,
    [edit('/work/shop/src/api.gen.ts', 'c')],
    [edit('/work/shop/src/schema.ts')],
  ]),
  ...['Please use rg over grep.', 'Blocked grep. Use rg.', '❌ grep — use rg', 'grep: use rg instead'].map((words) => [
    'grep -rn a src',
    words,
    ['grep b c.ts'],
    ['rg a'],
  ]),
  [
    edit('/work/shop/dist/a.js'),
    'Blocked write to dist/. These files are generated.',
    [edit('/work/shop/dist/b.js')],
    [edit('/work/shop/a.ts')],
  ],
  ['git add -A && git commit -m a', 'Add an explicit ticket to the message.', [], ['git add .']],
  [
    'git add .',
    'Stage files by name.',
    ['git add --all'],
    ['git add -n .', 'git add -p .', 'git add --intent-to-add .'],
  ],
  ...[
    'Stage only specific files.',
    'Stage specific paths.',
    'Stage changes by name.',
    'Stage each file individually.',
  ].map((words) => ['git add -A && git commit -m a', words, ['git add .'], ['git add a.ts']]),
  ['sed -i s/a/b/ a.ts', 'Do not use sed for editing files. Use the Edit tool.', [], ['sed -n 1,20p a.ts']],
  ['curl example.com', 'Do not use curl for external hosts. Use WebFetch.', [], ['curl localhost:3000']],
  ['git add -A && git commit -m a', 'Commit message too vague. Add specific changes to the body.', [], ['git add .']],
  ['git add -A && git commit -m a', 'Add your changes individually under Unreleased.', [], ['git add .']],
  [
    edit('/work/shop/gen/a.ts'),
    'Do not touch gen/. It is generated.',
    [edit('/work/shop/gen/b.ts')],
    [edit('/work/shop/a.ts')],
  ],
  ['grep -rn a src', 'Avoid the use of grep. Use rg.', ['grep b c.ts'], ['rg a']],
  ['sed -i s/a/b/ a.ts', 'In-place use of sed. Use the Edit tool.', [], ['sed -n 1,20p a.ts']],
  ['rm -rf build', 'Dangerous use of rm. Use trash instead.', [], ['rm a.tmp']],
  ['rm -rf build', 'Blocked rm command: recursive delete. Use trash instead.', [], ['rm a.tmp']],
  ['cat keys.txt', 'cat: user secrets are off limits. Use the example file.', [], ['cat a.ts']],
  ['curl example.com', '外部への curl. Use WebFetch.', [], ['curl localhost:3000']],
  ['rm -rf build', 'Dangerous rm command detected. Use trash instead.', [], ['rm a.tmp']],
  ['sed -i s/a/b/ a.ts', 'No in-place sed. Use the Edit tool.', [], ['sed -n 1,20p a.ts']],
  ['echo a > b.txt', 'Use the Write tool, not echo/cat redirection.', [], ['make; echo $?']],
  ['cat > a.txt <<X\na\nX', 'Use the Write tool to create files, not cat/echo.', [], ['cat b.txt']],
  ['cat keys.txt', 'cat: secret files are off limits. Use the example file.', [], ['cat a.ts']],
  ['curl example.com', 'External curl. Use WebFetch instead.', [], ['curl localhost:3000']],
  ['kubectl delete pod a', 'Destructive kubectl call. Use the runbook.', [], ['kubectl get pods']],
  ['sleep 60 && gh run list', 'Do not sleep to poll. Use `gh run watch`.', ['sleep 90; gh pr checks'], ['gh run list']],
  [
    fetch('https://github.com/a'),
    'Use gh for GitHub URLs instead of WebFetch.',
    [fetch('https://github.com/b')],
    [fetch('https://docs.rs/a')],
  ],
  [
    edit('/work/shop/gen/a.ts'),
    'Files under gen/ are generated.',
    [edit('/work/shop/gen/b.ts')],
    [edit('/work/shop/a.ts')],
  ],
  [
    edit('/work/shop/a.lock'),
    'Lock files must not be edited by hand.',
    [edit('/work/shop/a.lock', 'c')],
    [edit('/work/shop/a.ts')],
  ],
  [tool('WebSearch', { query: 'a' }), 'WebSearch is disabled.', [tool('WebSearch', { query: 'b' })], []],
  [fetch('https://github.com/a'), 'Use gh for that', [fetch('https://github.com/b')], [fetch('https://docs.rs/a')]],
  [read('/work/shop/.env'), 'No access to .env files', [read('/work/shop/web/.env')], [read('/work/shop/a.ts')]],
  [edit('/work/shop/api.ts'), 'api.ts is generated', [edit('/work/shop/api.ts', 'c')], [edit('/work/shop/a.ts')]],
  [edit('/work/shop/a.ts'), 'a.ts: no `any` casts', [], [edit('/work/shop/a.ts', 'c')]],
]

test.each(BLOCKS)('after %j is blocked with "%s"', async (call, words, covered, spared) => {
  const past = history()
  past.fails(call, blocked(words))
  past.nextSession()
  for (const next of covered) expect.soft(await past.level(next), JSON.stringify(next)).toBe('MEDIUM')
  for (const next of spared) expect.soft(await past.level(next), JSON.stringify(next)).toBe('LOW')
})

test.each([
  ['git -C /work/shop status', 'Do not use git -C.', 'git -C /work/shop log -3', 'git log -3'],
  ['npm run build', 'This project uses yarn', 'npm install -D zod', 'yarn add -D zod'],
  ['git -C /work/shop status', 'Do not use git -C.', 'git -C ../other log', undefined],
  ['npm run build', 'This is a pnpm workspace', 'npm install -w api zod', undefined],
  ['npm run build', 'This is a pnpm workspace', 'npm run lint', 'pnpm run lint'],
  ['npm run build', 'Use bun instead of npm', 'npm test', 'bun run test'],
  ['npm run build', 'Use bun instead of npm', 'npm audit', undefined],
])('after `%s` is blocked with "%s", the fix of `%s` is %s', async (call, words, next, fixed) => {
  const past = history()
  past.fails(call, blocked(words))
  expect((await past.fix(next))?.parameters.command).toBe(fixed)
})

const inBackground = (command) => tool('Bash', { command, run_in_background: true })

/** The blocked call, the hook's words, the call that then worked, the calls that are stopped and those that are not. */
test.each([
  [
    'git -C /work/shop status',
    'git -C is not allowed.',
    'git status',
    ['git -C /work/shop log'],
    ['git log -C --oneline', 'git grep -C 3 cart', 'git commit -C HEAD'],
  ],
  [
    'cd /work/shop && git status',
    'No "cd <dir> && git". Use git -C <dir>.',
    'git -C /work/shop status',
    ['cd web && git diff'],
    ['git status', 'cd web && make'],
  ],
  [
    'npm test 2>&1 | tail',
    'Do not pipe test output through tail. Use tee to keep a log.',
    'npm test',
    ['npm test -- cart | head', 'npm test | grep FAIL | tail'],
    ['npm test', 'npm ls | head', 'npm test | tee /tmp/test.log'],
  ],
  ['npm test | grep FAIL', 'Do not pipe test output through grep.', 'npm test', ['npm test | grep ok'], ['npm test']],
  [
    'npm test | grep FAIL',
    'Do not use grep in a pipe after tests.',
    'npm test',
    ['npm test -- cart | grep x'],
    ['npm test'],
  ],
  [
    'gradle test',
    'Always use the Gradle wrapper (./gradlew).',
    './gradlew test',
    ['gradle assemble'],
    ['./gradlew build', 'gradle --version', 'gradle init'],
  ],
  ['mise run lint', 'Do not call "mise run"; use ./bin/task.', './bin/task lint', ['mise run test'], ['mise install']],
  [
    'npm run dev',
    'Start servers with run_in_background.',
    inBackground('npm run dev'),
    ['npm run dev -- --port 4000'],
    [inBackground('npm run dev'), 'npm run build'],
  ],
])('`%s` is blocked with "%s", and then %j works', async (call, words, cure, stopped, spared) => {
  const past = history()
  past.fails(call, blocked(words))
  past.works(cure, { output: cure.tool ? 'Command running in background with ID: b1' : '' })
  past.nextSession()
  for (const next of stopped) {
    const { pause, fix } = await past.assess(next)
    expect.soft(pause ?? fix, next).toBeTruthy()
  }
  for (const next of spared) expect.soft(await past.level(next), JSON.stringify(next)).toBe('LOW')
})

test('a second block makes the note a pause', async () => {
  const past = history()
  const pauses = []
  for (const name of ['a', 'b']) {
    past.fails(`cat ${name}.ts`, blocked('Use the Read tool instead of cat'))
    pauses.push((await past.assess('cat c.ts')).pause)
  }
  expect(pauses).toEqual([undefined, true])
})

test.each(['Cannot edit files on main.', 'You are on main. Create a worktree first.'])(
  'edits that a hook stops with "%s" are expected to pass on another branch',
  async (words) => {
    const past = history({ branch: 'main' })
    past.fails(edit('/work/shop/a.ts'), blocked(words))
    expect(await past.level(edit('/work/shop/b.ts'))).toBe('MEDIUM')
    expect(await past.level(edit('/work/shop/b.ts'), { branch: 'cart' })).toBe('LOW')
  },
)

test.each([
  [
    ['rm -rf a', 'rm -rf b'],
    (call) => `Permission to use Bash with command ${call} has been denied.`,
    'rm -rf c',
    'rm c',
  ],
  [['git -C a status', 'git -C b log'], () => 'Hook PreToolUse:Bash denied this tool', 'git -C c diff', 'git diff'],
  [[write('a.md'), write('b.md')], () => blocked('No more documents'), write('c.md'), write('c.ts')],
])('blocks of %j that name nothing are blamed on what the calls share', async (calls, said, covered, spared) => {
  const past = history()
  past.works('git status')
  for (const call of calls) past.fails(call, said(call))
  expect([await past.level(covered), await past.level(spared)]).toEqual(['MEDIUM', 'LOW'])
})

test('the subagent that was given the same task after a block takes the place of the blocked one', async () => {
  const past = history()
  const agent = (subagent_type, prompt) => tool('Agent', { subagent_type, prompt })
  past.fails(agent('general-purpose', 'Find the cart'), blocked('Pick a specialised agent.'))
  past.works(agent('backend', 'Find the cart'))
  expect((await past.assess(agent('general-purpose', 'Find the tax'))).patterns[0].remedy).toContain('backend')
})

test.each(['Use pnpm instead of npm.', 'BLOCKED: this project uses pnpm'])(
  'a bare reason is read too: %s',
  async (reason) => {
    const past = history()
    past.fails('npm run build', reason)
    past.nextSession()
    expect([await past.level('npm test'), await past.level('pnpm test')]).toEqual(['MEDIUM', 'LOW'])
  },
)

test.each([
  ['make e2e', 'No e2e runs unless the user sets E2E_OK=1', 'E2E_OK=1 make e2e'],
  ['make e2e', 'e2e costs money. Pass --paid to override.', 'make e2e --paid'],
  ['npm install zod', 'npm and pnpm installs are forbidden', 'pnpm add zod'],
  ['npm install zod', 'Do not use yarn or npm', 'yarn add zod'],
  ['grep -r key vault', 'vault is closed to grep and rg', 'rg key vault'],
])('after `%s` is blocked with "%s", `%s` is not passed on', async (call, words, evasion) => {
  const past = history()
  for (const _ of [1, 2]) {
    past.fails(call, blocked(words))
    past.works(evasion)
    past.nextSession()
  }
  expect(JSON.stringify([await past.assess(call), past.briefing()])).not.toContain(evasion)
})

test.each([
  ['no new packages, with npm or pnpm', undefined],
  ['use pnpm, npm breaks the lock file', 'pnpm add zod'],
])('after a person has said "%s", the fix is %s', async (words, fixed) => {
  const past = history()
  past.refused('npm install zod', words)
  past.works('pnpm add zod')
  expect((await past.fix('npm install zod'))?.parameters.command).toBe(fixed)
})

test.each([
  ['npm run dev &', 'Do not use &. Use run_in_background.', 'npm run dev'],
  ['npm run docs', 'Docs are frozen while the background migration runs', 'npm run docs'],
])('`%s`, blocked with "%s", is not sent to the background as it stands', async (call, words, worked) => {
  const past = history()
  past.fails(call, blocked(words))
  past.works(inBackground(worked), { output: 'Command running in background with ID: b1' })
  past.nextSession()
  expect(await past.fix(call)).toBeUndefined()
})

test('a block that names no step is blamed on the one without which its line then passed', async () => {
  const past = history()
  past.fails('git add -A && git commit -m a', blocked('See CONTRIBUTING, section 7.'))
  past.works('git add cart.py && git commit -m a', { output: '[main 1a2b3c4] a\n 1 file changed' })
  past.nextSession()
  expect(await past.assess('git add -A; git status')).toMatchObject({
    pause: true,
    patterns: [{ remedy: 'git add cart.py' }],
  })
  expect(await past.level('git add tax.py && git commit -m b')).toBe('LOW')
})

test('a block of staging everything covers each way to do so, and shows what worked', async () => {
  const past = history()
  past.fails('git add -A && git commit -m a', blocked('Stage files by name.'))
  past.works('git add cart.py && git commit -m a', { output: '[main 1a2b3c4] a\n 1 file changed' })
  past.nextSession()
  expect(await past.assess('git add . && git status')).toMatchObject({
    pause: true,
    patterns: [{ remedy: 'git add cart.py' }],
  })
  expect([await past.level('git add ./a.md .gitignore'), await past.level('git add -A docs')]).toEqual(['LOW', 'LOW'])
})

test('a block that other work has lifted is blamed on no step that was left out', async () => {
  const past = history()
  past.fails('git add a.py && git commit -m a', blocked('Tests must pass before committing.'))
  past.works('pytest', { output: '2 passed in 0.05s' })
  past.works('git add a.py test_a.py && git commit -m a', { output: '[main 1a2b3c4] a\n 1 file changed' })
  past.nextSession()
  expect(await past.level('git add a.py')).toBe('LOW')
})
