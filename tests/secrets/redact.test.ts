import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parseShell } from '../../commands/shell/parse.js'
import { KEY_PATTERNS, PLACE_PATTERNS, TOKEN_PATTERNS } from '../../secrets/patterns.js'
import { findSecrets, REDACTED, redact } from '../../secrets/redact.js'
import { keyBegin, keyLines, noise, PLACES, privateKey, SAMPLES, TEXT_PLACES } from './fake-secrets.js'

const shapeOf = (line) =>
  parseShell(line).commands.map(({ program, args, joiner, redirects }) => [
    program,
    args.map((arg) => arg.glob),
    joiner,
    redirects.length,
  ])

describe('secrets known by their form', () => {
  test('every pattern has a sample', () => {
    const kinds = [...TOKEN_PATTERNS, ...KEY_PATTERNS, ...PLACE_PATTERNS].map(({ kind }) => kind)
    expect(Object.keys(SAMPLES)).toEqual(expect.arrayContaining(kinds))
  })

  test.each(Object.entries(SAMPLES))('%s', (kind, [before, secret, after = '']) => {
    const text = `got (${before}${secret}${after} ) back`
    expect(findSecrets(text).map((found) => found.kind)).toContain(kind)
    expect(redact(text)).toBe(`got (${before}${REDACTED}${after} ) back`)
  })

  test.each([
    ['cut off', privateKey.slice(0, 300)],
    ['in JSON', JSON.stringify({ pem: privateKey })],
    ['in a diff, cut off', privateKey.slice(0, 700).replace(/^/gm, '+')],
    ['numbered, without its start', privateKey.slice(100).replace(/^/gm, '    12→')],
    ['on one line', privateKey.replaceAll('\n', ' ')],
    ['encrypted, cut off', `${keyBegin}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A\n\n${keyLines.join('\n')}`],
  ])('a private key %s', (_, text) => {
    for (const line of keyLines) expect(redact(text)).not.toContain(line.slice(0, 8))
  })

  test('only a secret of a known form is certain, and no specimen is', () => {
    const certain = (text) => findSecrets(text).some((secret) => secret.certain)
    expect([SAMPLES['github-token'][1], privateKey].map(certain)).toEqual([true, true])
    const doubtful = [`AKIA${'IOSFODNN7EXAMPLE'}`, `ghp_${'x'.repeat(36)}`, `password=${noise(12)}`, `'${keyBegin}'`]
    expect(doubtful.filter(certain)).toEqual([])
  })
})

describe('secrets known by their place', () => {
  test.each([...PLACES, ...TEXT_PLACES])('%s', (place) => {
    for (const secret of [noise(24), 'hunter2', 'correcthorse', 'S3cr3t!pw#9', 'my-pass_2.0']) {
      const clean = redact(place.replaceAll('§', secret))
      expect(clean).not.toContain(secret.slice(-5))
      expect(clean).toContain(REDACTED)
    }
  })

  test.each(PLACES)('the shell reads the same commands in %s', (place) => {
    const line = `cd app && ${place.replaceAll('§', noise(20))} 2>&1 | tail -5; echo done`
    expect(shapeOf(redact(line))).toEqual(shapeOf(line))
  })

  test.each([
    ['no, the password is §, use that', 'hunter2'],
    ['export STRIPE_KEY=§', 's3cr3t-v4lue'],
    ['Incorrect API key provided: §', 's3cr3t-v4lue'],
    ['my token is § so use it', noise(24)],
    ['https://example.com/?key=§&q=1', noise(24)],
    ['https://example.com/blob?sv=1&sig=§', `${noise(40)}%3D`],
    ['A=1\nDB_PASSWORD=§\nB=2', 'p&ss;w(rd)x'],
    ['password: §\nport: 1', 'correct horse battery'],
    ['PASSWORD="§" run', 'two \\"quoted\\" words'],
    ["curl -u 'me:§' example.com", 'two words;x'],
    ["run --password '§'", '$uperS3cret'],
    ['postgres://me:§@db/shop', 'p@ss/w#rd'.replace('/', '')],
    ['postgres://me:§@db/shop', 'pa/ss+word='],
    ['PASSWORD=§ run', '123456'],
    ['nuget push a.nupkg §', noise(24)],
    ['acme login §', noise(24)],
    ['acme login me@example.com §', '3d4e03a6-6510-44c9-8b65-4ec2d5737fc8'],
    ['mkdir a && acme config api_key §', 'correcthorse'],
    ['git commit -m "run acme config api_key §"', 'hunter2'],
    ['consul kv put app/db §', 'hunter2'],
    ['consul kv put app/support §', '8080'],
    ['acme auth login -t § --team shop', noise(24)],
    ['acme publish dist -k §', noise(24)],
    ['set -gx MAIL_PASSWORD §', 'hunter2'],
    ['bundle config gems.example.com §', noise(24)],
    ['acme secrets set Mail §', `${noise(22)}==`],
    ['dotnet user-secrets set Db:Password "§"', 'two words; $1'],
    ['dotnet user-secrets set Db "§"', 'Server=db;Uid=sa'],
    ['ssh host "poetry config pypi-token.pypi §"', 'hunter2'],
    ['sh -c "acme config set db.password \\"§\\""', 'hunter2'],
    ['acme config set \\\n  db.password \\\n  §', 'correcthorse'],
    ["PASSWORD='§' run", 'ends in\\'],
    [['$', '{DB_PASSWORD:-§}'].join(''), 'hunter2'],
  ])('%s with %s', (place, secret) => {
    expect(redact(place.replace('§', () => secret))).toBe(place.replace('§', REDACTED))
  })
})

