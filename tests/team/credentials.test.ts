import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { keysFor } from '../../team/credentials.js'
import { save, scratch } from '../agents/scratch.js'

const FILE = `[default]
aws_access_key_id = other
aws_secret_access_key = other

# The team's bucket
[acme]
aws_access_key_id = dummy-id
aws_secret_access_key = dummy/secret+1=

[acme.eu]
AWS_ACCESS_KEY_ID=dummy-eu
AWS_SECRET_ACCESS_KEY=dummy-eu-secret
aws_session_token=dummy-token==

[half]
aws_secret_access_key = dummy-half
`
const ACME = { accessKeyId: 'dummy-id', secretAccessKey: 'dummy/secret+1=' }

function homeWith(credentials) {
  const home = scratch()
  if (credentials) save(join(home, '.aws/credentials'), credentials)
  vi.stubEnv('HOME', home)
  onTestFinished(() => void vi.unstubAllEnvs())
}

test.each([
  ['clean', FILE],
  ['with a BOM and CRLF', `\uFEFF${FILE.replaceAll('\n', '\r\n')}`],
  ['with trailing spaces', FILE.replaceAll('\n', '  \n')],
  ['with indented keys', FILE.replaceAll('\naws', '\n  aws')],
  ['with an indented section', FILE.replace('[acme]', '  [acme]')],
  ['with a comment after a section', FILE.replace('[acme]', '[acme] # ours')],
  ['without a last newline', FILE.trim()],
])('a profile is read from a file saved %s', async (_, text) => {
  homeWith(text)
  expect(await keysFor({ profile: 'default' })).toEqual({ accessKeyId: 'other', secretAccessKey: 'other' })
  expect(await keysFor({ profile: 'acme' })).toEqual(ACME)
  expect(await keysFor({ profile: 'acme.eu' })).toEqual({
    accessKeyId: 'dummy-eu',
    secretAccessKey: 'dummy-eu-secret',
    sessionToken: 'dummy-token==',
  })
})

test('the environment is used only where no profile is named', async () => {
  homeWith(FILE)
  vi.stubEnv('AWS_ACCESS_KEY_ID', 'dummy-shell')
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'dummy-shell-secret')
  expect(await keysFor({})).toMatchObject({ accessKeyId: 'dummy-shell', secretAccessKey: 'dummy-shell-secret' })
  expect(await keysFor({ profile: 'acme' })).toEqual(ACME)
})

test.each([
  ['acme', undefined],
  ['absent', FILE],
  ['half', FILE],
])('a profile without keys is an error that names it (%s)', async (profile, text) => {
  homeWith(text)
  await expect(keysFor({ profile })).rejects.toThrow(`Found no [${profile}] with aws_access_key_id`)
})
