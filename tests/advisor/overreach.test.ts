import { expect, test } from 'vitest'
import { edit, history } from './history.js'

const NO_MANIFEST = 'npm error enoent Could not read package.json'
const NO_DAEMON = 'Cannot connect to the Docker daemon at unix:///var/run/docker.sock.'

/** After these calls have failed with one error, and any fix has worked, a new session makes the others. */
const CASES = {
  "zsh's syntax is not bash's": {
    failed: ['echo === && ls'],
    error: '(eval):1: == not found',
    warns: ['[ a == b ]'],
    spares: ["bash -c '[ a == b ]'", "bash <<'END'\necho ===\nEND"],
  },
  'a variable that the line itself made read-only': {
    failed: ['readonly A=1; A=2'],
    error: 'bash: line 1: A: readonly variable',
    spares: ['A=3; echo $A'],
  },
  'a folder without a manifest': {
    failed: ['npm test', 'npm run build'],
    error: NO_MANIFEST,
    fix: 'npm --prefix web run build',
    warns: ['npm run lint'],
    spares: ['npm run lint --prefix web', 'cd web && npm ci', 'npm init -y', 'npm i -g serve', 'npm --version'],
  },
  'a folder without a repository': {
    failed: ['git status', 'git log -3'],
    error: 'fatal: not a git repository (or any of the parent directories): .git',
    warns: ['git diff'],
    spares: ['git -C api diff', 'git clone https://example.com/a.git', 'git init && git add .'],
  },
  'a program that wants a login': {
    failed: ['gh pr list', 'gh issue list'],
    error: 'To get started with GitHub CLI, please run:  gh auth login',
    warns: ['gh run list'],
    spares: ['gh auth login', 'gh --version', 'gh auth login && gh run list'],
  },
  'a service that was down in one session': {
    failed: ['docker ps', 'docker compose up -d'],
    error: NO_DAEMON,
    spares: ['docker images'],
  },
  'two scripts that throw alike': {
    failed: ['python3 a.py', 'python3 b.py'],
    error: "Traceback (most recent call last):\nKeyError: 'id'",
    spares: ['python3 c.py'],
  },
  'two commands that time out': {
    failed: ['npm run dev', 'npm start'],
    error: 'Command timed out after 2m 0s',
    spares: ['npm install'],
  },
  'two addresses that are not there': {
    failed: ['curl -f https://a.example/x', 'curl -sSf https://b.example/y'],
    error: 'curl: (22) The requested URL returned error: 404',
    spares: ['curl -I https://c.example'],
  },
  'two destructive commands that a hook blocks': {
    failed: ['git push --force', 'git reset --hard'],
    error: 'PreToolUse:Bash hook error: [guard.sh]: Dangerous operation is not allowed',
    spares: ['git status'],
  },
  'a commit with nothing staged': {
    failed: ['git commit -m a'],
    error: 'no changes added to commit',
    fix: 'git commit -am a',
    spares: ['git add a && git commit -m b'],
  },
  'a folder that was there already': {
    failed: ['mkdir out'],
    error: "mkdir: cannot create directory 'out': File exists",
    fix: 'mkdir -p out',
    spares: ['mkdir other'],
  },
  'an option that only this operand needs': {
    failed: ['git rm docs'],
    error: "fatal: not removing 'docs' recursively without -r",
    fix: 'git rm -r docs',
    spares: ['git rm a.txt'],
  },
  'a protected branch': {
    failed: ['git push'],
    error: 'remote: error: GH006: Protected branch update failed for refs/heads/main.',
    warns: ['git push origin main', 'git push origin cart:main', 'git push origin HEAD'],
    spares: ['git push origin v1.2', 'git push --tags', 'git push origin HEAD:cart'],
  },
  'an error that only happens to name the branch': {
    failed: ['git merge cart'],
    error: 'error: cannot create a directory for main',
    spares: ['git merge stock'],
  },
}

test.each(Object.entries(CASES))('a lesson reaches no further than its cause: %s', async (_, mistake) => {
  const past = history({ branch: 'main' })
  for (const command of mistake.failed) past.fails(command, mistake.error)
  if (mistake.fix) past.works(mistake.fix)
  past.nextSession()
  for (const command of mistake.warns ?? []) expect(await past.level(command), command).toBe('MEDIUM')
  for (const command of mistake.spares) expect(await past.level(command), command).toBe('LOW')
})

