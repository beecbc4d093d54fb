import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, describe, expect, test } from 'vitest'
import { isShared } from '../../platform/files.js'
import { sanitiseCall, sanitiseReport } from '../../secrets/sanitise.js'
import { rememberSecretsIn, SeenSecrets } from '../../secrets/seen.js'
import { noteSpokenSecrets, upToPassword } from '../../secrets/spoken.js'
import { scratch } from '../agents/scratch.js'

const GENERATED = 'hX47pqWz2Rk9'
/** Nothing but its place tells that this is a secret. */
const PLAIN = 'marmalade77'
const REFUSAL = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"

const use = (call) => (typeof call === 'string' ? { tool: 'Bash', parameters: { command: call } } : call)
const stored = (call, output = '', outcome = 'SUCCESS') => sanitiseReport({ ...use(call), output, outcome })
const text = (...report) => JSON.stringify(stored(...report))
const tool = (name, parameters) => ({ tool: name, parameters })

beforeEach(() => rememberSecretsIn())

describe('the words of a refusal', () => {
  test.each([
    ['no, the password is swordfish', 'swordfish'],
    ['no, the password for the staging db is swordfish.', 'swordfish'],
    ['use password swordfish', 'swordfish'],
    ['use swordfish as the password', 'swordfish'],
    ["wrong password, it's swordfish", 'swordfish'],
    ['pw: swordfish', 'swordfish'],
    ['the passphrase is "purple monkey dishwasher"', 'monkey'],
    ['the PIN is 482913', '482913'],
    ['das Passwort ist Schwertfisch', 'Schwertfisch'],
    ['密码是 swordfish', 'swordfish'],
    ['no, log in as ana with hunter22', 'hunter22'],
    ['the login is admin/hunter22', 'hunter22'],
    [`no, use ${GENERATED} instead`, GENERATED],
    ['not that one, try Summer2024!', 'Summer2024'],
  ])('lose their password: %s', (words, secret) => {
    for (const [output, outcome] of [
      [words, 'REFUSED'],
      [REFUSAL + words, 'FAILURE'],
    ]) {
      const clean = stored('psql -h db', output, outcome)
      expect(clean.output).not.toContain(secret)
      expect(sanitiseReport(clean)).toEqual(clean)
    }
  })

  test.each([
    'never print the password',
    'the password is wrong, ask me',
    'the password is stored in the vault',
    'the password is in .env',
    'use the password manager',
    'no, use python3 and log in to db-prod-2 first',
    'use the token from GITHUB_TOKEN, and node v20.11',
    'revert to 3f2a9c1 and keep Base64Encoder in src/utf8.ts',
  ])('stay: %s', (words) => expect(stored('make', words, 'REFUSED').output).toBe(words))

  test('leave the machine without what follows the mention of a password', () => {
    expect(upToPassword('never on prod! password? oh, swordfish')).toBe('never on prod! password …')
    expect(upToPassword('never print the password.')).toBe('never print the password.')
  })
})

describe('a tool that handles secrets', () => {
  test.each([
    tool('mcp__cloud__create_secret', { name: 'mail', value: 'swordfish' }),
    tool('mcp__cloud__putSecretValue', { SecretId: 'mail', SecretString: '{"a":"swordfish"}' }),
    tool('mcp__vault__write', { path: 'kv/mail', data: { user: 'mail', smtp: 'swordfish' } }),
    tool('mcp__1password__create_item', { title: 'mail', fields: [{ label: 'smtp', value: 'swordfish' }] }),
    tool('mcp__aws__call', { operation: 'put-parameter', Type: 'SecureString', Name: 'mail', Value: 'swordfish' }),
    tool('mcp__k8s__apply', { kind: 'Secret', metadata: { name: 'mail' }, stringData: { url: 'swordfish' } }),
    tool('host_set_env_var', { key: 'mail', value: 'swordfish9' }),
  ])('keeps the name and not the value: $tool', (call) => {
    const clean = stored(call, 'saved')
    expect(JSON.stringify(clean)).not.toContain('swordfish')
    expect(JSON.stringify(clean.parameters)).toContain('mail')
    expect(sanitiseReport(clean)).toEqual(clean)
  })

  test.each(['mcp__cloud__get_secret', 'mcp__cloud__create_access_token', 'mcp__db__get_connection_string'])(
    '%s keeps no answer, but its error',
    (name) => {
      expect(text(tool(name, { name: 'mail' }), '{"result":"swordfish"}')).not.toContain('swordfish')
      expect(stored(tool(name, {}), 'Error: mail not found', 'FAILURE').output).toBe('Error: mail not found')
    },
  )

  test.each([
    tool('mcp__cloud__list_secrets', { project: 'shop' }),
    tool('mcp__figma__get_design_tokens', { value: 'primary' }),
    tool('mcp__obsidian__create_vault_file', { content: 'a note' }),
    tool('mcp__host__set_env_var', { key: 'REGION', value: 'eu-west-1' }),
  ])('is not $tool', (call) => expect(stored(call, 'mail, db')).toMatchObject({ ...call, output: 'mail, db' }))
})

