import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, it, onTestFinished } from 'vitest'
import { loadSettings } from '../../settings/load.js'
import { FAKE_TOKEN, scratch, table, use } from './scratch.js'

const LEAK = `one\ntwo\nconst token = '${FAKE_TOKEN}'\n`

function fresh(settings = {}) {
  const shop = scratch()
  onTestFinished(shop.remove)
  shop.settings({ gates: { 'pre-commit': settings } })
  return shop
}

describe.each([
  [
    'staged',
    (shop) => [shop.write('src/app.js', LEAK), shop.git('add', '.')],
    {
      'deny secret':
        'git commit -m x\ngit commit --no-verify -m x\ngit -C lib commit --amend\nsh -c "git commit"\ngit commit -i lib',
      pass: 'git commit --dry-run\ngit commit -m x lib\ngit restore --staged src && git commit\ngit reset && git commit\necho git commit',
    },
  ],
  [
    'in a tracked file',
    (shop) => [shop.write('src/app.js', LEAK), shop.git('config', '--global', 'alias.ci', 'commit')],
    {
      'deny secret':
        'git commit -am x\ngit ci -am x\ngit commit -m x src/app.js\ngit add -u && git commit\ncd src && git add app.js && git commit',
      pass: 'git commit -m "-a"\ngit add lib && git commit\ngit commit -m x; git add .',
    },
  ],
  [
    'in a new file',
    (shop) => shop.write('src/new näme.js', LEAK),
    {
      'deny secret':
        'git add . && git commit\ngit add -A; git commit\ngit add src/*.js && git commit\ngit add $FILES && git commit',
      pass: 'git commit -am x\ngit add -u && git commit\ncd lib && git add . && git commit',
    },
  ],
  [
    'in an ignored file',
    (shop) => shop.write('.env', LEAK),
    { 'deny secret': 'git add -f .env && git commit', pass: 'git add . && git commit' },
  ],
  [
    'staged, but gone from the file',
    (shop) => [shop.write('src/app.js', LEAK), shop.git('add', '.'), shop.write('src/app.js', 'clean\n')],
    { 'deny secret': 'git commit', pass: 'git add . && git commit\ngit commit -a' },
  ],
  [
    'committed before, and now moved',
    (shop) => [shop.write('src/app.js', LEAK), shop.git('commit', '-qam', 'x'), shop.git('mv', 'src/app.js', 'b.js')],
    { pass: 'git commit' },
  ],
  [
    'in a folder that is no repository yet',
    (shop) => [shop.write('src/app.js', LEAK), rmSync(join(shop.root, '.git'), { recursive: true })],
    { 'deny secret': 'git init && git add . && git commit -m first', pass: 'git commit -m x' },
  ],
])('a secret %s', (_, prepare, answers) => {
  const shop = scratch()
  afterAll(shop.remove)
  prepare(shop)
  it.each(table(answers))('%j: %s', async (call, answer) => expect(await shop.answer(call)).toBe(answer))
})

describe('what counts as a secret', () => {
  const shop = scratch()
  afterAll(shop.remove)
  const random = ['q8Zr4Lm2', 'Xv7Bn1Kc', '9Tw5Hs3Y'].join('')
  it.each(
    table({
      'deny secret': `
        API_KEY=${random}
        const clientSecret = "${random}"
        DB_PASSWORD="${['Tr0ub', '4dor&3x'].join('')}"
        SECRET_KEY = "${['8f3k2j!x9q@z7v1', 'm5n0b4c6d#e2r8t'].join('')}"
        DB_PASSWORD = "${['Xk29f(', 'jqLm03z'].join('')}"
        password: '${['r7]Vq<', '2m{Lp'].join('')}'
        aws_secret_access_key = ${random}/pE6uJd0fGa+2Wi8
        url: postgres://shop:${random}@db.internal:5432/shop
        ${['-----BEGIN RSA', 'PRIVATE KEY-----'].join(' ')}⏎${random.repeat(3)}`,
      pass: `
        API_KEY=your-api-key-here
        PASSWORD=changeme
        password = "^(?=.*[a-z])(?=.*[A-Z]).{8,}$"
        password = "ENC(${random})"
        "password": "[parameters('sqlAdminPwd2')]"
        "password": "@Microsoft.KeyVault(VaultName=kv1;Name=Db)"
        "password": "((Db-Pwd-2))"
        "password": "<Db-Pwd-2>"
        password = decodeB64(raw2)
        password = "Use 8 or more (A to Z)"
        SECRET_KEY = "django-insecure-${random}!"
        password: \${{ secrets.DB_PASSWORD }}
        const token = process.env.GITHUB_TOKEN
        const password = form.get('password')
        const tokenType = "oauth2Bearer"
        url: postgres://postgres:postgres@localhost:5432/shop
        key = "${['AKIA', 'IOSFODNN7EXAMPLE'].join('')}"
        "integrity": "sha512-${random}${random}=="`,
    }),
  )('%j: %s', async (line, answer) => {
    shop.write('src/app.js', `${line}\n`)
    expect(await shop.answer('git commit -a')).toBe(answer)
  })
})