test.each(
  `
curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASS" https://example.com
GH_TOKEN=$(gh auth token) API_KEY="$KEY" gh pr list
export TOKEN="$(cat token.txt)"
psql postgres://app:$PGPASSWORD@db/shop
max_tokens=100 temperature=0 "input_tokens": 123456789
interface Login { token: string; password: string, apiKey?: string }
SyntaxError: Unexpected token: foo
Unexpected token '<' in JSON at position 0
git show 3f786850e387550fdab836ed7e6dc881de23001b
Session: 3d4e03a6-6510-44c9-8b65-4ec2d5737fc8
ls src/components/Dashboard2/WidgetsPanelXy
mkdir -p build && git push -u origin main && ssh -p 2222 host
docker run --name mysql -p 3306:3306 -u 1000:1000 mysql
mysql -u root -p shop
ssh -i deploy_key root@10.0.0.1
docker login --password-stdin < token.txt
deploy --token-file ./token.txt --no-password shop
the --token flag is required
grep -rn "password=" src && echo "done"
const token = await getToken(); const password = req.body.password
login(password=password, api_key=settings.API_KEY)
private_key: Vec<u8>,
--- PASS: TestCheckpoint/a1b2c3d4e5f6 (0.00s)
PWD=/home/dev/shop
FATAL: password authentication failed for user "app"
Enter password: Permission denied
src/auth/token.ts:12:5: error TS2304
http://localhost:3000/@vite/client git@github.com:acme/shop.git
fetch(url, { credentials: 'include' })
pip install scikit-learn task-management-system-for-teams-2024
NPM_TOKEN 2026-03-06T13:20:39Z
git config --global credential.helper osxkeychain
git config user.signingkey ~/.ssh/id_ed25519.pub
git config remote.origin.url git@github.com:acme/shop.git
poetry config pypi-token.pypi "$PYPI_TOKEN"
poetry config http-basic.acme me
poetry config --unset pypi-token.pypi && poetry install
bundle config mirror.https://rubygems.org https://gems.example.com
npm config set registry https://registry.example.com
gh secret set DEPLOY --repo acme/shop < key.txt
dotnet user-secrets set Db:Password "$(cat password.txt)"
docker login registry1.example.com:5000 && npm login --scope acme
az login --tenant 3d4e03a6-6510-44c9-8b65-4ec2d5737fc8
vault login -method=userpass username=me
cargo login --registry acme
pytest tests/push -k test_retry_2
Please set GITHUB_TOKEN before running, or set API_KEY first
failed to set password twice
the config token expired
the secrets set earlier remain
run cargo login to continue
git commit -m "fix config secret_key loading"
mkdir -p config api_key utils
consul kv put app/port 8080
INFO login ok request 3d4e03a6-6510-44c9-8b65-4ec2d5737fc8
`
    .trim()
    .split('\n'),
)('leaves %s', (text) => expect(redact(text)).toBe(text))

describe('properties', () => {
  const seeded = { seed: 20260302, numRuns: 1500 }
  const planted = fc.oneof(
    fc.constantFrom(...Object.values(SAMPLES)).map(([before, secret, after = '']) => [before + secret + after, secret]),
    fc
      .tuple(fc.constantFrom(...PLACES, ...TEXT_PLACES), fc.nat())
      .map(([place, seed]) => [place.replaceAll('§', `a7${noise(18, seed)}`), noise(18, seed)]),
  )

  test('a planted secret survives in no surroundings', () => {
    const property = fc.property(fc.string(), planted, fc.string(), (before, [text, secret], after) => {
      expect(redact(`${before}\n${text}\n${after}`)).not.toContain(secret.slice(-40, -4))
    })
    fc.assert(property, seeded)
  })

  test('redacting twice changes nothing more', () => {
    const piece = fc.oneof(
      planted.map(([text]) => text),
      fc.constantFrom('password', 'TOKEN', '=', ': ', '"', "'", '\\', '\n', ' ', '://', '@', REDACTED, ' -p'),
      fc.string(),
    )
    const property = fc.property(fc.array(piece), (pieces) => {
      const once = redact(pieces.join(''))
      expect(redact(once)).toBe(once)
    })
    fc.assert(property, seeded)
  })

  // No clock is read: were a pattern quadratic, a megabyte would outlast any run of the suite.
  test.each([
    ...['a', 'A1', 'token', 'password="', 'password=\\', 'key ', '://a:', 'eyJ', 'curl "', 'echo sudo -S ', '\\'],
    ...[`${keyBegin}\n`, `${keyBegin.replace('BEGIN', 'END')}${'1'.repeat(99)}`, 'token=.', 'mysql -p', 'sk-'],
    ...['set ', 'config "', "login '", 'secrets set a=', 'config set a.b.', 'push -k ', 'cargo login -a ', '"set a'],
    `password="${'\\a'.repeat(200)}\n`,
  ])('gets through a megabyte of %j', (unit) => {
    const text = `${unit.repeat(1_000_000 / unit.length)}\n${SAMPLES['github-token'][1]}`
    expect(findSecrets(text).some(({ kind }) => kind === 'github-token')).toBe(true)
  })
})