describe('a bare secret in output', () => {
  test.each([
    'terraform output -raw db',
    'terraform -chdir=infra output admin',
    'pulumi stack output db',
    'heroku config:get SMTP -a shop',
    'aws ssm get-parameter --name /shop/db --query Parameter.Value',
    'op item get mail --fields smtp',
    'doppler secrets get SMTP --plain',
    'pass shop/db',
    'pwgen 12 1',
    'cat creds.txt',
    'head -1 ~/db-password',
    'cat deploy/prod.secrets',
    'cat secrets/smtp',
    'cat terraform.tfvars',
    'jq -r .a auth.json',
  ])('goes after %s', (command) => expect(text(command, 'swordfish')).not.toContain('swordfish'))

  test.each([
    'terraform output -raw vpc_id',
    'pulumi stack output bucketName --stack dev',
    'cat tokens.json',
    'cat secrets.example.txt',
    'cat src/password.ts',
    'grep -rn x internal/secrets',
  ])('is not what %s prints', (command) => expect(stored(command, 'swordfish').output).toBe('swordfish'))

  test('goes wherever a generated word fills a line', () => {
    expect(stored('./show', `deploy\n${GENERATED}\n`).output).toBe('deploy\n«REDACTED»\n')
    const names = 'Utf8ToUtf16\nTestS3V4Auth\n3f2a9c1d0b7e\nx86_64-Linux\nBase64URL'
    expect(stored('./show', names).output).toBe(names)
  })

  test('is not spared for starting like a refusal', () =>
    expect(text('cat creds.txt', 'The user is ana\nswordfish')).not.toContain('swordfish'))
})

describe('a secret that one call names', () => {
  test.each([
    [`export DB_PASSWORD=${PLAIN}`, ''],
    [`mysql -p${PLAIN}`, ''],
    ['cat .env', `DB_PASSWORD=${PLAIN}`],
    [tool('Read', { file_path: '.env' }), `1→DB_PASSWORD=${PLAIN}`],
    ['terraform output -raw db', PLAIN],
    [`echo 'SMTP_PASS=${PLAIN}' >> .env`, ''],
    [tool('Write', { file_path: '.env', content: `DB_PASSWORD=${PLAIN}\n` }), ''],
    [tool('mcp__cloud__create_secret', { name: 'a', value: PLAIN }), ''],
    ['psql', `the password is ${PLAIN}`, 'REFUSED'],
  ])('is removed from later ones: %j', (...first) => {
    expect(text('./show', `using ${PLAIN}.`)).toContain(PLAIN)
    stored(...first)
    expect(stored('./show', `using ${PLAIN}.`).output).toBe('using «REDACTED».')
    expect(sanitiseCall(use(`./connect db ${PLAIN}`)).parameters.command).toBe('./connect db «REDACTED»')
  })

  test.each(['p@ss/w0rd=x!', 'correct-horse-battery'])('is found with its signs: %s', (secret) => {
    stored(`export DB_PASSWORD='${secret}'`)
    expect(stored('./show', `["a\\n${secret}"]`).output).toBe('["a\\n«REDACTED»"]')
  })

  test('may come from a prompt', () => {
    noteSpokenSecrets(`Deploy build42x. The password is ${PLAIN}`)
    expect(stored(`./deploy build42x ${PLAIN}`).parameters.command).toBe('./deploy build42x «REDACTED»')
  })

  test.each([
    'postgres',
    'Settings',
    'invariant',
    'committed**',
    'sha256sum',
    'client-secret-shop',
    'password123',
    'test-token-1',
  ])('is not remembered if it is as common as %s', (word) => {
    stored(`export DB_PASSWORD=${word}`)
    expect(stored('./show', `using ${word}`).output).toBe(`using ${word}`)
  })

  test('outlasts the process, as a private hash that differs between stores', () => {
    const [one, other] = [scratch(), scratch()]
    for (const folder of [one, other]) new SeenSecrets(folder).add(PLAIN)
    expect(new SeenSecrets(one).find(`a ${PLAIN}`)).toEqual([{ start: 2, end: 13 }])
    for (const name of readdirSync(one)) {
      expect(isShared(join(one, name))).toBe(false)
      expect(readFileSync(join(one, name), 'latin1')).not.toContain(PLAIN)
      expect(readFileSync(join(one, name))).not.toEqual(readFileSync(join(other, name)))
    }
  })

  test('gives way to the latest thousand', () => {
    const folder = scratch()
    const seen = new SeenSecrets(folder)
    for (let index = 0; index < 1100; index++) seen.add(`${PLAIN}x${index}`)
    expect(new SeenSecrets(folder).find(`${PLAIN}x0 ${PLAIN}x1099`)).toEqual([{ start: 14, end: 30 }])
  })
})