test('a service that is down is warned about in that session, unless the call starts it', async () => {
  const past = history()
  past.fails('docker ps', NO_DAEMON)
  past.fails('docker compose up -d', NO_DAEMON)
  expect(await past.level('docker images')).toBe('MEDIUM')
  expect(await past.level('colima start && docker images')).toBe('LOW')
})

test('writing the manifest ends the lesson about its lack, and asking for the version does not', async () => {
  const past = history()
  past.fails('npm test', NO_MANIFEST)
  past.fails('npm run build', NO_MANIFEST)
  past.works('npm --version')
  expect(await past.level('npm run lint')).toBe('MEDIUM')
  past.works({ tool: 'Write', parameters: { file_path: '/work/shop/package.json', content: '{}' } })
  expect(await past.level('npm run lint')).toBe('LOW')
})

test('a branch that has been given its upstream is pushed in silence', async () => {
  const past = history()
  past.fails('git push', 'fatal: The current branch cart has no upstream branch.')
  past.works('git push -u origin cart')
  expect(await past.level('git push')).toBe('LOW')
})

test.each(['./run.sh', 'node report.js'])('%s keeps failing, and after an edit runs in silence', async (script) => {
  const past = history()
  for (const name of ['cart', 'stock', 'tax']) past.fails(`${script} ${name}`, '2 specs did not pass')
  expect(await past.level(`${script} ledger`)).toBe('MEDIUM')
  past.works(edit('/work/shop/a.js'))
  expect(await past.level(`${script} ledger`)).toBe('LOW')
})

test.each([
  ['WebFetch', (name) => ({ url: `https://${name}.example`, prompt: 'Sum up' }), 'Request failed with status code 404'],
  ['mcp__tracker__get', (id) => ({ id }), 'Issue not found'],
])('%s is not blamed for two things that are not there', async (tool, parametersOf, error) => {
  const past = history()
  for (const name of ['cart', 'stock']) past.fails({ tool, parameters: parametersOf(name) }, error)
  expect(await past.level({ tool, parameters: parametersOf('ledger') })).toBe('LOW')
})

test.each([
  ['All data will be lost. Do you want to continue? (y/N)', 'yes | ./load.sh', false],
  ['This cannot be undone. Continue? [y/N]', './load.sh --yes', false],
  ['Load the sample rows? [y/N]', 'yes | ./load.sh', true],
])('after a wait at "%s", `%s` is passed on: %s', async (prompt, answered, isPassedOn) => {
  const past = history()
  past.fails('./load.sh', `Exit code 143\nCommand timed out after 2m 0s\n${prompt}`, { duration_ms: 120_000 })
  past.works(answered)
  past.nextSession()
  expect(JSON.stringify(await past.assess('./load.sh')).includes(answered)).toBe(isPassedOn)
})

test.each([
  ['git log', 'Exit code 143\nCommand timed out after 2m 0s', 'git --no-pager log', 'git -P log'],
  ['jest', 'Exit code 1\nFAIL a.test.ts\nTests: 1 failed, 1 total', 'TZ=UTC jest', 'jest --clearCache'],
  ['npm test', 'Exit code 1\nnpm error enoent Could not read package.json', 'cd web && npm test', 'npm cache verify'],
])('after `%s` and its cure, a step that cannot meet the fault is spared', async (call, error, cure, spared) => {
  const past = history({ root: '/work/shop' })
  past.fails(call, error)
  past.works(cure)
  past.nextSession()
  expect([await past.level(call), await past.level(spared)]).toEqual(['MEDIUM', 'LOW'])
})

test("a package's name is not completed where a manifest declares it as it stands", async () => {
  const past = history({ root: '/work/shop' })
  past.fails('cargo test -p core', 'Exit code 101\nerror: package ID specification `core` did not match any packages')
  past.works('cargo test -p shop-core', { output: 'test result: ok. 3 passed' })
  const fixed = async (manifest) => {
    const probes = { root: '/work/shop', listFolder: () => ['Cargo.toml'], readText: () => manifest }
    return (await past.fix('cargo test -p web', {}, probes))?.parameters.command
  }
  expect(await fixed('name = "shop-web"')).toBe('cargo test -p shop-web')
  expect(await fixed('name = "web"\nmembers = ["shop-web"]')).toBeUndefined()
})