it('names the file and line but not the secret, and takes allow lists', async () => {
  const shop = fresh()
  shop.write('src/app.js', LEAK)
  const reason = await shop.reason('git commit -a')
  expect(reason).toContain('(github-token) at `src/app.js:3`')
  expect(reason).not.toContain(FAKE_TOKEN.slice(4, 12))
  for (const [entry, answer] of [
    [/fingerprint, (\w+)/.exec(reason)[1], 'pass'],
    ['src/', 'pass'],
    ['lib/', 'deny secret'],
  ]) {
    shop.settings({ gates: { 'pre-commit': { allow: [entry] } } })
    expect(await shop.answer('git commit -a')).toBe(answer)
  }
})

it('runs each linter on its files, given as arguments', async () => {
  const shop = fresh({
    linters: [
      { files: '*.js', command: 'printf "%s\\n" > linted' },
      { files: '*.py', command: 'false' },
    ],
  })
  shop.write('$(touch injected).js', 'x\n')
  shop.write('src/app.js', 'one\n')
  shop.write('notes.md', 'x\n')
  expect(await shop.answer('git add . && git commit', { place: 'check' })).toBe('pass')
  expect(existsSync(join(shop.root, 'linted'))).toBe(false)
  expect(await shop.answer('git add . && git commit')).toBe('pass')
  expect(readFileSync(join(shop.root, 'linted'), 'utf8')).toBe('src/app.js\n$(touch injected).js\n')
})

it.each([
  [
    { linters: [{ command: 'sh -c "grep -Hn token \\$0; exit 1"' }], rules: { secret: 'off' } },
    /src\/app\.js:3:const token = '«RED/,
    'deny lint',
  ],
  [
    { coverage: 'echo 61% of 80%; false', rules: { secret: 'off' } },
    /exit code 1\.\n {2}> 61% of 80%/,
    'deny coverage',
  ],
  [{ coverage: 'false', rules: { secret: 'off', coverage: 'off' } }, /^$/, 'pass'],
])('reports %j', async (settings, reason, answer) => {
  const shop = fresh(settings)
  shop.write('src/app.js', LEAK)
  expect(await shop.answer('git commit -a')).toBe(answer)
  expect(await shop.reason('git commit -a')).toMatch(reason)
})

it('cuts a command off before the hook runs out of time', async () => {
  const shop = fresh({ coverage: 'sleep 600' })
  shop.write('src/app.js', 'x\n')
  expect(await shop.reason('git commit -a', { deadline: Date.now() + 8000 })).toContain('timed out')
})

it("runs a project's linters on its own commits, from wherever they are made, and on no others", async () => {
  const shop = fresh()
  shop.write('.advisor/config.json', { gates: { 'pre-commit': { linters: [{ command: 'false' }] } } })
  shop.trust()
  shop.git('init', '-q', 'nested')
  shop.write('nested/a.js', 'x\n')
  shop.write('src/app.js', 'changed\n')
  expect(await shop.answer('cd nested && git add . && git commit -m x')).toBe('pass')
  const fromOutside = { ...use('Bash', { command: `git -C ${shop.root} commit -am x` }), cwd: shop.home }
  expect(await shop.answer(fromOutside, { loaded: loadSettings(shop.paths) })).toBe('deny lint')
})
